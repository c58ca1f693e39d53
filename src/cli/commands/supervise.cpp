#include "cli/command.hpp"
#include "runner/slurm.hpp"

namespace sbstlab::cli {
namespace {

int supervise_job(const Arguments& arguments) {
    const auto& operands = arguments.operands;
    return supervise(ResultFolder(operands[0]), {operands.begin() + 1, operands.end()});
}

const CommandRegistration supervise_registration(
    {"supervise",
     "DIR COMMAND...",
     "In job scripts: runs the command after `--`, and requeues the job if it stops early.",
     {},
     supervise_job});

}  // namespace
}  // namespace sbstlab::cli
