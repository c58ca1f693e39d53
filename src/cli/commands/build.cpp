#include <fmt/format.h>

#include <algorithm>

#include "cli/function_operand.hpp"
#include "cycle/shell_suite.hpp"
#include "measure/expectations.hpp"

namespace sbstlab::cli {
namespace {

ProgramManifest program_operand(const Arguments& arguments) {
    const auto folder = function_operand(arguments).folder;
    if (subject_kind(folder, environment()) != SubjectKind::program) {
        throw InputError(
            fmt::format("{} is no program: it needs a subject.yaml with `kind: "
                        "program`, or SIR's layout",
                        folder.string()));
    }
    return read_program_manifest(folder, environment());
}

ProgramCode chosen_version(const ProgramManifest& manifest, const Arguments& arguments) {
    std::vector<ProgramCode> versions{manifest.current};
    if (manifest.previous) versions.push_back(*manifest.previous);
    versions.insert(versions.end(), manifest.faults.begin(), manifest.faults.end());
    std::vector<std::string> names(versions.size());
    std::ranges::transform(versions, names.begin(), &ProgramCode::name);
    const auto asked = arguments.find("of");
    return versions[asked ? asked->choice(names) : 0];
}

Option version_option() {
    return {"of", "VERSION", "current (the default), previous, or a fault's name."};
}

int build_version(const Arguments& arguments) {
    const ProgramManifest manifest = program_operand(arguments);
    const BuiltProgram built =
        build_program(chosen_version(manifest, arguments), Flavour::search, environment());
    print(aligned({{"Sources", built.sources},
                   {"Plain", built.plain_executable.lexically_normal()},
                   {"Instrumented", built.instrumented_executable},
                   {"Functions", fmt::to_string(built.description.functions.size())},
                   {"Conditions", fmt::to_string(built.description.conditions.size())}}));
    return exit_done;
}

std::string remark_on(const Execution& execution, const Description& description) {
    std::string remark = fmt::format("# {} steps", execution.steps);
    if (execution.ending != SBST_RETURNED)
        remark += fmt::format(", {}", ending_name(execution.ending));
    if (execution.function >= 0) remark += " in " + description.functions[execution.function].name;
    if (execution.left_its_folder) remark += ", tried to leave its folder";
    return remark + "\n";
}

std::string as_script(std::vector<ProgramTest> tests, const measure::Runnable& program,
                      const Surroundings& surroundings) {
    const auto seen = measure::observe(program, tests, false);
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!measure::stated_expectations(tests[i]).empty()) continue;
        if (!seen[i].is_sound()) {
            throw InputError(
                tests[i].where,
                fmt::format("state what this test expects, since a run does not tell: {}",
                            !seen[i].finding.empty() ? seen[i].finding
                            : seen[i].escapes        ? "it leaves its folder"
                                                     : "its exit status varies"));
        }
        tests[i] = measure::with_expectations(std::move(tests[i]), seen[i]);
    }
    return cycle::write_shell_suite(
        tests, surroundings,
        "One that stated no results expects what the program did then, right or wrong.");
}

int record_tests(const Arguments& arguments) {
    ProgramManifest manifest = program_operand(arguments);
    manifest.surroundings.always_forks = arguments.has("fork");
    const auto tests = arguments.operands.size() > 1 ? read_program_tests(arguments.operands[1])
                                                     : manifest.read_tests();
    const BuiltProgram built =
        build_program(chosen_version(manifest, arguments), Flavour::search, environment());
    if (arguments.has("script")) {
        print(as_script(tests, {built, manifest.surroundings}, manifest.surroundings));
        return exit_done;
    }
    ProgramRunner runner(built, manifest.surroundings);
    for (const ProgramTest& test : tests) {
        const Execution& execution = runner.run(test);
        print((&test == tests.data() ? "" : "\n") + remark_on(execution, built.description) +
              write_program_test(measure::with_expectations(
                  test, measure::observation_of(test, execution, false))));
        if (arguments.has("stderr"))
            std::fwrite(execution.errors.data(), 1, execution.errors.size(), stderr);
    }
    return exit_done;
}

const CommandRegistration build_registration(
    {"build",
     "PROGRAM",
     "Builds a whole program, and shows where its sources and executables are.",
     {version_option()},
     build_version});

const CommandRegistration record_registration(
    {"record",
     "PROGRAM [TESTS]",
     "Runs a whole program's tests, confined, and prints them with what it did as the expected "
     "results.",
     {version_option(),
      {"script", "",
       "Prints a bash script that runs them. Tests keep the results that they state."},
      {"stderr", "", "Passes on what the program writes to standard error."},
      {"fork", "", "Gives each test a new process, which is slower and should change nothing."}},
     record_tests});

}  // namespace
}  // namespace sbstlab::cli
