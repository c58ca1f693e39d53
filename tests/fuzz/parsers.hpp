// Every parser of a file, for damage_test.cpp and for libFuzzer.
#pragma once

#include <filesystem>
#include <functional>
#include <source_location>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "core/study.hpp"

namespace sbstlab::fuzz {

using Path = std::filesystem::path;

struct Parser {
    std::string name;
    /// Inputs that it takes.
    std::vector<std::string> seeds;
    /// Reads the bytes, and uses what it has read. Any exception but an InputError is a fault.
    /// The folder is this parser's own, for the files that it needs.
    std::function<void(const std::string& bytes, const Path& folder)> read;
};

std::vector<Parser> engine_parsers();
std::vector<Parser> subject_parsers();
std::vector<Parser> suite_parsers();
std::vector<Parser> all_parsers();

/// A few edits of the kinds that trip parsers.
std::string damaged(std::string bytes, Random& random);

/// The bytes of a file in the checkout.
std::string shipped(const Path& file);
/// Writes the file, and gives its path back.
Path saved(const Path& file, std::string_view bytes);
const Environment& environment();
/// A document that says `word` anywhere is refused, so that nothing is fetched or loaded.
Value document_without(std::string_view word, const std::string& text);
/// Throws, but no InputError.
void ensure(bool holds, std::source_location where = std::source_location::current());

}  // namespace sbstlab::fuzz
