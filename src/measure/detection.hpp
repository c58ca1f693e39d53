#pragma once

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
    Detector(const Runnable& original, std::span<const ProgramTest> tests, std::int64_t step_limit);

    /// Runs the original, and keeps what it gives. This comes first for each test.
    const Execution& run_original(std::size_t test);
    bool detects(std::size_t test, const Runnable& faulty, std::uint32_t mutant = 0);
    /// Runs all tests on the original once more, when the clock shows another second.
    void recheck_later();

    /// Why what the test seems to detect does not count; empty if it does.
    std::string doubt(std::size_t test) const;

private:
    struct Baseline {
        Digest outcome;
        std::int64_t steps = 0;
        sbst_ending ending = SBST_RETURNED;
        std::atomic<bool> varies = false;
    };

    void recheck(std::size_t test, unsigned placement);

    const Runnable& original_;
    std::span<const ProgramTest> tests_;
    std::int64_t step_limit_;
    std::vector<Baseline> baselines_;
    std::atomic<std::chrono::steady_clock::time_point> last_original_;
};

}  // namespace sbstlab::measure
