#include <fmt/format.h>
#include <sqlite3.h>

#include <memory>

#include "core/files.hpp"
#include "suite/import/python_functions.hpp"
#include "suite/import/reading.hpp"

namespace sbstlab::suites {
namespace {

class CoverageDatabase {
public:
    explicit CoverageDatabase(const std::filesystem::path& path) : path_(path) {
        sqlite3* opened = nullptr;
        const int result =
            sqlite3_open_v2(absolute(path).c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
        database_.reset(opened);
        check(result == SQLITE_OK);
    }

    template <class Visit>
    void for_each_row(const char* query, const Visit& visit) const {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(database_.get(), query, -1, &prepared, nullptr) == SQLITE_OK);
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> row(prepared, sqlite3_finalize);
        int step = SQLITE_OK;
        while ((step = sqlite3_step(prepared)) == SQLITE_ROW) visit(prepared);
        check(step == SQLITE_DONE);
    }

private:
    void check(bool fine) const {
        if (fine) return;
        throw InputError({path_.string()},
                         fmt::format("cannot read it as a data file of coverage.py: {}",
                                     sqlite3_errmsg(database_.get())));
    }

    std::filesystem::path path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

std::string_view bytes_at(sqlite3_stmt* row, int column) {
    const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(row, column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(row, column))};
}

/// Follows the context and the file in a row's first two columns.
class PythonContexts {
public:
    explicit PythonContexts(SourceCoverage& coverage) : coverage_(coverage) {}

    /// pytest-cov ends a context in |setup, |run or |teardown.
    void enter_context(std::string_view context) {
        shared_ = context.empty() || context.ends_with("|setup") || context.ends_with("|teardown");
        if (shared_ || context.ends_with("|run")) context = context.substr(0, context.rfind('|'));
        coverage_.set_test(std::string(context));
    }

    void enter(sqlite3_stmt* row) {
        if (bytes_at(row, 0) != context_) enter_context(context_.emplace(bytes_at(row, 0)));
        if (bytes_at(row, 1) != file_) coverage_.set_source(file_.emplace(bytes_at(row, 1)));
    }

    /// What runs on import or in a fixture is credited to no test or to the first, yet serves all.
    void add_line(std::int64_t line) {
        coverage_.add_line(line, true);
        if (shared_) coverage_.hide_line(line);
    }

private:
    SourceCoverage& coverage_;
    std::optional<std::string> context_, file_;
    bool shared_ = false;
};

void read_coverage_database(const std::filesystem::path& path, SourceCoverage& coverage) {
    const CoverageDatabase database(path);
    PythonContexts contexts(coverage);
    bool any_test = false;
    database.for_each_row("SELECT context FROM context WHERE context != '' ORDER BY id",
                          [&](sqlite3_stmt* row) {
                              contexts.enter_context(bytes_at(row, 0));
                              any_test = true;
                          });
    if (!any_test) {
        throw InputError({path.string()},
                         "it does not tell tests apart; measure with pytest "
                         "--cov-context=test or dynamic_context = test_function");
    }
    database.for_each_row(
        "SELECT context, path, numbits FROM line_bits JOIN context ON context.id = context_id "
        "JOIN file ON file.id = file_id",
        [&](sqlite3_stmt* row) {
            contexts.enter(row);
            const std::string_view bits = bytes_at(row, 2);
            if (8 * bits.size() > 1'000'000)
                throw InputError({path.string()}, "a source file has more than a million lines");
            for (std::int64_t line = 1; line < 8 * std::ssize(bits); ++line) {
                if ((bits[line / 8] >> line % 8 & 1) != 0) contexts.add_line(line);
            }
        });
    // With --branch there are only arcs. A negative end is a function's entry or exit.
    database.for_each_row(
        "SELECT context, path, fromno, tono FROM arc JOIN context ON context.id = context_id "
        "JOIN file ON file.id = file_id",
        [&](sqlite3_stmt* row) {
            contexts.enter(row);
            const std::int64_t from = sqlite3_column_int(row, 2);
            const std::int64_t to = sqlite3_column_int(row, 3);
            if (to > 0) contexts.add_line(to);
            if (from <= 0) return;
            contexts.add_line(from);
            coverage.add({"branch", from, to > 0 ? fmt::format("to {}", to) : "exit"}, true);
        });
}

/// coverage.py records no functions, so they come from the sources. Returns remarks.
std::vector<std::string> add_python_functions(const std::filesystem::path& root,
                                              std::filesystem::file_time_type measured,
                                              SourceCoverage& coverage) {
    std::vector<std::filesystem::path> files;
    std::vector<std::string> names, lacking;
    for (const std::string& name : coverage.sources()) {
        std::error_code absent;
        coverage.set_source(name);
        // The time alone misleads when the data was copied, as from the cache of a CI job.
        const bool current = is_regular_file(root / name, absent) &&
                             last_write_time(root / name) <= measured &&
                             coverage.fits(read_file(root / name));
        (current ? names : lacking).push_back(name);
        if (current) files.push_back(root / name);
    }
    constexpr auto loss = "so most edits there will select all tests";
    try {
        for (const PythonFunction& found : python_functions(files)) {
            coverage.set_source(names.at(found.file));
            coverage.add_function_around_lines(
                {"function", found.head, found.name, found.last_line, found.indent},
                found.first_statement);
        }
    } catch (const std::system_error& error) {
        return {fmt::format("no function of the sources is known, {}: {}", loss, error.what())};
    }
    if (lacking.empty()) return {};
    return {fmt::format("sources that are missing or changed since they ran, {}: {}, such as {}",
                        loss, lacking.size(), lacking[0])};
}

}  // namespace

Draft import_coverage_py(const ImportRequest& request) {
    SourceCoverage coverage(request);
    auto measured = std::filesystem::file_time_type::max();
    for (const auto& path : request.paths) {
        for (const auto& file : find_files(path, {".coverage"})) {
            read_coverage_database(file.path, coverage);
            measured = std::min(measured, last_write_time(file.path));
        }
    }
    coverage.hide_lines_of_importers();
    auto remarks = add_python_functions(request.root, measured, coverage);
    Draft draft = std::move(coverage).finish();
    draft.remarks = std::move(remarks);
    return draft;
}

}  // namespace sbstlab::suites
