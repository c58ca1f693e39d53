#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/once_cache.hpp"
#include "generation/search.hpp"
#include "program/call_patterns.hpp"
#include "program/input_table.hpp"

namespace sbstlab::generation {

struct Generator;

/// The tests of the previous version.
struct OldTests {
    std::size_t count = 0;
    /// As the previous version and as the current one reads them.
    std::vector<Word> previous_genomes;
    std::vector<Word> genomes;
};

/// The calls that the old tests make.
struct CallAnalysis {
    std::vector<FunctionCalls> previous_calls;
    std::vector<FunctionCalls> calls;
    /// Per old test and previous function.
    std::vector<std::vector<bool>> reached;
    std::size_t distinct_patterns = 0;
};

/// A C function in one or two versions.
class FunctionSubject : public Subject {
public:
    FunctionSubject(Manifest manifest, const Environment& environment);

    Digest digest() const override { return digest_; }
    void freeze(const std::filesystem::path& folder) const override;

    const Manifest& manifest() const { return manifest_; }
    Problem current() const { return {*current_, feasible_}; }
    /// None for a subject with one version.
    std::optional<Problem> previous() const;
    double change_rate() const { return change_rate_; }

    /// These derive from the subject's name and the seed alone, and are computed once for all
    /// methods. Without old tests, the calls are those of random inputs.
    std::shared_ptr<const OldTests> old_tests(const Run& run) const;
    std::shared_ptr<const CallAnalysis> call_analysis(const Run& run, Repeat repeat) const;

private:
    struct Recipe {
        const Generator* generator = nullptr;
        Settings settings;
        Budget budget;
    };

    void open_versions(const Environment& environment);
    std::vector<InputCells> read_test_file(const Value& name, const char* frozen_name,
                                           const InputModel& inputs);
    void read_old_tests(const Environment& environment);
    OldTests make_old_tests(const Run& run) const;

    Manifest manifest_;
    std::optional<std::filesystem::path> frozen_;
    std::unique_ptr<Version> current_;
    std::unique_ptr<Version> previous_;
    std::vector<bool> feasible_;
    std::vector<bool> previously_feasible_;
    double change_rate_ = not_applicable;
    std::vector<InputCells> given_tests_;
    std::optional<Recipe> recipe_;
    /// The files besides the built versions that a frozen copy needs, by their names there.
    std::map<std::string, std::string> files_;
    Digest digest_;
    OnceCache<Digest, OldTests> old_tests_{4096};
    OnceCache<Digest, CallAnalysis> analyses_{4096};
};

}  // namespace sbstlab::generation
