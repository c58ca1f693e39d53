#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/output/sheet.hpp"
#include "report/sections/contrasts.hpp"
#include "report/sections/pivot.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

bool holds(const Factors& factors, const Factor& factor) {
    return std::ranges::count(factors, &factor) > 0;
}

/// A layout's rows and columns, completed so that no cell mixes what the layout does not pool.
class Axes {
public:
    Factors down;
    Factors across;
    Factors pooled;

    Axes(const Runs& runs, const Layout& layout, RowSpan rows)
        : down(resolve(runs, layout.rows)),
          across(resolve(runs, layout.columns)),
          pooled(resolve(runs, layout.pool)),
          runs_(runs) {
        if (holds(pooled, runs.setting()))
            pooled.insert(pooled.end(), runs.parameters().begin(), runs.parameters().end());
        const auto placed = [&](const Factor& f) {
            return holds(down, f) || holds(across, f) || holds(pooled, f);
        };
        if (!placed(runs.subject()) && !placed(runs.group())) {
            Factors& side = layout.rows.empty() || !layout.columns.empty() ? down : across;
            if (runs.subject().varies_in(rows) || down.empty())
                side.insert(side.begin(), &runs.subject());
        }
        Factors ignored = pooled;
        std::ranges::copy_if(runs.parameters(), std::back_inserter(ignored),
                             [&](auto f) { return placed(*f); });
        variants_ = runs.settings_ignoring(ignored, rows);
        variants_.name = "method";
        if (replace_method_key(down) || replace_method_key(across) || holds(pooled, runs.method()))
            return;
        if (variants_.varies_in(rows) || down.size() + across.size() < 2) {
            (layout.columns.empty() && across.empty() && !down.empty() && layout.metrics.size() == 1
                 ? across
                 : down)
                .push_back(&variants_);
        }
    }
    Axes(const Axes&) = delete;
    Axes& operator=(const Axes&) = delete;

private:
    static Factors resolve(const Runs& runs, const std::vector<Value>& names) {
        Factors factors;
        for (const Value& name : names)
            std::ranges::copy(runs.named(name.text()), std::back_inserter(factors));
        return factors;
    }

    /// The last of method, label and setting becomes as fine as it must be.
    bool replace_method_key(Factors& side) const {
        const Factors kinds{&runs_.method(), &runs_.label(), &runs_.setting()};
        const auto found =
            std::find_first_of(side.rbegin(), side.rend(), kinds.begin(), kinds.end());
        if (found != side.rend()) *found = &variants_;
        return found != side.rend();
    }

    const Runs& runs_;
    Factor variants_;
};

/// Pooled settings share their seeds, so their runs are not independent. A test takes one run for
/// each subject and seed, spread evenly over the settings.
Rows independent_runs(const Runs& runs, RowSpan rows) {
    if (!runs.setting().varies_in(rows)) return {rows.begin(), rows.end()};
    const Groups seeds(rows, {&runs.subject(), &runs.seed(), &runs.method()});
    Rows kept(seeds.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const std::size_t settings = seeds[i].size();
        kept[i] = seeds[i][settings <= kept.size() ? i % settings : i * settings / kept.size()];
    }
    return kept;
}

/// The baseline's runs, split like the table by subject and by the parameters that it sweeps.
class Reference {
public:
    Reference(const Inquiry& inquiry, const Layout& layout, const Factors& keys, RowSpan shown)
        : rows_(baseline_rows(inquiry, layout, shown)),
          shared_(shared_keys(inquiry.runs, keys)),
          groups_(rows_, shared_) {
        for (std::size_t i = 0; i < groups_.size(); ++i) group_with_[codes_at(groups_[i][0])] = i;
    }

    const Groups& groups() const { return groups_; }
    bool contains(RowSpan cell) const { return std::ranges::includes(rows_, cell); }

    std::optional<std::size_t> group_for(std::uint32_t row) const {
        const auto found = group_with_.find(codes_at(row));
        return found == group_with_.end() ? std::nullopt : std::optional(found->second);
    }

private:
    static Rows baseline_rows(const Inquiry& inquiry, const Layout& layout, RowSpan shown) {
        const Runs& runs = inquiry.runs;
        const auto& selector = layout.baseline ? layout.baseline : inquiry.analysis.baseline;
        if (!selector) {
            const Groups settings(shown, {&runs.setting()});
            return {settings[0].begin(), settings[0].end()};
        }
        // The baseline need not be among the methods shown, but it shares their subjects and seeds.
        Rows rows = selector->pick(runs, runs.all());
        for (Selector where : {inquiry.analysis.where, layout.where}) {
            std::erase_if(where.conditions, [&](const Selector::Condition& condition) {
                return std::ranges::none_of(runs.named(condition.key),
                                            [&](const Factor* f) { return f->varies_in(rows); });
            });
            rows = where.filter(runs, rows);
        }
        return rows;
    }

    Factors shared_keys(const Runs& runs, const Factors& keys) const {
        Factors shared;
        std::ranges::copy_if(keys, std::back_inserter(shared), [&](const Factor* key) {
            return key == &runs.subject() || key == &runs.group() ||
                   (is_parameter(key->name) && key->varies_in(rows_));
        });
        return shared;
    }

    std::vector<std::uint32_t> codes_at(std::uint32_t row) const {
        std::vector<std::uint32_t> codes;
        for (const Factor* factor : shared_) codes.push_back(factor->codes[row]);
        return codes;
    }

    Rows rows_;
    Factors shared_;
    Groups groups_;
    std::map<std::vector<std::uint32_t>, std::size_t> group_with_;
};

class LayoutWriter {
public:
    LayoutWriter(const Inquiry& inquiry, const Layout& layout, const Rows& rows)
        : inquiry_(inquiry),
          layout_(layout),
          rows_(rows),
          axes_(inquiry.runs, layout, rows),
          pivot_(inquiry.runs, rows, axes_.down, axes_.across),
          rules_(inquiry.analysis.rules) {
        rules_.tests = layout.tests;
    }

    void write(Section& section, Document& document) {
        const std::size_t statistics = layout_.statistics.size();
        if (pivot_.size() * layout_.metrics.size() * statistics > most_table_cells) {
            document.cautions.push_back(
                fmt::format("The table {} would have over {}; narrow it with 'where'.",
                            layout_.name, counted(most_table_cells, "cell")));
            return;
        }
        std::vector<std::string> parts;
        std::vector<Table> tests;
        for (const Metric& metric : layout_.metrics) {
            measured_.push_back(layout_.over_subjects ? pivot_.measure_subjects(metric)
                                                      : pivot_.measure(metric));
            results_.emplace_back(pivot_.cells().size());
            if (!layout_.tests.empty()) tests.push_back(test(metric));
            for (const Statistic statistic : layout_.statistics) {
                const bool plain = statistics == 1 && statistic == Statistic::mean;
                parts.push_back(metric.name + (plain ? "" : " " + name_of(statistic)));
            }
        }
        Table table = pivot_.table(parts, [&](std::size_t i, std::size_t part) {
            const std::size_t metric = part / statistics;
            Cell cell = statistic_cell(measured_[metric][i], layout_.statistics[part % statistics]);
            if (part % statistics == 0) mark(cell, results_[metric][i], layout_.metrics[metric]);
            return cell;
        });
        table.name = slug(layout_.name);
        table.title = layout_.title;
        table.notes = notes();
        section.tables.push_back(std::move(table));
        std::ranges::move(tests, std::back_inserter(section.tables));
    }

private:
    std::string baseline_name() const {
        const auto& selector = layout_.baseline ? layout_.baseline : inquiry_.analysis.baseline;
        return selector ? selector->text() : inquiry_.runs.setting().text(rows_[0]);
    }

    std::string subject_of(RowSpan cell) const {
        for (const Factor* factor : {&inquiry_.runs.subject(), &inquiry_.runs.group()}) {
            if (!factor->varies_in(cell)) return factor->text(cell[0]);
        }
        return {};
    }

    Table test(const Metric& metric) {
        const Factors keys = pivot_.keys();
        const Reference reference(inquiry_, layout_, keys, rows_);
        const Gauge gauge(inquiry_.runs, metric);
        std::vector<Measured> baselines(reference.groups().size() + 1);
        in_parallel(baselines.size() - 1, [&](std::size_t i) {
            baselines[i] = gauge.measure(independent_runs(inquiry_.runs, reference.groups()[i]));
        });
        std::vector<Measured> own(pivot_.cells().size());
        in_parallel(own.size(), [&](std::size_t i) {
            own[i] = gauge.measure(independent_runs(inquiry_.runs, pivot_.cells()[i]));
        });
        std::vector<Contrast> contrasts;
        std::vector<std::size_t> tested;
        for (const std::size_t i : pivot_.reading_order()) {
            const RowSpan cell = pivot_.cells()[i];
            if (reference.contains(cell)) continue;
            contrasts.push_back(
                {subject_of(cell),
                 {},
                 &own[i],
                 &baselines[reference.group_for(cell[0]).value_or(baselines.size() - 1)]});
            for (const Factor* key : keys) contrasts.back().keys.push_back(key_cell(*key, cell[0]));
            tested.push_back(i);
        }
        run_tests(contrasts, metric, rules_);
        for (std::size_t i = 0; i < tested.size(); ++i)
            results_.back()[tested[i]] = contrasts[i].result;
        std::vector<std::string> headings;
        for (const Factor* key : keys) headings.push_back(short_name(key->name));
        Table table = tests_table(headings, contrasts, metric, rules_);
        table.name = slug(layout_.name + "-tests-" + metric.name);
        if (!layout_.pool.empty())
            table.notes.emplace_back("Of pooled settings, a test takes one run for each seed.");
        if (contrasts.size() > most_terminal_contrasts) table.reach = Reach::page;
        table.title = fmt::format("{}: tests of {} against {}", layout_.title,
                                  with_direction(metric), baseline_name());
        return table;
    }

    /// Headings name only what varies in the table, so a note says what `where` has fixed.
    std::string fixed_parameters() const {
        Selector fixed;
        for (const Selector* where : {&inquiry_.analysis.where, &layout_.where}) {
            std::ranges::copy_if(where->conditions, std::back_inserter(fixed.conditions),
                                 [&](const Selector::Condition& condition) {
                                     const Factors named = inquiry_.runs.named(condition.key);
                                     return !named.empty() && is_parameter(named[0]->name);
                                 });
        }
        return fixed.text();
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> words;
        words.reserve(layout_.statistics.size());
        for (const Statistic statistic : layout_.statistics) words.push_back(name_of(statistic));
        std::size_t fewest = rows_.size();
        std::size_t most = 0;
        std::size_t failed = 0;
        for (const Measured& cell : measured_[0]) {
            fewest = std::min(fewest, cell.sample.size());
            most = std::max(most, cell.sample.size());
            failed += cell.failed;
        }
        std::string note =
            fmt::format("The {} {}over {}{}", listed(words),
                        layout_.metrics.size() == 1 ? "of " + layout_.metrics[0].name + " " : "",
                        fewest == most ? "" : fmt::format("{} to ", fewest),
                        counted(most, layout_.over_subjects ? "subject mean" : "run"));
        words.clear();
        for (const Value& name : layout_.pool) words.push_back(name.text());
        if (!words.empty()) note += ", pooled over " + listed(words);
        const Factor& subject = inquiry_.runs.subject();
        if (!holds(pivot_.keys(), subject) && !subject.varies_in(rows_))
            note += " on " + subject.text(rows_[0]);
        if (const std::string fixed = fixed_parameters(); !fixed.empty()) note += ", at " + fixed;
        if (failed > 0) note += fmt::format(", without {} that failed", fmt::group_digits(failed));
        if (layout_.tests.empty()) return {note + '.'};
        return {note + '.', fmt::format("+ better and − worse than {} ({}).", baseline_name(),
                                        criterion(rules_))};
    }

    const Inquiry& inquiry_;
    const Layout& layout_;
    const Rows& rows_;
    Axes axes_;
    Pivot pivot_;
    Rules rules_;
    /// Both by metric, then by cell.
    std::vector<std::vector<Measured>> measured_;
    std::vector<std::vector<Comparison>> results_;
};

}  // namespace

void add_layouts(const Inquiry& inquiry, Document& document) {
    Section section{"Tables"};
    for (const Layout& layout : inquiry.analysis.tables) {
        const Rows rows = layout.where.filter(inquiry.runs, inquiry.rows);
        if (rows.empty()) {
            document.cautions.push_back(fmt::format("The table {} has no runs.", layout.name));
        } else {
            LayoutWriter(inquiry, layout, rows).write(section, document);
        }
    }
    document.sections.push_back(std::move(section));
}

}  // namespace sbstlab::report
