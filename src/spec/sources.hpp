#pragma once

#include <initializer_list>
#include <string_view>

#include "core/study.hpp"

namespace sbstlab {

struct SourceFile {
    /// From the top of the checkout, such as src/core/study.hpp.
    std::string_view path;
    std::string_view hash;
};

/// The build generates one of these for each executable: see cmake/source_hashes.cmake.
struct SourceRegistration {
    SourceRegistration(std::string_view interface, std::initializer_list<SourceFile> files);
};

/// The version, and a hash of the headers that plugins are built against.
std::string_view plugin_interface();

/// Of the code that decides the outcome of the method's runs.
Digest code_digest(const Study& study, const Method& method);

}  // namespace sbstlab
