#include "generation/study.hpp"

#include <algorithm>

#include "generation/generator.hpp"
#include "program/whole/runner.hpp"

namespace sbstlab::generation {
namespace {

using Integers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

/// In the order of make_record.
std::vector<Metric> generation_metrics() {
    using enum Metric::Kind;
    using enum Metric::Better;
    return {
        {"generations", count, lower,
         "Until the run stopped; replay and the first population are 0", true, "solved"},
        {"evaluations", count, lower,
         "Executions until the run stopped, replayed old tests included", true, "solved"},
        {"tests", count, neither, "Size of the archive", true},
        {"coverage", share, higher, "Share of all targets", true},
        {"feasible_coverage", share, higher, "Share of the targets known to be feasible", true},
        {"solved", flag, higher, "False if the budget ran out first"},
        {"old_tests", count, neither, "Tests of the previous version, if the method reuses them"},
        {"reused", count, neither, "Old tests that entered the archive"},
        {"coverage_after_reuse", share, higher, "Share of all targets that old tests covered"},
        {"findings", count, neither, "Distinct crashes, limits, exits, leaks and the like"},
        {"targets", count, neither, "Branches or paths of the subject"},
        {"feasible_targets", count, neither, "Targets known to be feasible"},
        {"change_rate", real, neither, "Changed lines over the previous version's lines"},
    };
}

std::vector<DetailTable> generation_details() {
    using enum DetailTable::Type;
    return {
        {"tests",
         {{"input", text}, {"evaluations", integer}, {"generation", integer}, {"coverage", real}},
         "The archive: each input that first covered a target, when, and the coverage from then on",
         {{Drawing::Kind::curve, "evaluations", "coverage"}}},
        {"findings",
         {{"kind", text}, {"place", text}, {"input", text}, {"evaluations", integer}},
         "The first input for each kind of finding and place"},
    };
}

std::string finding_name(const sbst_finding& finding) {
    if (finding.notes == SBST_PRINTED) return "output";
    if (finding.notes == SBST_LEAKED) return "leak";
    if (finding.notes == SBST_KEPT_STATE) return "global state";
    return ending_name(static_cast<sbst_ending>(finding.ending));
}

/// With nothing to cover, nothing is left uncovered.
double share_of_targets(std::size_t part, std::size_t whole) {
    return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

std::vector<DetailColumn> test_rows(const Search& search) {
    const Version& version = search.version();
    Texts inputs;
    Integers evaluations;
    Integers generations;
    std::vector<double> coverage;
    std::size_t covered = 0;
    for (const ArchivedTest& test : search.tests()) {
        inputs.push_back(
            version.show(&search.test_genomes()[inputs.size() * version.genome_width()]));
        evaluations.push_back(test.evaluation);
        generations.push_back(test.generation);
        covered += test.targets.size();
        coverage.push_back(share_of_targets(covered, version.targets().size()));
    }
    return {std::move(inputs), std::move(evaluations), std::move(generations), std::move(coverage)};
}

std::vector<DetailColumn> finding_rows(const Search& search) {
    Texts kinds;
    Texts places;
    Texts inputs;
    Integers evaluations;
    for (const FoundFault& fault : search.faults()) {
        kinds.push_back(finding_name(fault.finding));
        places.push_back(search.version().place(fault.finding.site));
        inputs.push_back(search.version().show(fault.genome.data()));
        evaluations.push_back(fault.evaluation);
    }
    return {std::move(kinds), std::move(places), std::move(inputs), std::move(evaluations)};
}

std::vector<ShippedSubject> shipped_code(const Environment& environment) {
    std::vector<ShippedSubject> subjects;
    std::error_code none_shipped;
    for (const auto& entry :
         std::filesystem::directory_iterator(environment.shipped_subjects, none_shipped)) {
        const SubjectKind kind = subject_kind(entry.path(), environment);
        if (kind == SubjectKind::other) continue;
        subjects.push_back(
            {entry.path().filename(), kind == SubjectKind::program
                                          ? read_program_manifest(entry.path(), environment).summary
                                          : read_manifest(entry.path(), environment).summary});
    }
    std::ranges::sort(subjects, {}, &ShippedSubject::name);
    return subjects;
}

const Registration generation_study(Study{
    .name = study_name,
    .summary = "Search for inputs that cover the branches or paths of a C function or program",
    .metrics = generation_metrics(),
    .details = generation_details(),
    .parameters = parameters_of<StudyOptions>(),
    .default_budget = usual_budget,
    .layers = {"core", "release", "search", "probe", "instrument", "program", "generation"},
    .shipped = shipped_code,
    .open = [](const SubjectEntry& entry, const Environment& environment) {
        return open_code_subject(entry.folder, environment);
    }});

}  // namespace

Record make_record(const Search& search, const CodeSubject& subject) {
    const auto number = [](auto value) { return static_cast<double>(value); };
    const std::size_t targets = search.version().targets().size();
    const std::size_t feasible = std::ranges::count(subject.current().is_feasible, true);
    const auto if_listed = [&](double value) {
        return subject.lists_feasible_targets() ? value : not_applicable;
    };
    const Search::Reuse& reuse = search.reuse();
    const auto if_reusing = [&](double value) {
        return reuse.old_tests > 0 ? value : not_applicable;
    };
    return {.metrics = {number(search.generation()), number(search.evaluations()),
                        number(search.tests().size()), share_of_targets(search.covered(), targets),
                        if_listed(share_of_targets(search.covered_feasible(), feasible)),
                        number(search.is_solved()), if_reusing(number(reuse.old_tests)),
                        if_reusing(number(reuse.kept)),
                        if_reusing(share_of_targets(reuse.covered, targets)),
                        number(search.faults().size()), number(targets),
                        if_listed(number(feasible)), subject.change_rate()},
            .details = {test_rows(search), finding_rows(search)}};
}

}  // namespace sbstlab::generation
