// What can be told from a few lines of source code, in any language, without parsing it.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "suite/diff.hpp"

namespace sbstlab::suites {

using Words = std::initializer_list<std::string_view>;

bool among(Words words, std::string_view word);

/// The line after such a one may be part of a macro.
bool continues(std::string_view line);

/// Whether the line can act outside its function.
bool reaches_far(std::string_view line);

/// Lines that replace a function's end can add an override or an overload, which other tests call.
bool defines_function(const std::vector<std::string>& lines);

/// The names that a line of Python may bind. Each is local to the whole function, run or not.
std::vector<std::string_view> bound_names(std::string_view line);

/// Whether the edit replaces statements, line by line, with others of the same shape.
bool keeps_structure(const Edit& edit);

}  // namespace sbstlab::suites
