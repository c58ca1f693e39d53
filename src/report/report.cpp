#include "report/report.hpp"

#include <fmt/format.h>

#include "core/files.hpp"

namespace sbstlab::report {

void check_analysis(const Value& analysis, const PlanOutline&) {
    if (!analysis.is_empty()) analysis.allow_keys({"baseline", "tables", "claims"});
}

Outcome write_report(const Results& results, const std::filesystem::path& folder) {
    const std::string text =
        fmt::format("{}: {} runs planned\n", results.name, results.planned_runs);
    write_file(folder / "report.md", text);
    return {text};
}

}  // namespace sbstlab::report
