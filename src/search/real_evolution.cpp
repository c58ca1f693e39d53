#include "search/real_evolution.hpp"

#include <cmath>
#include <functional>

#include "search/portable_math.hpp"

namespace sbstlab {
namespace {

/// A share below 1 in steps of 2^-32 leaves room for rounding, so no child passes a parent.
SBSTLAB_CLONED void blend_points(double* first, double* second, std::size_t size, double share) {
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
        const Lanes a = at(first);
        const Lanes b = at(second);
        const Lanes step = share * (b - a);
        at.store(first, a + step);
        at.store(second, b - step);
    });
}

/// Swaps those of at most 64 coordinates whose bits are set.
SBSTLAB_CLONED void swap_coordinates(double* first, double* second, std::size_t size,
                                     std::uint64_t bits) {
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
        const LaneBits all = LaneBits{} + (bits >> at.first);
        const auto a = __builtin_bit_cast(LaneBits, at(first));
        const auto b = __builtin_bit_cast(LaneBits, at(second));
        const LaneBits differing = (a ^ b) & -((all >> LaneBits{0, 1, 2, 3}) & 1);
        at.store(first, __builtin_bit_cast(Lanes, a ^ differing));
        at.store(second, __builtin_bit_cast(Lanes, b ^ differing));
    });
}

}  // namespace

bool RealEvolution::Genes::evaluate(std::span<const double> points,
                                    std::span<double> fitness) const {
    if (!landscape.evaluate(points, fitness)) return false;
    for (double& cost : fitness) cost = -cost;
    return landscape.next_generation();
}

inline void RealEvolution::Genes::cross(double* first, double* second, Random& random) const {
    using enum RealEvolutionOptions::Crossover;
    const std::size_t size = width();
    if (crossover == arithmetic) {
        const auto steps = static_cast<std::int64_t>(random.next() >> 32);
        return blend_points(first, second, size, static_cast<double>(steps) * 0x1p-32);
    }
    const std::size_t end = crossover == uniform ? size : random.below(size);
    for (std::size_t at = 0; at <= end && at < size; at += 64) {
        const std::uint64_t before_end = end - at < 64 ? (1ULL << (end - at)) - 1 : ~0ULL;
        swap_coordinates(first + at, second + at, std::min<std::size_t>(size - at, 64),
                         crossover == uniform ? random.next() : before_end);
    }
}

inline void RealEvolution::Genes::mutate(double* point, Random& random) const {
    const std::size_t coordinate = random.below(width());
    point[coordinate] = landscape.bounds()[coordinate].at(random.unit());
}

RealEvolution::RealEvolution(Landscape& landscape, const RealEvolutionOptions& options,
                             Random& random)
    : options_(options),
      random_(random),
      genes_{landscape, options.crossover},
      evolution_(genes_, options.evolution) {}

std::span<const double> RealEvolution::measure_fitness() {
    scratch_.resize(evolution_.fitness().size());
    std::ranges::transform(evolution_.fitness(), scratch_.begin(), std::negate());
    fitness_from_costs(scratch_, options_.transform, fitness_);
    return fitness_;
}

std::span<const std::uint32_t> RealEvolution::passing(std::span<const double> chances) {
    chosen_.resize(chances.size());
    Random local = random_;
    std::size_t count = 0;
    for (std::size_t i = 0; i < chances.size(); ++i) {
        chosen_[count] = i;
        count += local.chance(chances[i]) ? 1 : 0;
    }
    random_ = local;
    return {chosen_.data(), count};
}

void RealEvolution::cross(double rate) {
    evolution_.cross(pass_trials(evolution_.offspring() / 2, rate, chosen_, random_), random_);
}

void RealEvolution::cross(std::span<const double> rates) {
    evolution_.cross(passing(rates), random_);
}

void RealEvolution::mutate(double rate) {
    if (options_.mutation_per == RealEvolutionOptions::MutationPer::gene) {
        return mutate_genes(0, evolution_.offspring(), rate);
    }
    evolution_.mutate(pass_trials(evolution_.offspring(), rate, chosen_, random_), random_);
}

void RealEvolution::mutate(std::span<const double> rates) {
    if (options_.mutation_per == RealEvolutionOptions::MutationPer::individual) {
        return evolution_.mutate(passing(rates), random_);
    }
    for (std::size_t child = 0; child < rates.size(); ++child) mutate_genes(child, 1, rates[child]);
}

/// Draws the gaps between mutations, which are geometric, instead of a number for each gene.
void RealEvolution::mutate_genes(std::size_t first_child, std::size_t count, double rate) {
    if (1 - rate >= 1) return;
    const double genes_per_log = rate < 1 ? 1 / portable::log(1 - rate) : 0;
    const auto& bounds = genes_.landscape.bounds();
    double* const genes = evolution_.children() + first_child * bounds.size();
    Random local = random_;
    for (std::size_t gene = 0;; ++gene) {
        gene += static_cast<std::int64_t>(portable::log(1 - local.unit()) * genes_per_log);
        if (gene >= count * bounds.size()) break;
        genes[gene] = bounds[gene % bounds.size()].at(local.unit());
    }
    random_ = local;
}

void RealEvolution::keep_best() {
    const auto now = evolution_.fitness();
    const auto earlier = evolution_.earlier_fitness();
    scratch_.assign(now.begin(), now.end());
    scratch_.insert(scratch_.end(), earlier.begin(), earlier.end());
    const double least = nth_highest(scratch_, now.size() - 1);

    // Those above the least all stay. Of those at it, children go first.
    chosen_.resize(4 * now.size());
    std::uint32_t* const leaving = chosen_.data();
    std::uint32_t* const returning = leaving + 2 * now.size();
    const auto list = [](std::uint32_t* end, std::span<const double> fitness, const auto& belongs) {
        for (std::size_t i = 0; i < fitness.size(); ++i) {
            *end = i;
            end += belongs(fitness[i]) ? 1 : 0;
        }
        return end;
    };
    const auto is_least = [&](double fitness) { return std::abs(fitness - least) <= 0; };
    auto* const below = list(leaving, now, [&](double fitness) { return fitness < least; });
    auto* const above = list(returning, earlier, [&](double fitness) { return fitness > least; });
    const std::size_t count = std::max(below - leaving, above - returning);
    if (below < leaving + count) list(below, now, is_least);
    if (above < returning + count) list(above, earlier, is_least);
    for (std::size_t i = 0; i < count; ++i) evolution_.bring_back(returning[i], leaving[i]);
}

void RealEvolution::anneal(double temperature) {
    // Beyond this, the chance is below the smallest that can be drawn.
    const double hopeless = 37 * temperature;
    const auto parents = evolution_.parents();
    for (std::size_t place = 0; place < parents.size(); ++place) {
        const double rise =
            evolution_.earlier_fitness()[parents[place]] - evolution_.fitness()[place];
        if (rise > hopeless || (rise > 0 && !random_.chance(portable::exp(-rise / temperature)))) {
            evolution_.bring_back(parents[place], place);
        }
    }
}

Population RealEvolution::population() const {
    Population population{{evolution_.genomes().begin(), evolution_.genomes().end()}};
    for (const double fitness : evolution_.fitness()) population.costs.push_back(-fitness);
    return population;
}

void minimise_by_ga(Landscape& landscape, const RealGaOptions& options, Random& random) {
    const bool keeps_best = options.survival == RealGaOptions::Survival::best;
    RealEvolutionOptions genetic = options.genetic;
    if (keeps_best) genetic.evolution.elitism = 0;
    RealEvolution evolution(landscape, genetic, random);
    if (!evolution.start()) return;
    for (;;) {
        if (genetic.evolution.selection == EvolutionOptions::Selection::roulette) {
            evolution.measure_fitness();
        }
        evolution.select();
        evolution.cross(genetic.evolution.crossover_rate);
        evolution.mutate(genetic.evolution.mutation_rate);
        if (!evolution.evaluate()) return;
        if (keeps_best) evolution.keep_best();
    }
}

}  // namespace sbstlab
