#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "program/inputs.hpp"

namespace sbstlab::cycle {

/// A call of the tested function in C++, with the types of Signature::mirror.
struct CppCall {
    /// Those that make the arguments. A pointer or a struct is named after its parameter.
    std::vector<std::string> statements;
    std::string call;
};

/// With `on_heap`, pointers lead to blocks that a template `on_heap(array)` allocates.
CppCall write_cpp_call(const InputModel& model, const Word* genome, const std::string& function,
                       bool on_heap);

/// From a number as results show it, or an enumerator's name. `real_bits` is 0 for an integer.
std::string cpp_number(const std::string& number, int real_bits);
std::string cpp_string(std::string_view bytes);

}  // namespace sbstlab::cycle
