#include "cli/experiment.hpp"

#include <algorithm>

#include "core/table.hpp"
#include "runner/log.hpp"
#include "spec/document.hpp"
#include "spec/overrides.hpp"
#include "store/views.hpp"

namespace sbstlab::cli {

std::filesystem::path find_spec(const std::filesystem::path& typed) {
    std::error_code unreadable;
    const auto configs = weakly_canonical(shared_files() / "configs");
    for (const auto& path :
         {typed, shared_files() / typed, std::filesystem::path(configs / typed).concat(".yaml")}) {
        if (exists(path, unreadable) && !is_directory(path, unreadable)) return path;
    }
    return typed;
}

Experiment load_experiment(const Arguments& arguments) {
    const std::filesystem::path path = find_spec(arguments.operands.at(0));
    if (path != arguments.operands[0]) log_line("the spec is {}", path.string());
    // The other overrides may name what the plugins bring.
    std::vector<std::string> others = arguments.all("set");
    const auto plugins = std::ranges::stable_partition(
        others, [](const std::string& text) { return !text.starts_with("plugins="); });
    Value spec = read_document(path);
    if (!plugins.empty()) spec = with_assignments(spec, {plugins.begin(), plugins.end()});
    others.erase(plugins.begin(), plugins.end());
    load_plugins(spec, path.parent_path(), environment());
    spec = with_overrides(spec, others);
    Experiment experiment = read_experiment(spec, path, environment());
    const auto typed = arguments.find("typed");
    experiment.plan.typed_spec = read_text(typed ? typed->text() : path.string());
    report::check_analysis(experiment.plan.analysis, experiment.plan.outline,
                           experiment.plan.details);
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
