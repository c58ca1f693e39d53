#include "generation/hybrid/steering.hpp"

namespace sbstlab::generation {
namespace {

constexpr std::size_t farthest_flag_source = 3;

/// A truth value that was decided earlier, so that no input moves it by degrees.
bool is_flag(const sbst_visit& comparison) {
    if (comparison.texts > 0) return false;
    return (comparison.kind & SBST_OPAQUE) != 0 ||
           ((comparison.kind & (SBST_REAL | SBST_TEXTS)) == 0 && comparison.distance <= 1 &&
            comparison.a + 1 <= 2 && comparison.b == 0);
}

}  // namespace

Steering::Steering(const Targets& targets, Frontier& frontier, Solver& solver, Random& random)
    : targets_(targets), frontier_(frontier), solver_(solver), random_(random) {}

void Steering::steer(const Sample& start, std::size_t from, std::uint32_t step,
                     std::int64_t allowance) {
    const std::int64_t last = frontier_.evaluations() + allowance;
    const std::vector<Waypoint> way = way_to(targets_, step);
    levels_.resize(2 * targets_.fork_count(), off_the_way);
    for (const Waypoint& waypoint : way) levels_[waypoint.step] = waypoint.level;
    current_ = start;
    const bool was_open = frontier_.is_open(step / 2);
    while (frontier_.evaluations() < last && frontier_.is_open(step / 2) == was_open) {
        const auto wrong = find_wrong_turn(from);
        const auto turned = wrong ? turn_at(*wrong, last) : std::nullopt;
        if (!turned) break;
        from = *turned + 1;
    }
    for (const Waypoint& waypoint : way) levels_[waypoint.step] = off_the_way;
}

std::optional<std::size_t> Steering::find_wrong_turn(std::size_t from) const {
    std::optional<std::size_t> nearest;
    std::uint32_t nearest_level = off_the_way;
    for (std::size_t place = from; place < current_.comparisons.size(); ++place) {
        const sbst_visit& comparison = current_.comparisons[place];
        const std::uint32_t taken = step_of(comparison);
        if (levels_[taken ^ 1] >= std::min(nearest_level, levels_[taken])) continue;
        nearest = place;
        nearest_level = levels_[taken ^ 1];
    }
    return nearest;
}

std::optional<std::size_t> Steering::turn_at(std::size_t place, std::int64_t last) {
    const std::span comparisons = current_.comparisons;
    for (std::size_t back = 0; back <= std::min(place, farthest_flag_source); ++back) {
        const std::size_t at = place - back;
        const std::int64_t left = (last - frontier_.evaluations()) * 2 / 3;
        const bool skips = back == 0 && is_flag(comparisons[at]) && random_.below(4) > 0;
        if (!skips && solver_.solve(current_, Flip::of(comparisons, at), comparisons[at], left,
                                    random_.below(2) == 0)) {
            current_.genome = solver_.solution();
            current_.read(frontier_.surveyed(0));
            return at;
        }
    }
    return std::nullopt;
}

}  // namespace sbstlab::generation
