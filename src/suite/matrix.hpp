#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace sbstlab::suites {

/// A test's 0-based line in the files of its suite.
using TestIndex = std::uint32_t;
using Order = std::vector<TestIndex>;
/// What files call a unit or a fault.
using UnitId = std::uint64_t;

/// 0, 1, ..., count - 1.
Order first_tests(std::size_t count);

template <class Item>
void sort_unique(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
}

/// Lists of numbers in one block of memory.
struct Lists {
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> items;

    std::size_t size() const { return starts.size() - 1; }
    std::span<const std::uint32_t> operator[](std::size_t list) const {
        return {items.data() + starts[list], items.data() + starts[list + 1]};
    }
    void end_list() { starts.push_back(items.size()); }

    /// For each number below `bound`, the lists that hold it, ascending.
    Lists inverted(std::size_t bound) const;
};

/// Which units each test covers, or which faults it detects. Real suites repeat rows, so each
/// distinct row is kept once. Columns are the ids that some test has, ascending.
class Matrix {
public:
    std::size_t tests() const { return row_of_.size(); }
    std::size_t columns() const { return ids_.size(); }
    /// The distinct rows in order of first appearance, as ascending columns.
    const Lists& rows() const { return rows_; }
    std::uint32_t row_of(TestIndex test) const { return row_of_[test]; }
    std::span<const std::uint32_t> operator[](TestIndex test) const { return rows_[row_of_[test]]; }

    const std::vector<UnitId>& ids() const { return ids_; }
    std::optional<std::uint32_t> column_of(UnitId id) const;

    /// A matrix is dense when its rows take less room as bits than as lists. Only then has it bits.
    bool dense() const { return words_ > 0; }
    std::span<const std::uint64_t> bits(std::uint32_t row) const {
        return {bits_.data() + row * words_, words_};
    }

    std::vector<std::uint32_t> tests_per_row() const;
    std::vector<std::uint32_t> tests_per_column() const;
    Lists tests_by_column() const;

    Matrix of_tests(std::span<const TestIndex> tests) const;
    Matrix of_units(std::span<const UnitId> ids) const;

private:
    friend class MatrixBuilder;

    Lists rows_;
    std::vector<std::uint32_t> row_of_;
    std::vector<UnitId> ids_;
    std::size_t words_ = 0;
    std::vector<std::uint64_t> bits_;
};

/// Takes ids in any order, and repeated.
class MatrixBuilder {
public:
    void reserve(std::size_t ids) { matrix_.rows_.items.reserve(ids); }
    void add(UnitId id) {
        matrix_.rows_.items.push_back(id < first_coded ? static_cast<std::uint32_t>(id) : code(id));
    }
    void end_test();
    Matrix build() &&;

private:
    /// Until the columns are known, smaller ids stand for themselves and the rest get codes.
    static constexpr std::uint32_t first_coded = 1 << 22;

    std::uint32_t code(UnitId id);
    void number_columns();
    void fill_bits();

    Matrix matrix_;
    std::unordered_map<UnitId, std::uint32_t> codes_;
    std::unordered_multimap<std::size_t, std::uint32_t> rows_by_hash_;
};

Matrix matrix_of(const std::vector<std::vector<UnitId>>& tests);

}  // namespace sbstlab::suites
