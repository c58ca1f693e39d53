#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/figures/plots.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/scores.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::report {
namespace {

/// All pairs of more would leave no test any power.
constexpr std::size_t most_paired = 30;

/// One metric across the subjects on which every contender has runs.
struct Standing {
    struct Pair {
        std::size_t first = 0;
        std::size_t second = 0;
        double p = 1;
        double adjusted_p = 1;
    };

    std::size_t subjects = 0;
    stats::FriedmanResult friedman;
    /// Contenders, the best first.
    std::vector<std::size_t> order;
    /// Of positions in `order`.
    std::vector<Pair> pairs;

    Standing(const Scores& scores, const Lineup& lineup, const Rules& rules)
        : order(lineup.contenders.size()) {
        std::vector<std::vector<double>> blocks;
        for (std::size_t s = 0; s < lineup.subjects.size(); ++s) {
            blocks.push_back(scores.costs(s));
            if (!std::ranges::all_of(blocks.back(), [](double c) { return std::isfinite(c); }))
                blocks.pop_back();
        }
        subjects = blocks.size();
        friedman = stats::friedman(blocks);
        std::iota(order.begin(), order.end(), 0);
        if (subjects > 0) std::ranges::stable_sort(order, {}, [&](auto c) { return mean_rank(c); });
        if (subjects > 1 && order.size() <= most_paired) test_pairs(blocks, rules);
    }

    double mean_rank(std::size_t contender) const {
        return subjects == 0 ? stats::undefined : friedman.mean_ranks[contender];
    }

    /// A pair counts only once Friedman's test has found some difference.
    bool differs(const Pair& pair, const Rules& rules) const {
        return friedman.p <= rules.alpha && pair.adjusted_p <= rules.alpha;
    }

private:
    void test_pairs(const std::vector<std::vector<double>>& blocks, const Rules& rules) {
        std::vector<double> p;
        for (std::size_t i = 0; i < order.size(); ++i) {
            for (std::size_t j = i + 1; j < order.size(); ++j) {
                std::vector<double> differences(blocks.size());
                std::ranges::transform(blocks, differences.begin(), [&](const auto& block) {
                    return block[order[i]] - block[order[j]];
                });
                p.push_back(stats::signed_rank(differences).p);
                pairs.push_back({i, j, p.back()});
            }
        }
        p = stats::adjust(p, rules.adjustment);
        for (std::size_t i = 0; i < p.size(); ++i) pairs[i].adjusted_p = p[i];
    }
};

/// On how many subjects a contender is better than the baseline, not told from it, and worse.
struct Tally {
    std::size_t better = 0;
    std::size_t level = 0;
    std::size_t worse = 0;

    Tally(const Scores& scores, std::size_t subjects, std::size_t contender) {
        for (std::size_t s = 0; s < subjects; ++s) {
            const Comparison* result = scores.comparison(s, contender);
            if (!result || result->finding == Comparison::Finding::untestable) continue;
            const int merit = result->merit(scores.metric());
            ++(merit > 0 ? better : merit < 0 ? worse : level);
        }
    }

    std::size_t tested() const { return better + level + worse; }
};

std::string against_baseline(const Scores& scores, const Standing& standing, const Lineup& lineup) {
    Names winners;
    Names losers;
    std::size_t tested = 0;
    for (const std::size_t c : standing.order) {
        const Tally tally(scores, lineup.subjects.size(), c);
        const auto enter = [&](Names& names, std::size_t count) {
            if (count == 0) return;
            names.push_back(lineup.contenders[c].name);
            if (lineup.subjects.size() == 1) return;
            names.back() += fmt::format(" on {} of {}", count,
                                        names.size() == 1 ? counted(tally.tested(), "subject")
                                                          : fmt::to_string(tally.tested()));
        };
        enter(winners, tally.better);
        enter(losers, tally.worse);
        tested += tally.tested();
    }
    if (tested == 0) return " There are too few runs to test anything.";
    const std::string& baseline = lineup.contenders[*lineup.baseline].name;
    if (winners.empty() && losers.empty())
        return fmt::format(" Nothing differs detectably from {}.", baseline);
    const auto sentence = [&](std::string_view side, const Names& names) {
        if (names.empty()) return std::string();
        return fmt::format(" {} than {}: {}.", side, baseline, listed(names));
    };
    return sentence("Better", winners) + sentence("Worse", losers);
}

std::string leaders(const Standing& standing, const Lineup& lineup, const Rules& rules) {
    if (standing.subjects == 0) return "no subject has runs of every method.";
    Names names;
    const double best = standing.mean_rank(standing.order[0]);
    for (const std::size_t c : standing.order) {
        if (standing.mean_rank(c) == best) names.push_back(lineup.contenders[c].name);
    }
    if (names.size() == standing.order.size()) return "all methods rank the same.";
    const std::string who = listed(names) + (names.size() == 1 ? " has" : " have");
    if (standing.subjects == 1) return who + " the best mean.";
    const double p = standing.friedman.p;
    return fmt::format("{} the best mean rank, {:.2f} over {}{} (Friedman p {}{}).", who, best,
                       counted(standing.subjects, "subject"),
                       p <= rules.alpha ? "" : ", which could be chance", p < 0.001 ? "" : "= ",
                       p_text(p));
}

Figure critical_difference_figure(const Standing& standing, const Lineup& lineup,
                                  const Metric& metric, const Rules& rules) {
    Ranking ranking;
    // From each method, how far down the order no two differ.
    std::vector<std::size_t> reach(standing.order.size(), standing.order.size() - 1);
    for (const Standing::Pair& pair : standing.pairs) {
        if (!standing.differs(pair, rules)) continue;
        for (std::size_t i = 0; i <= pair.first; ++i)
            reach[i] = std::min(reach[i], pair.second - 1);
    }
    for (std::size_t i = 0; i < reach.size(); ++i) {
        ranking.names.push_back(lineup.contenders[standing.order[i]].name);
        ranking.mean_ranks.push_back(standing.mean_rank(standing.order[i]));
        if (reach[i] > i && (i == 0 || reach[i] > reach[i - 1]))
            ranking.cliques.emplace_back(i, reach[i]);
    }
    ranking.critical_difference =
        stats::critical_difference(reach.size(), standing.subjects, rules.alpha);
    Figure figure = ranking_figure(ranking);
    figure.name = "ranks-" + slug(metric.name);
    figure.caption = fmt::format(
        "Mean ranks by {} over {}; 1 is best. A bar joins methods that the signed-rank tests do "
        "not tell apart. CD is Nemenyi's critical difference.",
        metric.name, counted(standing.subjects, "subject"));
    return figure;
}

void add_standing_rows(const Scores& scores, const Standing& standing, const Inquiry& inquiry,
                       Reach reach, Section& section) {
    const Lineup& lineup = inquiry.lineup;
    const Cell metric = word_cell(scores.metric().name);
    const auto name = [&](std::size_t position) {
        return word_cell(lineup.contenders[standing.order[position]].name);
    };
    for (std::size_t i = 0; i < standing.order.size(); ++i) {
        const std::size_t c = standing.order[i];
        const Tally tally(scores, lineup.subjects.size(), c);
        const auto count = [&](std::size_t n) {
            return tally.tested() == 0 ? word_cell(no_number) : count_cell(n);
        };
        section.tables[0].rows.push_back(
            {{metric, name(i), ratio_cell(standing.mean_rank(c)), count(tally.better),
              count(tally.level), count(tally.worse)},
             reach});
    }
    const stats::TestResult& test = standing.friedman.test;
    section.tables[1].rows.push_back(
        {{metric, count_cell(standing.subjects), ratio_cell(test.statistic),
          p_cell(standing.friedman.p), p_cell(test.p)}});
    for (const Standing::Pair& pair : standing.pairs) {
        const bool differs = standing.differs(pair, inquiry.analysis.rules);
        section.tables[2].rows.push_back(
            {{metric, name(pair.first), name(pair.second), p_cell(pair.p), p_cell(pair.adjusted_p),
              differs ? word_cell("differ", Tone::good)
                      : word_cell("no detectable difference", Tone::faint)}});
    }
}

Section empty_standings(const Rules& rules) {
    const auto tally = [](const char* heading) {
        return Column{heading, Reach::terminal, false, "against the baseline"};
    };
    return {
        "Across subjects",
        {"Each subject counts once, by its means. Subjects that lack a method are left out of the "
         "ranks."},
        {{"standings",
          "Mean ranks, and subjects won and lost",
          2,
          {{"metric"}, {"method"}, {"mean rank"}, tally("better"), tally("level"), tally("worse")}},
         {"friedman",
          "Friedman's test",
          1,
          {{"metric"}, {"subjects"}, {"chi-squared"}, {"p"}, {"chi-squared p", Reach::csv}},
          Reach::page},
         {"pairs",
          "Signed-rank tests of all pairs",
          3,
          {{"metric"}, {"method"}, {"other"}, {"p"}, {adjusted_heading(rules)}, {"finding"}},
          Reach::page}}};
}

}  // namespace

void add_standings(const Inquiry& inquiry, const std::deque<Scores>& all_scores, Reach reach,
                   Document& document) {
    const Lineup& lineup = inquiry.lineup;
    const Rules& rules = inquiry.analysis.rules;
    if (lineup.contenders.size() < 2) return;
    Section section = empty_standings(rules);
    std::string previous;
    for (const Scores& scores : all_scores) {
        const Metric& metric = scores.metric();
        if (metric.better == Metric::Better::neither) continue;
        const Standing standing(scores, lineup, rules);
        const std::string finding =
            ": " + leaders(standing, lineup, rules) +
            (lineup.baseline ? against_baseline(scores, standing, lineup) : "");
        if (finding == previous) {
            document.findings.back().insert(document.findings.back().size() - finding.size(),
                                            " and " + metric.name);
        } else {
            document.findings.push_back(metric.name + (previous = finding));
        }
        add_standing_rows(scores, standing, inquiry,
                          &scores == &all_scores[0] ? reach : Reach::page, section);
        if (!standing.pairs.empty())
            section.figures.push_back(critical_difference_figure(standing, lineup, metric, rules));
    }
    // The least p of n differences is 2 / 2^n.
    const double pairs = rules.adjustment == stats::Adjustment::holm
                             ? lineup.contenders.size() * (lineup.contenders.size() - 1.0) / 2
                             : 1;
    const auto needed = static_cast<std::size_t>(std::ceil(std::log2(2 * pairs / rules.alpha)));
    if (lineup.subjects.size() < needed) {
        section.paragraphs.push_back(fmt::format(
            "Telling two of these methods apart across subjects takes at least {} subjects, "
            "so no pair can differ here, however large the effects.",
            needed));
    }
    if (lineup.subjects.size() > 1) document.sections.push_back(std::move(section));
}

}  // namespace sbstlab::report
