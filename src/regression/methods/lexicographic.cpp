#include <algorithm>
#include <bit>

#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

/// The units sorted by how often they are covered so far. Those with one count are a level.
class CoverLevels {
public:
    explicit CoverLevels(std::size_t units)
        : sorted_(first_tests(units)), position_(sorted_), count_(units), ends_{units} {}

    std::uint32_t count(std::uint32_t unit) const { return count_[unit]; }

    /// The level at `position`, from there on.
    std::span<const std::uint32_t> level_from(std::size_t position) const {
        if (position == sorted_.size()) return {};
        return {&sorted_[position], ends_[count_[sorted_[position]]] - position};
    }

    void increment(std::uint32_t unit) {
        const std::uint32_t level = count_[unit]++;
        if (level + 1 == ends_.size()) ends_.push_back(sorted_.size());
        move(unit, --ends_[level]);
    }

    /// Within its level only.
    void move(std::uint32_t unit, std::size_t to) {
        const std::uint32_t other = sorted_[to];
        std::swap(sorted_[position_[unit]], sorted_[to]);
        std::swap(position_[unit], position_[other]);
    }

private:
    std::vector<std::uint32_t> sorted_, position_, count_;
    std::vector<std::size_t> ends_;
};

/// The sorted vector of counts is greatest for the test with most units in the lowest level, then
/// in the next, and so on. So each level filters the rivals, and no vector is sorted.
class LexicographicSearch {
public:
    LexicographicSearch(const Matrix& matrix, const Order& tie_order)
        : matrix_(matrix),
          rows_(matrix.rows()),
          tie_order_(tie_order),
          rows_with_(rows_.inverted(matrix.columns())),
          live_rows_(matrix.columns()),
          newly_spent_(matrix.columns()),
          is_spent_(rows_.size()),
          levels_(matrix.columns()),
          score_(rows_.size()),
          balance_(tie_order.size() + 1) {
        Lists row_of_rank;
        for (const TestIndex test : tie_order) {
            row_of_rank.items.push_back(matrix.row_of(test));
            row_of_rank.end_list();
        }
        ranks_ = row_of_rank.inverted(rows_.size());
        next_ = ranks_.starts;
        for (std::size_t unit = 0; unit < live_rows_.size(); ++unit) {
            live_rows_[unit] = rows_with_[unit].size();
        }
    }

    Order run(Random* tie_breaker, const Limits& limits) {
        Order order;
        while (find_rivals()) {
            if (order.size() % 64 == 0) limits.check();
            const std::uint32_t row = best_rival(tie_breaker);
            order.push_back(tie_order_[rank(row)]);
            is_spent_[row] = ++next_[row] == ranks_.starts[row + 1] ? 1 : 0;
            for (const std::uint32_t unit : rows_[row]) {
                levels_.increment(unit);
                newly_spent_[unit] += is_spent_[row];
            }
        }
        append_rest(order, tie_order_);
        return order;
    }

private:
    std::uint32_t rank(std::uint32_t row) const { return ranks_.items[next_[row]]; }

    /// The rows that have `unit` and tests left. It forgets the others.
    std::span<const std::uint32_t> live_rows_with(std::uint32_t unit) {
        std::uint32_t* const rows = rows_with_.items.data() + rows_with_.starts[unit];
        std::size_t& live = live_rows_[unit];
        for (std::uint32_t* at = rows; newly_spent_[unit] > 0; --newly_spent_[unit]) {
            at = std::find_if(at, rows + live, [&](std::uint32_t row) { return is_spent_[row]; });
            *at = rows[--live];
        }
        return {rows, live};
    }

    void score(std::span<const std::uint32_t> rows) {
        for (const std::uint32_t row : rows) {
            if (score_[row]++ == 0) scored_.push_back(row);
        }
    }

    /// Where the rows are bits, asking the rivals may be quicker than scoring all rows.
    void filter_by(std::span<const std::uint32_t> level) {
        for (const std::uint32_t unit : level) {
            const auto rows = live_rows_with(unit);
            if (!matrix_.dense() || rows.size() < rivals_.size()) {
                score(rows);
                continue;
            }
            for (const std::uint32_t row : rivals_)
                score_[row] += matrix_.bits(row)[unit / 64] >> unit % 64 & 1;
        }
        keep_best_rivals();
    }

    void keep_best_rivals() {
        std::uint32_t best = 0;
        for (const std::uint32_t row : rivals_) best = std::max(best, score_[row]);
        // Written always and kept sometimes, since a branch here could not be predicted.
        std::size_t kept = 0;
        for (const std::uint32_t row : rivals_) {
            rivals_[kept] = row;
            kept += std::exchange(score_[row], 0) == best ? 1 : 0;
        }
        rivals_.resize(kept);
        for (const std::uint32_t row : scored_) score_[row] = 0;
        scored_.clear();
    }

    bool find_rivals() {
        std::size_t position = spent_;
        while (scored_.empty()) {
            const auto level = levels_.level_from(position);
            if (level.empty()) return false;
            position += level.size();
            for (const std::uint32_t unit : level) {
                score(live_rows_with(unit));
                if (live_rows_[unit] == 0) levels_.move(unit, spent_++);
            }
        }
        rivals_.swap(scored_);
        scored_.clear();
        keep_best_rivals();
        for (auto level = levels_.level_from(position); worth_filtering_by(level);
             level = levels_.level_from(position += level.size())) {
            filter_by(level);
        }
        return true;
    }

    /// Whether that is cheaper than comparing the rivals' whole rows.
    bool worth_filtering_by(std::span<const std::uint32_t> level) const {
        std::size_t work = 0;
        for (const std::uint32_t unit : level) work += live_rows_[unit];
        return !level.empty() && work < 2 * (rivals_.size() - 1) * rows_[rivals_[0]].size();
    }

    std::uint32_t best_rival(Random* tie_breaker) {
        const auto tests_left = [&](std::uint32_t row) {
            return ranks_.starts[row + 1] - next_[row];
        };
        std::uint32_t best = rivals_[0];
        std::size_t tied = tests_left(best);
        for (const std::uint32_t row : std::span(rivals_).subspan(1)) {
            const int lead = lead_of(row, best);
            if (lead < 0) continue;
            tied = tests_left(row) + (lead == 0 ? tied : 0);
            if (lead > 0 || (tie_breaker != nullptr ? tie_breaker->below(tied) < tests_left(row)
                                                    : rank(row) < rank(best))) {
                best = row;
            }
        }
        return best;
    }

    /// Appends to `differing_` the units of `a` that `b` lacks.
    void add_difference(std::uint32_t a, std::uint32_t b) {
        if (!matrix_.dense()) {
            std::ranges::set_difference(rows_[a], rows_[b], std::back_inserter(differing_));
            return;
        }
        const auto own = matrix_.bits(a);
        for (std::size_t word = 0; word < own.size(); ++word) {
            for (auto bits = own[word] & ~matrix_.bits(b)[word]; bits != 0; bits &= bits - 1)
                differing_.push_back(64 * word + std::countr_zero(bits));
        }
    }

    /// How many more units `a` has than `b` in the lowest level where they differ.
    int lead_of(std::uint32_t a, std::uint32_t b) {
        differing_.clear();
        add_difference(a, b);
        const std::size_t only_a = differing_.size();
        add_difference(b, a);
        for (std::size_t i = 0; i < differing_.size(); ++i) {
            differing_[i] = levels_.count(differing_[i]);
            balance_[differing_[i]] += i < only_a ? 1 : -1;
        }
        std::pair<std::uint32_t, int> verdict{UINT32_MAX, 0};
        for (const std::uint32_t level : differing_) {
            const int balance = std::exchange(balance_[level], 0);
            if (balance != 0 && level < verdict.first) verdict = {level, balance};
        }
        return verdict.second;
    }

    const Matrix& matrix_;
    const Lists& rows_;
    const Order& tie_order_;
    /// By row: the ranks of its tests, and where its untaken ones start.
    Lists ranks_;
    std::vector<std::size_t> next_;
    /// By unit. Only so many rows at the front of a list may still have tests.
    Lists rows_with_;
    std::vector<std::size_t> live_rows_;
    /// By unit, how many of those rows have run out of tests; and by row, whether it has.
    std::vector<std::uint32_t> newly_spent_, is_spent_;
    CoverLevels levels_;
    /// So many units at the front of the levels have no test left.
    std::size_t spent_ = 0;
    std::vector<std::uint32_t> score_, scored_, rivals_, differing_;
    std::vector<int> balance_;
};

struct Lexicographic : TiedOptions {
    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        return {LexicographicSearch(matrix, task.tie_order(ties, matrix))
                    .run(task.tie_breaker(ties), task.limits())};
    }
};

const Registration lexicographic_method(
    suite_method<Lexicographic>({"prioritization", "lexicographic",
                                 "The test that most helps the least covered units comes next",
                                 "Eghbali and Tahvildari 2016", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
