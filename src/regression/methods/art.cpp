#include <fmt/format.h>

#include <algorithm>
#include <queue>

#include "regression/method.hpp"
#include "regression/overlaps.hpp"
#include "regression/text_distance.hpp"

namespace sbstlab::suites {
namespace {

/// Tests lie at points, equal tests at the same one.
struct PointSpace {
    std::size_t points = 0;
    std::function<std::uint32_t(TestIndex)> point_of;
    /// The least of a bound and the distances from a point to the chosen ones from a position on.
    std::function<double(std::uint32_t, std::span<const std::uint32_t>, std::size_t, double)>
        nearest;
};

/// A point's distance to the chosen ones only falls, so it is brought up to date only when its
/// last value could win. No pair is measured twice.
class FarthestFirst {
public:
    FarthestFirst(PointSpace space, const Order& tie_order, const Limits& limits)
        : space_(std::move(space)),
          tie_order_(tie_order),
          limits_(limits),
          nearest_(space_.points, UINT32_MAX),
          compared_(space_.points) {}

    Order among_samples(std::uint32_t first, std::size_t candidates, Random& random) {
        Order ranks = first_tests(tie_order_.size());
        for (std::size_t best = first;;) {
            choose(ranks[best]);
            ranks[best] = ranks.back();
            ranks.pop_back();
            if (ranks.empty()) return std::move(order_);
            Bid winning{-1, 0};
            for (std::size_t i = 0; i < std::min(candidates, ranks.size()); ++i) {
                std::swap(ranks[i], ranks[i + random.below(ranks.size() - i)]);
                if (last_bid(ranks[i]) < winning || current_bid(ranks[i]) < winning) continue;
                winning = last_bid(ranks[i]);
                best = i;
            }
        }
    }

    Order among_all(std::uint32_t first) {
        choose(first);
        std::priority_queue<Bid> bids;
        for (std::uint32_t rank = 0; rank < tie_order_.size(); ++rank) {
            if (rank != first) bids.push(last_bid(rank));
        }
        while (!bids.empty()) {
            const Bid last = bids.top();
            bids.pop();
            if (const Bid bid = current_bid(~last.second); bid < last) {
                bids.push(bid);
            } else {
                choose(~last.second);
            }
        }
        return std::move(order_);
    }

private:
    /// A distance and the complement of a rank, so that the greatest wins.
    using Bid = std::pair<double, std::uint32_t>;

    std::uint32_t point(std::uint32_t rank) const { return space_.point_of(tie_order_[rank]); }

    Bid last_bid(std::uint32_t rank) const { return {nearest_[point(rank)], ~rank}; }

    Bid current_bid(std::uint32_t rank) {
        const std::uint32_t at = point(rank);
        if (nearest_[at] > 0 && compared_[at] < chosen_.size()) {
            nearest_[at] = space_.nearest(at, chosen_, compared_[at], nearest_[at]);
            compared_[at] = chosen_.size();
        }
        return last_bid(rank);
    }

    void choose(std::uint32_t rank) {
        limits_.check();
        order_.push_back(tie_order_[rank]);
        if (std::exchange(nearest_[point(rank)], 0) > 0) chosen_.push_back(point(rank));
    }

    PointSpace space_;
    const Order& tie_order_;
    const Limits& limits_;
    /// By point: its distance to the first so many chosen points.
    std::vector<double> nearest_;
    std::vector<std::uint32_t> compared_;
    std::vector<std::uint32_t> chosen_;
    Order order_;
};

struct AdaptiveRandom : TiedOptions {
    enum class Distance { hamming, manhattan, edit, jaccard };

    std::int64_t candidates = 10;
    Distance distance = Distance::jaccard;

    void declare(Declaration& d) {
        TiedOptions::declare(d);
        d.integer("candidates", candidates, 0, 1e9, "Tests drawn as rivals at each step; 0 is all");
        d.choice("distance", distance, {"hamming", "manhattan", "edit", "jaccard"},
                 "Between texts for the unit inputs, else between rows, where hamming and "
                 "manhattan are the same. Edit distance is always between inputs");
    }

    bool compares_texts(const Task& task) const {
        return distance == Distance::edit ||
               (distance != Distance::jaccard && task.unit(features) == "inputs");
    }

    void check(const Task& task) const {
        if (compares_texts(task)) task.inputs();
    }

    PointSpace text_space(const Task& task) const {
        const auto kind = static_cast<TextDistance>(distance);
        const Texts& texts =
            task.shared({"inputs"}, fmt::format("texts {}", static_cast<int>(kind)),
                        [&] { return Texts(task.inputs(), kind); });
        return {texts.size(), [&](TestIndex test) { return texts.text_of(test); },
                [nearest = NearestText(texts)](std::uint32_t text, auto chosen, std::size_t first,
                                               double bound) mutable {
                    return nearest(text, chosen, first, static_cast<std::uint32_t>(bound));
                }};
    }

    PointSpace row_space(const Matrix& matrix) const {
        return {matrix.rows().size(), [&](TestIndex test) { return matrix.row_of(test); },
                [overlaps = Overlaps(matrix), jaccard = distance == Distance::jaccard](
                    std::uint32_t row, auto chosen, std::size_t first, double bound) mutable {
                    const auto others = chosen.subspan(first);
                    return std::min(bound,
                                    std::ranges::min(overlaps.distances(row, others, jaccard)));
                }};
    }

    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        const Order tests = task.tie_order(ties, matrix);
        const std::uint32_t widest =
            std::ranges::max_element(tests, {},
                                     [&](TestIndex test) { return matrix[test].size(); }) -
            tests.begin();
        FarthestFirst search(compares_texts(task) ? text_space(task) : row_space(matrix), tests,
                             task.limits());
        const bool all = candidates == 0 || candidates >= std::ssize(tests);
        return {all ? search.among_all(widest)
                    : search.among_samples(widest, candidates, task.random())};
    }
};

const Registration art_method(suite_method<AdaptiveRandom>(
    {"prioritization", "art", "The test farthest from all before it comes next",
     "Jiang, Zhang, Chan and Tse 2009; Ledru et al. 2012", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
