#include <fmt/format.h>

#include "core/table.hpp"
#include "suite/import/reading.hpp"

namespace sbstlab::suites {
namespace {

/// SIR's fault matrix: "N listversions", "N listtests", a line of input for each test, and then
/// for each test "unitestN:" with a "vN:" line and a 0 or 1 for each version.
class SirMatrix {
public:
    explicit SirMatrix(const std::filesystem::path& path)
        : text_(read_text(path)), lines_(split_lines(text_)), where_{path.string()} {}

    Draft read(const std::string& stem) {
        const std::int64_t versions = number_between("", "listversions");
        const std::int64_t tests = number_between("", "listtests");
        Draft draft{{}, {stem}};
        for (std::int64_t test = 0; test < tests; ++test)
            draft.tests.push_back({.input = std::string(next_line())});
        for (std::int64_t block = 0; block < tests; ++block) {
            // The blocks are sorted as text, so only the label tells the test.
            const std::int64_t test = number_between("unitest", ":");
            if (test >= tests || draft.tests[test].ids.contains(stem)) {
                throw InputError(where_,
                                 fmt::format("each test from 0 to {} must stand once", tests - 1));
            }
            auto& faults = draft.tests[test].ids[stem];
            for (std::int64_t i = 0; i < versions; ++i) {
                const std::int64_t version = number_between("v", ":");
                if (number_between("", "") != 0) faults.push_back(version);
            }
        }
        return draft;
    }

private:
    std::string_view next_line() {
        if (where_.line == std::ssize(lines_)) throw InputError(where_, "the matrix ends early");
        return lines_[where_.line++];
    }

    std::int64_t number_between(std::string_view before, std::string_view after) {
        std::string_view line;
        while (line.empty()) line = trimmed(next_line());
        if (!line.starts_with(before) || !line.substr(before.size()).ends_with(after)) {
            throw InputError(where_, fmt::format("expected '{}N{}{}'", before,
                                                 before.empty() ? " " : "", after));
        }
        return whole_number(
            trimmed(line.substr(before.size(), line.size() - before.size() - after.size())),
            where_);
    }

    std::string text_;
    std::vector<std::string_view> lines_;
    Location where_;
};

}  // namespace

Draft import_sir(const ImportRequest& request) {
    return SirMatrix(only_path(request)).read(request.stem.empty() ? "faults" : request.stem);
}

}  // namespace sbstlab::suites
