#pragma once

#include <initializer_list>
#include <string_view>
#include <unordered_map>

#include "core/error.hpp"
#include "suite/import/importers.hpp"

namespace sbstlab::suites {

struct FoundFile {
    std::filesystem::path path;
    /// Its path below the folder that was searched, else its name, without the ending.
    std::string name;
};

/// A file itself, or those below a folder that have one of `endings`, sorted. Throws if none.
std::vector<FoundFile> find_files(const std::filesystem::path& path,
                                  std::initializer_list<std::string_view> endings);

/// For formats that hold a whole suite.
const std::filesystem::path& only_path(const ImportRequest& request);

/// From 0 to 2^31 - 1.
std::int64_t whole_number(std::string_view text, const Location& where);

/// Collects coverage of source files, and numbers the units of each kind by file and line.
class SourceCoverage {
public:
    struct Unit {
        std::string_view kind;
        std::int64_t line = 0;
        /// Tells apart the units that start on one line.
        std::string name;
        std::int64_t last_line = 0;
        std::int64_t indent = 0;
    };

    explicit SourceCoverage(const ImportRequest& request) : request_(request) {}

    /// The following calls speak of this test. An empty name is code that ran outside any test.
    void set_test(const std::string& name);
    void set_source(const std::filesystem::path& path);
    void add(const Unit& unit, bool covered);
    void add_line(std::int64_t line, bool covered) { add({"line", line}, covered); }
    /// Gives the line no location, since other tests than those that cover it depend on it.
    void hide_line(std::int64_t line);

    /// A test that runs a Python file's first line has imported it, for later tests too. This hides
    /// all that it ran there, since the import's share cannot be told from its own.
    void hide_lines_of_importers();

    /// Whether every line of the current source that ran is there in `text`, and not blank.
    bool fits(std::string_view text) const;
    /// The files so far, as they are stored.
    std::vector<std::string> sources() const;
    /// For a tool that tells only of lines that ran, once they are all added. The function is
    /// covered, or hidden, with any line below its first. If none ran, `statement` stands for them.
    void add_function_around_lines(const Unit& function, std::int64_t statement);

    Draft finish() &&;

private:
    using Key = std::tuple<std::string, std::int64_t, std::string>;

    struct Source {
        std::unordered_map<std::int64_t, UnitId> lines;
        std::map<Key, UnitId> others;
    };

    UnitId number(const Unit& unit);
    void cover_functions_around_lines();
    /// The compiler runs them too, for tests that never enter them.
    void hide_constexpr_functions(const std::filesystem::path& path, const Source& source);

    const ImportRequest& request_;
    Draft draft_;
    std::unordered_map<std::string, std::size_t> tests_;
    DraftTest* test_ = nullptr;
    std::map<std::string, Source> sources_;
    std::pair<const std::string, Source>* source_ = nullptr;
    /// By the number that a unit has until all are known.
    std::vector<UnitLocation> units_;
    std::set<UnitId> hidden_;
    std::vector<std::pair<UnitId, UnitId>> lines_in_functions_;
};

}  // namespace sbstlab::suites
