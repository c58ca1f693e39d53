#include "suite/diff.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/size_limit.hpp"
#include "core/table.hpp"

namespace sbstlab::suites {
namespace {

/// Lines by which git and diff report a change that has no hunks.
constexpr std::array whole_file_marks{"rename from ",  "copy from ",        "old mode ",
                                      "new file mode", "deleted file mode", "GIT binary patch"};
constexpr std::array whole_file_notices{"Binary files ", "Only in ", "Submodule ", "Files "};

std::string_view header_path(std::string_view line) {
    line = trimmed(line.substr(4, line.find('\t', 4) - 4));
    return line.size() > 1 && line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
}

/// a/src/x.c beside b/src/x.c is src/x.c.
std::string path_of_change(std::string_view from, std::string_view to) {
    if (from == "/dev/null") return std::string(to.substr(to.starts_with("b/") ? 2 : 0));
    if (to == "/dev/null") return std::string(from.substr(from.starts_with("a/") ? 2 : 0));
    std::size_t start = from.size();
    for (auto slash = from.find('/'); slash != from.npos && from != to;
         slash = from.find('/', slash + 1)) {
        if (to.ends_with(from.substr(slash))) {
            start = slash + 1;
            break;
        }
    }
    return std::string(start < from.size() ? from.substr(start) : from);
}

struct HunkRange {
    std::int64_t first = 0;
    std::int64_t count = 1;
};

class DiffParser {
public:
    DiffParser(std::string_view text, const std::string& name)
        : lines_(split_lines(text)), name_(name) {}

    std::vector<FileDiff> parse() {
        while (next_ < lines_.size()) read_line(lines_[next_++]);
        const auto blank = [](std::string_view line) { return trimmed(line).empty(); };
        if (files_.empty() && !std::ranges::all_of(lines_, blank)) {
            throw InputError({name_, 1}, "this is no unified diff, such as `git diff` writes");
        }
        for (FileDiff& file : files_) file.whole = file.whole || file.edits.empty();
        return std::move(files_);
    }

private:
    void read_line(std::string_view line) {
        const auto starts = [&](std::string_view mark) { return line.starts_with(mark); };
        if (starts("diff --git ")) {
            const auto last = line.rfind(" b/");
            files_.push_back({std::string(line.substr(last == line.npos ? 11 : last + 3))});
            in_git_header_ = true;
        } else if (starts("--- ") && next_ < lines_.size() && lines_[next_].starts_with("+++ ")) {
            if (!std::exchange(in_git_header_, false)) files_.emplace_back();
            const auto from = header_path(line);
            const auto to = header_path(lines_[next_++]);
            files_.back().path = path_of_change(from, to);
            files_.back().whole |= from == "/dev/null" || to == "/dev/null";
        } else if (starts("@@")) {
            read_hunk(line);
        } else if (in_git_header_) {
            files_.back().whole |= std::ranges::any_of(whole_file_marks, starts);
        } else if (std::ranges::any_of(whole_file_notices, starts)) {
            files_.push_back({std::string(line), true});
        } else if (!files_.empty() && (starts("+") || starts("-")) && trimmed(line) != "--") {
            fail("this line lies outside the hunk that the last @@ line announces");
        }
    }

    HunkRange read_range(std::string_view& rest, std::string_view prefix) const {
        const auto read_number = [&](std::string_view before, std::int64_t& value) {
            if (!rest.starts_with(before)) return false;
            unsigned number = 0;
            const auto [end, error] =
                std::from_chars(rest.data() + before.size(), rest.data() + rest.size(), number);
            rest.remove_prefix(end - rest.data());
            value = number;
            return error == std::errc();
        };
        HunkRange range;
        if (!read_number(prefix, range.first) ||
            (rest.starts_with(',') && !read_number(",", range.count))) {
            fail("expected a hunk's head, such as @@ -12,7 +12,8 @@");
        }
        return range;
    }

    void read_hunk(std::string_view head) {
        if (files_.empty()) fail("a hunk needs --- and +++ lines that name its file");
        HunkRange from = read_range(head, "@@ -");
        HunkRange to = read_range(head, " +");
        std::int64_t line = from.count == 0 ? from.first + 1 : from.first;
        std::vector<Edit>& edits = files_.back().edits;
        std::string_view above;
        bool in_edit = false;
        while (from.count > 0 || to.count > 0) {
            if (next_ == lines_.size()) fail("the diff ends inside a hunk");
            const std::string_view text = lines_[next_++];
            // Editors strip the space that marks an empty line as context.
            const char mark = text.empty() ? ' ' : text[0];
            const std::string_view code = text.substr(text.empty() ? 0 : 1);
            if (mark == '\\') continue;
            if (mark != '+') --from.count;
            if (mark != '-') --to.count;
            if ((mark != ' ' && mark != '+' && mark != '-') || from.count < 0 || to.count < 0) {
                fail("this line does not fit the hunk that the last @@ line announces");
            }
            if (mark != ' ') {
                if (!in_edit) edits.push_back({line, {}, {}, copy_of_context(above)});
                (mark == '-' ? edits.back().removed : edits.back().added).emplace_back(code);
            }
            in_edit = mark != ' ';
            if (mark != '+') ++line;
            if (mark != '+' && !trimmed(code).empty()) above = code;
        }
    }

    /// Edits with only blank lines between them each hold the same line.
    std::string copy_of_context(std::string_view line) {
        check_size(copied_ += line.size(), largest_listing, {name_}, "the context of its edits is");
        return std::string(line);
    }

    [[noreturn]] void fail(const std::string& message) const {
        throw InputError({name_, static_cast<int>(next_)}, message);
    }

    std::vector<std::string_view> lines_;
    const std::string& name_;
    std::size_t next_ = 0;
    std::size_t copied_ = 0;
    std::vector<FileDiff> files_;
    bool in_git_header_ = false;
};

}  // namespace

std::vector<FileDiff> parse_diff(std::string_view text, const std::string& name) {
    return DiffParser(text, name).parse();
}

}  // namespace sbstlab::suites
