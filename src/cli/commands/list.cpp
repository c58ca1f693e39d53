#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "core/registry.hpp"
#include "java/manifest.hpp"

namespace sbstlab::cli {
namespace {

std::string describe_parameters(const std::vector<Parameter>& parameters) {
    std::string text;
    for (const Parameter& parameter : parameters) {
        const std::string fallback = parameter.show(parameter.fallback);
        text +=
            fmt::format("      {}: {}  [{}]\n          {}\n", parameter.name,
                        fallback.empty() ? "\"\"" : fallback, parameter.allowed(), parameter.help);
    }
    return text;
}

std::string describe_methods(const Study& study) {
    std::string text;
    if (!study.parameters.empty()) {
        text += "  keys of the spec:\n" + describe_parameters(study.parameters);
    }
    text += "  methods:\n";
    for (const Method* method : methods_of(study.name)) {
        text += fmt::format("    {}: {}\n", method->name, method->summary);
        if (!method->citation.empty()) text += fmt::format("      From {}\n", method->citation);
        text += describe_parameters(method->parameters);
    }
    return text;
}

std::string describe_shipped(const std::vector<ShippedSubject>& subjects) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(subjects.size());
    for (const auto& [name, summary] : subjects) rows.push_back({name, summary});
    return "  subjects:\n" + aligned(rows, "    ");
}

std::string describe_subjects(const Study& study) {
    return describe_shipped(study.shipped ? study.shipped(environment())
                                          : std::vector<ShippedSubject>());
}

std::string describe_metrics(const Study& study) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(study.metrics.size());
    for (const Metric& metric : study.metrics) rows.push_back({metric.name, metric.help});
    return "  metrics:\n" + aligned(rows, "    ");
}

int list_contents(const Arguments& arguments) {
    std::vector parts{describe_methods, describe_subjects, describe_metrics};
    if (!arguments.operands.empty()) {
        const Value what = Value::scalar({}, "", arguments.operands[0]);
        parts = {parts[what.choice({"methods", "subjects", "metrics"})]};
    }
    const auto only = arguments.find("study");
    for (const Study* study : only ? std::vector{&find_study(*only)} : all_studies()) {
        print(fmt::format("{}: {}\n", study->name, study->summary));
        for (const auto describe : parts) print(describe(*study));
        print("\n");
    }
    if (!only && std::ranges::count(parts, &describe_subjects) > 0) {
        print("Java projects, of which `sbstlab measure NAME --out DIR` makes a suite\n" +
              describe_shipped(java::shipped_projects(environment())));
    }
    return exit_done;
}

const CommandRegistration list_registration(
    {"list",
     "[methods|subjects|metrics]",
     "Prints what exists, with every parameter, its default and its allowed values.",
     {{"study", "NAME", "Only for this study."}, plugin_option()},
     list_contents});

}  // namespace
}  // namespace sbstlab::cli
