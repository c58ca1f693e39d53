#include "cli/experiment.hpp"

namespace sbstlab::cli {
namespace {

int report_on_folder(const Arguments& arguments) {
    print_report(ResultFolder(arguments.operands[0]));
    return exit_done;
}

const CommandRegistration report_registration(
    {"report", "DIR", "Writes tables and figures from stored results.", {}, report_on_folder});

}  // namespace
}  // namespace sbstlab::cli
