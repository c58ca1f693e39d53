#include "cli/experiment.hpp"

#include <algorithm>

#include "core/table.hpp"
#include "runner/log.hpp"
#include "spec/document.hpp"
#include "spec/overrides.hpp"
#include "store/views.hpp"

namespace sbstlab::cli {

Experiment load_experiment(const Arguments& arguments) {
    const std::filesystem::path path = arguments.operands.at(0);
    const Value spec = with_overrides(read_document(path), arguments.all("set"));
    Experiment experiment = read_experiment(spec, path, environment());
    const auto typed = arguments.find("typed");
    experiment.plan.typed_spec = read_text(typed ? typed->text() : path.string());
    report::check_analysis(experiment.plan.analysis, experiment.plan.outline);
    open_subjects(experiment, environment());
    return experiment;
}

Option out_option() { return {"out", "DIR", "The result folder. Default: results/NAME."}; }

std::filesystem::path result_folder(const Arguments& arguments, const Plan& plan) {
    if (const auto out = arguments.find("out")) {
        if (out->text().empty()) out->fail("names no folder");
        return out->text();
    }
    std::string name = plan.name;
    std::ranges::replace(name, '/', '-');
    if (name.empty() || name.starts_with('.')) name.insert(name.begin(), '_');
    return std::filesystem::path("results") / name;
}

report::Outcome print_report(const Results& results, const std::filesystem::path& folder,
                             const report::Request& request) {
    report::Outcome outcome = report::write_report(results, folder, request);
    print(outcome.terminal);
    std::fputs(outcome.warnings.c_str(), stderr);
    log_line("the full report is {}", (folder / "index.html").string());
    return outcome;
}

void print_report(const ResultFolder& folder) {
    print_report(load_results(folder), folder.report(), {});
}

}  // namespace sbstlab::cli
