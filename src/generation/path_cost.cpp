#include "generation/path_cost.hpp"

#include <cmath>
#include <numeric>

namespace sbstlab::generation {
namespace {

class PathCost {
public:
    explicit PathCost(const PathCostOptions& options) : options_(options) {}

    void prepare(Search& search) {
        const Targets& targets = search.version().targets();
        path_ = nullptr;
        if (!targets.are_paths() || search.aimed_target() == no_target) return;
        if (options_.approach == PathCostOptions::Approach::suffix &&
            options_.distances == PathCostOptions::Distances::first) {
            return;
        }
        path_ = &targets.paths().paths[search.aimed_target()];
        const auto& all = search.version().description().conditions;
        const auto own = std::ranges::equal_range(all, path_->function, {}, &Condition::function);
        first_condition_ = static_cast<int>(own.begin() - all.begin());
        std::vector<int> conditions(own.size());
        std::iota(conditions.begin(), conditions.end(), first_condition_);
        search.survey(conditions);
        nearest_.resize(2 * conditions.size());
    }

    void measure(const Search& search, std::span<double> costs) {
        for (std::size_t i = 0; i < costs.size(); ++i) {
            const std::uint64_t miss = search.misses()[i];
            const std::size_t level =
                std::min<std::size_t>(miss >> SBST_LEVEL_SHIFT, search.aim().farthest_level + 1);
            const std::uint64_t bits = miss & ((std::uint64_t{1} << SBST_LEVEL_SHIFT) - 1);
            const double failed = counted(std::bit_cast<double>(bits << SBST_DISTANCE_SHIFT));
            const auto left = static_cast<double>(level);
            if (level == 0) {
                costs[i] = 0;
            } else if (path_ == nullptr || level > path_->outcomes.size()) {
                costs[i] = left + failed + (left - 1) * counted(HUGE_VAL);
            } else {
                costs[i] = failed + beyond_failure(search, i, level);
            }
        }
    }

private:
    /// Distances above half the penalty share the other half by their order of magnitude, so that
    /// they still guide. A miss without a distance holds the bits of a NaN.
    double counted(double distance) const {
        if (const double half = options_.penalty / 2; !(distance <= half)) {
            const auto above = [&](double x) {
                return static_cast<double>(std::bit_cast<std::int64_t>(x) -
                                           std::bit_cast<std::int64_t>(half));
            };
            distance = distance < HUGE_VAL ? half + half * (above(distance) / above(HUGE_VAL))
                                           : options_.penalty;
        }
        return options_.normalise == PathCostOptions::Normalise::none ? distance
                                                                      : distance / (distance + 1);
    }

    /// AL, and the distances of the `level` - 1 predicates that follow the first to fail.
    double beyond_failure(const Search& search, std::size_t execution, std::size_t level) {
        const auto visits = search.surveyed(execution).visits();
        std::ranges::fill(nearest_, HUGE_VAL);
        if (options_.distances == PathCostOptions::Distances::all) {
            const std::vector<int>& condition_of = search.version().targets().paths().forks;
            for (const sbst_visit& visit : visits) {
                double* const both = &nearest_[2 * (condition_of[visit.fork] - first_condition_)];
                for (int side = 0; side < 2; ++side) {
                    both[side] = std::min(both[side], visit.taken[side] > 0 ? 0 : visit.distance);
                }
            }
        }
        const std::span outcomes(path_->outcomes);
        double cost =
            options_.approach == PathCostOptions::Approach::suffix
                ? static_cast<double>(level)
                : static_cast<double>(std::abs(std::ssize(visits) - std::ssize(outcomes)));
        for (const int outcome : outcomes.last(level - 1)) {
            cost += counted(nearest_[outcome - 2 * first_condition_]);
        }
        return cost;
    }

    PathCostOptions options_;
    /// Null where the closest miss tells all.
    const Path* path_ = nullptr;
    int first_condition_ = 0;
    /// Per outcome of the path's function, its least distance in one execution.
    std::vector<double> nearest_;
};

}  // namespace

TargetCost path_cost(const PathCostOptions& options) {
    const auto cost = std::make_shared<PathCost>(options);
    return {[cost](const Search& search, std::span<double> costs) { cost->measure(search, costs); },
            [cost](Search& search) { cost->prepare(search); }};
}

}  // namespace sbstlab::generation
