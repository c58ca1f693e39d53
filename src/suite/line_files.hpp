#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// How many tests a suite has, and which file says so.
struct TestCount {
    std::size_t tests = 0;
    std::string file;
    /// A second file agrees, so blank lines past that number are no tests.
    bool confirmed = false;

    /// Throws unless `path` has as many.
    void require(const std::filesystem::path& path, std::size_t found) const;
};

/// A file whose line i lists the ids of test i.
class IdLines {
public:
    explicit IdLines(const std::filesystem::path& path);
    IdLines(const IdLines&) = delete;
    IdLines& operator=(const IdLines&) = delete;

    std::size_t size() const { return lines_.size(); }
    /// Drops blank lines below a title or at the end if that, unambiguously, leaves `tests`.
    bool trim_to(std::size_t tests);
    /// For when nothing else tells the number of tests: refuses a blank line below a title.
    void require_clear_start() const;
    Matrix parse() const;

private:
    std::string file_;
    std::string text_;
    std::vector<std::string_view> lines_;
    std::size_t skipped_ = 0;
};

Matrix read_matrix(const std::filesystem::path& path, const TestCount& count);

/// Ids apart by spaces, commas or semicolons.
std::vector<UnitId> parse_ids(std::string_view text, const Location& where);
/// All ids of a file, ascending.
std::vector<UnitId> read_ids(const std::filesystem::path& path);

std::vector<double> read_costs(const std::filesystem::path& path);
/// Lines of an id and its weight.
std::map<UnitId, double> read_unit_weights(const std::filesystem::path& path);
/// The first cell of each row. A header is dropped if there are more rows than `tests`, or
/// if their number is not known and it is the first row.
std::vector<std::string> read_names(const std::filesystem::path& path,
                                    std::optional<std::size_t> tests);
std::vector<std::string> read_inputs(const std::filesystem::path& path, const TestCount& count);

/// One line of inputs.txt.
std::string escape_input(std::string_view input);
/// Whether a header would call its column of test names so.
bool is_test_heading(std::string_view cell);

}  // namespace sbstlab::suites
