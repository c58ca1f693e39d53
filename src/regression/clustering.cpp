#include "regression/clustering.hpp"

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <numeric>

#include "regression/instructions.hpp"
#include "regression/overlaps.hpp"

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

/// Lance and Williams' update: the distance to the union of two clusters.
float linked(Linkage linkage, float a, double size_a, float b, double size_b) {
    if (linkage == Linkage::single) return std::min(a, b);
    if (linkage == Linkage::complete) return std::max(a, b);
    return static_cast<float>((a * size_a + b * size_b) / (size_a + size_b));
}

/// Distances between clusters, each named by its first row. A cluster gets its distances to all
/// others when it is first asked about, and gives them up when it is absorbed. So few have any at
/// a time, and they are read in order, which half of a triangular table would not be.
class ClusterDistances {
public:
    ClusterDistances(const Matrix& matrix, ClusterDistance distance)
        : overlaps_(matrix),
          jaccard_(distance == ClusterDistance::jaccard),
          sizes_(matrix.tests_per_row()),
          from_(sizes_.size()),
          unasked_(first_tests(sizes_.size())) {}

    /// `rival` wins a tie, which is what ends a chain of nearest neighbours. After it, the first.
    std::uint32_t nearest(std::uint32_t cluster, std::uint32_t rival) {
        if (from_[cluster].empty()) measure(cluster);
        const std::vector<float>& apart = from_[cluster];
        return vectorised([&] {
            // Floats that are not negative compare as their bits do, which vectorises.
            auto least = std::bit_cast<std::int32_t>(apart[rival]);
            const float* best = nullptr;
            for (const float* at = apart.data(); at != apart.data() + apart.size(); at += block) {
                std::int32_t own = least;
                for (std::size_t i = 0; i < block; ++i)
                    own = std::min(own, std::bit_cast<std::int32_t>(at[i]));
                if (own < least) best = at;
                least = own;
            }
            if (best == nullptr) return rival;
            return static_cast<std::uint32_t>(
                std::find(best, best + block, std::bit_cast<float>(least)) - apart.data());
        });
    }

    /// Of two that have been asked about. Returns how far apart they were.
    float merge(std::uint32_t kept, std::uint32_t absorbed, Linkage linkage) {
        const std::vector<float> other = std::move(from_[absorbed]);
        vectorised([&] {
            const double size = sizes_[kept];
            const double other_size = sizes_[absorbed];
            std::ranges::transform(from_[kept], other, from_[kept].begin(), [=](float a, float b) {
                return linked(linkage, a, size, b, other_size);
            });
        });
        sizes_[kept] += sizes_[absorbed];
        from_[kept][kept] = far;
        std::erase(asked_, absorbed);
        for (const std::uint32_t cluster : asked_) {
            from_[cluster][kept] = from_[kept][cluster];
            from_[cluster][absorbed] = far;
        }
        return other[kept];
    }

private:
    static constexpr std::size_t block = 256;
    /// From a cluster to itself, and to one that is gone.
    static constexpr float far = HUGE_VALF;

    void measure(std::uint32_t row) {
        unasked_.erase(std::ranges::lower_bound(unasked_, row));
        std::vector<float>& apart = from_[row];
        apart.assign((from_.size() + block - 1) / block * block, far);
        const auto distances = overlaps_.distances(row, unasked_, jaccard_);
        for (std::size_t i = 0; i < distances.size(); ++i) {
            const auto own = static_cast<float>(distances[i]);
            apart[unasked_[i]] = jaccard_ ? own : std::sqrt(own);
        }
        for (const std::uint32_t cluster : asked_) apart[cluster] = from_[cluster][row];
        asked_.push_back(row);
    }

    Overlaps overlaps_;
    bool jaccard_;
    std::vector<std::uint32_t> sizes_;
    std::vector<std::vector<float>> from_;
    Order asked_, unasked_;
};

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
    ClusterDistances between(matrix, distance);
    Order chain;
    while (merges_.size() + 1 < rows_) {
        limits.check();
        if (chain.size() < 2) chain = {0, between.nearest(0, 0)};
        const std::uint32_t previous = chain.end()[-2];
        if (const auto next = between.nearest(chain.back(), previous); next != previous) {
            chain.push_back(next);
            continue;
        }
        const std::uint32_t kept = std::min(previous, chain.back());
        const std::uint32_t absorbed = std::max(previous, chain.back());
        chain.resize(chain.size() - 2);
        merges_.push_back({between.merge(kept, absorbed, linkage), kept, absorbed});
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
