#pragma once

#include <vector>

#include "core/study.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

enum class ClusterDistance { euclidean, jaccard };
enum class Linkage { average, complete, single };

/// By distinct row: its cluster, numbered from 0 in order of first appearance. Equal rows always
/// share a cluster, so there are at most as many clusters as distinct rows.
using Clusters = std::vector<std::uint32_t>;

/// Agglomerative clustering of the tests. Ties follow the order of rows, not a seed.
class Dendrogram {
public:
    /// Half of the rows may hold their distances to all others at once: 1.8 GB for this many.
    static constexpr std::size_t most_rows = 30'000;

    Dendrogram(const Matrix& matrix, ClusterDistance distance, Linkage linkage,
               const Limits& limits);

    Clusters cut(std::size_t clusters) const;

private:
    struct Merge {
        float height;
        std::uint32_t kept;
        std::uint32_t absorbed;
    };

    std::size_t rows_;
    /// By ascending height.
    std::vector<Merge> merges_;
};

/// Lloyd's algorithm from k-means++ centres (Arthur and Vassilvitskii 2007). The Jaccard distance
/// to a mean is Tanimoto's, 1 - x.c / (x.x + c.c - x.c).
Clusters k_means(const Matrix& matrix, ClusterDistance distance, std::size_t clusters,
                 Random random, const Limits& limits);

}  // namespace sbstlab::suites
