#include "regression/clustering.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <numeric>

#include "regression/distance.hpp"
#include "regression/instructions.hpp"

namespace sbstlab::suites {
namespace {

constexpr int most_lloyd_steps = 100;

Clusters renumbered(Clusters labels) {
    std::vector<std::uint32_t> number(labels.size(), UINT32_MAX);
    std::uint32_t next = 0;
    for (std::uint32_t& label : labels) {
        if (number[label] == UINT32_MAX) number[label] = next++;
        label = number[label];
    }
    return labels;
}

/// Distances between clusters, each named by one of its rows.
class PairDistances {
public:
    PairDistances(const Matrix& matrix, ClusterDistance distance, const Limits& limits) {
        const Order rows = first_tests(matrix.rows().size());
        const bool jaccard = distance == ClusterDistance::jaccard;
        cells_.reserve(rows.size() * rows.size() / 2);
        Overlaps overlaps(matrix);
        for (const std::uint32_t row : rows) {
            limits.check();
            for (const double apart :
                 overlaps.distances(row, std::span(rows).first(row), jaccard)) {
                cells_.push_back(jaccard ? static_cast<float>(apart)
                                         : std::sqrt(static_cast<float>(apart)));
            }
        }
    }

    float& operator()(std::size_t a, std::size_t b) {
        const std::size_t later = std::max(a, b);
        return cells_[later * (later - 1) / 2 + std::min(a, b)];
    }

    /// `rival` wins a tie, which is what ends a chain of nearest neighbours.
    std::uint32_t nearest(std::uint32_t from, std::uint32_t rival, const Order& active) {
        float least = (*this)(from, rival);
        for (const std::uint32_t other : active) {
            if (other == from || (*this)(from, other) >= least) continue;
            least = (*this)(from, other);
            rival = other;
        }
        return rival;
    }

private:
    std::vector<float> cells_;
};

/// Lance and Williams' update: the distance to the union of two clusters.
float linked(Linkage linkage, float a, double size_a, float b, double size_b) {
    if (linkage == Linkage::single) return std::min(a, b);
    if (linkage == Linkage::complete) return std::max(a, b);
    return static_cast<float>((a * size_a + b * size_b) / (size_a + size_b));
}

class KMeans {
public:
    KMeans(const Matrix& matrix, ClusterDistance distance, std::size_t clusters)
        : matrix_(matrix),
          jaccard_(distance == ClusterDistance::jaccard),
          copies_(matrix.tests_per_row()),
          labels_(copies_.size()),
          sizes_(clusters),
          stride_((clusters + lanes - 1) / lanes * lanes),
          sums_(matrix.columns() * stride_) {}

    Clusters run(Random& random, const Limits& limits) {
        label_by_nearest_seed(random, limits);
        for (std::uint32_t row = 0; row < labels_.size(); ++row) add(row, 1);
        for (int step = 0; step < most_lloyd_steps; ++step) {
            limits.check();
            const Clusters nearest = vectorised([&] { return nearest_means(); });
            if (nearest == labels_) break;
            for (std::uint32_t row = 0; row < labels_.size(); ++row) {
                if (nearest[row] == labels_[row]) continue;
                add(row, -1);
                labels_[row] = nearest[row];
                add(row, 1);
            }
        }
        return renumbered(labels_);
    }

private:
    static constexpr std::size_t lanes = 8;

    void label_by_nearest_seed(Random& random, const Limits& limits) {
        const Order rows = first_tests(labels_.size());
        Overlaps overlaps(matrix_);
        std::vector<double> squares(rows.size(), 1);
        std::vector<double> cumulative(rows.size());
        for (std::uint32_t cluster = 0; cluster < sizes_.size(); ++cluster) {
            limits.check();
            double sum = 0;
            for (const std::uint32_t row : rows)
                cumulative[row] = sum += squares[row] * copies_[row];
            const auto drawn = std::ranges::lower_bound(cumulative, (1 - random.unit()) * sum);
            const auto distances = overlaps.distances(drawn - cumulative.begin(), rows, jaccard_);
            for (const std::uint32_t row : rows) {
                const double square = distances[row] * (jaccard_ ? distances[row] : 1);
                if (cluster > 0 && square >= squares[row]) continue;
                squares[row] = square;
                labels_[row] = cluster;
            }
        }
    }

    void add(std::uint32_t row, std::int64_t sign) {
        const std::int64_t tests = sign * copies_[row];
        sizes_[labels_[row]] += tests;
        for (const std::uint32_t column : matrix_.rows()[row]) {
            sums_[column * stride_ + labels_[row]] += tests;
        }
    }

    Clusters nearest_means() const {
        std::vector<double> squares(stride_);
        for (std::size_t at = 0; at < sums_.size(); at += stride_) {
            for (std::size_t k = 0; k < stride_; ++k) squares[k] += sums_[at + k] * sums_[at + k];
        }
        Clusters nearest(labels_.size());
        std::vector<double> products(stride_);
        for (std::uint32_t row = 0; row < nearest.size(); ++row) {
            multiply(row, products);
            const auto own = static_cast<double>(matrix_.rows()[row].size());
            double least = HUGE_VAL;
            for (std::uint32_t k = 0; k < sizes_.size(); ++k) {
                if (sizes_[k] == 0) continue;
                const double product = products[k] / sizes_[k];
                const double either = own + squares[k] / (sizes_[k] * sizes_[k]) - product;
                const double apart = (either - product) / (jaccard_ && either > 0 ? either : 1);
                if (apart < least) nearest[row] = k;
                least = std::min(least, apart);
            }
        }
        return nearest;
    }

    /// The row's product with each cluster's sum.
    void multiply(std::uint32_t row, std::vector<double>& products) const {
        for (std::size_t first = 0; first < stride_; first += lanes) {
            std::array<double, lanes> product{};
            for (const std::uint32_t column : matrix_.rows()[row]) {
                const double* const sums = &sums_[column * stride_ + first];
#pragma GCC unroll 1
                for (std::size_t k = 0; k < lanes; ++k) product[k] += sums[k];
            }
            std::ranges::copy(product, &products[first]);
        }
    }

    const Matrix& matrix_;
    bool jaccard_;
    std::vector<std::uint32_t> copies_;
    Clusters labels_;
    /// Whole numbers of tests: in each cluster, and by column and cluster.
    std::vector<double> sizes_;
    std::size_t stride_;
    std::vector<double> sums_;
};

}  // namespace

/// The nearest-neighbour chain (Murtagh 1983), which takes quadratic time.
Dendrogram::Dendrogram(const Matrix& matrix, ClusterDistance distance, Linkage linkage,
                       const Limits& limits)
    : rows_(matrix.rows().size()) {
    PairDistances between(matrix, distance, limits);
    auto sizes = matrix.tests_per_row();
    Order active = first_tests(rows_);
    Order chain;
    while (active.size() > 1) {
        limits.check();
        if (chain.size() < 2) {
            chain = {active[0], between.nearest(active[0], active[1], active)};
        }
        const std::uint32_t previous = chain.end()[-2];
        if (const auto next = between.nearest(chain.back(), previous, active); next != previous) {
            chain.push_back(next);
            continue;
        }
        const std::uint32_t kept = std::min(previous, chain.back());
        const std::uint32_t absorbed = std::max(previous, chain.back());
        chain.resize(chain.size() - 2);
        merges_.push_back({between(kept, absorbed), kept, absorbed});
        std::erase(active, absorbed);
        for (const std::uint32_t other : active) {
            if (other == kept) continue;
            float& apart = between(kept, other);
            apart = linked(linkage, apart, sizes[kept], between(absorbed, other), sizes[absorbed]);
        }
        sizes[kept] += sizes[absorbed];
    }
    std::ranges::stable_sort(merges_, {}, &Merge::height);
}

Clusters Dendrogram::cut(std::size_t clusters) const {
    boost::disjoint_sets_with_storage<> sets(rows_);
    for (const Merge& merge : std::span(merges_).first(rows_ - std::min(clusters, rows_))) {
        sets.union_set<std::size_t>(merge.kept, merge.absorbed);
    }
    Clusters labels(rows_);
    for (std::size_t row = 0; row < rows_; ++row) labels[row] = sets.find_set(row);
    return renumbered(std::move(labels));
}

Clusters k_means(const Matrix& matrix, ClusterDistance distance, std::size_t clusters,
                 Random random, const Limits& limits) {
    if (clusters >= matrix.rows().size()) return first_tests(matrix.rows().size());
    return KMeans(matrix, distance, clusters).run(random, limits);
}

}  // namespace sbstlab::suites
