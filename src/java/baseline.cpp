#include "java/baseline.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "java/initialisers.hpp"

namespace sbstlab::java {
namespace {

constexpr int slowdown_allowed = 10;
constexpr std::int64_t spare_steps = 1'000'000;
/// A new JVM on a busy machine needs some before its first test.
constexpr double spare_seconds = 10;

bool is_anonymous_or_local(std::string_view name) {
    const std::size_t last = name.rfind('$');
    return last != name.npos && name.find_first_of("0123456789", last) == last + 1;
}

/// By test, the class to run it through: its own, or else the first that holds it, such as a suite.
std::map<std::string, std::string> find_tests(Tester& tester, const Classes& candidates,
                                              const Manifest& manifest, Baseline& baseline) {
    std::map<std::string, std::string> owners;
    for (const ClassFile& file : candidates) {
        const std::string name = boost::replace_all_copy(std::string(file.name), "/", ".");
        if (is_anonymous_or_local(name) || manifest.excludes(name.substr(0, name.find('$'))))
            continue;
        const auto [tests, error] = tester.list(name);
        if (!error.empty()) baseline.unreadable[name] = error;
        for (const std::string& test : tests) {
            const std::string own_class = test.substr(0, test.find('#'));
            if (manifest.excludes(test) || manifest.excludes(own_class)) continue;
            if (own_class == name || !owners.contains(test)) owners[test] = name;
        }
    }
    return owners;
}

}  // namespace

Words TestClass::sound_tests() const {
    Words names;
    for (const auto& [test_name, test] : tests) {
        if (test.is_sound()) names.push_back(test_name);
    }
    return names;
}

TestLimits TestClass::limits(const Manifest& manifest) const {
    TestLimits most{0, 0};
    for (const auto& [test_name, test] : tests) {
        if (!test.is_sound()) continue;
        most = {std::max(most.seconds, test.result.seconds),
                std::max(most.steps, test.result.steps)};
    }
    return {slowdown_allowed * most.seconds + std::min(spare_seconds, manifest.timeout),
            slowdown_allowed * most.steps + spare_steps};
}

Baseline measure_baseline(Tester& tester, const Build& build, const Classes& candidates,
                          const Manifest& manifest) {
    Baseline baseline;
    tester.load({&build});
    std::map<std::string, Words> tests_by_class;
    for (const auto& [test, owner] : find_tests(tester, candidates, manifest, baseline))
        tests_by_class[owner].push_back(test);
    for (const auto& [name, tests] : tests_by_class) {
        tester.load({.build = &build, .coverage = true});
        TestClass measured{name};
        TestResults results = tester.run(name, tests, {manifest.timeout});
        share_initialisers(tester.initialisers(), build.classes, candidates, results);
        for (auto& [test, result] : results) {
            if (result.outcome != Outcome::skipped) measured.tests[test].result = std::move(result);
        }
        if (!measured.tests.empty()) baseline.classes.push_back(std::move(measured));
    }
    return baseline;
}

void repeat_baseline(Tester& tester, const Build& build, const Manifest& manifest,
                     Baseline& baseline, const std::set<std::string>* only) {
    tester.load({&build});
    for (TestClass& test_class : baseline.classes) {
        Words tests = test_class.sound_tests();
        std::erase_if(tests, [&](auto& test) { return only != nullptr && !only->contains(test); });
        for (const auto& [name, again] :
             tester.run(test_class.name, tests, test_class.limits(manifest))) {
            MeasuredTest& test = test_class.tests.at(name);
            test.flaky = again.is_bad();
            if (test.flaky) test.result.message = again.message;
            if (again.outcome == Outcome::passed)
                test.result.seconds = std::min(test.result.seconds, again.seconds);
        }
    }
}

}  // namespace sbstlab::java
