#include "java/measure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/c_subject.hpp"
#include "spec/subject_entry.hpp"

namespace sbstlab::cli {
namespace {

void say_remark(const std::string& remark) { fmt::print(stderr, "{}\n", remark); }

suites::Draft measure_c(const Arguments& arguments) {
    const auto threads = thread_limit(arguments);
    using measure::MutantOptions;
    auto mutants = options_from<MutantOptions>(
        read_settings(parameters_of<MutantOptions>(), arguments.assignments()));
    if (const auto count = arguments.find("mutants")) mutants.count = count->integer(0);
    if (const auto seed = arguments.find("seed")) mutants.seed = seed->integer();
    measure::Measurement measured =
        measure::measure_code(open_measured(arguments), mutants, environment());
    std::ranges::for_each(measured.remarks, say_remark);
    return std::move(measured.suite);
}

suites::Draft measure_java(const SubjectEntry& subject, const Arguments& arguments) {
    const Value manifest =
        arguments.assignments(environment().read_document(subject.folder / manifest_name));
    manifest.at("kind").choice({"function", "program", "java"});
    if (arguments.has("tests"))
        throw InputError("--tests is for C; a Java manifest names its tests");
    java::MeasureRequest request{.threads = asked_threads(arguments).value_or(1),
                                 .say = say_remark};
    if (const auto mutants = arguments.find("mutants")) request.mutants = mutants->integer(0);
    if (const auto seed = arguments.find("seed")) request.seed = seed->integer();
    return java::measure_project(manifest, subject.folder, request, environment());
}

int measure_subject(const Arguments& arguments) {
    const auto out = arguments.find("out");
    if (!out) throw InputError("measure needs --out DIR");
    const SubjectEntry subject = read_subject_entry(
        Study{}, Value::scalar({}, "", arguments.operands[0]), ".", environment());
    suites::require_measurable(out->text());
    const bool is_java = exists(subject.folder / manifest_name) &&
                         subject_kind(subject.folder, environment()) == SubjectKind::other;
    const suites::Draft draft = is_java ? measure_java(subject, arguments) : measure_c(arguments);
    for (const std::string& remark : suites::write_measured_suite(draft, out->text()))
        say_remark(remark);
    return exit_done;
}

const CommandRegistration measure_registration(
    {"measure",
     "SUBJECT",
     "Runs a subject's tests, and writes what each covers and detects as a suite.",
     {{"out", "DIR", "The suite folder. An earlier measurement there is replaced."},
      {"mutants", "N",
       "How many mutants to draw. Default: 100, or 0 if there are faulty versions."},
      {"seed", "N", "Decides which mutants. Default: 1."},
      tests_option(),
      threads_option(),
      set_option()},
     measure_subject});

}  // namespace
}  // namespace sbstlab::cli
