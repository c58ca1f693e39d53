#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "regression/clustering.hpp"
#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct ClusterOrder : TiedOptions {
    enum class Variant { a, b, c };
    enum class Algorithm { average, complete, single, k_means };
    enum class BatchState { fresh, carried };
    enum class Saturation { reset, total, random };

    Variant variant = Variant::c;
    Algorithm algorithm = Algorithm::average;
    ClusterDistance distance = ClusterDistance::euclidean;
    std::int64_t k = 10;
    Weighting weight = Weighting::inverse;
    BatchState batch_state = BatchState::fresh;
    Saturation saturation = Saturation::reset;

    void declare(Declaration& d) {
        TiedOptions::declare(d);
        d.choice(
            "variant", variant, {"A", "B", "C"},
            "A shuffles each batch, B orders it by additional greedy, and C also weighs units");
        d.choice("algorithm", algorithm, {"average", "complete", "single", "k-means"},
                 "Agglomerative clustering with that linkage, or k-means");
        d.choice("distance", distance, {"euclidean", "jaccard"}, "Between two tests' coverage");
        d.integer("k", k, 0, 1e9,
                  "Clusters, at most one per distinct row; 0 is the root of the number of tests");
        declare_weight(d, weight);
        d.choice("batch_state", batch_state, {"fresh", "carried"},
                 "Whether a batch starts from what the batches before it covered");
        d.choice("saturation", saturation, {"reset", "total", "random"},
                 "When no test adds coverage: start afresh, or go on by total coverage or in the "
                 "order of ties");
    }

    const Weights& weights(const Task& task) const {
        return task.weights(features, variant == Variant::c ? weight : Weighting::uniform);
    }

    void check(const Task& task) const { weights(task); }

    /// Every variant of one seed gets the same clusters.
    Clusters clusters(const Task& task, const Matrix& matrix) const {
        const std::size_t count = k > 0 ? k : std::llround(std::sqrt(matrix.tests()));
        const std::string key =
            fmt::format("clusters {} {}", static_cast<int>(algorithm), static_cast<int>(distance));
        if (algorithm == Algorithm::k_means) {
            return task.shared(features, fmt::format("{} {} {}", key, count, task.stream()), [&] {
                return k_means(matrix, distance, count, task.shared_random("clusters"),
                               task.limits());
            });
        }
        if (matrix.rows().size() > Dendrogram::most_rows) {
            throw InputError(fmt::format(
                "linkage takes at most {} distinct rows and this suite has {}; use k-means",
                Dendrogram::most_rows, matrix.rows().size()));
        }
        const auto link = [&] {
            return Dendrogram(matrix, distance, static_cast<Linkage>(algorithm), task.limits());
        };
        return task.shared(features, key, link).cut(count);
    }

    Order by_additional(const Greedy& greedy, const Order& candidates,
                        std::vector<std::uint64_t>* covered = nullptr) const {
        Order order = greedy.pick(candidates, covered);
        const std::size_t picked = order.size();
        append_rest(order, candidates);
        if (saturation == Saturation::total) greedy.sort_by_total(std::span(order).subspan(picked));
        return order;
    }

    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        const Greedy greedy{matrix,
                            weights(task),
                            {},
                            saturation == Saturation::reset ? Reset::stalled : Reset::never,
                            task.limits(),
                            task.tie_breaker(ties)};
        const Clusters cluster_of = clusters(task, matrix);
        std::vector<Order> queues(std::ranges::max(cluster_of) + 1);
        std::vector<std::uint32_t> rank(task.size());
        for (std::uint32_t next = 0; const TestIndex test : task.tie_order(ties, matrix)) {
            queues[cluster_of[matrix.row_of(test)]].push_back(test);
            rank[test] = next++;
        }
        for (Order& queue : queues) queue = by_additional(greedy, queue);

        Order order;
        std::vector<std::uint64_t> covered;
        for (std::size_t turn = 0; order.size() < task.size(); ++turn) {
            task.limits().check();
            std::erase_if(queues, [&](const Order& queue) { return queue.size() == turn; });
            Order batch(queues.size());
            std::ranges::transform(queues, batch.begin(), [&](auto& queue) { return queue[turn]; });
            if (variant == Variant::a) {
                task.random().shuffle(batch);
            } else if (batch.size() > 1) {
                std::ranges::sort(batch, {}, [&](TestIndex test) { return rank[test]; });
                if (batch_state == BatchState::fresh) covered.clear();
                batch = by_additional(greedy, batch, &covered);
            }
            order.insert(order.end(), batch.begin(), batch.end());
        }
        return {std::move(order)};
    }
};

const Registration cluster_method(suite_method<ClusterOrder>(
    {"prioritization", "cluster",
     "Clusters take turns, each giving its next test by additional greedy",
     "Cai, Ren, Hu, Piao and Jiang 2016", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
