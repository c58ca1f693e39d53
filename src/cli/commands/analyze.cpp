#include <fmt/format.h>

#include <algorithm>

#include "cli/function_operand.hpp"
#include "generation/function_subject.hpp"
#include "generation/influence.hpp"
#include "generation/program_subject.hpp"
#include "program/input_text.hpp"

namespace sbstlab::cli {
namespace {

using generation::CodeSubject;
using generation::FunctionSubject;
using generation::ProgramSubject;

struct AnalyzeOptions {
    generation::InfluenceOptions influence;
    generation::AnalysisOptions analysis;

    void declare(Declaration& d) {
        influence.declare(d);
        analysis.declare(d);
    }
};

std::string describe_execution(const Description& description) {
    if (description.foreign.empty()) return "in process, with every access checked";
    std::vector<std::string> uses;
    uses.reserve(description.foreign.size());
    for (const ForeignUse& use : description.foreign) {
        uses.push_back(use.line > 0 ? fmt::format("{} ({}:{})", use.name, use.file, use.line)
                                    : use.name);
    }
    return fmt::format("in the sandbox, which is slower, because of {}", fmt::join(uses, ", "));
}

void print_outline(const FunctionSubject& subject) {
    const auto& [version, is_feasible] = subject.current();
    const Targets& targets = version.targets();
    std::string counts = targets.are_paths()
                             ? fmt::format("{} paths with loop bound {}", targets.size(),
                                           subject.manifest().loop_bound)
                             : fmt::format("{} branches", targets.size());
    if (!is_feasible.empty())
        counts += fmt::format(", {} known to be feasible", std::ranges::count(is_feasible, true));
    std::vector<std::vector<std::string>> rows{
        {"Function", version.description().functions[0].name},
        {"Targets", counts},
        {"Runs", describe_execution(version.description())}};
    if (subject.previous())
        rows.push_back({"Change rate", fmt::format("{:.1f}%", 100 * subject.change_rate())});
    print(aligned(rows));

    rows.clear();
    const auto& inputs = version.inputs().parameters;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        rows.push_back({inputs[i].name, inputs[i].type->spelling, describe_input(inputs, i)});
    }
    print("\nInputs\n" + aligned(rows, "  "));
}

std::set<int> functions_with_targets(const Version& version) {
    std::set<int> functions;
    for (std::size_t target = 0; target < version.targets().size(); ++target)
        functions.insert(version.targets().function_of(target));
    return functions;
}

void print_outline(const ProgramSubject& subject) {
    const Version& version = subject.current().version;
    std::vector<std::vector<std::string>> rows{
        {"Program", subject.manifest().surroundings.name},
        {"Targets", fmt::format("{} branches in {} of {} functions", version.targets().size(),
                                functions_with_targets(version).size(),
                                version.description().functions.size())},
        {"Tests", fmt::format("{}, of which the inputs below hold {} whole", subject.tests().size(),
                              subject.inputs().fitting_tests())}};
    if (subject.previous())
        rows.push_back({"Change rate", fmt::format("{:.1f}%", 100 * subject.change_rate())});
    print(aligned(rows) + "\nInputs\n" + aligned(subject.inputs().describe(), "  "));
}

/// Of a program whose targets are limited, only the functions that hold them are shown.
std::vector<bool> shown_functions(const CodeSubject& subject) {
    const Version& version = subject.current().version;
    const auto* program = dynamic_cast<const ProgramSubject*>(&subject);
    std::vector shown(version.description().functions.size(),
                      program == nullptr || !program->manifest().functions);
    for (const int function : functions_with_targets(version)) shown[function] = true;
    return shown;
}

std::string function_names(const std::vector<Function>& functions,
                           const std::vector<int>& indices) {
    std::vector<std::string> names;
    names.reserve(indices.size());
    for (const int index : indices) names.push_back(functions[index].name);
    return fmt::to_string(fmt::join(names, ", "));
}

std::string describe_change(const CodeSubject& subject, const Changes& changes, std::size_t index) {
    if (!subject.previous()) return "-";
    if (changes.changes[index] == Change::added) return "added";
    const Function& now = subject.current().version.description().functions[index];
    const Function& was =
        subject.previous()->version.description().functions[changes.old_functions[index]];
    if (was.name != now.name) return "modified (was " + was.name + ")";
    if (changes.changes[index] == Change::modified) return "modified";
    return was.fingerprint == now.fingerprint ? "similar" : "similar (but edited)";
}

void print_influences(const CodeSubject& subject, const Run& run, const AnalyzeOptions& options) {
    const auto& functions = subject.current().version.description().functions;
    const auto calls = subject.call_analysis(run, options.analysis.repeat);
    const Changes changes = compare_versions(subject, *calls, options.analysis);
    const auto graph = call_graph(functions);
    const auto influences = function_influences(calls->calls, options.analysis.level, graph,
                                                changes, options.influence);

    std::vector<std::vector<std::string>> edges;
    std::vector<std::vector<std::string>> rows{
        {"function", "change", "keywords", "calls", "ML", "FCR", "FC", "FRD", "FMR", "FI"}};
    const std::vector<bool> shown = shown_functions(subject);
    for (std::size_t i = 0; i < functions.size(); ++i) {
        if (!shown[i]) continue;
        if (!graph[i].empty())
            edges.push_back({functions[i].name, "->", function_names(functions, graph[i])});
        const auto& influence = influences[i];
        const auto digits = [](double number) { return fmt::format("{:.4f}", number); };
        rows.push_back({functions[i].name, describe_change(subject, changes, i),
                        fmt::to_string(functions[i].keywords.size()),
                        fmt::format("{:.0f}", calls->calls[i].count),
                        fmt::format("{:.3g}", influence.level), digits(influence.fcr),
                        digits(influence.fc), fmt::to_string(influence.frd), digits(influence.fmr),
                        digits(influence.fixed + options.influence.ftr_weight())});
    }
    if (!edges.empty()) print("\nCall graph\n" + aligned(edges, "  "));
    const std::size_t old_tests = subject.old_tests(run)->count;
    print(fmt::format("\nInfluence at FTR = 1, from {} distinct call patterns of {} (seed {})\n{}",
                      calls->distinct_patterns,
                      old_tests > 0 ? fmt::format("{} old tests", old_tests) : "random inputs",
                      run.seed, aligned(rows, "  ")));
    if (old_tests > 0) {
        print(fmt::format("\nOld tests that reach a similar function: {} of {}\n",
                          order_reusable(*calls, changes, {.analysis = options.analysis}).size(),
                          old_tests));
    }
    if (!changes.deleted.empty()) {
        print(fmt::format(
            "\nDeleted: {}\n",
            function_names(subject.previous()->version.description().functions, changes.deleted)));
    }
    std::vector<int> critical = critical_sequence(calls->calls, options.analysis.level);
    std::erase_if(critical, [&](int function) { return !shown[function]; });
    print(fmt::format("\nCritical function sequence: {}\n", function_names(functions, critical)));
}

void print_targets(const generation::Problem& problem) {
    for (std::size_t target = 0; target < problem.version.targets().size(); ++target) {
        const bool is_known = !problem.is_feasible.empty() && problem.is_feasible[target];
        print(problem.version.targets().name(target) + (is_known ? " (feasible)\n" : "\n"));
    }
}

int analyze_subject(const Arguments& arguments) {
    const Settings settings =
        read_settings(parameters_of<AnalyzeOptions>(), arguments.assignments());
    const auto seed = arguments.find("seed");
    const SubjectEntry entry = function_operand(arguments);
    const auto opened = generation::open_code_subject(entry.folder, environment());
    const CodeSubject& subject = *opened;
    if (arguments.has("targets")) {
        print_targets(subject.current());
        return exit_done;
    }
    const Method no_method;
    if (const auto* program = dynamic_cast<const ProgramSubject*>(&subject)) {
        print_outline(*program);
    } else {
        print_outline(dynamic_cast<const FunctionSubject&>(subject));
    }
    print_influences(
        subject, {subject, entry.name, no_method, settings, settings, seed ? seed->integer(0) : 1},
        options_from<AnalyzeOptions>(settings));
    return exit_done;
}

const CommandRegistration analyze_registration(
    {"analyze",
     "SUBJECT",
     "Shows a C subject's inputs, call graph, changed functions and the influence of each.",
     {{"seed", "N", "Of the old tests, if they are generated. Default: 1."},
      {"targets", "", "Lists the targets instead."},
      set_option()},
     analyze_subject});

}  // namespace
}  // namespace sbstlab::cli
