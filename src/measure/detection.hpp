#pragma once

#include <atomic>
#include <chrono>
#include <span>
#include <vector>

#include "core/digest.hpp"
#include "measure/runnable.hpp"

namespace sbstlab::measure {

/// Tells whether a test gives something else on a faulty program than on the original: another
/// ending, exit status, standard output or file. Different tests may be asked about at a time.
class Detector {
public:
    /// A test, and the mutant to switch on for it as in RunRequest.
    struct Trial {
        std::size_t test = 0;
        std::uint32_t mutant = 0;
    };

    Detector(const Runnable& original, std::span<const ProgramTest> tests);

    /// Runs all tests on the original, and keeps what they give. This comes first. `read` is called
    /// on several threads.
    void run_original(const ProgramRunner::Reader& read);
    /// Those of the trials that detect the fault.
    std::vector<Trial> detecting(std::vector<Trial> trials, const Runnable& faulty);
    /// The mutants that would change a value in the test.
    std::vector<Trial> infecting(std::size_t test, const Runnable& mutated);
    /// Runs all tests on the original once more, when the clock shows another second.
    void recheck_later();

    /// Why what the test seems to detect does not count; empty if it does.
    std::string doubt(std::size_t test) const;

private:
    struct Baseline {
        Digest outcome;
        std::int64_t steps = 0;
        std::int64_t output_size = 0;
        sbst_ending ending = SBST_RETURNED;
        std::atomic<bool> varies = false;
    };

    void recheck(unsigned placement);
    std::vector<RunRequest> requests_for(std::span<const Trial> trials,
                                         const Runnable& faulty) const;

    const Runnable& original_;
    std::span<const ProgramTest> tests_;
    std::vector<Baseline> baselines_;
    std::chrono::steady_clock::time_point last_original_;
};

}  // namespace sbstlab::measure
