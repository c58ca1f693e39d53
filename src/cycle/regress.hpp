#pragma once

#include "cycle/generate.hpp"

namespace sbstlab::cycle {

struct Regression {
    /// The texts of the files to write, by their names.
    std::map<std::string, std::string> files;
    /// For the terminal.
    std::string summary;
};

/// Reviews and repairs the old tests, adds tests for changed code that they leave uncovered, and
/// looks for inputs on which the versions differ. `folder` is where the files will go.
Regression regress(Testbed& bed, const SearchPlan& plan, const std::filesystem::path& folder);

/// What the user should know of a suite besides its size.
std::vector<std::string> remarks_on(const Testbed& bed, const GeneratedSuite& suite);

}  // namespace sbstlab::cycle
