#include "measure/detection.hpp"

#include <thread>

namespace sbstlab::measure {
namespace {

/// A faulty program that takes more steps than this allows is taken to hang.
constexpr std::int64_t slowdown = 20;
constexpr std::int64_t spare_steps = 100'000;
/// Past so many more than the original's, it pays to look for an endless loop.
constexpr std::int64_t unsuspicious_steps = 1000;

bool is_quick_to_repeat(sbst_ending ending) {
    return ending == SBST_RETURNED || ending == SBST_CRASH || ending == SBST_ABORT ||
           ending == SBST_OUTPUT_LIMIT;
}

Digest outcome_of(const Execution& execution) {
    Digest digest = Digest().add(execution.ending).add(execution.status).add(execution.output);
    for (const auto& [path, content] : execution.files) digest.add(path).add(content);
    return digest;
}

}  // namespace

Detector::Detector(const Runnable& original, std::span<const ProgramTest> tests)
    : original_(original), tests_(tests), baselines_(tests.size()) {}

void Detector::run_original(const ProgramRunner::Reader& read) {
    original_.run_all(tests_, [&](std::size_t test, const Execution& execution) {
        Baseline& baseline = baselines_[test];
        baseline.outcome = outcome_of(execution);
        baseline.steps = execution.steps;
        baseline.output_size = std::ssize(execution.output);
        baseline.ending = execution.status < 0 ? execution.ending : SBST_RETURNED;
        read(test, execution);
    });
    last_original_ = std::chrono::steady_clock::now();
    recheck(1);
}

void Detector::recheck(unsigned placement) {
    original_.run_all(
        tests_,
        [&](std::size_t test, const Execution& execution) {
            if (outcome_of(execution) != baselines_[test].outcome) baselines_[test].varies = true;
        },
        placement, [&](std::size_t test) { return doubt(test).empty(); });
}

std::vector<RunRequest> Detector::requests_for(std::span<const Trial> trials,
                                               const Runnable& faulty) const {
    std::vector<RunRequest> requests;
    requests.reserve(trials.size());
    for (const auto& [test, mutant] : trials) {
        const std::int64_t usual = baselines_[test].steps;
        requests.push_back({&tests_[test], mutant, slowdown * usual + spare_steps,
                            faulty.can_poll() ? INT64_MAX : usual + unsuspicious_steps,
                            baselines_[test].output_size});
    }
    return requests;
}

std::vector<Detector::Trial> Detector::infecting(std::size_t test, const Runnable& mutated) {
    if (!doubt(test).empty()) return {};
    const Execution& execution = mutated.run(tests_[test]);
    // What depends on where code or data lies would seem to detect every mutant.
    if (outcome_of(execution) != baselines_[test].outcome) baselines_[test].varies = true;
    std::vector<Trial> trials;
    execution.mutants.for_each([&](std::size_t index) {
        trials.push_back({test, static_cast<std::uint32_t>(index + 1)});
    });
    return trials;
}

std::vector<Detector::Trial> Detector::detecting(std::vector<Trial> trials,
                                                 const Runnable& faulty) {
    std::erase_if(trials, [&](const Trial& trial) { return !doubt(trial.test).empty(); });
    std::vector<Trial> found;
    std::vector<Trial> unconfirmed;
    faulty.run_each(requests_for(trials, faulty), [&](std::size_t i, const Execution& execution) {
        if (outcome_of(execution) == baselines_[trials[i].test].outcome) return;
        found.push_back(trials[i]);
        if (is_quick_to_repeat(execution.ending)) unconfirmed.push_back(trials[i]);
    });
    // Among thousands of executions, a test that only rarely varies will do so.
    faulty.run_each(requests_for(unconfirmed, faulty),
                    [&](std::size_t i, const Execution& execution) {
                        Baseline& baseline = baselines_[unconfirmed[i].test];
                        if (outcome_of(execution) == baseline.outcome) baseline.varies = true;
                    });
    return found;
}

void Detector::recheck_later() {
    if (original_.reads_clock())
        std::this_thread::sleep_until(last_original_ + std::chrono::seconds(1));
    recheck(2);
}

std::string Detector::doubt(std::size_t test) const {
    const Baseline& baseline = baselines_[test];
    return baseline.varies ? "its result varies" : ending_name(baseline.ending);
}

}  // namespace sbstlab::measure
