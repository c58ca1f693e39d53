#include "stats/rank_tests.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

constexpr std::size_t most_exact_pairs = 400;
constexpr std::size_t most_exact_differences = 50;
/// By the number of methods.
constexpr std::array<std::size_t, 5> most_exact_blocks{0, 0, 500, 30, 8};

/// The chance of rank sums at least as uneven, if each block's ranks fall in any order.
double exact_friedman_p(const std::vector<std::vector<double>>& blocks) {
    using Sums = std::array<double, most_exact_blocks.size() - 1>;
    const auto unevenness = [](const Sums& sums) {
        return std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
    };
    Sums seen{};
    // The methods are interchangeable, so sums are kept in descending order.
    std::map<Sums, double> chances{{Sums{}, 1}};
    for (const auto& block : blocks) {
        std::vector<double> ranks = rank(block).of;
        std::ranges::transform(ranks, seen, seen.begin(), std::plus());
        std::ranges::sort(ranks);
        std::vector<std::vector<double>> orders{ranks};
        while (std::ranges::next_permutation(ranks).found) orders.push_back(ranks);
        std::map<Sums, double> next;
        for (const auto& [before, chance] : chances) {
            for (const auto& order : orders) {
                Sums sums{};
                std::ranges::transform(order, before, sums.begin(), std::plus());
                std::ranges::stable_sort(sums, std::greater());
                next[sums] += chance / static_cast<double>(orders.size());
            }
        }
        chances = std::move(next);
    }
    double p = 0;
    for (const auto& [sums, chance] : chances)
        p += unevenness(sums) >= unevenness(seen) ? chance : 0;
    return std::min(p, 1.0);
}

/// Calls visit(count in x, count in y) for each distinct value, ascending.
template <class Visit>
void merge_ties(const Sample& x, const Sample& y, const Visit& visit) {
    const auto xs = x.sorted();
    const auto ys = y.sorted();
    for (std::size_t i = 0, j = 0; i < xs.size() || j < ys.size();) {
        const double value = j == ys.size() || (i < xs.size() && xs[i] < ys[j]) ? xs[i] : ys[j];
        const std::size_t from_x = i;
        const std::size_t from_y = j;
        while (i < xs.size() && xs[i] == value) ++i;
        while (j < ys.size() && ys[j] == value) ++j;
        visit(static_cast<double>(i - from_x), static_cast<double>(j - from_y));
    }
}

/// Element s is the number of ways to choose `count` of the ascending scores with sum s.
std::vector<double> sums_of_choices(const std::vector<std::size_t>& scores, std::size_t count) {
    std::vector<std::size_t> smallest(scores.size() + 1);
    std::partial_sum(scores.begin(), scores.end(), smallest.begin() + 1);
    const std::size_t width = smallest.back() - smallest[scores.size() - count] + 1;
    std::vector<double> ways((count + 1) * width);
    ways[0] = 1;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const std::size_t left = scores.size() - 1 - i;
        for (std::size_t k = std::min(i + 1, count); k > 0 && k + left >= count; --k) {
            const double* from = &ways[(k - 1) * width];
            double* to = &ways[k * width + scores[i]];
            const std::size_t largest = smallest[i] - smallest[i + 1 - k];
            for (std::size_t sum = smallest[k - 1]; sum <= largest; ++sum) to[sum] += from[sum];
        }
    }
    return {ways.end() - static_cast<std::ptrdiff_t>(width), ways.end()};
}

Alternative mirrored(Alternative alternative) {
    if (alternative == Alternative::two_sided) return alternative;
    return alternative == Alternative::less ? Alternative::greater : Alternative::less;
}

double exact_rank_sum_p(const Sample& x, const Sample& y, Alternative alternative) {
    if (x.size() > y.size()) return exact_rank_sum_p(y, x, mirrored(alternative));
    // Twice the ranks, so that shared ranks are whole numbers.
    std::vector<std::size_t> scores;
    std::size_t observed = 0;
    merge_ties(x, y, [&](double in_x, double in_y) {
        const auto equal = static_cast<std::size_t>(in_x + in_y);
        const std::size_t score = 2 * scores.size() + equal + 1;
        scores.insert(scores.end(), equal, score);
        observed += static_cast<std::size_t>(in_x) * score;
    });
    // Samples without ties share one distribution.
    thread_local struct {
        std::vector<std::size_t> scores;
        std::size_t count;
        std::vector<double> ways;
    } last{};
    if (last.count != x.size() || last.scores != scores) {
        last = {scores, x.size(), sums_of_choices(scores, x.size())};
    }
    return discrete_p(last.ways, observed, alternative);
}

double approximate_p(double excess, double variance, const RankOptions& options) {
    if (variance <= 0) return 1;
    const double step = options.continuity ? 0.5 : 0;
    if (options.alternative == Alternative::two_sided) {
        excess = std::max(0.0, std::abs(excess) - step);
    } else {
        excess += options.alternative == Alternative::greater ? -step : step;
    }
    return normal_p(excess / std::sqrt(variance), options.alternative);
}

Estimate newcombe_interval(double value, double n, double m, double z) {
    const auto excess = [&](double a) {
        const double shape = 1 + ((n + m) / 2 - 1) * ((1 - a) / (2 - a) + a / (1 + a));
        return std::abs(a - value) - z * std::sqrt(a * (1 - a) * shape / (n * m));
    };
    // At 0 and 1 the value itself is a root too.
    const double inside = std::clamp(value, 1e-14, 1 - 1e-14);
    return {value, value == 0 ? 0 : root_between(0, inside, excess),
            value == 1 ? 1 : root_between(inside, 1, excess)};
}

}  // namespace

TestResult mann_whitney(const Sample& x, const Sample& y, const RankOptions& options) {
    if (x.empty() || y.empty()) return {};
    double u = 0;
    double ties = 0;
    double y_below = 0;
    merge_ties(x, y, [&](double in_x, double in_y) {
        u += in_x * (y_below + in_y / 2);
        y_below += in_y;
        const double equal = in_x + in_y;
        ties += equal * equal * equal - equal;
    });
    if (options.exact_if_small && x.size() * y.size() <= most_exact_pairs) {
        return {u, exact_rank_sum_p(x, y, options.alternative), undefined, true};
    }
    const auto pairs = static_cast<double>(x.size() * y.size());
    const auto all = static_cast<double>(x.size() + y.size());
    const double variance = pairs / 12 * (all + 1 - ties / (all * (all - 1)));
    return {u, approximate_p(u - pairs / 2, variance, options)};
}

Estimate a12(const Sample& x, const Sample& y, double alpha) {
    if (x.empty() || y.empty()) return {};
    const auto n = static_cast<double>(x.size());
    const auto m = static_cast<double>(y.size());
    const double value = mann_whitney(x, y, {.exact_if_small = false}).statistic / (n * m);
    if (n < 2 || m < 2) return {value};
    double x_above = n;
    double y_below = 0;
    double variance = 0;
    merge_ties(x, y, [&](double in_x, double in_y) {
        x_above -= in_x;
        const double of_x = (y_below + in_y / 2) / m - value;
        const double of_y = (x_above + in_x / 2) / n - value;
        variance += in_x * of_x * of_x / (n * (n - 1)) + in_y * of_y * of_y / (m * (m - 1));
        y_below += in_y;
    });
    const double z = normal_critical(alpha / 2);
    if (variance == 0) return newcombe_interval(value, n, m, z);
    const double odds = value / (1 - value);
    const double factor = std::exp(z * std::sqrt(variance) / (value * (1 - value)));
    return {value, odds / (odds + factor), odds / (odds + 1 / factor)};
}

double detectable_a12(std::size_t n, std::size_t m, double alpha) {
    const double error = std::sqrt((n + m + 1.0) / (12.0 * n * m));
    const double smallest = 0.5 + (normal_critical(alpha / 2) + normal_critical(0.2)) * error;
    return smallest <= 1 ? smallest : undefined;
}

TestResult signed_rank(std::span<const double> differences, Zeros zeros,
                       const RankOptions& options) {
    if (differences.empty()) return {};
    std::vector<double> kept(differences.begin(), differences.end());
    if (zeros == Zeros::wilcoxon) std::erase(kept, 0.0);
    std::vector<double> sizes(kept.size());
    std::ranges::transform(kept, sizes.begin(), [](double value) { return std::abs(value); });
    const Ranks ranks = rank(sizes);
    std::vector<double> scores;
    double positive = 0;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (kept[i] != 0) scores.push_back(ranks.of[i]);
        if (kept[i] > 0) positive += ranks.of[i];
    }
    const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
    if (!options.exact_if_small || scores.size() > most_exact_differences) {
        const double squares =
            std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0);
        return {positive, approximate_p(positive - total / 2, squares / 4, options)};
    }
    std::vector<double> ways(static_cast<std::size_t>(2 * total) + 1);
    ways[0] = 1;
    for (const double score : scores) {
        const auto step = static_cast<std::size_t>(2 * score);
        for (std::size_t sum = ways.size() - 1; sum >= step; --sum) ways[sum] += ways[sum - step];
    }
    const auto observed = static_cast<std::size_t>(2 * positive);
    return {positive, discrete_p(ways, observed, options.alternative), undefined, true};
}

TestResult kruskal_wallis(const std::vector<std::vector<double>>& groups) {
    std::vector<double> all;
    for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
    const Ranks ranks = rank(all);
    const auto n = static_cast<double>(all.size());
    double spread = 0;
    double degrees = -1;
    std::size_t first = 0;
    for (const auto& group : groups) {
        if (group.empty()) continue;
        const double excess =
            mean_of(std::span(ranks.of).subspan(first, group.size())) - (n + 1) / 2;
        spread += static_cast<double>(group.size()) * excess * excess;
        first += group.size();
        ++degrees;
    }
    if (degrees < 1) return {};
    const double h = spread == 0 ? 0 : 12 * (n - 1) * spread / (n * n * n - n - ranks.ties);
    return {h, chi_squared_p(h, degrees), degrees};
}

FriedmanResult friedman(const std::vector<std::vector<double>>& blocks) {
    if (blocks.empty()) return {};
    FriedmanResult result{{}, std::vector<double>(blocks[0].size())};
    const auto n = static_cast<double>(blocks.size());
    const auto k = static_cast<double>(blocks[0].size());
    double ties = 0;
    for (const auto& block : blocks) {
        const Ranks ranks = rank(block);
        ties += ranks.ties;
        for (std::size_t j = 0; j < block.size(); ++j) result.mean_ranks[j] += ranks.of[j];
    }
    double spread = 0;
    for (double& mean : result.mean_ranks) {
        mean /= n;
        spread += (mean - (k + 1) / 2) * (mean - (k + 1) / 2);
    }
    if (n < 2 || k < 2) return result;
    const double statistic =
        spread == 0 ? 0 : 12 * n * n * (k - 1) * spread / (n * (k * k * k - k) - ties);
    result.test = {statistic, chi_squared_p(statistic, k - 1), k - 1};
    const bool few = blocks[0].size() < most_exact_blocks.size() &&
                     blocks.size() <= most_exact_blocks.at(blocks[0].size());
    result.p = few ? exact_friedman_p(blocks) : result.test.p;
    return result;
}

double critical_difference(std::size_t methods, std::size_t blocks, double alpha) {
    return range_critical(alpha, methods) * std::sqrt(methods * (methods + 1.0) / (12.0 * blocks));
}

}  // namespace sbstlab::stats
