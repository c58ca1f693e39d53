#include "regression/expected_faults.hpp"

#include <algorithm>
#include <bit>
#include <queue>
#include <unordered_map>

namespace sbstlab::suites {
namespace {

constexpr double chance_scale = 0x1p60;
constexpr std::size_t fewest_rivals = 4;
constexpr double smallest_pass = 5e6;

/// What each test would add, given those that are taken.
class Chances {
public:
    explicit Chances(std::span<const Suspects> suspects) : suspects_(suspects) {
        for (const Suspects& kind : suspects) {
            left_.push_back(kind.chances());
            for (std::int64_t& chance : left_.back()) chance /= 2;
            misses_.emplace_back(kind.chances().size());
        }
    }

    /// Takes from `effort` what it reads.
    std::int64_t of(TestIndex test, std::int64_t& effort) const {
        std::int64_t sum = 0;
        for (std::size_t kind = 0; kind < suspects_.size(); ++kind) {
            const auto columns = suspects_[kind].reached_by(test);
            for (const std::uint32_t column : columns) sum += left_[kind][column];
            // A rival costs as much as some columns, whatever its width.
            effort -= std::ssize(columns) + 50;
        }
        return sum;
    }

    void take(TestIndex test) {
        for (std::size_t kind = 0; kind < suspects_.size(); ++kind) {
            for (const std::uint32_t column : suspects_[kind].reached_by(test)) {
                const std::int64_t misses = ++misses_[kind][column];
                left_[kind][column] =
                    suspects_[kind].chances()[column] / ((misses + 1) * (misses + 2));
            }
        }
    }

private:
    std::span<const Suspects> suspects_;
    std::vector<std::vector<std::int64_t>> left_;
    std::vector<std::vector<std::uint32_t>> misses_;
};

constexpr std::uint32_t no_twin = UINT32_MAX;

/// By position in `tests`, that of the next test with the same rows and cost.
std::vector<std::uint32_t> next_twins(const ExpectedFaults& rule, const Order& tests) {
    const auto key = [&](std::uint32_t rank, std::size_t kind) -> std::uint64_t {
        if (kind < rule.suspects.size()) return rule.suspects[kind].row_of(tests[rank]);
        return rule.costs.empty() ? 0 : std::bit_cast<std::uint64_t>(rule.costs[tests[rank]]);
    };
    const auto before = [&](std::uint32_t a, std::uint32_t b) {
        for (std::size_t kind = 0; kind <= rule.suspects.size(); ++kind) {
            if (key(a, kind) != key(b, kind)) return key(a, kind) < key(b, kind);
        }
        return false;
    };
    std::vector<std::uint32_t> ranks = first_tests(tests.size());
    std::ranges::stable_sort(ranks, before);
    std::vector<std::uint32_t> twins(tests.size(), no_twin);
    for (std::size_t i = 1; i < ranks.size(); ++i) {
        if (!before(ranks[i - 1], ranks[i])) twins[ranks[i - 1]] = ranks[i];
    }
    return twins;
}

}  // namespace

Suspects::Suspects(const Matrix& matrix, std::span<const double> chances)
    : row_of_(matrix.tests()) {
    for (TestIndex test = 0; test < row_of_.size(); ++test) row_of_[test] = matrix.row_of(test);
    // Equal sums of 64 random bits for each row mean equal columns.
    std::vector<std::uint64_t> sums(matrix.columns());
    Random random(0);
    for (std::size_t row = 0; row < matrix.rows().size(); ++row) {
        const std::uint64_t bits = random.next();
        for (const std::uint32_t column : matrix.rows()[row]) sums[column] += bits;
    }
    std::unordered_map<std::uint64_t, std::uint32_t> merged;
    std::vector<std::uint32_t> stands_for(sums.size(), UINT32_MAX);
    for (std::size_t column = 0; column < sums.size(); ++column) {
        const auto [known, fresh] = merged.try_emplace(sums[column], chances_.size());
        if (fresh) stands_for[column] = known->second;
        if (fresh) chances_.push_back(0);
        chances_[known->second] += static_cast<std::int64_t>(chances[column] * chance_scale);
    }
    if (chances_.size() == sums.size()) rows_.items.reserve(matrix.rows().items.size());
    for (std::size_t row = 0; row < matrix.rows().size(); ++row, rows_.end_list()) {
        for (const std::uint32_t column : matrix.rows()[row]) {
            if (stands_for[column] != UINT32_MAX) rows_.items.push_back(stands_for[column]);
        }
    }
}

Order ExpectedFaults::order(const Order& tests) const {
    // A worth, and the complement of a position in `tests`, so that the greatest wins.
    using Bid = std::pair<double, std::uint32_t>;
    Chances chances(suspects);
    std::int64_t left = 0;
    const auto bid_of = [&](std::uint32_t rank) {
        const auto chance = static_cast<double>(chances.of(tests[rank], left));
        return Bid{costs.empty() ? chance : chance / costs[tests[rank]], ~rank};
    };
    const auto twins = next_twins(*this, tests);
    std::vector<bool> waits(tests.size());
    std::priority_queue<Bid> bids;
    for (std::uint32_t rank = 0; rank < tests.size(); ++rank) {
        if (!waits[rank]) bids.push(bid_of(rank));
        if (twins[rank] != no_twin) waits[twins[rank]] = true;
    }
    const double effort = passes * std::max(smallest_pass, static_cast<double>(-left));
    // A worth only falls, so an old bid is renewed only if it could win.
    Order order;
    for (std::vector<Bid> renewed; !bids.empty(); renewed.clear()) {
        limits.check();
        left = static_cast<std::int64_t>(effort / static_cast<double>(order.size() + 1));
        Bid best{-1, 0};
        while (!bids.empty() && best < bids.top() && (left > 0 || renewed.size() < fewest_rivals)) {
            best = std::max(best, renewed.emplace_back(bid_of(~bids.top().second)));
            bids.pop();
        }
        for (const Bid& bid : renewed) {
            if (bid != best) bids.push(bid);
        }
        const std::uint32_t rank = ~best.second;
        chances.take(order.emplace_back(tests[rank]));
        if (twins[rank] != no_twin) bids.emplace(best.first, ~twins[rank]);
    }
    return order;
}

}  // namespace sbstlab::suites
