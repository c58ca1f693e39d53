#include "generation/target_landscape.hpp"

#include <cmath>

namespace sbstlab::generation {
namespace {

/// Coordinates count from here, where a signed type has its zero. Doubles are exact near it even if
/// the gene has 64 bits.
Word middle_of(const PackedGene& gene) { return gene.last - gene.last / 2; }

/// Each value of a gene gets an interval of width 1. Without genes there is one idle coordinate.
std::vector<Interval> bounds_of(const GenomeLayout& layout) {
    constexpr double largest_integer = 0x1p63 - 1024;
    std::vector<Interval> bounds;
    bounds.reserve(layout.genes().size());
    for (const PackedGene& gene : layout.genes()) {
        const double end = static_cast<double>(gene.last - middle_of(gene)) + 1;
        bounds.push_back({-static_cast<double>(middle_of(gene)),
                          std::min(std::nextafter(end, 0), largest_integer)});
    }
    if (bounds.empty()) bounds.push_back({0, 1});
    return bounds;
}

class TargetLandscape final : public Landscape {
public:
    TargetLandscape(Search& search, std::int64_t patience, const TargetCost& cost)
        : Landscape(bounds_of(search.version().inputs().layout), 1),
          search_(search),
          layout_(search.version().inputs().layout),
          patience_(patience),
          cost_(cost) {}

    void turn_to_next_target() {
        search_.aim_at_next();
        if (cost_.prepare) cost_.prepare(search_);
        lowest_ = HUGE_VAL;
        earlier_lowest_ = HUGE_VAL;
    }

    bool evaluate(std::span<const double> points, std::span<double> costs) override {
        genomes_.assign(costs.size() * layout_.width(), 0);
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
        const Interval* bound = bounds().data();
        for (const PackedGene& gene : layout_.genes()) {
            const double x = bound++->clamp(*point++);
            const auto whole = static_cast<std::int64_t>(x);
            const Word middle = middle_of(gene);
            // The bounds of a gene wider than a double's digits are rounded, perhaps outwards.
            const std::int64_t offset = std::clamp(whole - (x < static_cast<double>(whole) ? 1 : 0),
                                                   static_cast<std::int64_t>(-middle),
                                                   static_cast<std::int64_t>(gene.last - middle));
            genome[gene.word] |= (middle + offset) << gene.shift;
        }
    }

    Search& search_;
    const GenomeLayout& layout_;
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
