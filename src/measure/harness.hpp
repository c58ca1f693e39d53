#pragma once

#include <span>
#include <string>

#include "measure/results.hpp"
#include "program/version.hpp"
#include "program/whole/program_manifest.hpp"

namespace sbstlab::measure {

/// A function subject is measured as a program: its sources with a `main` that prints all that a
/// call leaves behind. So coverage, mutants and results are the same code for both kinds.
ProgramCode harness_code(const Version& version, const Manifest& manifest,
                         const Manifest::Code& code, const Environment& environment);
Surroundings harness_surroundings(const Manifest& manifest);

/// The standard input that makes the harness call the function on a genome.
std::string harness_input(std::span<const Word> genome);
/// Changes what memory from malloc holds at first.
void change_filler(std::string& input);

/// Takes the values that the harness printed off the end of `output`. False if the call did not
/// return.
bool take_printed_values(std::string& output, Results& values);

/// What results call the returned value: `result`, unless a parameter has that name.
std::string result_name(const Signature& signature);

/// Compiler flags and libraries, with their relative paths starting from `folder`.
std::vector<std::string> with_paths_from(const std::filesystem::path& folder,
                                         std::vector<std::string> words);

/// With these, any compiler gives a function's C the meaning that it has in a search.
inline constexpr std::array function_flags{"-fwrapv", "-ffp-contract=off", "-fno-strict-aliasing",
                                           "-ftrivial-auto-var-init=zero", "-Dmain=subject_main"};

/// The harness's own files have names that start so.
inline constexpr std::string_view harness_prefix = "sbst_harness";
/// The text of harness.c
extern const char* const harness_main;

/// C that defines `tested_setup`, to follow the source that has the manifest's `setup`.
std::string setup_caller(const Manifest& manifest);

/// Where a function finds the files that it reads. Empty for one that can read none, or starts in
/// an empty folder.
std::string working_folder(const Version& version, const Manifest& manifest);

}  // namespace sbstlab::measure
