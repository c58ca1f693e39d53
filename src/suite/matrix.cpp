#include "suite/matrix.hpp"

#include <xxhash.h>

#include <algorithm>
#include <numeric>

namespace sbstlab::suites {

Order first_tests(std::size_t count) {
    Order tests(count);
    std::iota(tests.begin(), tests.end(), 0);
    return tests;
}

Lists Lists::inverted(std::size_t bound) const {
    Lists result{std::vector<std::size_t>(bound + 2), std::vector<std::uint32_t>(items.size())};
    for (const std::uint32_t item : items) ++result.starts[item + 2];
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    for (std::uint32_t list = 0; list < size(); ++list) {
        for (const std::uint32_t item : (*this)[list])
            result.items[result.starts[item + 1]++] = list;
    }
    result.starts.pop_back();
    return result;
}

std::optional<std::uint32_t> Matrix::column_of(UnitId id) const {
    const auto found = std::ranges::lower_bound(ids_, id);
    if (found == ids_.end() || *found != id) return std::nullopt;
    return found - ids_.begin();
}

std::vector<std::uint32_t> Matrix::tests_per_row() const {
    std::vector<std::uint32_t> counts(rows_.size());
    for (const std::uint32_t row : row_of_) ++counts[row];
    return counts;
}

std::vector<std::uint32_t> Matrix::tests_per_column() const {
    const auto copies = tests_per_row();
    std::vector<std::uint32_t> counts(columns());
    for (std::size_t row = 0; row < copies.size(); ++row) {
        for (const std::uint32_t column : rows_[row]) counts[column] += copies[row];
    }
    return counts;
}

Lists Matrix::tests_by_column() const {
    Lists by_test;
    for (const std::uint32_t row : row_of_) {
        by_test.items.insert(by_test.items.end(), rows_[row].begin(), rows_[row].end());
        by_test.end_list();
    }
    return by_test.inverted(columns());
}

Matrix Matrix::of_tests(std::span<const TestIndex> tests) const {
    MatrixBuilder builder;
    for (const TestIndex test : tests) {
        for (const std::uint32_t column : (*this)[test]) builder.add(ids_[column]);
        builder.end_test();
    }
    return std::move(builder).build();
}

Matrix Matrix::of_units(std::span<const UnitId> ids) const {
    std::vector<char> wanted(columns());
    for (const UnitId id : ids) {
        if (const auto column = column_of(id)) wanted[*column] = 1;
    }
    MatrixBuilder builder;
    for (TestIndex test = 0; test < tests(); ++test) {
        for (const std::uint32_t column : (*this)[test]) {
            if (wanted[column] != 0) builder.add(ids_[column]);
        }
        builder.end_test();
    }
    return std::move(builder).build();
}

std::uint32_t MatrixBuilder::code(UnitId id) {
    return codes_.try_emplace(id, first_coded + codes_.size()).first->second;
}

void MatrixBuilder::end_test() {
    Lists& rows = matrix_.rows_;
    const auto start = rows.items.begin() + static_cast<std::ptrdiff_t>(rows.starts.back());
    if (std::adjacent_find(start, rows.items.end(), std::greater_equal()) != rows.items.end()) {
        std::sort(start, rows.items.end());
        rows.items.erase(std::unique(start, rows.items.end()), rows.items.end());
    }
    const auto row = std::span(rows.items).subspan(rows.starts.back());
    const std::size_t hash = XXH3_64bits(row.data(), row.size_bytes());
    for (auto [known, end] = rows_by_hash_.equal_range(hash); known != end; ++known) {
        if (std::ranges::equal(rows[known->second], row)) {
            matrix_.row_of_.push_back(known->second);
            rows.items.resize(rows.starts.back());
            return;
        }
    }
    matrix_.row_of_.push_back(rows.size());
    rows_by_hash_.emplace(hash, rows.size());
    rows.end_list();
}

void MatrixBuilder::number_columns() {
    Lists& rows = matrix_.rows_;
    std::uint32_t bound = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!rows[row].empty()) bound = std::max(bound, rows[row].back() + 1);
    }
    std::vector<std::uint32_t> column_of_code(bound);
    for (const std::uint32_t code : rows.items) column_of_code[code] = 1;

    const auto add_column = [&](UnitId id, std::uint32_t code) {
        column_of_code[code] = matrix_.ids_.size();
        matrix_.ids_.push_back(id);
    };
    for (std::uint32_t id = 0; id < std::min(bound, first_coded); ++id) {
        if (column_of_code[id] != 0) add_column(id, id);
    }
    std::vector<std::pair<UnitId, std::uint32_t>> coded(codes_.begin(), codes_.end());
    std::ranges::sort(coded);
    for (const auto& [id, code] : coded) add_column(id, code);

    for (std::uint32_t& item : rows.items) item = column_of_code[item];
    for (std::size_t row = 0; row < rows.size() && !coded.empty(); ++row) {
        std::sort(rows.items.data() + rows.starts[row], rows.items.data() + rows.starts[row + 1]);
    }
}

void MatrixBuilder::fill_bits() {
    const Lists& rows = matrix_.rows_;
    const std::size_t words = (matrix_.columns() + 63) / 64;
    if (2 * words * rows.size() > rows.items.size()) return;
    matrix_.words_ = words;
    matrix_.bits_.resize(words * rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::uint64_t* const bits = matrix_.bits_.data() + row * words;
        // Columns ascend, so a word is built in a register and never read back.
        std::uint64_t word = 0;
        std::uint32_t index = 0;
        for (const std::uint32_t column : rows[row]) {
            word = (column / 64 == index ? word : 0) | std::uint64_t{1} << column % 64;
            index = column / 64;
            bits[index] = word;
        }
    }
}

Matrix MatrixBuilder::build() && {
    number_columns();
    fill_bits();
    return std::move(matrix_);
}

Matrix matrix_of(const std::vector<std::vector<UnitId>>& tests) {
    MatrixBuilder builder;
    for (const auto& ids : tests) {
        for (const UnitId id : ids) builder.add(id);
        builder.end_test();
    }
    return std::move(builder).build();
}

}  // namespace sbstlab::suites
