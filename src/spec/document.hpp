#pragma once

#include <filesystem>
#include <string>

#include "core/value.hpp"

namespace sbstlab {

/// Reads one YAML document, with aliases and `<<` resolved. Throws an InputError.
Value read_document(const std::filesystem::path& path);
/// `origin` is what messages call the text. Without `numbered` they name no line.
Value parse_document(const std::string& text, const std::string& origin, bool numbered = true);

/// Text that parses to an equal tree.
std::string to_yaml(const Value& value);

/// A copy of `map` in which `key` holds `value`.
Value with_entry(const Value& map, const std::string& key, const Value& value);
Value with_text(const Value& map, const std::string& key, const std::string& text);

}  // namespace sbstlab
