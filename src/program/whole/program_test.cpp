#include "program/whole/program_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <set>

#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "program/whole/shell_words.hpp"

namespace sbstlab {
namespace {

constexpr std::size_t bytes_per_quoted_line = 32;

class TestFileReader {
public:
    explicit TestFileReader(const std::filesystem::path& path) : where_{path.string()} {}

    void read(std::string_view line) {
        ++where_.line;
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        if (line.empty() || line.starts_with('#')) return;
        if (line.starts_with('|')) {
            content().append(line.substr(line.starts_with("| ") ? 2 : 1)).push_back('\n');
        } else if (line.starts_with('\'') || line.starts_with("$'")) {
            const ShellWords split = split_shell_words(line, where_);
            if (split.words.size() > 1 || split.input) fail("only one quoted text fits on a line");
            content() += split.words[0];
        } else {
            const std::string_view word = line.substr(0, line.find_first_of(" \t<"));
            read_entry(lower_case(word), line.substr(word.size()));
        }
        tests.back().last_line = where_.line;
    }

    std::vector<ProgramTest> tests;

private:
    [[noreturn]] void fail(const std::string& message) const { throw InputError(where_, message); }

    std::string& content() const {
        if (content_ == nullptr) fail("content must follow stdin, stdout, file or leaves");
        return *content_;
    }

    void read_entry(const std::string& key, std::string_view rest) {
        static const std::vector<std::string> keys{"test",   "args",   "stdin", "file",   "stdout",
                                                   "status", "leaves", "keeps", "removes"};
        if (std::ranges::count(keys, key) == 0) fail(unknown_name("keyword", key, keys));
        content_ = nullptr;
        if (key == "test") return start_test(trimmed(rest));
        if (tests.empty()) fail("a test starts with a line `test NAME`");
        ProgramTest& test = tests.back();
        ShellWords split = split_shell_words(rest, where_);
        if (key == "file" || key == "leaves" || key == "keeps" || key == "removes") {
            read_file_entry(key, split);
        } else {
            note_once(key);
            if (key == "args") return read_arguments(std::move(split));
            if (key == "status") return read_status(split);
            if (!split.words.empty())
                fail(fmt::format("put the content of {} on the next lines, after |", key));
            content_ = key == "stdin" ? &test.input : &test.expected_output.emplace();
        }
        if (split.input) content() = read_beside(*split.input);
    }

    void note_once(const std::string& entry) {
        if (!entries_.insert(entry).second) fail(entry + " stands twice in this test");
    }

    void start_test(std::string_view name) {
        if (name.empty()) fail("give the test a name");
        tests.push_back({.name = std::string(name), .where = where_});
        entries_.clear();
    }

    void read_arguments(ShellWords split) {
        check_arguments(split.words, where_);
        tests.back().arguments = std::move(split.words);
        if (!split.input) return;
        note_once("stdin");
        tests.back().input = read_beside(*split.input);
    }

    void read_status(const ShellWords& split) {
        const auto status = split.words.size() == 1 ? parse_integer(split.words[0]) : std::nullopt;
        if (!status || *status < 0 || *status > 255) fail("status takes a number from 0 to 255");
        tests.back().expected_status = static_cast<int>(*status);
    }

    void read_file_entry(const std::string& key, const ShellWords& split) {
        if (split.words.size() != 1 || !is_inner_path(split.words[0]))
            fail(key + " takes the name of one file in the program's folder, without . or ..");
        const std::string& name = split.words[0];
        ProgramTest& test = tests.back();
        note_once(key + " " + name);
        check_place(key, name);
        if (key == "file") {
            content_ = &test.files[name];
            return;
        }
        const auto [expected, is_new] = test.expected_files.try_emplace(name);
        if (!is_new) fail(name + " takes only one of leaves, keeps and removes");
        if (key == "keeps") {
            if (!test.files.contains(name)) fail("no `file` line above gives " + name);
            expected->second = test.files[name];
        }
        if (key == "leaves") content_ = &expected->second.emplace();
    }

    /// Entries are sorted, so those below a folder stand together.
    void check_place(const std::string& key, const std::string& name) const {
        const std::string entry = key + " " + name;
        const auto clash = [&](const std::string& other) {
            fail(fmt::format("{} and {} cannot both be files", other.substr(key.size() + 1), name));
        };
        const auto below = entries_.lower_bound(entry + "/");
        if (below != entries_.end() && below->starts_with(entry + "/")) clash(*below);
        for (std::size_t end = 0; (end = entry.find('/', end + 1)) != std::string::npos;) {
            if (entries_.contains(entry.substr(0, end))) clash(entry.substr(0, end));
        }
    }

    std::string read_beside(const std::string& name) {
        return named_.read(std::filesystem::path(where_.file).parent_path() / name, where_);
    }

    NamedFiles named_;
    Location where_;
    std::set<std::string> entries_;
    std::string* content_ = nullptr;
};

/// Editors drop blanks at the end of a line, so those too are quoted.
bool survives_as_line(std::string_view line) {
    if (!line.ends_with('\n') || line.ends_with(" \n") || line.ends_with("\t\n")) return false;
    line.remove_suffix(1);
    return std::ranges::all_of(line, [](char c) { return c == '\t' || (c >= ' ' && c <= '~'); });
}

std::string write_content(const std::string& entry, std::string_view content) {
    std::string text = entry + "\n";
    while (!content.empty()) {
        std::string_view line = content.substr(0, std::min(content.find('\n'), content.size()) + 1);
        content.remove_prefix(line.size());
        if (survives_as_line(line)) {
            text.append(line.size() > 1 ? "| " : "|").append(line);
            continue;
        }
        for (; !line.empty(); line.remove_prefix(std::min(line.size(), bytes_per_quoted_line))) {
            const std::string quoted = quote_shell_word(line.substr(0, bytes_per_quoted_line));
            text += quoted.ends_with('\'') ? quoted + "\n" : "'" + quoted + "'\n";
        }
    }
    return text;
}

}  // namespace

bool ProgramTest::keeps(const std::string& path) const {
    return files.contains(path) && expected_files.contains(path) &&
           expected_files.at(path) == files.at(path);
}

bool is_inner_path(const std::string& path) {
    const std::string enclosed = "/" + path + "/";
    return path.size() < PATH_MAX && path.find('\0') == std::string::npos &&
           std::ranges::none_of(
               std::array{"//", "/./", "/../"},
               [&](const char* part) { return enclosed.find(part) != std::string::npos; });
}

std::vector<ProgramTest> read_program_tests(const std::filesystem::path& path) {
    const std::string text = read_text(within(largest_listing, path));
    TestFileReader reader(path);
    for (const std::string_view line : split_lines(text)) reader.read(line);
    return std::move(reader.tests);
}

std::string write_program_test(const ProgramTest& test) {
    std::string text = "test " + test.name + "\n";
    if (!test.arguments.empty()) {
        text += "args";
        for (const std::string& word : test.arguments) text += " " + quote_shell_word(word);
        text += "\n";
    }
    if (!test.input.empty()) text += write_content("stdin", test.input);
    for (const auto& [name, content] : test.files)
        text += write_content("file " + quote_shell_word(name), content);
    if (test.expected_output) text += write_content("stdout", *test.expected_output);
    if (test.expected_status) text += fmt::format("status {}\n", *test.expected_status);
    for (const auto& [name, content] : test.expected_files) {
        if (content && !test.keeps(name)) {
            text += write_content("leaves " + quote_shell_word(name), *content);
        } else {
            text += (content ? "keeps " : "removes ") + quote_shell_word(name) + "\n";
        }
    }
    return text;
}

std::string write_program_tests(std::span<const ProgramTest> tests) {
    std::string text;
    for (const ProgramTest& test : tests)
        text += (text.empty() ? "" : "\n") + write_program_test(test);
    return text;
}

}  // namespace sbstlab
