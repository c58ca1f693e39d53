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

/// Whether any of the lines has the word, outside literals.
bool has_word(const std::vector<std::string>& lines, std::string_view word);

/// Whether the line is blank, a comment of Python, or indented at least so far.
bool is_indented(std::string_view line, std::size_t indent);

/// Whether lines of Python have a `yield` that is in no comment and no function of their own.
bool surely_yields(const std::vector<std::string>& lines);

/// Whether the first of these lines of Python that is no comment starts with a string.
bool starts_with_text(const std::vector<std::string>& lines);

/// Whether a line of Java ends a signature and opens the body.
bool opens_method(std::string_view line);

/// Lines that replace a function's end can add an override or an overload, which other tests call.
bool defines_function(const std::vector<std::string>& lines);

/// The names that a line of Python may bind. Each is local to the whole function, run or not.
std::vector<std::string_view> bound_names(std::string_view line);

/// Whether the edit replaces statements, line by line, with others of the same shape.
bool keeps_structure(const Edit& edit);

}  // namespace sbstlab::suites
