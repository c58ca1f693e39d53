#include "stats/effects.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

/// Sums of squares below this share of the data's own are rounding.
constexpr double rounding = 1e-26;

double dot(std::span<const double> x, std::span<const double> y) {
    return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0);
}

struct Squares {
    double signal = 0;
    double noise = 0;

    bool unanimous() const { return noise <= rounding * signal; }
};

/// Splits rows into their means and the rest, which stays in `rows`.
Squares remove_row_means(Outcomes& rows) {
    Squares squares;
    for (std::size_t row = 0; row < rows.settings; ++row) {
        const double mean = mean_of(rows.of(row));
        for (double& value : rows.of(row)) value -= mean;
        squares.signal += static_cast<double>(rows.seeds) * mean * mean;
    }
    squares.noise = dot(rows.values, rows.values);
    return squares;
}

Outcomes transposed(const Outcomes& rows) {
    Outcomes columns(rows.seeds, rows.settings);
    for (std::size_t i = 0; i < rows.settings; ++i) {
        for (std::size_t j = 0; j < rows.seeds; ++j) columns.of(j)[i] = rows.of(i)[j];
    }
    return columns;
}

/// The trace of the squared scatter matrix, which is the same from either side.
double squared_scatter(const Outcomes& rows) {
    if (rows.settings > rows.seeds) return squared_scatter(transposed(rows));
    double sum = 0;
    for (std::size_t i = 0; i < rows.settings; ++i) {
        for (std::size_t j = 0; j <= i; ++j) {
            const double product = dot(rows.of(i), rows.of(j));
            sum += (i == j ? 1 : 2) * product * product;
        }
    }
    return sum;
}

double corrected_p(const Outcomes& residuals, const Squares& squares, double degrees) {
    const auto n = static_cast<double>(residuals.seeds);
    if (n < 2) return undefined;
    if (squares.signal == 0) return 1;
    // Every seed agrees, which is all that a sign test can see.
    if (squares.unanimous()) return std::exp2(1 - n);
    const double box = squares.noise * squares.noise / squared_scatter(residuals);
    // Two seeds say nothing about how correlated the settings are, so assume the worst.
    const double estimate = n < 3 ? 1 : (n * box - 2) / std::max(n - 1 - box, 1e-12);
    const double effective = std::max(1.0, std::min(estimate, degrees));
    return f_p(squares.signal * (n - 1) / squares.noise, effective, effective * (n - 1));
}

std::vector<double> level_sizes(const Levels& levels) {
    std::vector<double> sizes(levels.count);
    for (const std::uint32_t level : levels.of) ++sizes[level];
    return sizes;
}

void remove_level_means(Outcomes& outcomes, const Levels& levels) {
    const Outcomes means = level_means(outcomes, levels);
    for (std::size_t setting = 0; setting < outcomes.settings; ++setting) {
        const auto values = outcomes.of(setting);
        std::ranges::transform(values, means.of(levels.of[setting]), values.begin(), std::minus());
    }
}

/// `part` is `all` without the lower-order terms.
Effect effect_in(const Outcomes& all, const Outcomes& part, const Levels& levels, double degrees) {
    Outcomes means = level_means(part, levels);
    const std::vector<double> sizes = level_sizes(levels);
    for (std::size_t level = 0; level < levels.count; ++level) {
        for (double& value : means.of(level)) value *= std::sqrt(sizes[level]);
    }
    const Squares squares = remove_row_means(means);
    if (squares.signal + squares.noise <= rounding * dot(all.values, all.values)) {
        return {0, all.seeds < 2 ? undefined : 1, true};
    }
    const double mean = mean_of(all.values);
    double total = 0;
    for (const double value : all.values) total += (value - mean) * (value - mean);
    const double by_chance = all.seeds < 2 ? 0 : squares.noise / (all.seeds - 1.0);
    return {std::clamp((squares.signal - by_chance) / total, 0.0, 1.0),
            corrected_p(means, squares, degrees), false, squares.unanimous()};
}

}  // namespace

std::vector<double> Outcomes::means() const {
    std::vector<double> result(settings);
    for (std::size_t i = 0; i < settings; ++i) result[i] = mean_of(of(i));
    return result;
}

Outcomes level_means(const Outcomes& outcomes, const Levels& levels) {
    // A running mean stays exact while the values are equal.
    Outcomes means(levels.count, outcomes.seeds);
    std::vector<double> seen(levels.count);
    for (std::size_t setting = 0; setting < outcomes.settings; ++setting) {
        const double weight = 1 / ++seen[levels.of[setting]];
        const auto mean = means.of(levels.of[setting]);
        const auto values = outcomes.of(setting);
        for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += (values[i] - mean[i]) * weight;
    }
    return means;
}

Effect main_effect(const Outcomes& outcomes, const Levels& levels) {
    return nested_effect(outcomes, levels, {std::vector<std::uint32_t>(outcomes.settings), 1});
}

Effect nested_effect(const Outcomes& outcomes, const Levels& levels, const Levels& groups) {
    Outcomes part = outcomes;
    remove_level_means(part, groups);
    return effect_in(outcomes, part, levels, static_cast<double>(levels.count - groups.count));
}

Effect interaction(const Outcomes& outcomes, const Levels& first, const Levels& second) {
    Outcomes part = outcomes;
    remove_level_means(part, first);
    remove_level_means(part, second);
    Levels pairs{first.of, first.count * second.count};
    for (std::size_t i = 0; i < pairs.of.size(); ++i) pairs.of[i] += second.of[i] * first.count;
    return effect_in(outcomes, part, pairs, (first.count - 1.0) * (second.count - 1.0));
}

double differences_p(const Outcomes& differences, double degrees) {
    Outcomes residuals = differences;
    const Squares squares = remove_row_means(residuals);
    return corrected_p(residuals, squares, degrees);
}

}  // namespace sbstlab::stats
