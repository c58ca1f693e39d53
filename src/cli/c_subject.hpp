// What the commands that search and run a C subject share.
#pragma once

#include <oneapi/tbb/global_control.h>

#include "cli/command.hpp"
#include "cycle/generate.hpp"
#include "measure/measurement.hpp"

namespace sbstlab::cli {

Option tests_option();
/// --method, --set, --seed, --evaluations, --seconds, --tests and --threads
std::vector<Option> search_options();
cycle::SearchPlan search_plan(const Arguments& arguments, const cycle::Testbed& bed);

bool has_previous_version(const Arguments& arguments);

/// The subject that the first operand names. A function subject without tests gets some, generated
/// for its oldest version, if `made_tests` says where to put them.
std::unique_ptr<cycle::Testbed> open_testbed(const Arguments& arguments,
                                             const std::filesystem::path& made_tests = {});
/// The same, to be measured. A program then needs no input model.
measure::Measured open_measured(const Arguments& arguments);

/// Holds `--threads` for as long as it lives.
tbb::global_control thread_limit(const Arguments& arguments);

}  // namespace sbstlab::cli
