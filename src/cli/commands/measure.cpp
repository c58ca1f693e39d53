#include "java/measure.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "spec/subject_entry.hpp"

namespace sbstlab::cli {
namespace {

void say_remark(const std::string& remark) { fmt::print(stderr, "{}\n", remark); }

suites::Draft measure_java(const Value& manifest, const SubjectEntry& subject,
                           const Arguments& arguments) {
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
    const Value manifest =
        arguments.assignments(environment().read_document(subject.folder / "subject.yaml"));
    manifest.at("kind").choice({"java"});
    suites::require_measurable(out->text());
    const suites::Draft draft = measure_java(manifest, subject, arguments);
    for (const std::string& remark : suites::write_measured_suite(draft, out->text()))
        say_remark(remark);
    return exit_done;
}

const CommandRegistration measure_registration(
    {"measure",
     "SUBJECT",
     "Runs a subject's tests, and writes what each covers and detects as a suite.",
     {{"out", "DIR", "The suite folder. An earlier measurement there is replaced."},
      {"mutants", "N", "How many mutants to draw as faults."},
      {"seed", "N", "Decides which mutants. Default: 1."},
      threads_option(),
      set_option()},
     measure_subject});

}  // namespace
}  // namespace sbstlab::cli
