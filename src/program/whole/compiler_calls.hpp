#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "instrument/description.hpp"

namespace sbstlab {

/// Writes `cc` and its aliases into `folder`. They are Clang, but keep each call there and tag
/// what it makes, so that an executable tells which calls went into it, through archives too.
void write_compiler_wrapper(const std::filesystem::path& folder);

/// What it takes to make an executable again, with the project's own shared libraries inside it.
struct Recipe {
    /// Its C files, then those of each library.
    std::vector<Compilation> compilations;
    std::filesystem::path link_folder;
    /// Libraries, options, and objects that were not made from C.
    std::vector<std::string> link_arguments;
};

bool is_linked_by_wrapper(std::string_view binary);
/// By its name.
bool is_shared_library(const std::filesystem::path& file);

/// Also puts back the generated C files that the build has removed.
Recipe read_recipe(const std::filesystem::path& wrapper_folder,
                   const std::filesystem::path& executable);

}  // namespace sbstlab
