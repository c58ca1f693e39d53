#pragma once

#include "java/tester.hpp"

namespace sbstlab::java {

struct MeasuredTest {
    /// On the version under test. The cost is that of its quickest run.
    TestResult result;
    bool flaky = false;
    std::set<std::uint64_t> faults;

    /// Only then does its failure on another version mean anything.
    bool is_sound() const { return result.outcome == Outcome::passed && !flaky; }
};

struct TestClass {
    std::string name;
    std::map<std::string, MeasuredTest> tests;

    Words sound_tests() const;
    /// For a faulty version: far more than its sound tests need.
    TestLimits limits(const Manifest& manifest) const;
};

struct Baseline {
    std::vector<TestClass> classes;
    /// Classes that may hold tests but cannot be loaded, with the reason.
    std::map<std::string, std::string> unreadable;
};

/// Finds the tests among `candidates` and measures their coverage, each class with static state of
/// its own. Skipped tests are left out.
Baseline measure_baseline(Tester& tester, const Build& build, const Classes& candidates,
                          const Manifest& manifest);

/// Runs the sound tests once more, with shared static state as on a faulty version. Those that do
/// not pass become flaky. If `only` is given, just those tests run.
void repeat_baseline(Tester& tester, const Build& build, const Manifest& manifest,
                     Baseline& baseline, const std::set<std::string>* only = nullptr);

}  // namespace sbstlab::java
