#include "report/output/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <cmath>
#include <numeric>
#include <sstream>

#include "report/output/cells.hpp"

namespace sbstlab::report {
namespace {

/// Between columns, in characters.
constexpr std::size_t gap = 2;
constexpr std::size_t most_terminal_rows = 100;
constexpr std::size_t most_columns = 250;
constexpr std::size_t longest_slug = 100;

}  // namespace

Sheet::Sheet(const Table& shown, Reach reach) : table(&shown), notes(shown.notes) {
    for (std::size_t j = 0; j < shown.columns.size(); ++j) {
        if (j < shown.keys || shown.columns[j].reach <= reach) columns.push_back(j);
    }
    for (const Row& row : shown.rows) {
        if (row.reach <= reach) rows.push_back(&row);
    }
    const auto cut = [&](auto& items, std::size_t most, std::size_t shed, std::string_view noun) {
        if (items.size() + shed <= most) return;
        notes.push_back(fmt::format("The first {} of {}. All are in tables/{}.csv.", most,
                                    counted(items.size() + shed, noun), shown.name));
        items.resize(std::min(items.size(), most));
    };
    cut(rows, reach == Reach::terminal ? most_terminal_rows : most_page_rows, shown.shed_rows,
        "row");
    cut(columns, most_columns, 0, "column");
    const auto has_capped = [&](const Row* row) {
        return std::ranges::any_of(columns, [&](std::size_t j) { return row->cells[j].capped; });
    };
    if (std::ranges::any_of(rows, has_capped)) {
        notes.insert(notes.begin(), "† Includes runs that hit the budget, counted at their cap.");
    }
}

bool Sheet::numeric(std::size_t j) const {
    return !is_key(j) && std::ranges::all_of(rows, [&](const Row* row) {
        const Cell& shown = row->cells[columns[j]];
        return !std::isnan(shown.number.value) || shown.text.empty() || shown.text == no_number;
    });
}

bool Sheet::repeats(std::size_t i, std::size_t j) const {
    return i > 0 && columns[j] + 1 < table->keys && cell(i, j).text == cell(i - 1, j).text &&
           (j == 0 || repeats(i, j - 1));
}

bool Sheet::starts_block(std::size_t i) const {
    if (i == 0 || repeats(i, 0)) return false;
    return repeats(i - 1, 0) || (i + 1 < rows.size() && repeats(i + 1, 0));
}

std::vector<Sheet::Span> Sheet::spans() const {
    std::vector<Span> found;
    for (std::size_t j = 0; j < columns.size(); ++j) {
        if (j == 0 || column(j).group != found.back().heading)
            found.push_back({column(j).group, j});
        ++found.back().count;
    }
    if (found.size() == 1 && found[0].heading.empty()) found.clear();
    return found;
}

std::vector<Sheet> Sheet::split(const std::vector<std::size_t>& widths, std::size_t limit) const {
    Sheet keys = *this;
    keys.columns.resize(table->keys);
    std::size_t keys_width = 0;
    for (std::size_t j = 0; j < table->keys; ++j) keys_width += widths[j] + gap;
    std::vector<Sheet> parts{keys};
    std::size_t used = keys_width;
    for (std::size_t j = table->keys, end = j; j < columns.size(); j = end) {
        // A group stays together if it can.
        std::size_t needed = 0;
        do {
            needed += widths[end++] + gap;
        } while (end < columns.size() && !column(j).group.empty() &&
                 column(end).group == column(j).group &&
                 keys_width + needed + widths[end] <= limit);
        if (used > keys_width && used + needed > limit + gap) {
            parts.push_back(keys);
            used = keys_width;
        }
        auto& taken = parts.back().columns;
        taken.insert(taken.end(), columns.begin() + j, columns.begin() + end);
        used += needed;
    }
    return parts;
}

void Sheet::fit_groups(std::vector<std::size_t>& widths, std::size_t longest_line) const {
    for (const Span& span : spans()) {
        const std::size_t room = room_of(std::span(widths).subspan(span.first, span.count));
        const std::size_t needed = std::min(display_width(span.heading), longest_line);
        widths[span.first] += needed - std::min(room, needed);
    }
}

std::string full_heading(const Column& column) {
    return column.group.empty() ? column.heading : column.group + " " + column.heading;
}

std::string printable(std::string_view text) {
    using boost::locale::conv::utf_to_utf;
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
        return std::string(text);
    std::u32string letters = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
    std::ranges::replace_if(
        letters,
        [](char32_t c) { return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c | 1) == 0xffff; }, U' ');
    return utf_to_utf<char>(letters);
}

std::size_t display_width(std::string_view text) {
    // fmt pads by display width, so what it adds tells the width.
    const std::string shown = printable(text);
    return 2 * shown.size() - fmt::formatted_size("{:<{}}", shown, shown.size());
}

std::size_t widest(const std::vector<std::string>& texts) {
    std::size_t width = 0;
    for (const std::string& text : texts) width = std::max(width, display_width(text));
    return width;
}

std::size_t room_of(std::span<const std::size_t> widths) {
    return std::accumulate(widths.begin(), widths.end(), gap * widths.size()) - gap;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
    std::vector<std::string> lines(1);
    std::size_t used = 0;
    std::istringstream words(printable(text));
    for (std::string word; words >> word; used += display_width(word) + 1) {
        if (used > 0 && used + display_width(word) > width) {
            lines.emplace_back();
            used = 0;
        }
        lines.back() += (used > 0 ? " " : "") + word;
    }
    return lines;
}

std::string slug(std::string_view text) {
    std::string result;
    for (const char32_t c :
         boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size())) {
        if (result.size() >= longest_slug) break;
        if (c > 0x7f) {
            result += fmt::format("u{:04x}", static_cast<std::uint32_t>(c));
        } else if (std::isalnum(static_cast<int>(c)) || (c == '.' && !result.empty())) {
            result += static_cast<char>(std::tolower(static_cast<int>(c)));
        } else if (!result.empty() && result.back() != '-') {
            result += '-';
        }
    }
    if (result.ends_with('-')) result.pop_back();
    return result.empty() ? "x" : result;
}

std::string UniqueNames::operator()(const std::string& wanted) {
    const std::size_t use = ++uses_[wanted];
    return use == 1 ? wanted : (*this)(fmt::format("{}-{}", wanted, use));
}

}  // namespace sbstlab::report
