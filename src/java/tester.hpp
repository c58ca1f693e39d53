#pragma once

#include <map>
#include <memory>
#include <set>

#include "java/jvm.hpp"
#include "java/mutants.hpp"

namespace sbstlab::java {

/// Classes under test, as the runner loads them.
struct Build {
    /// `path` is the class path for all else: resources, tests and libraries.
    Build(Classes own, Paths path, std::filesystem::path bundle);

    Classes classes;
    Paths path;
    /// A file that holds the classes with the feature ids of their methods.
    std::filesystem::path bundle;
};

struct Variant {
    const Build* build = nullptr;
    std::optional<Mutant> mutant;
    bool coverage = false;
};

/// Of a test's invocations, the last in this order counts.
enum class Outcome { skipped, passed, failed, hung, exited };

std::string_view name_of(Outcome outcome);

struct Covered {
    std::vector<std::uint32_t> methods;
    /// Classes with line numbers.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lines;

    void add(const Covered& other);
};

/// By class, what ran while it was initialised.
using Initialisers = std::map<std::uint32_t, Covered>;

struct TestResult {
    Outcome outcome = Outcome::skipped;
    std::string message;
    double seconds = 0;
    /// Calls and jumps backwards in the classes under test.
    std::int64_t steps = 0;
    Covered covered;

    bool is_bad() const { return outcome > Outcome::passed; }
};

/// By the test's name, CLASS#METHOD.
using TestResults = std::map<std::string, TestResult>;

struct TestLimits {
    double seconds = 0;
    std::int64_t steps = INT64_MAX;
};

/// Runs tests in a JVM, and starts another when a test hangs or ends it.
class Tester {
public:
    Tester(const Jdk& jdk, const Manifest& manifest) : jdk_(jdk), manifest_(manifest) {}

    /// What follows runs on this variant, with its classes initialised afresh.
    void load(const Variant& variant);

    struct Listing {
        Words tests;
        /// Why the class cannot be looked at, if so.
        std::string error;
    };
    Listing list(const std::string& test_class);

    TestResults run(const std::string& test_class, const Words& tests, const TestLimits& limits);
    /// Since the last load, if that was with coverage.
    const Initialisers& initialisers() const { return initialisers_; }

private:
    Jvm::Ending ask(const Words& request, double patience, const Jvm::Listener& listen);
    void prepare(const Words& request);

    const Jdk& jdk_;
    const Manifest& manifest_;
    Variant variant_;
    Initialisers initialisers_;
    std::unique_ptr<Jvm> jvm_;
    /// What the JVM has been told.
    const Build* known_build_ = nullptr;
    bool loaded_ = false;
};

}  // namespace sbstlab::java
