#include "regression/greedy.hpp"

#include <limits>

#include "regression/gain_index.hpp"
#include "regression/instructions.hpp"

namespace sbstlab::suites {
namespace {

constexpr std::uint32_t no_rank = UINT32_MAX;

/// The candidates that gain anything, queued by distinct row. A rank is a position among the
/// candidates. A queue starts with its cheapest test, and of equals with the lowest rank.
struct RowQueues {
    RowQueues(const Greedy& greedy, std::span<const TestIndex> candidates)
        : head(greedy.matrix.rows().size(), no_rank),
          next(candidates.size()),
          alike(candidates.size(), 1) {
        Order ranks = first_tests(candidates.size());
        if (!greedy.costs.empty()) {
            std::ranges::stable_sort(ranks, {},
                                     [&](auto rank) { return greedy.costs[candidates[rank]]; });
        }
        std::ranges::reverse(ranks);
        for (const std::uint32_t rank : ranks) {
            const std::uint32_t row = greedy.matrix.row_of(candidates[rank]);
            next[rank] = std::exchange(head[row], rank);
            if (const std::uint32_t behind = next[rank]; behind != no_rank) {
                const bool as_cheap = greedy.costs.empty() || greedy.costs[candidates[behind]] ==
                                                                  greedy.costs[candidates[rank]];
                if (as_cheap) alike[rank] += alike[behind];
            } else if (const std::int64_t total = greedy.total(row); total > 0) {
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
    /// By rank: how many tests tie with it in its queue, itself included.
    std::vector<std::uint32_t> alike;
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
    static constexpr std::uint32_t no_slot = UINT32_MAX;

    struct Tie {
        std::uint32_t slot = 0;
        std::uint32_t tests = 0;
        std::uint32_t tests_so_far = 0;
    };

    /// Indexes the remaining rows again once those that ran out have cost as much as that does.
    template <class Index>
    void run_with() {
        for (bool more = true; more && !queues_.rows.empty(); queues_.drop_empty()) {
            Index index(greedy_, queues_.rows);
            fill_slots();
            for (double wasted = 0; more && wasted < Index::cost_in_rounds;) {
                vectorised([&] { play_round(index); });
                more = alive_ > 0 && reset();
                wasted +=
                    1 - static_cast<double>(alive_) / static_cast<double>(queues_.rows.size());
            }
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
        ties_.clear();
        for (std::uint32_t slot = choose(); slot != no_slot; slot = choose()) {
            if (picked_.size() % 64 == 63) greedy_.limits.check();
            const std::uint32_t row = queues_.rows[slot];
            picked_.push_back(candidates_[queues_.head[row]]);
            queues_.head[row] = queues_.next[queues_.head[row]];
            set_head(slot);
            if (queues_.head[row] == no_rank) --alive_;
            index.cover(row, covered_.data(), keys_.data(), shift_);
        }
    }

    std::uint32_t choose() {
        if (const std::uint32_t slot = draw_tie(); slot != no_slot) return slot;
        const std::int64_t best = find_best();
        if (best <= rank_mask_) return no_slot;
        if (greedy_.random == nullptr) return slot_of_rank_[~best & rank_mask_];
        collect_ties(best & ~rank_mask_);
        return draw_tie();
    }

    /// Positive doubles compare as their bits do, and the lowest bits make room for the rank.
    std::int64_t ratio(std::size_t slot) const {
        const double per_cost = static_cast<double>(keys_[slot] >> shift_) / costs_[slot];
        return (std::bit_cast<std::int64_t>(per_cost) & ~rank_mask_) | (keys_[slot] & rank_mask_);
    }

    std::int64_t priority(std::size_t slot) const {
        return costs_.empty() ? keys_[slot] : ratio(slot);
    }

    /// Whole vectors, which spares the compiler a loop for the remainder.
    std::size_t block_size(std::size_t first) const {
        return std::min(block, keys_.size() - first) / gains::lanes * gains::lanes;
    }

    std::int64_t best_of(std::size_t first, std::size_t size) const {
        if (costs_.empty()) {
            Key best = 0;
            for (const Key key : std::span(keys_).subspan(first, size)) best = std::max(best, key);
            return best;
        }
        std::int64_t best = 0;
        for (std::size_t i = 0; i < size; ++i) best = std::max(best, ratio(first + i));
        return best;
    }

    /// Keys only fall within a round, so a block's last maximum bounds its next.
    std::int64_t find_best() {
        std::int64_t best = 0;
        for (std::size_t i = 0; i < bounds_.size(); ++i) {
            if (bounds_[i] <= best) continue;
            bounds_[i] = best_of(i * block, block_size(i * block));
            best = std::max(best, bounds_[i]);
        }
        return best;
    }

    void collect_ties(std::int64_t least) {
        tied_priority_ = least;
        for (std::size_t i = 0; i < bounds_.size(); ++i) {
            if (bounds_[i] < least) continue;
            const std::size_t end = i * block + block_size(i * block);
            for (std::size_t first = i * block; first < end; first += gains::lanes) {
                for (auto tied = reaching(least, first); tied != 0; tied &= tied - 1) {
                    const std::uint32_t slot = first + std::countr_zero(tied);
                    ties_.push_back({slot, queues_.alike[queues_.head[queues_.rows[slot]]]});
                }
            }
        }
        count_ties();
    }

    /// A bit for each of the next slots whose priority is at least `least`.
    std::uint32_t reaching(std::int64_t least, std::size_t first) const {
        std::uint32_t bits = 0;
        if (costs_.empty()) return at_least(&keys_[first], static_cast<Key>(least));
        for (std::size_t i = 0; i < gains::lanes; ++i)
            bits |= (ratio(first + i) >= least ? 1U : 0U) << i;
        return bits;
    }

    void count_ties() {
        std::uint32_t tests = 0;
        for (Tie& tie : ties_) tie.tests_so_far = tests += tie.tests;
    }

    /// No slot joins the best, so the ties once collected serve until all have fallen behind.
    std::uint32_t draw_tie() {
        const auto behind = [&](const Tie& tie) { return priority(tie.slot) < tied_priority_; };
        while (!ties_.empty()) {
            const std::size_t drawn =
                ties_.size() == 1 ? 0 : greedy_.random->below(ties_.back().tests_so_far);
            const Tie& tie = *std::ranges::upper_bound(ties_, drawn, {}, &Tie::tests_so_far);
            if (!behind(tie)) return tie.slot;
            // A sweep costs about as much as a draw for every 16 ties.
            if (16 * ++misses_ < ties_.size()) continue;
            misses_ = 0;
            std::erase_if(ties_, behind);
            count_ties();
        }
        return no_slot;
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
    std::vector<Tie> ties_;
    std::int64_t tied_priority_ = 0;
    std::size_t misses_ = 0;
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

}  // namespace sbstlab::suites
