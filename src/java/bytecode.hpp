#pragma once

#include "java/constants.hpp"

namespace sbstlab::java {

/// Reads a Code attribute into `method`. `file` is the whole class file, in which it lies.
void read_code(Bytes attribute, std::string_view file, Constants& constants, Member& method);

struct Attribute {
    std::string_view name;
    Bytes content;
};

std::vector<Attribute> read_attributes(Bytes& bytes, const Constants& constants);

}  // namespace sbstlab::java
