#include "cli/command.hpp"
#include "store/views.hpp"

namespace sbstlab::cli {
namespace {

int export_runs(const Arguments& arguments) {
    export_csv(Catalog(ResultFolder(arguments.operands[0])), print);
    return exit_done;
}

const CommandRegistration export_registration(
    {"export", "DIR", "Prints one CSV row for each finished run, in plan order.", {}, export_runs});

}  // namespace
}  // namespace sbstlab::cli
