#pragma once

#include <string>

#include "program/inputs.hpp"

namespace sbstlab {

/// Statements to run before and after the call. The second sees the arguments as sbst_0, sbst_1
/// and so on, and sbst_result.
struct AroundCall {
    std::string before;
    std::string after;
};

/// C that builds the arguments from the current genome and calls `function`. All ranges are
/// constants in it, so decoding costs a few instructions.
std::string write_driver(const InputModel& model, const std::string& function, bool on_heap,
                         const AroundCall& around = {});

/// Whether the function could hand memory that it allocates to its caller.
bool may_return_memory(const Signature& signature);

}  // namespace sbstlab
