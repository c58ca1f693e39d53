#pragma once

#include <filesystem>

#include "program/whole/compiler_calls.hpp"
#include "program/whole/program_manifest.hpp"

namespace sbstlab {

/// One version of a program after its own, plain build. That is cached apart from instrumenting,
/// so that configure runs once for all flavours.
struct Project {
    /// Of the sources and the commands.
    Digest digest;
    std::filesystem::path sources;
    std::filesystem::path executable;
    std::filesystem::path wrapper_folder;
};

Project build_project(const ProgramCode& code, const Environment& environment);

/// The executable itself, or the script by which libtool starts it.
std::filesystem::path launcher_of(const std::filesystem::path& executable);

}  // namespace sbstlab
