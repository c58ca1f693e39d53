#pragma once

#include "cli/command.hpp"
#include "report/report.hpp"
#include "spec/experiment.hpp"
#include "store/folder.hpp"

/// What the commands that take a spec have in common.
namespace sbstlab::cli {

/// The user's file if there is one. Else `configs/quickstart.yaml` and `quickstart` both mean the
/// shipped spec.
std::filesystem::path find_spec(const std::filesystem::path& typed);

/// Reads the first operand with `--set` applied, opens its subjects and validates everything.
Experiment load_experiment(const Arguments& arguments);

Option out_option();
/// `--out`, or else results/NAME.
std::filesystem::path result_folder(const Arguments& arguments, const Plan& plan);

/// Writes a report into `folder` and prints its short form.
report::Outcome print_report(const Results& results, const std::filesystem::path& folder,
                             const report::Request& request);
/// The same for a result folder, as its spec asks.
void print_report(const ResultFolder& folder);

}  // namespace sbstlab::cli
