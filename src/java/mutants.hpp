#pragma once

#include "java/class_path.hpp"

namespace sbstlab::java {

/// One byte of a method's code, replaced so that the class still verifies.
struct Mutant {
    /// Positions in the classes, the class's members and the method's code.
    std::uint32_t owner = 0;
    std::uint32_t member = 0;
    std::uint32_t instruction = 0;
    /// In the class file.
    std::uint32_t offset = 0;
    std::uint8_t value = 0;
    std::string_view kind;
};

/// None in code that the compiler made up, other than lambdas.
std::vector<Mutant> mutants_of(const Classes& classes, std::uint32_t owner, std::uint32_t member);

}  // namespace sbstlab::java
