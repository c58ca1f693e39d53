#include "search/landscape.hpp"

namespace sbstlab {

void Landscape::randomise(std::span<double> points, Random& random) const {
    Random local = random;
    for (auto coordinate = points.begin(); coordinate != points.end();) {
        for (const Interval interval : bounds_) *coordinate++ = interval.at(local.unit());
    }
    random = local;
}

void fitness_from_costs(std::span<const double> costs, Transform transform,
                        std::vector<double>& fitness) {
    fitness.resize(costs.size());
    const auto apply = [&](const auto& each) {
        std::ranges::transform(costs, fitness.begin(), each);
    };
    if (transform == Transform::reciprocal) {
        apply([](double cost) { return cost >= 0 ? 1 / (1 + cost) : 1 - cost; });
    } else if (transform == Transform::window) {
        apply([worst = std::ranges::max(costs)](double cost) { return worst - cost; });
    } else {
        std::vector sorted(costs.begin(), costs.end());
        std::ranges::sort(sorted);
        apply([&](double cost) {
            return static_cast<double>(sorted.end() - std::ranges::upper_bound(sorted, cost) + 1);
        });
    }
}

}  // namespace sbstlab
