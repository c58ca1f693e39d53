#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/figures/plots.hpp"
#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/pivot.hpp"
#include "report/sections/scores.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t most_boxes = 30;
constexpr std::size_t most_tiles = 17;

std::vector<LinePanel::Point> success_curve(const Measured& measured, double start) {
    if (measured.sample.empty()) return {};
    const auto steps = stats::kaplan_meier(measured.durations());
    std::vector<LinePanel::Point> points{{start, {0}}};
    for (std::size_t i = 0; i < steps.size(); i += steps.size() / 100 + 1)
        points.push_back({steps[i].time, {1 - steps[i].surviving}});
    points.push_back(
        {measured.sample.quantile(1), {steps.empty() ? 0 : 1 - steps.back().surviving}});
    return points;
}

class ComparisonWriter {
public:
    explicit ComparisonWriter(const Inquiry& inquiry) : inquiry_(inquiry), lineup_(inquiry.lineup) {
        for (const Metric& metric : inquiry.analysis.metrics)
            scores_.emplace_back(inquiry, metric, rules());
        for (std::size_t s = 0; s < lineup_.subjects.size(); ++s) {
            for (std::size_t c = 0; c < lineup_.contenders.size(); ++c) {
                if (!lineup_.contenders[c].rows[s].empty()) cells_.push_back({s, c});
            }
        }
        const bool brief =
            inquiry.analysis.tables.empty() && cells_.size() <= most_terminal_contrasts;
        reach_ = brief ? Reach::terminal : Reach::page;
    }

    void write(Document& document) {
        Section section{"Comparison", {introduction()}, {condensed(means_table())}};
        for (const Scores& scores : scores_) {
            if (!scores.contrasts().empty())
                section.tables.push_back(condensed(metric_tests(scores)));
            if (lineup_.subjects.size() * lineup_.contenders.size() <= most_table_cells)
                section.tables.push_back(condensed(grid_table(scores)));
        }
        const Scores* capped = first_capped();
        if (capped) section.tables.push_back(condensed(success_table(*capped)));
        add_effect_figure(scores_[0], section);
        for (const Scores& scores : scores_) add_boxes(scores, section);
        if (capped) add_survival_figure(*capped, section);
        document.sections.push_back(std::move(section));
        if (lineup_.contenders.size() > most_tiles || lineup_.subjects.size() > most_panels) {
            document.sections.back().paragraphs.emplace_back(
                "Figures show only the first subjects and methods. Choose others with --where.");
        }
        if (!lineup_.baseline) document.cautions.push_back(introduction());
        add_standings(inquiry_, scores_,
                      reach_ == Reach::page && inquiry_.analysis.tables.empty() ? Reach::terminal
                                                                                : Reach::page,
                      document);
    }

private:
    struct Position {
        std::size_t subject;
        std::size_t contender;
    };

    const Rules& rules() const { return inquiry_.analysis.rules; }
    const std::string& baseline_name() const { return lineup_.contenders[*lineup_.baseline].name; }

    bool has_capped(const Scores& scores) const {
        return std::ranges::any_of(
            cells_, [&](auto at) { return !scores.of(at.subject, at.contender).capped.empty(); });
    }

    const Scores* first_capped() const {
        const auto found = std::ranges::find_if(scores_, [&](auto& s) { return has_capped(s); });
        return found == scores_.end() ? nullptr : &*found;
    }

    std::vector<Cell> keys(Position at) const {
        return {word_cell(lineup_.subjects[at.subject]),
                word_cell(lineup_.contenders[at.contender].name)};
    }

    Names contender_names(std::size_t most) const {
        Names names;
        for (const Contender& contender : lineup_.contenders) names.push_back(contender.name);
        names.resize(std::min(names.size(), most));
        return names;
    }

    std::string introduction() const {
        if (!lineup_.baseline) {
            return fmt::format("The baseline, {}, has no runs yet, so nothing is tested.",
                               inquiry_.analysis.baseline->text());
        }
        const std::string promise =
            rules().adjustment == stats::Adjustment::none
                ? ""
                : fmt::format(
                      " If all methods are equal, a metric shows one {} at most {} of the time.",
                      rules().by_subject ? "on a given subject" : "on any subject",
                      percent_text(rules().alpha));
        return fmt::format("The baseline is {}. A difference counts if it passes {}.{}",
                           baseline_name(), criterion(rules()), promise);
    }

    Table means_table() const {
        const auto any_failed = [&](Position at) {
            return scores_[0].of(at.subject, at.contender).failed > 0;
        };
        const Scores* capping = first_capped();
        Table table{
            "means",
            "Means by subject and method",
            2,
            {{"subject"},
             {"method"},
             {"runs"},
             {"failed", std::ranges::any_of(cells_, any_failed) ? Reach::terminal : Reach::csv},
             {"capped", capping ? Reach::terminal : Reach::csv}},
            reach_};
        for (const Scores& scores : scores_) table.columns.push_back({scores.metric().name});
        for (const Position at : cells_) {
            std::vector<Cell> cells = keys(at);
            cells.push_back(count_cell(lineup_.contenders[at.contender].rows[at.subject].size()));
            cells.push_back(count_cell(scores_[0].of(at.subject, at.contender).failed));
            cells.push_back(
                count_cell(capping ? capping->of(at.subject, at.contender).capped.size() : 0));
            for (const Scores& scores : scores_) cells.push_back(marked_mean(scores, at));
            table.rows.push_back({std::move(cells)});
        }
        add_legend(table);
        return table;
    }

    /// As papers print it: subjects down the side, methods across.
    Table grid_table(const Scores& scores) const {
        const Metric& metric = scores.metric();
        Table table{"means-" + slug(metric.name),
                    "Mean " + with_direction(metric),
                    1,
                    {{"subject"}},
                    Reach::page};
        for (const Contender& contender : lineup_.contenders)
            table.columns.push_back({contender.name});
        for (std::size_t s = 0; s < lineup_.subjects.size(); ++s) {
            const std::vector<double> costs = scores.costs(s);
            double least = HUGE_VAL;
            for (const double cost : costs) least = std::fmin(least, cost);
            const bool ranked =
                metric.better != Metric::Better::neither &&
                std::ranges::any_of(costs, [&](double cost) { return cost > least; });
            std::vector<Cell> cells{word_cell(lineup_.subjects[s])};
            for (std::size_t c = 0; c < costs.size(); ++c) {
                cells.push_back(marked_mean(scores, {s, c}));
                cells.back().bold = ranked && costs[c] == least;
            }
            table.rows.push_back({std::move(cells)});
        }
        if (metric.better != Metric::Better::neither)
            table.notes.emplace_back("The best mean of a row is bold.");
        add_legend(table);
        return table;
    }

    static Cell marked_mean(const Scores& scores, Position at) {
        Cell cell = statistic_cell(scores.of(at.subject, at.contender), Statistic::mean);
        if (const auto* result = scores.comparison(at.subject, at.contender))
            mark(cell, *result, scores.metric());
        return cell;
    }

    void add_legend(Table& table) const {
        if (!scores_[0].contrasts().empty()) {
            table.notes.push_back(fmt::format("+ better and − worse than {} ({}).", baseline_name(),
                                              criterion(rules())));
        }
        if (std::ranges::any_of(lineup_.contenders, &Contender::tuned)) {
            table.notes.emplace_back(
                "Tuned: a sweep's best setting on half of the seeds, scored on the other half.");
        }
    }

    Table metric_tests(const Scores& scores) const {
        Table table =
            tests_table({"subject", "method"}, scores.contrasts(), scores.metric(), rules());
        table.name = "tests-" + slug(scores.metric().name);
        table.title =
            fmt::format("Tests of {} against {}", with_direction(scores.metric()), baseline_name());
        table.reach = &scores == &scores_[0] ? reach_ : Reach::page;
        return table;
    }

    /// The results of cells_ as another of their tests decides them.
    std::vector<Comparison> adjusted_by(std::vector<Comparison> results,
                                        double (*p_of)(const Comparison&)) const {
        std::vector<std::vector<Comparison*>> families(lineup_.subjects.size());
        for (std::size_t i = 0; i < results.size(); ++i) {
            results[i].p = p_of(results[i]);
            families[rules().by_subject ? cells_[i].subject : 0].push_back(&results[i]);
        }
        for (const auto& family : families) decide(family, rules());
        return results;
    }

    Table success_table(const Scores& scores) const {
        const std::string adjusted = adjusted_heading(rules());
        Table table{"success",
                    "Success within the budget",
                    2,
                    {{"subject"},
                     {"method"},
                     {"runs"},
                     {scores.metric().censored_unless},
                     {"odds ratio"},
                     {"p", Reach::page, false, "Fisher"},
                     {adjusted, Reach::page, false, "Fisher"},
                     {"median " + scores.metric().name},
                     {"p", Reach::page, false, "log-rank"},
                     {adjusted, Reach::page, false, "log-rank"}},
                    Reach::page};
        std::vector<Comparison> results;
        for (const Position at : cells_) {
            const Comparison* result = scores.comparison(at.subject, at.contender);
            results.push_back(result ? *result : Comparison());
        }
        const auto fisher = adjusted_by(results, [](const Comparison& c) { return c.fisher.p; });
        const auto log_rank =
            adjusted_by(results, [](const Comparison& c) { return c.result(Test::log_rank).p; });
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            const Measured& measured = scores.of(cells_[i].subject, cells_[i].contender);
            std::vector<Cell> cells = keys(cells_[i]);
            cells.insert(cells.end(), {count_cell(measured.sample.size()),
                                       count_cell(measured.sample.size() - measured.capped.size()),
                                       ratio_cell(results[i].odds_ratio), p_cell(fisher[i].p),
                                       p_cell(fisher[i].adjusted_p),
                                       number_cell(stats::median_duration(measured.durations())),
                                       p_cell(log_rank[i].p), p_cell(log_rank[i].adjusted_p)});
            table.rows.push_back({std::move(cells)});
        }
        table.notes.emplace_back(
            "Tests are against the baseline. The odds ratio adds a half to each count. The median "
            "is Kaplan and Meier's, and is missing where fewer than half of the runs succeeded.");
        return table;
    }

    void add_boxes(const Scores& scores, Section& section) const {
        const Names names = contender_names(most_boxes);
        std::vector<BoxPanel> panels;
        for (std::size_t s = 0; s < lineup_.subjects.size(); ++s) {
            // Otherwise slightly different caps would fill the axis.
            panels.push_back({lineup_.subjects[s], scores.metric().name,
                              !scores.metric().censored_unless.empty()});
            for (std::size_t c = 0; c < names.size(); ++c)
                panels.back().samples.push_back(&scores.of(s, c).sample);
        }
        add_figures(
            section, "boxes-" + slug(scores.metric().name),
            fmt::format("The runs' {}: median, quartiles, and whiskers to 1.5 times the box.{}",
                        with_direction(scores.metric()),
                        has_capped(scores) ? " Runs that hit the budget stand at their cap." : ""),
            panels, [&](auto some) { return box_figure(some, names); });
    }

    void add_effect_figure(const Scores& scores, Section& section) const {
        const Metric& metric = scores.metric();
        if (scores.contrasts().size() < 4 || metric.better == Metric::Better::neither) return;
        HeatPanel panel{fmt::format("Chance of beating {} on {}", baseline_name(), metric.name)};
        Names texts;
        for (std::size_t s = 0; s < std::min(lineup_.subjects.size(), most_panels); ++s) {
            panel.rows.push_back(lineup_.subjects[s]);
            for (std::size_t c = 0; c < std::min(lineup_.contenders.size(), most_tiles); ++c) {
                if (c == lineup_.baseline) continue;
                if (s == 0) panel.columns.push_back(lineup_.contenders[c].name);
                const Comparison* result = scores.comparison(s, c);
                panel.values.push_back(result ? 0.5 - as_cost(metric, result->a12.value - 0.5)
                                              : stats::undefined);
                Cell cell = ratio_cell(panel.values.back());
                if (result) mark(cell, *result, metric);
                texts.push_back(full_text(cell));
            }
        }
        section.figures.push_back(effect_figure(panel, texts));
        section.figures.back().name = "effects";
        section.figures.back().caption =
            "A12, turned so that higher is better. + and − mark significant differences.";
    }

    void add_survival_figure(const Scores& scores, Section& section) const {
        const Names names = contender_names(most_series);
        const Metric& metric = scores.metric();
        std::vector<LinePanel> panels;
        for (std::size_t s = 0; s < std::min(lineup_.subjects.size(), most_panels); ++s) {
            panels.push_back({lineup_.subjects[s], metric.name, "share " + metric.censored_unless});
            panels.back().spanned = {0, 1};
            double first = HUGE_VAL;
            for (std::size_t c = 0; c < names.size(); ++c)
                first = std::fmin(first, scores.of(s, c).sample.quantile(0));
            for (std::size_t c = 0; c < names.size(); ++c)
                panels.back().series.push_back(success_curve(scores.of(s, c), first / 2));
        }
        add_figures(section, "success",
                    fmt::format("The share of runs {} against {} (Kaplan-Meier).",
                                metric.censored_unless, metric.name),
                    panels, [&](auto some) { return line_figure(some, names); });
    }

    const Inquiry& inquiry_;
    const Lineup& lineup_;
    std::deque<Scores> scores_;
    /// Those that have runs.
    std::vector<Position> cells_;
    Reach reach_;
};

}  // namespace

void add_comparison(const Inquiry& inquiry, Document& document) {
    if (!inquiry.lineup.unscored.empty()) {
        document.cautions.push_back(
            fmt::format("The comparison leaves out {}: choosing one of many settings and scoring "
                        "it takes two seeds.",
                        listed(inquiry.lineup.unscored)));
    }
    if (!inquiry.lineup.contenders.empty()) ComparisonWriter(inquiry).write(document);
}

}  // namespace sbstlab::report
