#pragma once

#include "program/whole/program_manifest.hpp"

namespace sbstlab {

/// The layout of the Software-artifact Infrastructure Repository (Do, Elbaum and Rothermel 2005).
bool has_sir_layout(const std::filesystem::path& folder);

/// The original is the current version, and each of `versions.orig` is a fault.
ProgramManifest read_sir_layout(const std::filesystem::path& folder);

}  // namespace sbstlab
