#include "generation/target_landscape.hpp"

#include <cmath>

namespace sbstlab::generation {
namespace {

/// Each value of a gene gets an interval of width 1 on its coordinate.
struct Coding {
    /// The value at 0, which is where a signed type has its zero. Doubles are exact near it even if
    /// the gene has 64 bits.
    Word middle;
    Interval bounds;
    std::uint32_t word;
    std::uint32_t shift;

    explicit Coding(const PackedGene& gene)
        : middle(gene.last - gene.last / 2), word(gene.word), shift(gene.shift) {
        // Rounded inwards, so that no point lies beyond the gene's values.
        const auto below = static_cast<double>(middle);
        bounds = {below > static_cast<long double>(middle) ? -std::nextafter(below, 0) : -below,
                  std::nextafter(static_cast<double>(gene.last - middle + 1), 0)};
    }
};

/// Without genes there is one idle coordinate.
std::vector<Interval> bounds_of(const GenomeLayout& layout) {
    std::vector<Interval> bounds(std::max<std::size_t>(layout.genes().size(), 1), {0, 1});
    std::ranges::transform(layout.genes(), bounds.begin(),
                           [](const PackedGene& gene) { return Coding(gene).bounds; });
    return bounds;
}

class TargetLandscape final : public Landscape {
public:
    TargetLandscape(Search& search, std::int64_t patience, const TargetCost& cost)
        : Landscape(bounds_of(search.version().inputs().layout), 1),
          search_(search),
          layout_(search.version().inputs().layout),
          codings_(layout_.genes().begin(), layout_.genes().end()),
          patience_(patience),
          cost_(cost) {}

    void turn_to_next_target() {
        search_.aim_at_next();
        if (cost_.prepare) cost_.prepare(search_);
        lowest_ = HUGE_VAL;
        earlier_lowest_ = HUGE_VAL;
    }

    bool evaluate(std::span<const double> points, std::span<double> costs) override {
        genomes_.resize(costs.size() * layout_.width());
        for (std::size_t i = 0; i < costs.size(); ++i) {
            encode(&points[i * dimensions()], &genomes_[i * layout_.width()]);
        }
        if (!search_.execute(genomes_) || search_.should_aim_anew()) return false;
        cost_.measure(search_, costs);
        for (const double cost : costs) lowest_ = std::min(lowest_, cost);
        return true;
    }

    bool next_generation() override {
        stale_generations_ = lowest_ < earlier_lowest_ ? 0 : stale_generations_ + 1;
        earlier_lowest_ = lowest_;
        return stale_generations_ < patience_ && search_.next_generation();
    }

private:
    void encode(const double* point, Word* genome) const {
        Word bits = 0;
        for (const Coding& gene : codings_) {
            const double x = gene.bounds.clamp(*point++);
            const auto whole = static_cast<std::int64_t>(x);
            const Word offset = whole - (x < static_cast<double>(whole) ? 1 : 0);
            // Genes fill each word from its lowest bit.
            bits = (gene.shift == 0 ? 0 : bits) | (gene.middle + offset) << gene.shift;
            genome[gene.word] = bits;
        }
    }

    Search& search_;
    const GenomeLayout& layout_;
    std::vector<Coding> codings_;
    std::int64_t patience_;
    const TargetCost& cost_;
    std::vector<Word> genomes_;
    double lowest_ = 0;
    double earlier_lowest_ = 0;
    std::int64_t stale_generations_ = 0;
};

}  // namespace

void minimise_for_each_target(Search& search, std::int64_t patience, const TargetCost& cost,
                              const std::function<void(Landscape&)>& minimise) {
    TargetLandscape landscape(search, patience, cost);
    do {
        landscape.turn_to_next_target();
        minimise(landscape);
    } while (search.next_generation());
}

}  // namespace sbstlab::generation
