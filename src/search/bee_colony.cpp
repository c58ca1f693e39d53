#include "search/bee_colony.hpp"

#include <cmath>
#include <numeric>

#include "search/lanes.hpp"
#include "search/selection.hpp"

namespace sbstlab {
namespace {

SBSTLAB_CLONED double euclidean_distance(const double* a, const double* b, std::size_t size) {
    return std::sqrt(sum_of(size, [&](Chunk at) SBSTLAB_INLINE { return squared(at(a) - at(b)); }));
}

/// Bees fly one after the other, and each sees what those before it found.
class Colony {
public:
    Colony(Population sources, Landscape& landscape, const ColonyRules& rules, Random& random)
        : landscape_(landscape),
          rules_(rules),
          random_(random),
          size_(landscape.dimensions()),
          sources_(std::move(sources)),
          failures_(sources_.costs.size()),
          best_(size_),
          employed_(failures_.size()),
          onlookers_(failures_.size()) {
        std::iota(employed_.begin(), employed_.end(), 0);
        for (const std::size_t source : employed_) remember_if_best(source);
    }

    bool cycle() {
        if (!visit(employed_)) return false;
        fitness_from_costs(sources_.costs, rules_.transform, fitness_);
        wheel_.set_fitness(fitness_);
        wheel_.draw(onlookers_, random_);
        return visit(onlookers_) && send_scout() && landscape_.next_generation();
    }

private:
    double* point(std::size_t source) { return &sources_.points[source * size_]; }

    bool visit(std::span<const std::uint32_t> sources) {
        for (const std::size_t source : sources) {
            const std::size_t coordinate = random_.below(size_);
            double* const x = point(source);
            std::array values{x[coordinate], 0.0};
            x[coordinate] = values[1] =
                landscape_.bounds()[coordinate].clamp(moved(source, coordinate));
            double cost = 0;
            if (!landscape_.evaluate({x, size_}, {&cost, 1})) return false;

            // Without a branch, which no CPU could predict.
            const std::int64_t is_better = cost < sources_.costs[source] ? 1 : 0;
            x[coordinate] = values[is_better];
            sources_.costs[source] = std::min(cost, sources_.costs[source]);
            failures_[source] = (failures_[source] + 1) & (is_better - 1);
            remember_if_best(source);
        }
        return true;
    }

    /// Equations 4 to 6 of Zhang et al.
    double moved(std::size_t source, std::size_t j) {
        using enum BeeMove::Kind;
        const double* const x = point(source);
        const double r = 2 * random_.unit() - 1;
        const auto [kind, step] = rules_.move;
        const double distance = kind == standard ? 0
                                : step == BeeMove::Step::coordinate
                                    ? std::abs(x[j] - best_[j])
                                    : euclidean_distance(x, best_.data(), size_);
        if (distance > 0) {
            const double start = kind == about_best ? best_[j] : x[j];
            return start + r * distance * (kind == towards_best ? best_[j] - x[j] : 1);
        }
        const std::size_t other = random_.below(failures_.size() - 1);
        return x[j] + r * (x[j] - point(other + (other >= source ? 1 : 0))[j]);
    }

    bool send_scout() {
        const auto spent = std::ranges::max_element(failures_);
        if (*spent < rules_.limit) return true;
        *spent = 0;
        const std::size_t source = spent - failures_.begin();
        const std::span x(point(source), size_);
        landscape_.randomise(x, random_);
        if (!landscape_.evaluate(x, {&sources_.costs[source], 1})) return false;
        remember_if_best(source);
        return true;
    }

    /// A scout may abandon the best source, so it is kept apart.
    void remember_if_best(std::size_t source) {
        if (sources_.costs[source] >= best_cost_) [[likely]]
            return;
        best_cost_ = sources_.costs[source];
        std::copy_n(point(source), size_, best_.begin());
    }

    Landscape& landscape_;
    ColonyRules rules_;
    Random& random_;
    std::size_t size_;
    Population sources_;
    std::vector<std::int64_t> failures_;
    std::vector<double> best_;
    double best_cost_ = HUGE_VAL;
    std::vector<std::uint32_t> employed_;
    std::vector<std::uint32_t> onlookers_;
    std::vector<double> fitness_;
    Roulette wheel_;
};

}  // namespace

void forage_from(Population sources, Landscape& landscape, const ColonyRules& rules,
                 Random& random) {
    Colony colony(std::move(sources), landscape, rules, random);
    while (colony.cycle()) {
    }
}

void minimise_by_abc(Landscape& landscape, const AbcOptions& options, Random& random) {
    Population sources{std::vector<double>(options.population * landscape.dimensions()),
                       std::vector<double>(options.population)};
    landscape.randomise(sources.points, random);
    if (!landscape.evaluate(sources.points, sources.costs) || !landscape.next_generation()) return;
    forage_from(std::move(sources), landscape, options.rules, random);
}

}  // namespace sbstlab
