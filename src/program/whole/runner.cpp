#include "program/whole/runner.hpp"

#include <algorithm>

#include "program/whole/server.hpp"

namespace sbstlab {

ProgramRunner::ProgramRunner(const BuiltProgram& program, const Surroundings& surroundings,
                             unsigned placement)
    : server_(std::make_unique<Server>(program.executable, program.description, surroundings,
                                       placement, true)),
      step_limit_(surroundings.step_limit) {}

ProgramRunner::~ProgramRunner() = default;

const Execution& ProgramRunner::run(const ProgramTest& test) {
    run_each(std::array{RunRequest{&test}}, [](std::size_t, const Execution&) {});
    return execution_;
}

void ProgramRunner::run_each(std::span<const RunRequest> requests, const Reader& read) {
    server_->execute(requests, {}, [&](std::size_t index, const Answer& answer) {
        execution_.ending = static_cast<sbst_ending>(answer.result.ending);
        execution_.status = answer.result.status;
        execution_.function = answer.result.function;
        execution_.left_its_folder =
            answer.result.left_its_folder != 0 || execution_.ending == SBST_SYSTEM_CALL;
        execution_.output = answer.outputs[0];
        execution_.errors = answer.outputs[1];
        execution_.files = *answer.files;
        const std::int64_t limit = std::min(requests[index].step_limit, step_limit_);
        execution_.steps = limit - std::clamp<std::int64_t>(answer.steps_left, 0, limit);
        const auto pack = [&](sbst_unit unit, Reached& reached) {
            reached.words.resize((answer.flags[unit].size() + 63) / 64);
            pack_reached(answer.flags[unit], reached.words.data());
        };
        pack(SBST_OUTCOMES, execution_.outcomes);
        pack(SBST_FUNCTIONS, execution_.functions);
        pack(SBST_LINES, execution_.lines);
        pack(SBST_MUTANTS, execution_.mutants);
        read(index, execution_);
    });
}

const char* ending_name(sbst_ending ending) {
    static constexpr std::array<const char*, SBST_ENDINGS> names{"",
                                                                 "bad read",
                                                                 "bad write",
                                                                 "bad free",
                                                                 "bad call",
                                                                 "bad division",
                                                                 "step limit",
                                                                 "stack limit",
                                                                 "heap limit",
                                                                 "time limit",
                                                                 "exit",
                                                                 "abort",
                                                                 "crash",
                                                                 "forbidden system call",
                                                                 "output limit"};
    return names.at(ending);
}

}  // namespace sbstlab
