#include "suite/line_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "core/decimal_marks.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "suite/tsv.hpp"

namespace sbstlab::suites {
namespace {

constexpr std::string_view id_separators = " \t,;\"\r";
constexpr std::size_t longest_quoted_token = 40;

bool is_id_separator(char c) { return c == ' ' || id_separators.find(c) != std::string_view::npos; }

bool has_no_token(std::string_view line) { return std::ranges::all_of(line, is_id_separator); }

std::vector<std::string_view> tokens_of(std::string_view line, std::string_view separators) {
    std::vector<std::string_view> tokens;
    for (auto at = line.find_first_not_of(separators); at != line.npos;) {
        const auto end = line.find_first_of(separators, at);
        tokens.push_back(line.substr(at, end - at));
        at = line.find_first_not_of(separators, end);
    }
    return tokens;
}

/// A title starts with a word and is mostly words, so a row with one stray token is none.
bool is_title(std::string_view line) {
    const auto is_word = [](std::string_view token) {
        return token.find_first_of("+-.0123456789") != 0;
    };
    const auto tokens = tokens_of(line, id_separators);
    if (tokens.empty() || !is_word(tokens[0])) return false;
    const std::size_t words = std::ranges::count_if(tokens, is_word);
    return tokens[0].starts_with('#') || 2 * words > tokens.size();
}

/// The number of lines up to the last title at the top.
std::size_t title_lines(const std::vector<std::string_view>& lines) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        // Below blank lines that no title precedes, a word is a stray token in a test's row.
        if (i > 0 && count == 0) break;
        if (is_title(lines[i])) {
            count = i + 1;
        } else if (!has_no_token(lines[i])) {
            break;
        }
    }
    // Words alone are names in place of ids, or a mistyped one, which must not be dropped.
    const bool alone =
        std::all_of(lines.begin() + std::ptrdiff_t(count), lines.end(), has_no_token);
    return alone && count > 0 && !lines[0].starts_with('#') ? 0 : count;
}

/// Reads up to seven digits that a space follows from eight bytes at once. Returns their number,
/// or 0 for anything else.
int read_short_id(const char* at, UnitId& id) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, at, sizeof bytes);
    bytes ^= 0x3030303030303030;
    const std::uint64_t others = (bytes | (bytes + 0x0606060606060606)) & 0xF0F0F0F0F0F0F0F0;
    const int digits = std::countr_zero(others) / 8;
    if (digits == 0 || digits == 8 || at[digits] != ' ') return 0;
    bytes <<= 64 - 8 * digits;
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
    id = (bytes * 10000 + (bytes >> 32)) & 0xFFFFFFFF;
    return digits;
}

template <class Add>
void for_each_id(std::string_view line, const Location& where, const Add& add) {
    const char* const end = line.data() + line.size();
    for (const char* at = line.data(); at != end;) {
        UnitId id = 0;
        if (const int digits = end - at >= 8 ? read_short_id(at, id) : 0; digits > 0) {
            add(id);
            at += digits + 1;
        } else if (is_id_separator(*at)) {
            ++at;
        } else {
            const char* const start = std::exchange(at, std::find_if(at, end, is_id_separator));
            const std::string_view token(start, at);
            const auto [stop, error] = std::from_chars(start, at, id);
            if (error != std::errc() || stop != at) {
                throw InputError(where, fmt::format("'{}' is not an id (a whole number from 0 to "
                                                    "2^64 - 1)",
                                                    token.substr(0, longest_quoted_token)));
            }
            add(id);
        }
    }
}

/// Visits the lines that are neither titles nor blank.
template <class Visit>
void for_each_entry(const std::filesystem::path& path, const Visit& visit) {
    const std::string text = read_text(path);
    const auto lines = split_lines(text);
    for (std::size_t i = title_lines(lines); i < lines.size(); ++i) {
        if (!has_no_token(lines[i])) visit(lines[i], {path.string(), static_cast<int>(i + 1)});
    }
}

double read_amount(std::string_view token, const Location& where, DecimalMarks& marks) {
    const auto value = parse_real(marks.plain(token, where));
    if (value && *value >= 0 && *value <= 1e100) return *value;
    throw InputError(where, fmt::format("'{}' is not a number from 0 to 1e100",
                                        token.substr(0, longest_quoted_token)));
}

std::string_view without_separators(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(id_separators)));
    return text.substr(0, text.find_last_not_of(id_separators) + 1);
}

constexpr std::string_view escape_letters = "nrt\\";
constexpr std::string_view escaped_bytes = "\n\r\t\\";

std::string unescape_input(std::string_view line) {
    std::string input;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const auto escape =
            line[i] == '\\' && i + 1 < line.size() ? escape_letters.find(line[i + 1]) : line.npos;
        input += escape == line.npos ? line[i] : escaped_bytes[escape];
        if (escape != line.npos) ++i;
    }
    return input;
}

}  // namespace

void TestCount::require(const std::filesystem::path& path, std::size_t found) const {
    if (found == tests) return;
    throw InputError({path.string(), static_cast<int>(std::min(found, tests) + 1)},
                     fmt::format("this file has {} tests and {} has {}. Each file needs one line "
                                 "per test. An empty line counts, and words at the top are a title",
                                 found, file, tests));
}

IdLines::IdLines(const std::filesystem::path& path)
    : file_(path.string()),
      text_(read_text(path)),
      lines_(split_lines(text_)),
      skipped_(title_lines(lines_)) {
    lines_.erase(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(skipped_));
}

bool IdLines::trim_to(std::size_t tests) {
    if (size() <= tests) return size() == tests;
    const auto surplus = static_cast<std::ptrdiff_t>(size() - tests);
    const bool at_end = std::all_of(lines_.end() - surplus, lines_.end(), has_no_token);
    if (skipped_ == 0 || !has_no_token(lines_[0])) {
        if (at_end) lines_.resize(tests);
    } else if (!has_no_token(lines_.back()) &&
               std::all_of(lines_.begin(), lines_.begin() + surplus, has_no_token)) {
        lines_.erase(lines_.begin(), lines_.begin() + surplus);
        skipped_ += surplus;
    }
    return size() == tests;
}

void IdLines::require_clear_start() const {
    if (skipped_ == 0 || lines_.empty() || !has_no_token(lines_[0])) return;
    throw InputError({file_, static_cast<int>(skipped_ + 1)},
                     "an empty line below a title may or may not be a test; remove the title");
}

Matrix IdLines::parse() const {
    MatrixBuilder builder;
    builder.reserve(text_.size() / 4);
    Location where{file_, static_cast<int>(skipped_)};
    for (const std::string_view line : lines_) {
        ++where.line;
        for_each_id(line, where, [&](UnitId id) { builder.add(id); });
        builder.end_test();
    }
    return std::move(builder).build();
}

Matrix read_matrix(const std::filesystem::path& path, const TestCount& count) {
    IdLines lines(path);
    if (lines.size() == 0) return matrix_of(std::vector<std::vector<UnitId>>(count.tests));
    if (count.confirmed) lines.trim_to(count.tests);
    count.require(path, lines.size());
    return lines.parse();
}

std::vector<UnitId> parse_ids(std::string_view text, const Location& where) {
    std::vector<UnitId> ids;
    for_each_id(text, where, [&](UnitId id) { ids.push_back(id); });
    return ids;
}

std::vector<UnitId> read_ids(const std::filesystem::path& path) {
    return IdLines(path).parse().ids();
}

std::vector<double> read_costs(const std::filesystem::path& path) {
    std::vector<double> costs;
    DecimalMarks marks;
    for_each_entry(path, [&](std::string_view line, const Location& where) {
        costs.push_back(read_amount(without_separators(line), where, marks));
    });
    marks.finish();
    return costs;
}

std::map<UnitId, double> read_unit_weights(const std::filesystem::path& path) {
    std::map<UnitId, double> weights;
    DecimalMarks marks;
    for_each_entry(path, [&](std::string_view line, const Location& where) {
        line = without_separators(line);
        const auto split = line.find_first_of(id_separators);
        if (split == line.npos) throw InputError(where, "expected an id and its weight");
        const UnitId id = parse_ids(line.substr(0, split), where).front();
        const double weight = read_amount(without_separators(line.substr(split)), where, marks);
        if (!weights.emplace(id, weight).second) {
            throw InputError(where, fmt::format("unit {} has a weight already", id));
        }
    });
    marks.finish();
    return weights;
}

bool is_test_heading(std::string_view cell) {
    constexpr std::array headings{"",   "name",   "names",    "test",    "tests",
                                  "id", "testid", "testname", "testcase"};
    return std::ranges::find(headings, plain_heading(cell)) != headings.end();
}

std::vector<std::string> read_names(const std::filesystem::path& path,
                                    std::optional<std::size_t> known) {
    std::vector<std::string> names;
    std::unordered_map<std::string, int> lines;
    const auto add = [&](const TableRow& row) {
        const std::string& name = row.cells[0];
        if (name.empty() || name.find('\n') != std::string::npos) {
            throw InputError(row.where, "a test needs a name of one line");
        }
        if (const auto [first, fresh] = lines.emplace(name, row.where.line); !fresh) {
            throw InputError(row.where,
                             fmt::format("line {} has the name '{}' already", first->second, name));
        }
        names.push_back(name);
    };
    for_each_row(path, add, '\t');
    const std::size_t tests = known.value_or(names.size() - 1);
    if (names.size() > tests && is_test_heading(names[names.size() - tests - 1])) {
        names.erase(names.begin(), names.end() - static_cast<std::ptrdiff_t>(tests));
    }
    return names;
}

std::vector<std::string> read_inputs(const std::filesystem::path& path, const TestCount& count) {
    const std::string text = read_text(path);
    auto lines = split_lines(text);
    while (count.confirmed && lines.size() > count.tests && trimmed(lines.back()).empty())
        lines.pop_back();
    count.require(path, lines.size());
    std::vector<std::string> inputs(lines.size());
    std::ranges::transform(lines, inputs.begin(), unescape_input);
    return inputs;
}

std::string escape_input(std::string_view input) {
    std::string line;
    for (const char byte : input) {
        const auto escape = escaped_bytes.find(byte);
        if (escape != std::string_view::npos) line += '\\';
        line += escape == std::string_view::npos ? byte : escape_letters[escape];
    }
    return line;
}

}  // namespace sbstlab::suites
