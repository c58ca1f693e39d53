#include "program/whole/runner.hpp"

#include "program/whole/server.hpp"

namespace sbstlab {

ProgramRunner::ProgramRunner(const BuiltProgram& program, const Surroundings& surroundings,
                             unsigned placement)
    : server_(std::make_unique<Server>(program.executable, program.description, surroundings,
                                       placement)),
      description_(program.description) {}

ProgramRunner::~ProgramRunner() = default;

const Execution& ProgramRunner::run(const ProgramTest& test, const RunOptions& options,
                                    const Limits& limits) {
    server_->execute(test, options, limits, &execution_);
    const sbst_shared& shared = server_->shared();
    execution_.ending = static_cast<sbst_ending>(shared.result.ending);
    execution_.status = shared.result.status;
    execution_.function = shared.result.function;
    execution_.left_its_folder =
        shared.result.left_its_folder != 0 || execution_.ending == SBST_SYSTEM_CALL;
    const auto read = [](const std::uint8_t* bytes, std::size_t count, Reached& reached) {
        reached.words.resize((count + 63) / 64);
        pack_reached(bytes, count, reached.words.data());
    };
    read(shared.outcomes, 2 * description_.conditions.size(), execution_.outcomes);
    read(shared.functions, description_.functions.size(), execution_.functions);
    read(shared.lines, description_.lines.size(), execution_.lines);
    read(shared.mutants, description_.mutants.size(), execution_.mutants);
    return execution_;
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
