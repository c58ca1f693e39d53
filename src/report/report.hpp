#pragma once

#include <filesystem>
#include <string>

#include "core/results.hpp"

namespace sbstlab::report {

/// Checks a spec's `analysis`, claims included, before any run. Throws an InputError.
void check_analysis(const Value& analysis, const PlanOutline& plan,
                    const std::vector<DetailTable>& details);

struct Request {
    bool figures = true;
    /// Optional: results to compare with, and what to call them.
    const Results* other = nullptr;
    std::string other_name;
};

struct Outcome {
    /// The short form of the report, for standard output.
    std::string terminal;
    /// For standard error, in whole lines: what could not be made, and why.
    std::string warnings;
    std::size_t claims = 0;
    /// Those whose verdict is not the one that the spec expects.
    std::size_t unmet_claims = 0;
    /// Every planned run is stored.
    bool complete = true;
};

/// Writes tables, figures and the page into `folder`, in place of those that it last wrote there.
/// Any number of runs will do, none included.
Outcome write_report(const Results& results, const std::filesystem::path& folder,
                     const Request& request = {});

}  // namespace sbstlab::report
