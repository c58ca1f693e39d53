#include "generation/variable_search.hpp"

#include <algorithm>
#include <utility>

namespace sbstlab::generation {
namespace {

class LineWalker {
public:
    using Offset = __int128;

    LineWalker(const Line& line, LinePoint start) : line_(line), best_(start) {}

    LinePoint run(LocalSearch kind) {
        while (const Offset first_step = explore()) {
            const Offset overshoot = accelerate(first_step);
            if (kind == LocalSearch::pattern) continue;
            const Offset unit = std::max(first_step, -first_step);
            const Offset low =
                std::max<Offset>(best_.value + std::min(overshoot, -overshoot / 2), 0);
            const Offset high =
                std::min<Offset>(best_.value + std::max(overshoot, -overshoot / 2), line_.last);
            const Offset count = (high - low) / unit + 1;
            kind == LocalSearch::geometric ? bisect(low, count, unit)
                                           : narrow_on_lattice(low, count, unit);
            break;
        }
        return best_;
    }

private:
    /// Moves there if that is better. Beyond an end it tries the end.
    std::uint64_t visit(Offset place) {
        const auto value = static_cast<std::uint64_t>(std::clamp<Offset>(place, 0, line_.last));
        if (value == best_.value) return best_.cost;
        const std::uint64_t cost = line_.cost(value);
        if (cost < best_.cost) best_ = {value, cost};
        return cost;
    }

    bool improves_by(Offset step) {
        const std::uint64_t before = best_.cost;
        return visit(best_.value + step) < before;
    }

    /// Takes the better of the steps to both sides and returns it, or 0 if neither helps.
    Offset explore() {
        const LinePoint start = best_;
        for (Offset step = 1; step <= line_.last; step *= 256) {
            const std::uint64_t below = visit(start.value - step);
            const std::uint64_t above = visit(start.value + step);
            if (best_.value != start.value) return best_.value < start.value ? -step : step;
            if (!line_.scales_steps || std::min(below, above) > start.cost) break;
        }
        return 0;
    }

    /// Returns the step that failed.
    Offset accelerate(Offset step) {
        do {
            step *= 2;
        } while (improves_by(step));
        return step;
    }

    /// The stretch is `count` points that lie `unit` apart.
    void bisect(Offset first, Offset count, Offset unit) {
        while (count > 1) {
            const Offset half = count / 2;
            const std::uint64_t cost = visit(first + (half - 1) * unit);
            const bool is_in_front = cost < visit(first + half * unit);
            if (!is_in_front) first += half * unit;
            count = is_in_front ? half : count - half;
        }
    }

    /// Cuts at Fibonacci numbers, so that each round can use one point of the last again.
    void narrow_on_lattice(Offset first, Offset count, Offset unit) {
        Offset near = 1;
        Offset far = 2;
        while (near + far <= count) near = std::exchange(far, near + far);
        const Offset last = first + (count - 1) * unit;
        const auto cost_at = [&](Offset index) {
            const Offset place = first + (index - 1) * unit;
            return place > last ? UINT64_MAX : visit(place);
        };
        std::uint64_t near_cost = cost_at(near);
        std::uint64_t far_cost = cost_at(far);
        while (far > 2) {
            const bool is_behind = near_cost > far_cost;
            if (is_behind) first += near * unit;
            far = std::exchange(near, far - near);
            if (is_behind) {
                near_cost = std::exchange(far_cost, cost_at(far));
            } else {
                far_cost = std::exchange(near_cost, cost_at(near));
            }
        }
    }

    const Line& line_;
    LinePoint best_;
};

}  // namespace

LinePoint search_line(LocalSearch kind, const Line& line, LinePoint start) {
    return LineWalker(line, start).run(kind);
}

}  // namespace sbstlab::generation
