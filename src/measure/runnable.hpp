#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <memory>

#include "program/whole/runner.hpp"

namespace sbstlab::measure {

/// A built program that any number of threads may run.
class Runnable {
public:
    /// Executions in different places can show what depends on addresses or on the process.
    static constexpr unsigned placements = 3;

    Runnable(BuiltProgram program, Surroundings surroundings)
        : program_(std::move(program)), surroundings_(std::move(surroundings)) {}

    const BuiltProgram& program() const { return program_; }
    const Description& description() const { return program_.description; }

    bool reads_clock() const {
        constexpr std::array clocks{"time", "gettimeofday", "clock_gettime", "timespec_get",
                                    "ftime"};
        return std::ranges::any_of(clocks, [&](std::string_view name) {
            return program_.executable.find('\0' + std::string(name) + '\0') != std::string::npos;
        });
    }

    /// The result holds until this thread's next call with that placement.
    const Execution& run(const ProgramTest& test, unsigned placement = 0,
                         const RunOptions& options = {}) const {
        auto& runner = runners_.local()[placement];
        if (!runner) runner = std::make_unique<ProgramRunner>(program_, surroundings_, placement);
        return runner->run(test, options);
    }

private:
    BuiltProgram program_;
    Surroundings surroundings_;
    mutable tbb::enumerable_thread_specific<std::array<std::unique_ptr<ProgramRunner>, placements>>
        runners_;
};

}  // namespace sbstlab::measure
