#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sbstlab::suites {

struct PythonFunction {
    /// A position among the files asked for.
    std::size_t file = 0;
    /// The last line of its signature or docstring, which run when it is defined.
    std::int64_t head = 0;
    std::int64_t first_statement = 0;
    std::int64_t last_line = 0;
    std::int64_t indent = 0;
    std::string name;
};

/// Those with a body on lines of its own, by the parser of the PATH's python3. A file that it
/// cannot parse has none. Throws std::system_error if it cannot be started.
std::vector<PythonFunction> python_functions(const std::vector<std::filesystem::path>& files);

}  // namespace sbstlab::suites
