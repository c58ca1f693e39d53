#include <fmt/format.h>

#include <array>
#include <utility>

#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"

namespace sbstlab::report {
namespace {

/// Blue and orange, which every common kind of colour blindness tells apart.
constexpr const char* page_style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2126; background: #fff;
       max-width: 1120px; margin: 0 auto; padding: 24px 24px 80px }
h1 { margin: 0; font-size: 28px } h2 { margin: 40px 0 8px; border-bottom: 1px solid #d5dae0 }
p, li, figcaption { max-width: 900px } li { margin: 4px 0 } a { color: #0060a0 }
nav a { margin-right: 18px; white-space: nowrap }
.findings { background: #f3f6f9; border-radius: 6px; padding: 4px 20px; margin: 16px 0 }
.findings h2 { margin: 12px 0 0; border: 0; font-size: 18px }
.caution { color: #8a3d00; font-weight: 600 }
.summary, .note, .faint, .interval, figcaption { color: #59626c }
.note, figcaption { font-size: 13px; margin: 6px 0 }
details { margin: 14px 0 } summary { font-weight: 600; cursor: pointer }
summary a { font-weight: 400; font-size: 13px; margin-left: 8px }
.scroll { overflow: auto; max-height: 88vh; margin-top: 6px }
table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums;
        border-bottom: 2px solid #1c2126 }
thead { position: sticky; top: 0; background: #fff; box-shadow: 0 1px #1c2126, inset 0 2px #1c2126 }
th, td { padding: 3px 9px; text-align: left; vertical-align: top } th { vertical-align: bottom }
th.span { text-align: center; border-bottom: 1px solid #aab2bb }
.number { text-align: right } td.number { white-space: nowrap } .bold { font-weight: 700 }
.marks { display: inline-block; width: 1.3em; margin-right: -.6em; text-align: left }
.block { border-top: 1px solid #d5dae0 } .good { background: #dcecf8 } .bad { background: #fde5cf }
figure { margin: 28px 0 } img { max-width: 100%; height: auto }
@media print { .scroll { max-height: none } nav { display: none } }
)";

/// Longer tables start folded.
constexpr std::size_t most_unfolded_rows = 40;

std::string html_text(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        switch (c) {
            case '<':
                escaped += "&lt;";
                break;
            case '>':
                escaped += "&gt;";
                break;
            case '&':
                escaped += "&amp;";
                break;
            case '"':
                escaped += "&quot;";
                break;
            default:
                escaped += c;
        }
    }
    return escaped;
}

/// As an image, a drawing keeps its ids to itself and can run no script.
std::string data_address(const std::string& svg) {
    std::string address = "data:image/svg+xml;charset=utf-8,";
    for (const char c : svg) {
        if (c == '%' || c == '#' || c == '"' || c == '&') {
            address += fmt::format("%{:02X}", static_cast<int>(c));
        } else {
            address += c == '\n' || c == '\t' ? ' ' : c;
        }
    }
    return address;
}

std::string html_cell(const Cell& cell, bool numeric, bool marked) {
    constexpr std::array tones{"", " good", " bad", " faint"};
    std::string text = html_text(cell.text);
    if (marked)
        text += fmt::format("<span class=marks>{}{}</span>", cell.capped ? "†" : "", cell.mark);
    if (!cell.interval.empty()) {
        text += fmt::format(" <span class=interval>{}</span>", html_text(cell.interval));
    }
    return fmt::format("<td class=\"{}{}{}\">{}", numeric ? "number" : "", cell.bold ? " bold" : "",
                       tones.at(static_cast<std::size_t>(cell.tone)), text);
}

std::string html_grid(const Sheet& sheet) {
    std::string html = "<table><thead>";
    for (const Sheet::Span& span : sheet.spans()) {
        html += fmt::format("{}<th colspan={}{}>{}", span.first == 0 ? "<tr>" : "", span.count,
                            span.heading.empty() ? "" : " class=span", html_text(span.heading));
    }
    html += "<tr>";
    std::vector<std::string> rows(sheet.rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = sheet.starts_block(i) ? "<tr class=block>" : "<tr>";
    }
    for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
        const bool numeric = sheet.numeric(j);
        html += fmt::format("<th{}>{}", numeric ? " class=number" : "",
                            html_text(sheet.column(j).heading));
        bool marked = false;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            marked = marked || sheet.cell(i, j).capped || !sheet.cell(i, j).mark.empty();
        }
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i] += sheet.repeats(i, j) ? "<td>" : html_cell(sheet.cell(i, j), numeric, marked);
        }
    }
    return fmt::format("{}</thead>\n{}</table>", html, fmt::join(rows, "\n"));
}

std::string html_table(const Table& table) {
    const Sheet sheet(table, Reach::page);
    const bool open = table.reach == Reach::terminal && sheet.rows.size() <= most_unfolded_rows;
    std::string html = fmt::format(
        "<details{0}><summary>{1} <a href=\"tables/{2}.csv\">CSV</a><a href=\"tables/{2}.tex\">"
        "LaTeX</a></summary>\n<div class=scroll>{3}</div>\n",
        open ? " open" : "", html_text(table.title), table.name, html_grid(sheet));
    for (const auto& note : sheet.notes) html += "<p class=note>" + html_text(note) + "</p>\n";
    return html + "</details>\n";
}

std::string html_section(const Section& section, std::size_t number) {
    std::string html = fmt::format("<h2 id=section{}>{}</h2>\n", number, html_text(section.title));
    for (const auto& paragraph : section.paragraphs)
        html += "<p>" + html_text(paragraph) + "</p>\n";
    for (const Table& table : section.tables) {
        if (table.reach != Reach::csv) html += html_table(table);
    }
    bool folded = false;
    for (const Figure& figure : section.figures) {
        if (figure.svg.empty()) continue;
        if (std::exchange(folded, figure.continues) != figure.continues) {
            html += folded ? "<details><summary>The other subjects</summary>\n" : "</details>\n";
        }
        html += fmt::format(
            "<figure><img width={0} height={1} alt=\"{2}\" src=\"{3}\">\n<figcaption>{2} "
            "<a href=\"figures/{4}.pdf\">PDF</a> <a href=\"figures/{4}.svg\">SVG</a>"
            "</figcaption></figure>\n",
            figure.width, figure.height, html_text(figure.caption), data_address(figure.svg),
            figure.name);
    }
    return html + (folded ? "</details>\n" : "");
}

}  // namespace

std::string as_html(const Document& document) {
    std::string html = fmt::format(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
        "<title>{0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n<p class=summary>{2}</p>\n"
        "<div class=findings><h2>Findings</h2><ul>\n",
        html_text(document.title), page_style, html_text(document.summary));
    for (const auto& caution : document.cautions)
        html += "<li class=caution>" + html_text(caution) + '\n';
    for (const auto& finding : document.findings) html += "<li>" + html_text(finding) + '\n';
    html += "</ul></div>\n<nav>\n";
    std::string body;
    for (std::size_t i = 0; i < document.sections.size(); ++i) {
        html +=
            fmt::format("<a href=#section{}>{}</a>\n", i, html_text(document.sections[i].title));
        body += html_section(document.sections[i], i);
    }
    return html + "</nav>\n" + body + "</html>\n";
}

}  // namespace sbstlab::report
