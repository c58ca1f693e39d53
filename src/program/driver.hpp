#pragma once

#include <string>

#include "program/inputs.hpp"

namespace sbstlab {

/// C that builds the arguments from the current genome and calls `function`. All ranges are
/// constants in it, so decoding costs a few instructions.
std::string write_driver(const InputModel& model, const std::string& function, bool on_heap);

/// Whether the function could hand memory that it allocates to its caller.
bool may_return_memory(const Signature& signature);

}  // namespace sbstlab
