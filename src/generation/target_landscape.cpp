#include "generation/target_landscape.hpp"

#include <cmath>
#include <numeric>

#include "search/lanes.hpp"

namespace sbstlab::generation {
namespace {

/// The value at 0, which is where a signed type has its zero. Doubles are exact near it even if the
/// gene has 64 bits.
Word middle_value(const PackedGene& gene) { return gene.last - gene.last / 2; }

/// Each value of a gene gets an interval of width 1 on its coordinate. The ends are rounded
/// inwards, so that no point lies beyond the gene's values.
Interval bounds_of(const PackedGene& gene) {
    const Word middle = middle_value(gene);
    const auto below = static_cast<double>(middle);
    return {below > static_cast<long double>(middle) ? -std::nextafter(below, 0) : -below,
            std::nextafter(static_cast<double>(gene.last - middle + 1), 0)};
}

/// Without genes there is one idle coordinate.
std::vector<Interval> bounds_of(const GenomeLayout& layout) {
    std::vector<Interval> bounds(std::max<std::size_t>(layout.genes().size(), 1), {0, 1});
    std::ranges::transform(layout.genes(), bounds.begin(),
                           [](const PackedGene& gene) { return bounds_of(gene); });
    return bounds;
}

/// Turns points into genomes. It has an array for each property, so that the rounding is
/// vectorised.
class PointCoder {
public:
    explicit PointCoder(const GenomeLayout& layout)
        : width_(layout.width()), bits_(layout.genes().size()) {
        for (const PackedGene& gene : layout.genes()) {
            if (words_.empty() || words_.back().index != gene.word) words_.push_back({gene.word});
            ++words_.back().genes;
            lows_.push_back(bounds_of(gene).low);
            highs_.push_back(bounds_of(gene).high);
            middles_.push_back(middle_value(gene));
            shifts_.push_back(gene.shift);
        }
    }

    SBSTLAB_VECTORISED void encode(const double* points, std::span<Word> genomes) {
        for (std::size_t at = 0; at < genomes.size(); at += width_, points += bits_.size())
            encode_one(points, &genomes[at]);
    }

private:
    struct SharedWord {
        std::uint32_t index = 0;
        std::uint32_t genes = 0;
    };

    SBSTLAB_INLINE void encode_one(const double* point, Word* genome) {
        Word* __restrict const bits = bits_.data();
        for (std::size_t i = 0, count = bits_.size(); i < count; ++i) {
            const double raised = point[i] < lows_[i] ? lows_[i] : point[i];
            const double x = highs_[i] < raised ? highs_[i] : raised;
            const auto whole = static_cast<std::int64_t>(x);
            bits[i] = (middles_[i] + whole - (x < static_cast<double>(whole) ? 1 : 0))
                      << shifts_[i];
        }
        const Word* next = bits;
        for (const auto [index, genes] : words_) {
            genome[index] = std::accumulate(next, next + genes, Word{0});
            next += genes;
        }
    }

    std::size_t width_;
    std::vector<SharedWord> words_;
    std::vector<double> lows_;
    std::vector<double> highs_;
    std::vector<Word> middles_;
    std::vector<Word> shifts_;
    std::vector<Word> bits_;
};

class TargetLandscape final : public Landscape {
public:
    TargetLandscape(Search& search, std::int64_t patience, const TargetCost& cost)
        : Landscape(bounds_of(search.version().inputs().layout), 1),
          search_(search),
          layout_(search.version().inputs().layout),
          coder_(layout_),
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
        coder_.encode(points.data(), genomes_);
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
    Search& search_;
    const GenomeLayout& layout_;
    PointCoder coder_;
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
