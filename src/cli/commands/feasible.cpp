#include <fmt/format.h>

#include "cli/function_operand.hpp"
#include "generation/witnesses.hpp"

namespace sbstlab::cli {
namespace {

int find_feasible(const Arguments& arguments) {
    const auto asked = arguments.find("evaluations");
    const std::int64_t evaluations = asked ? asked->integer(1) : 10'000'000;
    Manifest manifest = read_manifest(function_operand(arguments).folder, environment());
    // The output may be on its way to the very file that the manifest names.
    manifest.feasible.reset();
    const generation::FunctionSubject subject(manifest, environment());
    const auto witnesses = generation::find_witnesses(subject, evaluations);
    print(witnesses.csv);
    fmt::print(stderr, "{} of {} targets are feasible. {}\n", witnesses.covered,
               subject.current().version.targets().size(),
               witnesses.is_exhaustive ? "No input covers another."
                                       : "Not every input was tried, so there may be more.");
    return exit_done;
}

const CommandRegistration feasible_registration(
    {"feasible",
     "SUBJECT",
     "Prints inputs that show which targets of a C subject are feasible, for its manifest.",
     {{"evaluations", "N",
       "For each version. If there are no more inputs than this, all are tried. Default: 1e7."}},
     find_feasible});

}  // namespace
}  // namespace sbstlab::cli
