#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/output/sheet.hpp"
#include "report/sections/contrasts.hpp"
#include "report/sections/pivot.hpp"
#include "report/sections/sections.hpp"
#include "report/sections/sweeps.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t most_terminal_lines = 32;
constexpr std::size_t most_levels_listed = 200;

/// The default of each factor where that is swept, else its middle level.
std::vector<std::size_t> reference_levels(const Sweep& sweep, const Runs& runs) {
    std::vector<std::size_t> levels;
    for (const SweptFactor& factor : sweep.factors) {
        const auto found = std::ranges::find_if(factor.examples, [&](std::uint32_t row) {
            return std::ranges::all_of(factor.columns,
                                       [&](const Factor* c) { return runs.is_default(*c, row); });
        });
        levels.push_back(found != factor.examples.end()
                             ? found - factor.examples.begin()
                             : sorted_levels(factor)[(factor.levels.count - 1) / 2]);
    }
    return levels;
}

/// For each level of one factor, the setting that has the reference levels of the others.
std::vector<std::optional<std::size_t>> settings_along(const Sweep& sweep, std::size_t varied,
                                                       const std::vector<std::size_t>& reference) {
    std::vector<std::optional<std::size_t>> found(sweep.factors[varied].levels.count);
    for (std::size_t setting = 0; setting < sweep.settings.size(); ++setting) {
        bool on_line = true;
        for (std::size_t f = 0; f < reference.size(); ++f) {
            on_line =
                on_line && (f == varied || sweep.factors[f].levels.of[setting] == reference[f]);
        }
        if (on_line) found[sweep.factors[varied].levels.of[setting]] = setting;
    }
    return found;
}

/// The section of one label.
class SensitivityWriter {
public:
    SensitivityWriter(const Inquiry& inquiry, std::span<const Sweep> sweeps)
        : inquiry_(inquiry),
          sweeps_(sweeps),
          label_(sweeps[0].label),
          responses_(analyse_sweeps(inquiry, sweeps)),
          alpha_(inquiry.analysis.rules.alpha) {}

    void write(Document& document) const {
        Section section{"Sensitivity of " + label_, {introduction()}};
        if (responses_.empty()) {
            section.paragraphs = {
                "No two of its settings have finished the same seeds, so they cannot be compared."};
        } else {
            section.tables = {best_table(), effects_table()};
            document.findings.push_back(finding());
        }
        const auto& designs = inquiry_.runs.results().designs;
        const auto design = std::ranges::find(designs, label_, &SampledDesign::label);
        if (design != designs.end()) {
            add_indices(inquiry_, *design, sweeps_, responses_, section);
        } else {
            section.tables.push_back(levels_table());
            add_sweep_figures(responses_, inquiry_, section);
        }

        for (Table& table : section.tables) {
            // A file's name cannot hold every label.
            table.columns.push_back({"label", Reach::csv});
            for (Row& row : table.rows) row.cells.push_back(word_cell(label_));
            const auto lines = std::ranges::count(table.rows, Reach::terminal, &Row::reach);
            if (static_cast<std::size_t>(lines) > most_terminal_lines)
                table.reach = std::max(table.reach, Reach::page);
        }
        add_settings_tables(section);
        document.sections.push_back(std::move(section));
    }

private:
    std::string name(std::string_view kind) const {
        return fmt::format("{}-{}", kind, slug(label_));
    }

    Cell mean_cell(const Response& response, std::span<const double> values) const {
        return number_cell(stats::Sample({values.begin(), values.end()}).mean_interval(alpha_),
                           response.capped);
    }

    std::string introduction() const {
        std::size_t left_out = 0;
        for (const Sweep& sweep : sweeps_) left_out += sweep.left_out;
        std::string text =
            "The settings of a method share their seeds, so they are compared seed by seed.";
        if (std::ranges::any_of(responses_, &Response::capped)) {
            text +=
                " In the tests and the choice of the best, a run that hit the budget counts as the "
                "largest value of its seed.";
        }
        if (left_out == 0) return text;
        return text +
               fmt::format(" Left out are {} that failed, or whose seed or setting has gaps.",
                           counted(left_out, "run"));
    }

    std::string finding() const {
        std::vector<std::string> subjects;
        std::size_t tested = 0;
        for (const Response& response : responses_) {
            const Term& whole = response.terms[0];
            if (!response.leading || std::isnan(whole.adjusted_p) || whole.lacks_seeds(alpha_))
                continue;
            ++tested;
            if (std::ranges::any_of(response.terms,
                                    [&](const Term& t) { return t.adjusted_p <= alpha_; })) {
                subjects.push_back(
                    fmt::format("{} ({})", response.sweep->subject, response.metric->name));
            }
        }
        const auto& factors = responses_[0].sweep->factors;
        const bool single = factors.size() == 1 && factors[0].name == responses_[0].terms[0].name;
        const std::string choice =
            fmt::format("{}: the choice of {}", label_, single ? factors[0].name : "setting");
        if (tested == 0) return choice + " cannot be tested on so few seeds.";
        if (subjects.empty()) {
            return fmt::format("{} makes no detectable difference{}.", choice,
                               tested == 1 ? "" : " on any of " + counted(tested, "subject"));
        }
        const std::vector<std::string> idle = idle_factors();
        return fmt::format(
            "{} matters on {} of {}: {}.{}", choice, subjects.size(), counted(tested, "subject"),
            listed(subjects),
            idle.empty() ? "" : " No subject shows a main effect of " + listed(idle) + ".");
    }

    std::vector<std::string> idle_factors() const {
        std::vector<std::string> names;
        for (const Term& term : responses_[0].terms) {
            if (term.kind == Term::Kind::factor || term.kind == Term::Kind::component)
                names.push_back(term.name);
        }
        for (const Response& response : responses_) {
            for (const Term& term : response.terms) {
                if (response.leading && term.adjusted_p <= alpha_) std::erase(names, term.name);
            }
        }
        return names;
    }

    Table best_table() const {
        const char* group = "mean on the held-out seeds";
        Table table{name("best"),
                    "Best setting of " + label_,
                    2,
                    {{"subject"},
                     {"metric"},
                     {"best setting"},
                     {"ties"},
                     {"held-out seeds", Reach::page},
                     {"best", Reach::terminal, true, group},
                     {"all settings", Reach::terminal, false, group}}};
        for (const Response& response : responses_) {
            const Sweep& sweep = *response.sweep;
            if (response.metric->better == Metric::Better::neither) continue;
            const std::vector<std::size_t> best =
                sweep.best(inquiry_.runs, inquiry_.analysis.metrics);
            const auto held_out = [&](std::size_t i) {
                return response.outcomes.of(i).subspan(sweep.choosing_seeds());
            };
            std::vector<double> means(sweep.settings.size());
            for (std::size_t i = 0; i < means.size(); ++i) means[i] = stats::mean_of(held_out(i));
            table.rows.push_back(
                {{word_cell(sweep.subject), word_cell(response.metric->name),
                  word_cell(describe(sweep.swept_columns(), sweep.settings[best[0]])),
                  count_cell(best.size() - 1), count_cell(held_out(0).size()),
                  mean_cell(response, held_out(best[0])),
                  number_cell(stats::mean_of(means), response.capped)},
                 response.leading ? Reach::terminal : Reach::page});
        }
        table.notes.push_back(
            fmt::format("Chosen on the first half of the seeds, by {} and then the other metrics, "
                        "and scored on the rest. Ties: other settings that did as well.",
                        inquiry_.analysis.metrics[0].name));
        for (const SweptFactor& factor : responses_[0].sweep->factors) {
            std::vector<std::string> parts;
            for (const Factor* column : factor.columns) parts.push_back(component_of(*column));
            if (factor.mixture)
                table.notes.push_back(
                    fmt::format("Order of {}: {}.", factor.name, fmt::join(parts, "/")));
        }
        return table;
    }

    Reach reach_of(const Term& term, const Response& response) const {
        if (!response.leading) return Reach::csv;
        const bool idle = term.kind == Term::Kind::interaction && !(term.adjusted_p <= alpha_);
        return idle || term.kind == Term::Kind::trade ? Reach::page : Reach::terminal;
    }

    /// A weight may matter only because raising it lowers another.
    Cell term_finding(const Term& term, const Response& response) const {
        if (term.lacks_seeds(alpha_)) return word_cell("differs, on too few seeds");
        std::vector<std::string> partners;
        std::size_t trades = 0;
        for (const Term& trade : response.terms) {
            if (term.kind != Term::Kind::component || trade.kind != Term::Kind::trade) continue;
            if (std::ranges::count(trade.weights, term.weights[0]) == 0) continue;
            ++trades;
            if (trade.adjusted_p <= alpha_)
                partners.push_back(
                    component_of(*trade.weights[trade.weights[0] == term.weights[0] ? 1 : 0]));
        }
        if (term.adjusted_p <= alpha_ && !partners.empty() && partners.size() < trades)
            return word_cell("only against " + listed(partners));
        return influence_cell(term.adjusted_p, term.effect.absent, alpha_);
    }

    Table effects_table() const {
        const bool mixture = std::ranges::any_of(responses_, [](const Response& response) {
            return std::ranges::count(response.terms, Term::Kind::component, &Term::kind) > 0;
        });
        Table table{name("sensitivity"),
                    fmt::format("{} of {}", mixture ? "Weight sensitivity" : "Sensitivity", label_),
                    3,
                    {{"subject"},
                     {"metric"},
                     {"factor"},
                     {"spread", mixture ? Reach::page : Reach::terminal},
                     {"change per +0.1", mixture ? Reach::terminal : Reach::csv, true},
                     {"share"},
                     {"p", Reach::page},
                     {adjusted_heading(inquiry_.analysis.rules)},
                     {"finding"}}};
        const Cell blank = word_cell("");
        for (const Response& response : responses_) {
            const Cell subject = word_cell(response.sweep->subject);
            const Cell metric = word_cell(response.metric->name);
            const bool absent = response.terms[0].effect.absent;
            for (const Term& term :
                 std::span(response.terms).first(absent ? 1 : response.terms.size())) {
                table.rows.push_back(
                    {{subject, metric, word_cell(term.name),
                      number_cell(term.spread, response.capped),
                      std::isnan(term.trend.value) ? blank
                                                   : rough_cell(term.trend, response.capped),
                      ratio_cell(term.effect.share), p_cell(term.effect.p), p_cell(term.adjusted_p),
                      term_finding(term, response)},
                     reach_of(term, response)});
            }
            if (absent || response.outcomes.seeds < 2) continue;
            table.rows.push_back(
                {{subject, metric, word_cell("seed noise"), blank, blank,
                  ratio_cell(1 - response.terms[0].effect.share), blank, blank, blank},
                 response.leading ? Reach::page : Reach::csv});
        }
        table.notes.emplace_back(
            mixture ? "Change: when a weight gains 0.1 from all others, or ('a to b') from one."
                    : "Spread: the highest mean of a level less the lowest.");
        table.notes.emplace_back(
            "Share: of the variance of all runs, seed noise included. p: F test by seed. Both take "
            "a count by its logarithm. The CSV has every metric.");
        return table;
    }

    void add_level_rows(const Response& response, Table& table) const {
        const Sweep& sweep = *response.sweep;
        const std::vector<std::size_t> reference = reference_levels(sweep, inquiry_.runs);
        for (std::size_t f = 0; f < sweep.factors.size(); ++f) {
            const SweptFactor& factor = sweep.factors[f];
            if (factor.levels.count > most_levels_listed ||
                (factor.mixture && sweep.factors.size() == 1))
                continue;
            const stats::Outcomes means = stats::level_means(response.outcomes, factor.levels);
            const auto line = settings_along(sweep, f, reference);
            for (const std::size_t level : sorted_levels(factor)) {
                Cell key = word_cell(factor.level_name(level));
                key.bold = level == reference[f];
                table.rows.push_back(
                    {{word_cell(sweep.subject), word_cell(response.metric->name),
                      word_cell(factor.name), key,
                      line[level] ? mean_cell(response, response.outcomes.of(*line[level]))
                                  : word_cell(no_number),
                      sweep.factorial() ? mean_cell(response, means.of(level))
                                        : word_cell(no_number),
                      word_cell(key.bold ? "yes" : "no")},
                     response.leading ? Reach::page : Reach::csv});
            }
        }
    }

    Table levels_table() const {
        Table table{name("levels"),
                    fmt::format("One parameter of {} at a time", label_),
                    4,
                    {{"subject"},
                     {"metric"},
                     {"factor"},
                     {"level"},
                     {"others at their reference", Reach::page, true},
                     {"averaged over the others", Reach::page, true},
                     {"reference", Reach::csv}},
                    Reach::page};
        for (const Response& response : responses_) add_level_rows(response, table);
        table.notes.emplace_back(
            "The reference level, in bold, is the default if that is swept, else the middle one.");
        return table;
    }

    void add_settings_tables(Section& section) const {
        const Runs& runs = inquiry_.runs;
        Rows rows;
        std::ranges::copy_if(inquiry_.rows, std::back_inserter(rows),
                             [&](auto row) { return runs.label().text(row) == label_; });
        Factors varying;
        std::ranges::copy_if(runs.parameters(), std::back_inserter(varying),
                             [&](const Factor* f) { return f->varies_in(rows); });
        if (runs.method().varies_in(rows)) varying.insert(varying.begin(), &runs.method());
        const Pivot pivot(runs, rows, varying, {&runs.subject()});
        if (pivot.size() > most_table_cells / 10) return;
        for (const Metric& metric : inquiry_.analysis.metrics) {
            const std::vector<Measured> measured = pivot.measure(metric);
            Table table = pivot.table({metric.name}, [&](std::size_t i, std::size_t) {
                return statistic_cell(measured[i], Statistic::mean);
            });
            table.name = name("settings") + "-" + slug(metric.name);
            table.title =
                fmt::format("Mean {} of every setting of {}", with_direction(metric), label_);
            const bool leads = std::ranges::any_of(
                responses_, [&](const Response& r) { return r.leading && r.metric == &metric; });
            table.reach = leads ? Reach::page : Reach::csv;
            section.tables.push_back(std::move(table));
        }
    }

    const Inquiry& inquiry_;
    std::span<const Sweep> sweeps_;
    const std::string& label_;
    std::vector<Response> responses_;
    double alpha_;
};

}  // namespace

void add_sensitivity(const Inquiry& inquiry, Document& document) {
    for (auto first = inquiry.sweeps.begin(); first != inquiry.sweeps.end();) {
        const auto last = std::find_if(first, inquiry.sweeps.end(),
                                       [&](const Sweep& s) { return s.label != first->label; });
        SensitivityWriter(inquiry, {first, last}).write(document);
        first = last;
    }
}

}  // namespace sbstlab::report
