#include "cli/c_subject.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/info.h>

#include <algorithm>

#include "cli/function_operand.hpp"
#include "core/files.hpp"

namespace sbstlab::cli {
namespace {

constexpr const char* default_generator = "hybrid";
/// The last branch of a shipped function can take 80,000 executions.
constexpr std::int64_t usual_patience = 100'000;

/// Otherwise few open targets do not mean that little of the code is left to explore.
bool targets_all_branches(const Version& version) {
    const auto& conditions = version.description().conditions;
    return !version.targets().are_paths() &&
           version.targets().size() ==
               conditions.size() +
                   std::ranges::count(conditions, true, &Condition::false_is_branch);
}

cycle::SearchPlan default_plan(const cycle::Testbed& bed) {
    const auto& method = generation::find_generator(Value::scalar({}, "", default_generator));
    const Version& version = bed.version(cycle::Age::current);
    const bool is_in_process = bed.is_function() && version.description().foreign.empty();
    const bool may_give_up = !is_in_process && targets_all_branches(version);
    return {.method = &method,
            .settings = default_settings(method.parameters),
            .evaluations = is_in_process ? 2'000'000 : 200'000,
            .patience = may_give_up ? usual_patience : 0,
            .time_limit = std::chrono::minutes(1),
            .tools = environment().tools};
}

ProgramManifest program_manifest(const std::filesystem::path& folder, const Arguments& arguments) {
    ProgramManifest manifest = read_program_manifest(folder, environment());
    if (const auto tests = arguments.find("tests")) {
        manifest.test_files = {tests->text()};
        manifest.universe.reset();
    }
    return manifest;
}

void make_old_tests(Manifest manifest, const std::filesystem::path& file) {
    if (manifest.previous) manifest.current = *std::exchange(manifest.previous, {});
    const auto bed = cycle::open_function(manifest, environment(), {});
    const std::vector all(bed->version(cycle::Age::current).targets().size(), true);
    const auto suite = cycle::generate_suite(*bed, all, {}, default_plan(*bed));
    write_file(file, bed->write(suite, cycle::Format::table, file));
    fmt::print(stderr, "the subject has no file of tests, so {} were generated\n",
               suite.tests.size());
}

}  // namespace

Option tests_option() {
    return {"tests", "FILE", "Existing tests, in place of those that the manifest names."};
}

std::vector<Option> search_options() {
    return {
        {"method", "M",
         fmt::format("One of `list methods --study generation`. Default: {}.", default_generator)},
        set_option(),
        {"seed", "N", "Default: 1."},
        {"evaluations", "N",
         "Of a search. Default: 2e6 for a function that runs in process, else up to 2e5."},
        {"seconds", "T", "Ends a search early. Default: 60."},
        tests_option(),
        threads_option(),
        plugin_option()};
}

cycle::SearchPlan search_plan(const Arguments& arguments, const cycle::Testbed& bed) {
    cycle::SearchPlan plan = default_plan(bed);
    if (const auto method = arguments.find("method")) {
        plan.method = &generation::find_generator(*method);
        if (plan.method->about.compares_versions) method->fail("this method runs only from a spec");
    }
    plan.settings = read_settings(plan.method->parameters, arguments.assignments());
    if (const auto seed = arguments.find("seed")) plan.seed = seed->integer(0, INT32_MAX);
    if (const auto budget = arguments.find("evaluations")) {
        plan.evaluations = budget->integer(1, 1'000'000'000'000);
        plan.patience = 0;
    }
    if (const auto seconds = arguments.find("seconds"))
        plan.time_limit = std::chrono::duration<double>(seconds->real(0.01, 1e7));
    return plan;
}

bool has_previous_version(const Arguments& arguments) {
    const std::filesystem::path folder = function_operand(arguments).folder;
    return subject_kind(folder, environment()) == SubjectKind::program
               ? read_program_manifest(folder, environment()).previous.has_value()
               : read_manifest(folder, environment()).previous.has_value();
}

std::unique_ptr<cycle::Testbed> open_testbed(const Arguments& arguments,
                                             const std::filesystem::path& made_tests) {
    const std::filesystem::path folder = function_operand(arguments).folder;
    if (subject_kind(folder, environment()) == SubjectKind::program)
        return cycle::open_program(program_manifest(folder, arguments), environment());
    const Manifest manifest = read_manifest(folder, environment());
    std::optional<std::filesystem::path> tests;
    if (const auto given = arguments.find("tests")) {
        tests = given->text();
    } else if (manifest.previous_tests && !manifest.previous_tests->is_map()) {
        tests = manifest.file(*manifest.previous_tests);
    } else if (!made_tests.empty()) {
        if (!exists(made_tests)) make_old_tests(manifest, made_tests);
        tests = made_tests;
    }
    return cycle::open_function(manifest, environment(), tests);
}

measure::Measured open_measured(const Arguments& arguments) {
    const std::filesystem::path folder = function_operand(arguments).folder;
    if (subject_kind(folder, environment()) != SubjectKind::program) {
        const ScratchFolder scratch;
        return open_testbed(arguments, scratch.path() / "tests.csv")->measured();
    }
    return measure::measured_program(program_manifest(folder, arguments));
}

tbb::global_control thread_limit(const Arguments& arguments) {
    return {tbb::global_control::max_allowed_parallelism,
            static_cast<std::size_t>(
                asked_threads(arguments).value_or(tbb::info::default_concurrency()))};
}

}  // namespace sbstlab::cli
