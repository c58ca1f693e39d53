#pragma once

#include <string>

#include "program/whole/program_test.hpp"

namespace sbstlab::measure {

/// A test on one line, for people and for distances between inputs.
std::string show_test(const ProgramTest& test);

}  // namespace sbstlab::measure
