#include "java/faults.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>

namespace sbstlab::java {
namespace {

/// How often a test that has failed and passed on one fault must pass without it.
constexpr int repeats_of_a_suspect = 10;
constexpr std::chrono::seconds time_between_news{15};

struct Detection {
    /// Positions in the baseline's classes, with the names of tests.
    std::vector<std::pair<std::size_t, std::string>> failed_twice;
    Words failed_once;
};

bool reaches(const TestClass& test_class, std::uint32_t method) {
    return std::ranges::any_of(test_class.tests, [&](const auto& entry) {
        return std::ranges::binary_search(entry.second.result.covered.methods, method);
    });
}

/// One test may fill a cache that the next reads, so a mutant gets all tests of each class in
/// which any reaches it.
Detection detect(const Variant& fault, const Baseline& baseline, const Manifest& manifest,
                 Tester& tester) {
    const auto& mutant = fault.mutant;
    const std::uint32_t method =
        mutant ? first_features(fault.build->classes)[mutant->owner] + mutant->member : 0;
    std::map<std::size_t, Words> failed;
    tester.load(fault);
    for (std::size_t i = 0; i < baseline.classes.size(); ++i) {
        const TestClass& test_class = baseline.classes[i];
        if (mutant && !reaches(test_class, method)) continue;
        for (const auto& [name, result] :
             tester.run(test_class.name, test_class.sound_tests(), test_class.limits(manifest))) {
            if (result.is_bad()) failed[i].push_back(name);
        }
    }
    Detection detection;
    tester.load(fault);
    for (const auto& [i, tests] : failed) {
        const TestClass& test_class = baseline.classes[i];
        for (const auto& [name, result] :
             tester.run(test_class.name, tests, test_class.limits(manifest))) {
            if (result.is_bad()) detection.failed_twice.emplace_back(i, name);
            if (!result.is_bad()) detection.failed_once.push_back(name);
        }
    }
    return detection;
}

std::vector<Detection> detect_each(const std::vector<Variant>& faults, const Baseline& baseline,
                                   const FaultRuns& runs, Tester& tester) {
    using Clock = std::chrono::steady_clock;
    std::vector<Detection> detections(faults.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](Tester& own) {
        auto last_told = Clock::now();
        for (std::size_t fault = next++; fault < faults.size(); fault = next++) {
            if (&own == &tester && Clock::now() - last_told > time_between_news) {
                runs.progress(fault);
                last_told = Clock::now();
            }
            detections[fault] = detect(faults[fault], baseline, runs.manifest, own);
        }
    };
    std::vector<std::future<void>> others;
    for (int thread = 1; thread < runs.threads; ++thread) {
        others.push_back(std::async(std::launch::async, [&] {
            Tester own(runs.jdk, runs.manifest);
            work(own);
        }));
    }
    work(tester);
    for (auto& other : others) other.get();
    return detections;
}

}  // namespace

std::vector<Mutant> draw_mutants(const Classes& classes, const std::vector<std::uint64_t>& owners,
                                 const Baseline& baseline, std::size_t count, Random random) {
    const auto firsts = first_features(classes);
    std::vector<bool> reached(firsts.back());
    for (const TestClass& test_class : baseline.classes) {
        for (const auto& [name, test] : test_class.tests) {
            if (!test.is_sound()) continue;
            for (const std::uint32_t method : test.result.covered.methods)
                reached.at(method) = true;
        }
    }
    std::vector<Mutant> mutants;
    for (const std::uint64_t owner : owners) {
        for (std::uint32_t member = 0; member < classes[owner].members.size(); ++member) {
            if (reached[firsts[owner] + member])
                std::ranges::copy(mutants_of(classes, owner, member), std::back_inserter(mutants));
        }
    }
    random.shuffle(mutants);
    mutants.resize(std::min(mutants.size(), count));
    return mutants;
}

void detect_faults(const std::vector<Variant>& faults, const Build& build, const FaultRuns& runs,
                   Tester& tester, Baseline& baseline) {
    const auto detections = detect_each(faults, baseline, runs, tester);
    std::set<std::string> suspects;
    for (std::size_t fault = 0; fault < faults.size(); ++fault) {
        for (const auto& [test_class, name] : detections[fault].failed_twice)
            baseline.classes[test_class].tests.at(name).faults.insert(fault);
        suspects.insert(detections[fault].failed_once.begin(), detections[fault].failed_once.end());
    }
    for (int repeat = 0; repeat < repeats_of_a_suspect && !suspects.empty(); ++repeat)
        repeat_baseline(tester, build, runs.manifest, baseline, &suspects);
}

}  // namespace sbstlab::java
