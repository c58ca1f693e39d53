#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/output/document.hpp"

namespace sbstlab::report {

inline constexpr std::size_t most_page_rows = 500;

/// The part of a table that a person is shown. It points into the table.
struct Sheet {
    const Table* table = nullptr;
    /// Positions in the table; the keys come first.
    std::vector<std::size_t> columns;
    std::vector<const Row*> rows;
    /// The table's, and those that its marks and its length call for.
    std::vector<std::string> notes;

    Sheet(const Table& shown, Reach reach);

    const Column& column(std::size_t j) const { return table->columns[columns[j]]; }
    const Cell& cell(std::size_t i, std::size_t j) const { return rows[i]->cells[columns[j]]; }
    bool is_key(std::size_t j) const { return columns[j] < table->keys; }
    /// Such a column is aligned to the right.
    bool numeric(std::size_t j) const;
    /// A key that repeats the row above is left blank.
    bool repeats(std::size_t i, std::size_t j) const;
    /// The row starts a block of rows with the same first key.
    bool starts_block(std::size_t i) const;

    struct Span {
        std::string heading;
        std::size_t first = 0;
        std::size_t count = 0;
    };
    /// The line of column groups. Empty if no column has one.
    std::vector<Span> spans() const;

    /// Parts no wider than `limit` where possible, each with the keys.
    std::vector<Sheet> split(const std::vector<std::size_t>& widths, std::size_t limit) const;
    /// Widens columns until each group's heading fits over them.
    void fit_groups(std::vector<std::size_t>& widths, std::size_t longest_line) const;
};

/// "group heading", for formats with one line of headings.
std::string full_heading(const Column& column);

/// Valid UTF-8 on one line: a control character becomes a space.
std::string printable(std::string_view text);

/// In terminal columns, of which a Chinese character takes two.
std::size_t display_width(std::string_view text);

std::size_t widest(const std::vector<std::string>& texts);

/// What columns of these widths take, with the gaps between them.
std::size_t room_of(std::span<const std::size_t> widths);

/// Lines of at most `width` columns, but for a word that is wider. There is always one.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

/// Lower-case ASCII letters, digits, dots and hyphens, for file names and macro keys.
std::string slug(std::string_view text);

/// Hands out names, numbering those that would repeat.
class UniqueNames {
public:
    std::string operator()(const std::string& wanted);

private:
    std::map<std::string, std::size_t> uses_;
};

}  // namespace sbstlab::report
