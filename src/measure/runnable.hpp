#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <memory>

#include "program/whole/runner.hpp"

namespace sbstlab::measure {

/// A built program that any number of threads may run.
class Runnable {
public:
    /// Executions in different places can show what depends on addresses or on the process.
    static constexpr unsigned placements = 3;

    Runnable(BuiltProgram program, Surroundings surroundings);

    const BuiltProgram& program() const { return program_; }
    const Description& description() const { return program_.description; }

    bool reads_clock() const { return reads_clock_; }
    /// A loop that waits for a clock or for chance may end although its state repeats.
    bool can_poll() const { return can_poll_; }

    /// The result holds until this thread's next call with that placement.
    const Execution& run(const ProgramTest& test, unsigned placement = 0) const {
        return runner(placement).run(test);
    }

    /// On this thread, in order.
    void run_each(std::span<const RunRequest> requests, const ProgramRunner::Reader& read,
                  unsigned placement = 0) const {
        if (!requests.empty()) runner(placement).run_each(requests, read);
    }

    /// On all threads, in any order. Tests that are not `wanted` are left out.
    void run_all(std::span<const ProgramTest> tests, const ProgramRunner::Reader& read,
                 unsigned placement = 0, const std::function<bool(std::size_t)>& wanted = {}) const;

private:
    ProgramRunner& runner(unsigned placement) const;

    BuiltProgram program_;
    Surroundings surroundings_;
    bool reads_clock_;
    bool can_poll_;
    mutable tbb::enumerable_thread_specific<std::array<std::unique_ptr<ProgramRunner>, placements>>
        runners_;
};

}  // namespace sbstlab::measure
