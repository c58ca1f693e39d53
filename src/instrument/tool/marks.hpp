#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "instrument/description.hpp"

namespace sbstlab::instrument {

/// The syntax tree knows what the source's conditions and keywords are; the compiled code knows
/// their order and their operands. Calls of these functions carry the first into the second.
inline constexpr const char* function_marker = "sbst_mark_function";
inline constexpr const char* keyword_marker = "sbst_mark_keyword";
inline constexpr const char* condition_marker = "sbst_mark_condition";
inline constexpr const char* switch_marker = "sbst_mark_switch";

inline constexpr const char* marker_declarations =
    "void sbst_mark_function(int function);\n"
    "void sbst_mark_keyword(int keyword_in_function);\n"
    "_Bool sbst_mark_condition(int condition, _Bool value);\n"
    "unsigned long sbst_mark_switch(int index, unsigned long value);\n";

struct MarkedCondition {
    Condition condition;
    /// Compiled code does not say so for `==`.
    bool compares_unsigned = false;
};

struct MarkedLabel {
    int condition = 0;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};

/// What the markers' arguments index, over all sources.
struct Marks {
    std::vector<Function> functions;
    std::vector<MarkedCondition> conditions;
    std::vector<std::vector<MarkedLabel>> switches;
    int tested = -1;
    int setup = -1;
    /// Functions such as abs that the sources define, and Clang would replace by its own.
    std::vector<std::string> redefined_builtins;
};

}  // namespace sbstlab::instrument
