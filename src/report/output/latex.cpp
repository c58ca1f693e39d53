#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <map>

#include "report/output/cells.hpp"
#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"

namespace sbstlab::report {
namespace {

/// With its caption and notes, a float then fits the page of a plain article.
constexpr std::size_t most_lines_per_float = 36;
/// Widths are in characters. This is a page of two columns, and shrinks by a third in a plain
/// article.
constexpr std::size_t widest_float = 112;
/// In a paper of two columns, a wider table spans both.
constexpr std::size_t widest_in_one_column = 70;
/// Longer text is broken into lines. A heading may also take the width of its column.
constexpr std::size_t longest_cell_line = 30;
constexpr std::size_t longest_heading_line = 12;
/// TeX keeps every macro in tables of fixed size.
constexpr std::size_t most_macros = 100'000;

/// pdflatex stops at a character that it has no glyph for, so there it prints the code point.
constexpr const char* character_macro =
    R"(\providecommand\sbstlabchar[2]{\ifdefined\Umathchar#1\else\ifdefined\CJKfamily#1\else[U+#2]\fi\fi}
)";

/// Latin letters that LaTeX can set in any font encoding.
constexpr std::u32string_view portable_letters =
    U"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğİıŁłŃńŐőŒœŘřŚśŞşŠšŰűŹźŻżŽž";

std::string latex_text(std::string_view text) {
    using boost::locale::conv::utf_to_utf;
    static const std::map<char32_t, std::string_view> commands{
        {U'#', "\\#"},        {U'$', "\\char36{}"},
        {U'%', "\\%"},        {U'&', "\\&"},
        {U'_', "\\_"},        {U'{', "$\\{$"},
        {U'}', "$\\}$"},      {U'\\', "$\\backslash$"},
        {U'<', "$<$"},        {U'>', "$>$"},
        {U'|', "$|$"},        {U'~', "\\~{}"},
        {U'^', "\\^{}"},      {U'"', "\\texttt{\\char34}"},
        {U'`', "\\`{}"},      {U'[', "{[}"},
        {U'*', "{*}"},        {U'†', "$^\\dagger$"},
        {U'−', "$-$"},        {U'–', "--"},
        {U'±', "$\\pm$"},     {U'×', "$\\times$"},
        {U'≤', "$\\le$"},     {U'≥', "$\\ge$"},
        {U'≈', "$\\approx$"}, {U'∞', "$\\infty$"}};
    std::string escaped;
    for (const char32_t c : utf_to_utf<char32_t>(printable(text))) {
        const std::string letter = utf_to_utf<char>(&c, &c + 1);
        if (const auto command = commands.find(c); command != commands.end()) {
            escaped += command->second;
        } else if (c < 0x80 || portable_letters.find(c) != std::u32string_view::npos) {
            escaped += c == U'-' && escaped.ends_with('-') ? "{}-" : letter;
        } else {
            escaped +=
                fmt::format("\\sbstlabchar{{{}}}{{{:04X}}}", letter, static_cast<std::uint32_t>(c));
        }
    }
    return escaped;
}

/// Of a number or an interval as the report prints it.
std::string latex_math(std::string_view text) {
    std::string math;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == 'e') {
            std::size_t length = 0;
            math += fmt::format("{{\\times}}10^{{{}}}",
                                std::stoi(std::string(text.substr(i + 1)), &length));
            i += length;
        } else if (text[i] == '<' || (text[i] == ',' && !text.substr(i).starts_with(", "))) {
            math += fmt::format("{{{}}}", text[i]);
        } else if (text.substr(i).starts_with("∞")) {
            math += "\\infty";
            i += std::string_view("∞").size() - 1;
        } else {
            math += text[i] == '%' ? "\\%" : text.substr(i, 1);
        }
    }
    return math;
}

/// Text broken at `width`. `anchor` is the line that stands level with the row: t or b.
std::string latex_lines(std::string_view text, std::size_t width, char anchor, char alignment) {
    std::vector<std::string> lines = wrap(text, width);
    for (std::string& line : lines) line = latex_text(line);
    if (lines.size() == 1) return lines[0];
    return fmt::format("\\begin{{tabular}}[{}]{{@{{}}{}@{{}}}}{}\\end{{tabular}}", anchor,
                       alignment, fmt::join(lines, "\\\\"));
}

bool is_words(const Sheet& sheet, std::size_t i, std::size_t j) {
    return sheet.is_key(j) || std::isnan(sheet.cell(i, j).number.value);
}

std::vector<std::string> cell_lines(const Sheet& sheet, std::size_t i, std::size_t j) {
    if (is_words(sheet, i, j)) return wrap(sheet.cell(i, j).text, longest_cell_line);
    return {full_text(sheet.cell(i, j))};
}

std::vector<std::size_t> latex_widths(const Sheet& sheet) {
    std::vector<std::size_t> widths(sheet.columns.size());
    for (std::size_t j = 0; j < widths.size(); ++j) {
        widths[j] = widest(wrap(sheet.column(j).heading, longest_heading_line));
        for (std::size_t i = 0; i < sheet.rows.size(); ++i)
            widths[j] = std::max(widths[j], widest(cell_lines(sheet, i, j)));
    }
    sheet.fit_groups(widths, longest_cell_line);
    return widths;
}

/// As few parts as fit, and of like width, so that no column stands alone.
std::vector<Sheet> even_parts(const Sheet& sheet, const std::vector<std::size_t>& widths) {
    std::vector<Sheet> parts = sheet.split(widths, widest_float);
    for (std::size_t limit = widest_float; parts.size() > 1 && limit > widest_float / 2;
         limit -= 4) {
        std::vector<Sheet> narrower = sheet.split(widths, limit);
        if (narrower.size() > parts.size()) break;
        parts = std::move(narrower);
    }
    return parts;
}

/// Where each float starts, and the end. They are as few as can be, and of like height.
std::vector<std::size_t> float_starts(const Sheet& sheet) {
    std::vector<double> above{0};
    for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
        std::size_t lines = 1;
        for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
            if (!sheet.repeats(i, j)) lines = std::max(lines, cell_lines(sheet, i, j).size());
        }
        above.push_back(above.back() + lines + (sheet.starts_block(i) ? 0.5 : 0));
    }
    const double floats = std::ceil(above.back() / most_lines_per_float);
    std::vector<std::size_t> starts;
    starts.reserve(above.size());
    for (int part = 0; part < floats; ++part)
        starts.push_back(std::ranges::lower_bound(above, above.back() * part / floats) -
                         above.begin());
    starts.push_back(sheet.rows.size());
    starts.erase(std::ranges::unique(starts).begin(), starts.end());
    return starts;
}

std::string latex_cell(const Sheet& sheet, std::size_t i, std::size_t j) {
    const Cell& cell = sheet.cell(i, j);
    if (is_words(sheet, i, j)) {
        const std::string words = latex_lines(cell.text, longest_cell_line, 't', 'l');
        return cell.bold ? "\\textbf{" + words + '}' : words;
    }
    std::string math = latex_math(cell.text);
    if (cell.bold) math = "\\mathbf{" + math + '}';
    if (cell.capped || !cell.mark.empty()) {
        const std::string marks = fmt::format("{{}}^{{{}{}}}", cell.capped ? "\\dagger" : "",
                                              cell.mark == "−" ? "-" : cell.mark);
        // Marks hang into the gap between columns, so that digits line up.
        math += cell.interval.empty() ? "\\rlap{$" + marks + "$}" : marks;
    }
    if (!cell.interval.empty()) math += "\\ " + latex_math(cell.interval);
    return '$' + math + '$';
}

std::string latex_head(const Sheet& sheet) {
    const std::vector<std::size_t> widths = latex_widths(sheet);
    std::string alignment;
    std::vector<std::string> headings;
    for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
        alignment += sheet.numeric(j) ? 'r' : 'l';
        headings.push_back(latex_lines(sheet.column(j).heading, widths[j], 'b', alignment.back()));
    }
    std::vector<std::string> groups;
    std::string rules;
    for (const Sheet::Span& span : sheet.spans()) {
        const std::size_t room = room_of(std::span(widths).subspan(span.first, span.count));
        groups.push_back(fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", span.count,
                                     latex_lines(span.heading, room, 'b', 'c')));
        if (span.heading.empty()) continue;
        rules += fmt::format("\\cmidrule(lr){{{}-{}}}", span.first + 1, span.first + span.count);
    }
    if (!groups.empty()) rules = fmt::format("{} \\\\\n{}\n", fmt::join(groups, " & "), rules);
    return fmt::format(
        "\\setlength\\tabcolsep{{7pt}}\\begin{{tabular}}{{{}}}\n\\toprule\n{}{} \\\\\n\\midrule\n",
        alignment, rules, fmt::join(headings, " & "));
}

std::string latex_float(const Sheet& sheet, std::string_view environment, bool continued) {
    const Table& table = *sheet.table;
    std::string tex = fmt::format("\\begin{{{}}}[htbp]\n\\centering\\small\n", environment);
    tex += continued ? fmt::format("\\addtocounter{{table}}{{-1}}\\caption[]{{{} (continued)}}",
                                   latex_text(table.title))
                     : fmt::format("\\caption{{{}}}\\label{{tab:{}}}", latex_text(table.title),
                                   table.name);
    tex += "\\smallskip\n";
    tex += "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n" +
           latex_head(sheet);
    for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
        std::vector<std::string> cells(sheet.columns.size());
        for (std::size_t j = 0; j < cells.size(); ++j) {
            if (!sheet.repeats(i, j)) cells[j] = latex_cell(sheet, i, j);
        }
        tex += fmt::format("{}{} \\\\\n", sheet.starts_block(i) ? "\\addlinespace\n" : "",
                           fmt::join(cells, " & "));
    }
    tex += "\\bottomrule\n\\end{tabular}}\n\\par\\smallskip\\footnotesize\\raggedright\n";
    for (const std::string& note : sheet.notes) tex += latex_text(note) + '\n';
    return tex + fmt::format("\\end{{{}}}\n", environment);
}

void add_macros(const Table& table, std::vector<std::string>& macros) {
    const Sheet sheet(table, Reach::page);
    UniqueNames column_names;
    UniqueNames row_names;
    std::vector<std::string> columns(sheet.columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
        columns[j] = column_names(slug(full_heading(sheet.column(j))));
    }
    for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
        std::vector<std::string> keys(table.keys);
        for (std::size_t j = 0; j < table.keys; ++j) keys[j] = slug(sheet.cell(i, j).text);
        const std::string row = row_names(fmt::to_string(fmt::join(keys, "/")));
        for (std::size_t j = table.keys; j < columns.size(); ++j) {
            const Cell& cell = sheet.cell(i, j);
            if (std::isnan(cell.number.value)) continue;
            const auto define = [&](std::string_view suffix, const std::string& text) {
                macros.push_back(fmt::format("\\sbstlabdef{{{}}}{{{}}}{{{}{}}}{{{}}}\n", table.name,
                                             row, columns[j], suffix, latex_math(text)));
            };
            define("", cell.text);
            if (!cell.interval.empty()) define("/interval", cell.interval);
        }
    }
}

}  // namespace

std::string as_latex(const Table& table) {
    const Sheet sheet(table, Reach::page);
    std::string tex = std::string("% Needs \\usepackage{booktabs,graphicx}\n") + character_macro;
    const std::vector<std::size_t> widths = latex_widths(sheet);
    const bool wide = room_of(widths) > widest_in_one_column;
    std::size_t floats = 0;
    for (const Sheet& columns : even_parts(sheet, widths)) {
        const std::vector<std::size_t> starts = float_starts(columns);
        for (std::size_t i = 1; i < starts.size(); ++i) {
            Sheet part = columns;
            part.rows.assign(sheet.rows.begin() + starts[i - 1], sheet.rows.begin() + starts[i]);
            // LaTeX can hold only so many floats back.
            if (floats % 8 == 7) tex += "\\clearpage\n";
            tex += latex_float(part, wide ? "table*" : "table", floats++ > 0);
        }
    }
    return tex;
}

std::string as_latex(const Document& document) {
    std::string tex = fmt::format(
        "\\documentclass{{article}}\n\\usepackage[margin=2cm]{{geometry}}\n"
        "\\usepackage{{booktabs,graphicx}}\n\\input{{numbers}}\n{}\\begin{{document}}\n"
        "\\section*{{{}}}\n{}\n\n",
        character_macro, latex_text(document.title), latex_text(document.summary));
    for (const auto* lines : {&document.cautions, &document.findings}) {
        for (const std::string& line : *lines)
            tex += "\\medskip\\noindent " + latex_text(line) + "\n\n";
    }
    for (const Section& section : document.sections) {
        tex += fmt::format("\\clearpage\\section{{{}}}\n", latex_text(section.title));
        for (const std::string& paragraph : section.paragraphs)
            tex += latex_text(paragraph) + "\n\n";
        std::size_t floats = 0;
        const auto add = [&](const std::string& item) {
            tex += item + (++floats % 6 == 0 ? "\\clearpage\n" : "\n");
        };
        for (const Table& table : section.tables) {
            if (table.reach != Reach::csv) add(fmt::format("\\input{{tables/{}.tex}}", table.name));
        }
        for (const Figure& figure : section.figures) {
            if (figure.svg.empty()) continue;
            add(fmt::format(
                "\\begin{{figure}}[htbp]\\centering\n\\includegraphics[width={:.2f}\\linewidth,"
                "height=0.8\\textheight,keepaspectratio]"
                "{{figures/{}.pdf}}\n\\caption{{{}}}\\end{{figure}}",
                std::min(1.0, figure.width / 900.0), figure.name, latex_text(figure.caption)));
        }
    }
    return tex + "\\end{document}\n";
}

std::string as_latex_macros(const Document& document) {
    std::vector<std::string> macros;
    // The main tables first, so that only the long lists of settings can be cut short.
    for (const Reach reach : {Reach::terminal, Reach::page}) {
        for (const Section& section : document.sections) {
            for (const Table& table : section.tables) {
                if (table.reach == reach && macros.size() < most_macros) add_macros(table, macros);
            }
        }
    }
    return fmt::format(
        "{}{}",
        R"(% \sbstlab{TABLE}{ROW}{COLUMN} prints a number of this report. The lines below give the keys.
\providecommand\sbstlabdef[4]{\expandafter\gdef\csname sbstlab:#1:#2:#3\endcsname{\ensuremath{#4}}}
\providecommand\sbstlab[3]{\ifcsname sbstlab:#1:#2:#3\endcsname\csname sbstlab:#1:#2:#3\endcsname
  \else\PackageError{sbstlab}{The report has no number #1, #2, #3}{See numbers.tex}\fi}
)",
        fmt::join(macros, ""));
}

}  // namespace sbstlab::report
