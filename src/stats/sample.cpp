#include "stats/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/distributions.hpp"

namespace sbstlab::stats {

Sample::Sample(std::vector<double> values) : sorted_(std::move(values)) {
    if (!std::ranges::is_sorted(sorted_)) std::ranges::sort(sorted_);
    mean_ = mean_of(sorted_);
    if (size() < 2) return;
    double squares = 0;
    for (const double value : sorted_) squares += (value - mean_) * (value - mean_);
    variance_ = squares / static_cast<double>(size() - 1);
}

double Sample::quantile(double share) const {
    if (empty()) return undefined;
    const double position = share * static_cast<double>(size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const double part = position - static_cast<double>(below);
    if (part == 0 || sorted_[below] == sorted_[below + 1]) return sorted_[below];
    return std::lerp(sorted_[below], sorted_[below + 1], part);
}

Estimate Sample::mean_interval(double alpha) const {
    return student_interval(mean_, variance_of_mean(), static_cast<double>(size()) - 1, alpha);
}

double mean_of(std::span<const double> values) {
    if (values.empty()) return undefined;
    if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) return values[0];
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Ranks rank(std::span<const double> values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return values[i]; });
    Ranks ranks{std::vector<double>(values.size())};
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
        ++last;
        while (last < order.size() && values[order[last]] == values[order[first]]) ++last;
        for (std::size_t i = first; i < last; ++i) ranks.of[order[i]] = (first + last + 1) / 2.0;
        const auto equal = static_cast<double>(last - first);
        ranks.ties += equal * equal * equal - equal;
    }
    return ranks;
}

}  // namespace sbstlab::stats
