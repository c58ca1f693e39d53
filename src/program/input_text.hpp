#pragma once

#include <string>

#include "program/inputs.hpp"

namespace sbstlab {

/// Byte n is the character U+00nn.
std::string json_string(std::string_view bytes);

/// The arguments as a JSON object, without outputs.
std::string to_json(const InputModel& model, const Word* genome);

/// The values that an input may take, in words.
std::string describe_input(const std::vector<Input>& group, std::size_t index);

}  // namespace sbstlab
