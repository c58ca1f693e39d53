#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suite/import/draft.hpp"

namespace sbstlab::suites {

struct ImportRequest {
    /// Files, or folders to search.
    std::vector<std::filesystem::path> paths;
    /// Source paths below this folder are stored relative to it.
    std::filesystem::path root;
    /// Shell patterns of source files to leave out.
    std::vector<std::string> excluded;
    /// The stem of the file that a matrix or failures go to. Empty is the importer's default.
    std::string stem;
    /// For CSV: tests are columns, or each row is a test and one unit.
    bool transposed = false;
    bool pairs = false;
};

Draft import_lcov(const ImportRequest& request);
Draft import_gcov(const ImportRequest& request);
Draft import_jacoco(const ImportRequest& request);
Draft import_coverage_py(const ImportRequest& request);
Draft import_junit(const ImportRequest& request);
Draft import_csv(const ImportRequest& request);
Draft import_sir(const ImportRequest& request);
Draft import_fast(const ImportRequest& request);

}  // namespace sbstlab::suites
