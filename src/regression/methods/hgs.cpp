#include <algorithm>

#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

/// A unit's cardinality is the number of tests that cover it.
class HgsSearch {
public:
    HgsSearch(const Matrix& matrix, const Order& tie_order)
        : matrix_(matrix),
          tie_order_(tie_order),
          cardinality_(matrix.tests_per_column()),
          rows_with_(matrix.rows().inverted(matrix.columns())),
          rank_of_row_(matrix.rows().size()),
          marked_(matrix.columns()),
          count_(matrix.rows().size()) {
        for (auto rank = tie_order.size(); rank-- > 0;) {
            rank_of_row_[matrix.row_of(tie_order[rank])] = rank;
        }
    }

    Order run(const Limits& limits) {
        Order units = first_tests(matrix_.columns());
        std::ranges::stable_sort(units, {}, [&](auto unit) { return cardinality_[unit]; });
        for (auto first = units.begin(); first != units.end();) {
            const auto last = std::find_if(first, units.end(), [&](auto unit) {
                return cardinality_[unit] != cardinality_[*first];
            });
            cover_level({first, last}, limits);
            first = last;
        }
        return std::move(kept_);
    }

private:
    /// `units` have one cardinality, and all of a lower one are marked.
    void cover_level(std::span<const std::uint32_t> units, const Limits& limits) {
        const std::uint32_t level = cardinality_[units[0]];
        std::vector<std::uint32_t> rows;
        for (const std::uint32_t unit : units) {
            if (marked_[unit]) continue;
            for (const std::uint32_t row : rows_with_[unit]) {
                if (count_[row]++ == 0) rows.push_back(row);
            }
        }
        // The only test of a unit is kept whatever the order.
        for (std::size_t i = 0; level == 1 && i < rows.size(); ++i) keep(rows[i], level);
        while (std::erase_if(rows, [&](auto row) { return count_[row] == 0; }), !rows.empty()) {
            limits.check();
            keep(best_of(rows), level);
        }
    }

    std::uint32_t best_of(const std::vector<std::uint32_t>& rows) const {
        const std::uint32_t most =
            count_[std::ranges::max(rows, {}, [&](auto r) { return count_[r]; })];
        std::optional<std::pair<Order, std::uint32_t>> best;
        for (const std::uint32_t row : rows) {
            if (count_[row] < most) continue;
            std::pair rival(cardinalities_of(row), rank_of_row_[row]);
            if (!best || rival < *best) best = std::move(rival);
        }
        return matrix_.row_of(tie_order_[best->second]);
    }

    /// Of the row's unmarked units, ascending and closed by a sentinel. The lesser of two such
    /// lists has more units at the first cardinality where they differ: the paper's tie rule.
    Order cardinalities_of(std::uint32_t row) const {
        Order levels{UINT32_MAX};
        for (const std::uint32_t unit : matrix_.rows()[row]) {
            if (!marked_[unit]) levels.push_back(cardinality_[unit]);
        }
        std::ranges::sort(levels);
        return levels;
    }

    void keep(std::uint32_t row, std::uint32_t level) {
        kept_.push_back(tie_order_[rank_of_row_[row]]);
        for (const std::uint32_t unit : matrix_.rows()[row]) {
            if (!marked_[unit] && cardinality_[unit] == level) {
                for (const std::uint32_t other : rows_with_[unit]) --count_[other];
            }
            marked_[unit] = true;
        }
    }

    const Matrix& matrix_;
    const Order& tie_order_;
    std::vector<std::uint32_t> cardinality_;
    Lists rows_with_;
    std::vector<std::uint32_t> rank_of_row_;
    std::vector<bool> marked_;
    /// By row: its unmarked units of the current cardinality.
    std::vector<std::uint32_t> count_;
    Order kept_;
};

struct Hgs : TiedOptions {
    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        return {HgsSearch(matrix, task.tie_order(ties, matrix)).run(task.limits())};
    }
};

const Registration hgs_method(suite_method<Hgs>({"reduction", "hgs",
                                                 "Covers first the units that fewest tests reach",
                                                 "Harrold, Gupta and Soffa 1993", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
