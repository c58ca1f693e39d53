#include <fmt/format.h>

#include <algorithm>

#include "report/output/cells.hpp"
#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t terminal_width = 120;
/// A longer heading is broken into lines, unless its cells are as wide.
constexpr std::size_t longest_terminal_heading = 26;

std::string padded(std::string_view text, std::size_t width, bool right) {
    const std::string blanks(width - std::min(width, display_width(text)), ' ');
    return right ? blanks + printable(text) : printable(text) + blanks;
}

std::string wrapped(const std::string& lead, const std::string& text) {
    const std::string next_line = '\n' + std::string(lead.size(), ' ');
    return fmt::format("{}{}\n", lead,
                       fmt::join(wrap(text, terminal_width - lead.size()), next_line));
}

/// The cells. Digits, marks and intervals each line up.
std::vector<std::string> terminal_column(const Sheet& sheet, std::size_t j) {
    const auto marks = [](const Cell& cell) { return (cell.capped ? "†" : "") + cell.mark; };
    const bool numeric = sheet.numeric(j);
    std::size_t marks_width = 0;
    std::size_t interval_width = 0;
    for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
        const Cell& cell = sheet.cell(i, j);
        marks_width = std::max(marks_width, display_width(marks(cell)));
        if (cell.interval.empty()) continue;
        interval_width = std::max(interval_width, 1 + display_width(cell.interval));
    }
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
        const Cell& cell = sheet.cell(i, j);
        texts.push_back(numeric ? cell.text + padded(marks(cell), marks_width, false) +
                                      padded(cell.interval, interval_width, true)
                        : sheet.repeats(i, j) ? ""
                                              : full_text(cell));
    }
    return texts;
}

std::vector<std::size_t> terminal_widths(const Sheet& sheet) {
    std::vector<std::size_t> widths(sheet.columns.size());
    for (std::size_t j = 0; j < widths.size(); ++j) {
        widths[j] = std::max(widest(terminal_column(sheet, j)),
                             widest(wrap(sheet.column(j).heading, longest_terminal_heading)));
    }
    sheet.fit_groups(widths, std::string::npos);
    return widths;
}

std::string terminal_grid(const Sheet& sheet) {
    const std::vector<std::size_t> widths = terminal_widths(sheet);
    std::vector<std::vector<std::string>> columns;
    std::size_t height = 0;
    for (std::size_t j = 0; j < widths.size(); ++j) {
        auto& texts = columns.emplace_back(wrap(sheet.column(j).heading, widths[j]));
        texts.emplace_back(widths[j], '-');
        std::ranges::move(terminal_column(sheet, j), std::back_inserter(texts));
        height = std::max(height, texts.size());
    }
    std::vector<std::string> lines(height);
    for (std::size_t j = 0; j < widths.size(); ++j) {
        columns[j].insert(columns[j].begin(), height - columns[j].size(), "");
        const bool numeric = sheet.numeric(j);
        for (std::size_t i = 0; i < height; ++i)
            lines[i] += padded(columns[j][i], widths[j], numeric) + "  ";
    }
    std::string groups;
    for (const Sheet::Span& span : sheet.spans()) {
        const std::size_t room = room_of(std::span(widths).subspan(span.first, span.count));
        groups += padded(span.heading, room, false) + "  ";
    }
    if (!groups.empty()) lines.insert(lines.begin(), groups);
    std::string text;
    for (const std::string& line : lines)
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    return text;
}

std::string terminal_table(const Table& table) {
    const Sheet sheet(table, Reach::terminal);
    if (table.reach != Reach::terminal || sheet.rows.empty()) return {};
    std::string text = '\n' + wrapped("", table.title);
    for (const Sheet& part : sheet.split(terminal_widths(sheet), terminal_width)) {
        text += '\n' + terminal_grid(part);
    }
    std::string notes;
    for (const std::string& note : sheet.notes) notes += note + ' ';
    return notes.empty() ? text : text + wrapped("", notes);
}

}  // namespace

std::string as_terminal_text(const Document& document) {
    std::string text = wrapped("", document.title + ": " + document.summary);
    for (const Section& section : document.sections) {
        for (const Table& table : section.tables) text += terminal_table(table);
    }
    // Last, where they are still on the screen.
    if (!document.findings.empty() || !document.cautions.empty()) text += "\nFindings\n\n";
    for (const std::string& caution : document.cautions) text += wrapped("! ", caution);
    for (const std::string& finding : document.findings) text += wrapped("- ", finding);
    return text;
}

}  // namespace sbstlab::report
