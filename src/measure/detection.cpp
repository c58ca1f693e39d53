#include "measure/detection.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <thread>

namespace sbstlab::measure {
namespace {

/// A faulty program that takes more steps than this allows is taken to hang.
constexpr std::int64_t slowdown = 20;
constexpr std::int64_t spare_steps = 100'000;

Digest outcome_of(const Execution& execution) {
    Digest digest = Digest().add(execution.ending).add(execution.status).add(execution.output);
    for (const auto& [path, content] : execution.files) digest.add(path).add(content);
    return digest;
}

}  // namespace

Detector::Detector(const Runnable& original, std::span<const ProgramTest> tests,
                   std::int64_t step_limit)
    : original_(original), tests_(tests), step_limit_(step_limit), baselines_(tests.size()) {}

const Execution& Detector::run_original(std::size_t test) {
    const Execution& execution = original_.run(tests_[test]);
    Baseline& baseline = baselines_[test];
    baseline.outcome = outcome_of(execution);
    baseline.steps = execution.steps;
    baseline.ending = execution.status < 0 ? execution.ending : SBST_RETURNED;
    last_original_ = std::chrono::steady_clock::now();
    recheck(test, 1);
    return execution;
}

void Detector::recheck(std::size_t test, unsigned placement) {
    if (doubt(test).empty() &&
        outcome_of(original_.run(tests_[test], placement)) != baselines_[test].outcome) {
        baselines_[test].varies = true;
    }
}

bool Detector::detects(std::size_t test, const Runnable& faulty, std::uint32_t mutant) {
    if (!doubt(test).empty()) return false;
    Baseline& baseline = baselines_[test];
    const RunOptions options{mutant,
                             std::min(step_limit_, slowdown * baseline.steps + spare_steps)};
    const Execution& execution = faulty.run(tests_[test], 0, options);
    if (outcome_of(execution) == baseline.outcome) return false;
    // Among thousands of executions, a test that only rarely varies will do so.
    if (execution.ending == SBST_RETURNED &&
        outcome_of(faulty.run(tests_[test], 0, options)) == baseline.outcome) {
        baseline.varies = true;
    }
    return true;
}

void Detector::recheck_later() {
    if (original_.reads_clock())
        std::this_thread::sleep_until(last_original_.load() + std::chrono::seconds(1));
    tbb::parallel_for(std::size_t{0}, tests_.size(), [&](std::size_t test) { recheck(test, 2); });
}

std::string Detector::doubt(std::size_t test) const {
    const Baseline& baseline = baselines_[test];
    return baseline.varies ? "its result varies" : ending_name(baseline.ending);
}

}  // namespace sbstlab::measure
