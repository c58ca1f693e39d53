#include "report/data/lineup.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace sbstlab::report {
namespace {

/// More would bury the other methods, and cost every test its power.
constexpr std::size_t most_settings_listed = 8;

class LineupBuilder {
public:
    explicit LineupBuilder(const Inquiry& inquiry)
        : inquiry_(inquiry),
          runs_(inquiry.runs),
          names_(runs_.settings_ignoring({}, inquiry.rows)) {
        for (const std::uint32_t row : Groups(inquiry.rows, {&runs_.subject()}).examples()) {
            subject_index_[runs_.subject().codes[row]] = lineup_.subjects.size();
            lineup_.subjects.push_back(runs_.subject().text(row));
        }
    }

    Lineup build() && {
        const auto& asked = inquiry_.analysis.baseline;
        const Rows baseline = asked ? asked->pick(runs_, inquiry_.rows) : Rows();
        const Groups labels(inquiry_.rows, {&runs_.label()});
        for (std::size_t i = 0; i < labels.size(); ++i) add_label(labels[i], baseline);
        const bool filtered_out = asked && !asked->pick(runs_, runs_.all()).empty();
        if (!lineup_.baseline && (!asked || filtered_out) && !lineup_.contenders.empty()) {
            lineup_.baseline = 0;
        }
        return std::move(lineup_);
    }

private:
    void add_label(RowSpan rows, const Rows& baseline) {
        const std::string& label = runs_.label().text(rows[0]);
        const Groups settings(rows, {&runs_.setting()});
        const auto is_baseline = [&](RowSpan some) {
            return !baseline.empty() && std::ranges::binary_search(some, baseline[0]);
        };
        if (settings.size() > 1 && std::ranges::count(inquiry_.sweeps, label, &Sweep::label) == 0) {
            return add(label, rows, is_baseline(rows));
        }
        const bool listed = settings.size() <= most_settings_listed;
        for (std::size_t i = 0; i < settings.size(); ++i) {
            if (!listed && !is_baseline(settings[i])) continue;
            add(names_.text(settings[i][0]), settings[i], is_baseline(settings[i]));
        }
        if (!listed) add_tuned(label, rows);
    }

    void add_tuned(const std::string& label, RowSpan all) {
        Rows rows;
        // A subject with one setting leaves nothing to choose, so all of its seeds score.
        const Groups subjects(all, {&runs_.subject()});
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            if (!runs_.setting().varies_in(subjects[i]))
                rows.insert(rows.end(), subjects[i].begin(), subjects[i].end());
        }
        for (const Sweep& sweep : inquiry_.sweeps) {
            if (sweep.label != label || sweep.seeds == 0) continue;
            const RowSpan scored = sweep.held_out(sweep.best(runs_, inquiry_.analysis.metrics)[0]);
            rows.insert(rows.end(), scored.begin(), scored.end());
        }
        if (rows.empty()) return lineup_.unscored.push_back(label);
        add(label + " (tuned)", rows, false);
        lineup_.contenders.back().tuned = true;
    }

    void add(const std::string& name, RowSpan rows, bool baseline) {
        if (baseline) lineup_.baseline = lineup_.contenders.size();
        Contender contender{name, false, std::vector<Rows>(lineup_.subjects.size())};
        for (const std::uint32_t row : rows) {
            contender.rows[subject_index_[runs_.subject().codes[row]]].push_back(row);
        }
        lineup_.contenders.push_back(std::move(contender));
    }

    const Inquiry& inquiry_;
    const Runs& runs_;
    /// They leave out what `where` has fixed.
    Factor names_;
    std::map<std::uint32_t, std::size_t> subject_index_;
    Lineup lineup_;
};

}  // namespace

Inquiry::Inquiry(const Runs& all_runs, Analysis asked)
    : runs(all_runs),
      analysis(std::move(asked)),
      rows(analysis.where.filter(runs, runs.all())),
      sweeps(find_sweeps(runs, rows)) {
    const auto unmeasured = [&](const Metric& metric) {
        const Gauge gauge(runs, metric);
        return std::ranges::all_of(rows, [&](auto row) { return std::isnan(gauge.value(row)); });
    };
    if (!std::ranges::all_of(analysis.metrics, unmeasured))
        std::erase_if(analysis.metrics, unmeasured);
    lineup = LineupBuilder(*this).build();
}

}  // namespace sbstlab::report
