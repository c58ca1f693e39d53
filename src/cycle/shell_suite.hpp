#pragma once

#include <span>
#include <string>

#include "program/whole/program_manifest.hpp"

namespace sbstlab::cycle {

/// A bash script that runs the tests on the program that it is given, and needs nothing of sbstlab.
/// `about` is a line for its first comment.
std::string write_shell_suite(std::span<const ProgramTest> tests, const Surroundings& surroundings,
                              const std::string& about);

}  // namespace sbstlab::cycle
