#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/parameter.hpp"
#include "core/random.hpp"

namespace sbstlab {

/// No cost is further from 0, so sums of costs stay finite.
inline constexpr double highest_cost = 1e300;

struct Interval {
    double low = 0;
    double high = 0;

    double width() const { return high - low; }
    double clamp(double x) const { return std::min(std::max(x, low), high); }
    /// The point at a share of the way from low to high.
    double at(double share) const { return std::min(low + share * width(), high); }
};

/// A cost to minimise over a box: an objective function, or one target of a program. A point is a
/// row of dimensions() numbers. A method evaluates its first population, and then asks for each
/// further generation.
class Landscape {
public:
    virtual ~Landscape() = default;

    const std::vector<Interval>& bounds() const { return bounds_; }
    std::size_t dimensions() const { return bounds_.size(); }
    /// A smaller step may change nothing: 1 on a program, and 0 on a function.
    double resolution() const { return resolution_; }

    /// Gives every coordinate of every point a uniform value.
    void randomise(std::span<double> points, Random& random) const;

    /// One cost for each point. False when the search is over, and the costs then mean nothing.
    virtual bool evaluate(std::span<const double> points, std::span<double> costs) = 0;
    /// False when the search is over.
    virtual bool next_generation() = 0;

protected:
    Landscape(std::vector<Interval> bounds, double resolution)
        : bounds_(std::move(bounds)), resolution_(resolution) {}

private:
    std::vector<Interval> bounds_;
    double resolution_;
};

/// Points, row by row, and the cost of each.
struct Population {
    std::vector<double> points;
    std::vector<double> costs;
};

/// How a cost F, which is minimised, becomes a share of a roulette wheel.
enum class Transform { reciprocal, window, rank };

inline void declare_transform(Declaration& d, Transform& transform) {
    d.choice("transform", transform, {"reciprocal", "window", "rank"},
             "A cost F has the fitness 1/(1+F), the worst F less its own, or its rank");
}

/// No fitness is negative. Below 0, the reciprocal goes on as 1 + |F| (Karaboga).
void fitness_from_costs(std::span<const double> costs, Transform transform,
                        std::vector<double>& fitness);

}  // namespace sbstlab
