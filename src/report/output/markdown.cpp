#include <fmt/format.h>

#include "report/output/cells.hpp"
#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"

namespace sbstlab::report {
namespace {

std::string markdown_text(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        // Entities, since not every dialect takes a backslash before these.
        if (c == '<' || c == '>' || c == '&') {
            escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
            continue;
        }
        if (std::string_view("\\`*_[]|#$~").find(c) != std::string_view::npos) escaped += '\\';
        escaped += c;
    }
    return escaped;
}

/// Text that starts a line, where "+ better" or "1. ga" would start a list.
std::string markdown_line(std::string_view text) {
    std::string line = markdown_text(text);
    line.erase(0, line.find_first_not_of(' '));
    const std::size_t sign = line.find_first_not_of("0123456789");
    const std::string_view markers = sign == 0 ? "+-" : ".)";
    if (sign != std::string::npos && markers.find(line[sign]) != std::string_view::npos)
        line.insert(sign, 1, '\\');
    return line;
}

}  // namespace

std::string as_markdown(const Table& table) {
    const Sheet sheet(table, Reach::page);
    std::string text = fmt::format("### {}\n\n|", markdown_text(table.title));
    std::string rule = "\n|";
    for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
        text += fmt::format(" {} |", markdown_text(full_heading(sheet.column(j))));
        rule += sheet.numeric(j) ? "--:|" : "---|";
    }
    text += rule;
    for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
        text += "\n|";
        for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
            const Cell& cell = sheet.cell(i, j);
            text +=
                fmt::format(" {0}{1}{0} |", cell.bold ? "**" : "", markdown_text(full_text(cell)));
        }
    }
    for (const std::string& note : sheet.notes) text += "\n\n" + markdown_line(note);
    return text + '\n';
}

std::string as_markdown(const Document& document) {
    std::string text = fmt::format("# {}\n\n{}\n\n## Findings\n\n", markdown_text(document.title),
                                   markdown_text(document.summary));
    for (const auto& caution : document.cautions) text += "- **" + markdown_text(caution) + "**\n";
    for (const auto& finding : document.findings) text += "- " + markdown_line(finding) + '\n';
    for (const Section& section : document.sections) {
        text += fmt::format("\n## {}\n", markdown_text(section.title));
        for (const auto& paragraph : section.paragraphs)
            text += '\n' + markdown_line(paragraph) + '\n';
        for (const Table& table : section.tables) {
            if (table.reach != Reach::csv) text += '\n' + as_markdown(table);
        }
        for (const Figure& figure : section.figures) {
            if (figure.svg.empty()) continue;
            text += fmt::format("\n![{0}](figures/{0}.svg)\n\n{1}\n", figure.name,
                                markdown_text(figure.caption));
        }
    }
    return text;
}

}  // namespace sbstlab::report
