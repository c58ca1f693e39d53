#pragma once

#include <filesystem>
#include <string>

#include "core/results.hpp"

namespace sbstlab::report {

/// Checks a spec's `analysis`, claims included, before any run. Throws an InputError.
void check_analysis(const Value& analysis, const PlanOutline& plan);

struct Outcome {
    /// The short form of the report, for standard output.
    std::string terminal;
    /// For standard error, in whole lines: what could not be made, and why.
    std::string warnings;
};

/// Writes tables, figures and the page into `folder`, which is DIR/report. Any number of runs will
/// do, none included.
Outcome write_report(const Results& results, const std::filesystem::path& folder);

}  // namespace sbstlab::report
