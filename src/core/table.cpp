#include "core/table.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <boost/spirit/home/x3/auxiliary.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>

#include "core/files.hpp"

namespace sbstlab {
namespace {

std::string from_utf16(std::string_view bytes) {
    const int high = bytes[0] == '\xFE' ? 0 : 1;
    std::u16string units;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[i + high]) << 8 |
                                       static_cast<unsigned char>(bytes[i + 1 - high]));
    }
    return boost::locale::conv::utf_to_utf<char>(units);
}

void unify_line_ends(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    // Beside LF line ends, a lone CR is part of a line.
    const char lone = text.find('\n') == std::string::npos ? '\n' : '\r';
    for (std::size_t i = kept; i < text.size(); ++i) {
        if (text[i] != '\r') {
            text[kept++] = text[i];
        } else if (i + 1 < text.size() ? text[i + 1] != '\n' : lone == '\n') {
            text[kept++] = lone;
        }
    }
    text.resize(kept);
}

/// Leaves `at` on the separator or line end after the cell.
std::string parse_cell(const char*& at, const char* end, char separator) {
    namespace x3 = boost::spirit::x3;
    const auto stop = x3::lit(separator) | '\n' | x3::eoi;
    const auto quoted = *x3::lit(' ') >> '"' >>
                        *(~x3::standard::char_('"') | ('"' >> x3::standard::char_('"'))) >> '"' >>
                        *x3::lit(' ') >> &stop;
    std::string cell;
    if (x3::parse(at, end, quoted, cell)) return cell;
    const char* const start = at;
    x3::parse(at, end, *(x3::standard::char_ - stop));
    return std::string(trimmed({start, at}));
}

}  // namespace

std::string read_text(const std::filesystem::path& path) { return decode_text(read_file(path)); }

std::string decode_text(std::string text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    unify_line_ends(text);
    return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

char likeliest_separator(std::string_view text) {
    const auto lines = split_lines(text);
    return std::ranges::max({'\t', ';', ','}, {}, [&](char separator) {
        return std::ranges::count_if(
            lines, [&](std::string_view line) { return line.find(separator) != line.npos; });
    });
}

void for_each_row(const std::filesystem::path& path,
                  const std::function<void(const TableRow&)>& visit, char separator) {
    const std::string text = read_text(path);
    if (separator == 0) separator = likeliest_separator(text);
    TableRow row{{path.string(), 1}, {}};
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at != end;) {
        const char* const start = at;
        row.cells.clear();
        for (bool more = true; more;) {
            row.cells.push_back(parse_cell(at, end, separator));
            more = at != end && *at == separator;
            if (at != end) ++at;
        }
        if (!std::ranges::all_of(row.cells, &std::string::empty)) visit(row);
        row.where.line += static_cast<int>(std::count(start, at, '\n'));
    }
}

}  // namespace sbstlab
