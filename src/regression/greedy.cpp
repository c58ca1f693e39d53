#include "regression/greedy.hpp"

#include <limits>

#include "regression/gain_index.hpp"
#include "regression/instructions.hpp"

namespace sbstlab {
namespace {

constexpr std::uint32_t no_rank = UINT32_MAX;

/// The candidates that gain anything, queued by distinct row. A rank is a position among the
/// candidates. A queue starts with its cheapest test, and of equals with the lowest rank.
struct RowQueues {
    RowQueues(const Greedy& greedy, std::span<const TestIndex> candidates)
        : head(greedy.matrix.rows().size(), no_rank), next(candidates.size()) {
        Order ranks = first_tests(candidates.size());
        if (!greedy.costs.empty()) {
            std::ranges::stable_sort(ranks, {},
                                     [&](auto rank) { return greedy.costs[candidates[rank]]; });
        }
        for (auto rank = ranks.rbegin(); rank != ranks.rend(); ++rank) {
            const std::uint32_t row = greedy.matrix.row_of(candidates[*rank]);
            next[*rank] = std::exchange(head[row], *rank);
            if (next[*rank] != no_rank) continue;
            if (const std::int64_t total = greedy.total(row); total > 0) {
                rows.push_back(row);
                totals.push_back(total);
            }
        }
    }

    void drop_empty() {
        std::size_t kept = 0;
        for (std::size_t slot = 0; slot < rows.size(); ++slot) {
            rows[kept] = rows[slot];
            totals[kept] = totals[slot];
            kept += head[rows[slot]] != no_rank ? 1 : 0;
        }
        rows.resize(kept);
        totals.resize(kept);
    }

    /// By row, and by rank.
    std::vector<std::uint32_t> head, next;
    /// By slot.
    std::vector<std::uint32_t> rows;
    std::vector<std::int64_t> totals;
};

/// A slot's key holds its gain above the complement of its first test's rank, so one maximum
/// finds the best test and breaks ties. A slot without tests has a negative key.
template <class Key>
class Picker {
public:
    Picker(const Greedy& greedy, std::span<const TestIndex> candidates, RowQueues& queues,
           std::vector<std::uint64_t>& covered)
        : greedy_(greedy),
          candidates_(candidates),
          queues_(queues),
          covered_(covered),
          shift_(std::bit_width(candidates.size())),
          rank_mask_((std::int64_t{1} << shift_) - 1),
          slot_of_rank_(candidates.size()) {}

    Order run() {
        if (greedy_.matrix.dense()) {
            run_with<gains::DenseIndex>();
        } else {
            run_with<gains::SparseIndex>();
        }
        return std::move(picked_);
    }

private:
    static constexpr Key dead = std::numeric_limits<Key>::min();
    static constexpr std::size_t block = 256;

    /// Indexes the remaining rows again whenever enough of them have run out.
    template <class Index>
    void run_with() {
        for (bool more = true; more && !queues_.rows.empty(); queues_.drop_empty()) {
            Index index(greedy_, queues_.rows);
            fill_slots();
            const auto fewest = static_cast<std::size_t>(Index::rebuild_at * alive_);
            do {
                vectorised([&] { play_round(index); });
                more = alive_ > 0 && reset();
            } while (more && alive_ > fewest);
        }
    }

    void fill_slots() {
        alive_ = queues_.rows.size();
        fresh_keys_.assign(gains::padded(alive_), dead);
        costs_.assign(greedy_.costs.empty() ? 0 : fresh_keys_.size(), 1);
        for (std::size_t slot = 0; slot < alive_; ++slot) set_head(slot);
        keys_ = fresh_keys_;
        if (std::ranges::all_of(covered_, std::logical_not())) return;
        for (std::size_t slot = 0; slot < alive_; ++slot) {
            for (const std::uint32_t column : greedy_.matrix.rows()[queues_.rows[slot]]) {
                const std::int64_t weight = greedy_.weights.empty() ? 1 : greedy_.weights[column];
                if ((covered_[column / 64] >> column % 64 & 1) != 0)
                    keys_[slot] -= weight << shift_;
            }
        }
    }

    void set_head(std::size_t slot) {
        const std::uint32_t rank = queues_.head[queues_.rows[slot]];
        const std::int64_t tag = rank == no_rank ? dead : rank_mask_ - rank;
        fresh_keys_[slot] = (queues_.totals[slot] << shift_) + tag;
        if (rank == no_rank) return;
        slot_of_rank_[rank] = slot;
        if (!costs_.empty()) costs_[slot] = greedy_.costs[candidates_[rank]];
    }

    /// Picks until no test adds anything.
    template <class Index>
    void play_round(Index& index) {
        bounds_.assign((keys_.size() + block - 1) / block, INT64_MAX);
        for (std::int64_t best = find_best(); best > rank_mask_; best = find_best()) {
            if (picked_.size() % 64 == 63) greedy_.limits.check();
            const auto rank = static_cast<std::uint32_t>(~best & rank_mask_);
            const std::uint32_t slot = slot_of_rank_[rank];
            const std::uint32_t row = queues_.rows[slot];
            picked_.push_back(candidates_[rank]);
            queues_.head[row] = queues_.next[rank];
            set_head(slot);
            if (queues_.head[row] == no_rank) --alive_;
            index.cover(row, covered_.data(), keys_.data(), shift_);
        }
    }

    /// Keys only fall within a round, so a block's last maximum bounds its next.
    std::int64_t find_best() {
        std::int64_t best = 0;
        for (std::size_t i = 0; i < bounds_.size(); ++i) {
            if (bounds_[i] <= best) continue;
            const std::size_t size = std::min(block, keys_.size() - i * block);
            bounds_[i] = costs_.empty() ? best_key(i * block, size / gains::lanes * gains::lanes)
                                        : best_ratio(i * block, size / gains::lanes * gains::lanes);
            best = std::max(best, bounds_[i]);
        }
        return best;
    }

    Key best_key(std::size_t first, std::size_t size) const {
        Key best = 0;
        for (const Key key : std::span(keys_).subspan(first, size)) best = std::max(best, key);
        return best;
    }

    /// Positive doubles compare as their bits do, and the lowest bits make room for the rank.
    std::int64_t best_ratio(std::size_t first, std::size_t size) const {
        std::int64_t best = 0;
        for (std::size_t slot = first; slot < first + size; ++slot) {
            const double ratio = static_cast<double>(keys_[slot] >> shift_) / costs_[slot];
            best = std::max(best, (std::bit_cast<std::int64_t>(ratio) & ~rank_mask_) |
                                      (keys_[slot] & rank_mask_));
        }
        return best;
    }

    bool reset() {
        if (greedy_.reset == Reset::never) return false;
        if (greedy_.reset == Reset::full) {
            std::size_t count = 0;
            for (const std::uint64_t word : covered_) count += std::popcount(word);
            if (count < greedy_.matrix.columns()) return false;
        }
        std::ranges::fill(covered_, 0);
        keys_ = fresh_keys_;
        return true;
    }

    const Greedy& greedy_;
    std::span<const TestIndex> candidates_;
    RowQueues& queues_;
    std::vector<std::uint64_t>& covered_;
    int shift_;
    std::int64_t rank_mask_;
    std::vector<std::uint32_t> slot_of_rank_;
    gains::Aligned<Key> keys_, fresh_keys_;
    std::vector<double> costs_;
    std::vector<std::int64_t> bounds_;
    std::size_t alive_ = 0;
    Order picked_;
};

}  // namespace

std::int64_t Greedy::total(std::uint32_t row) const {
    if (weights.empty()) return std::ssize(matrix.rows()[row]);
    std::int64_t sum = 0;
    for (const std::uint32_t column : matrix.rows()[row]) sum += weights[column];
    return sum;
}

Order Greedy::pick(std::span<const TestIndex> candidates,
                   std::vector<std::uint64_t>* covered) const {
    RowQueues queues(*this, candidates);
    if (queues.rows.empty()) return {};
    std::vector<std::uint64_t> nothing;
    if (covered == nullptr) covered = &nothing;
    covered->resize((matrix.columns() + 63) / 64);
    const auto most = static_cast<std::uint64_t>(std::ranges::max(queues.totals));
    if (std::bit_width(most) + std::bit_width(candidates.size()) < 32) {
        return Picker<std::int32_t>(*this, candidates, queues, *covered).run();
    }
    return Picker<std::int64_t>(*this, candidates, queues, *covered).run();
}

void Greedy::sort_by_total(std::span<TestIndex> tests) const {
    std::vector<std::pair<double, TestIndex>> scored;
    scored.reserve(tests.size());
    for (const TestIndex test : tests) {
        const auto gain = static_cast<double>(total(matrix.row_of(test)));
        scored.emplace_back(costs.empty() ? -gain : -gain / costs[test], test);
    }
    std::ranges::stable_sort(scored, {}, &std::pair<double, TestIndex>::first);
    std::ranges::transform(scored, tests.begin(), &std::pair<double, TestIndex>::second);
}

void append_rest(Order& order, std::span<const TestIndex> candidates) {
    if (order.size() == candidates.size()) return;
    std::vector<bool> taken(std::ranges::max(candidates) + 1);
    for (const TestIndex test : order) taken[test] = true;
    std::ranges::copy_if(candidates, std::back_inserter(order),
                         [&](TestIndex test) { return !taken[test]; });
}

}  // namespace sbstlab
