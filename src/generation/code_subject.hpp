#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/once_cache.hpp"
#include "generation/search.hpp"
#include "program/call_patterns.hpp"

namespace sbstlab::generation {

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

/// C in one or two versions: a function, or a whole program.
class CodeSubject : public Subject {
public:
    Digest digest() const override { return digest_; }

    Problem current() const { return {*current_, feasible_}; }
    /// None for a subject with one version.
    std::optional<Problem> previous() const;
    double change_rate() const { return change_rate_; }
    bool lists_feasible_targets() const { return lists_feasible_targets_; }

    /// These derive from the subject's name and the seed alone, and are computed once for all
    /// methods. Without old tests, the calls are those of random inputs.
    std::shared_ptr<const OldTests> old_tests(const Run& run) const;
    std::shared_ptr<const CallAnalysis> call_analysis(const Run& run, Repeat repeat) const;

protected:
    /// Side by side. If both versions are at fault, the message is always about the current one.
    static void open_both(const std::function<void()>& current,
                          const std::function<void()>& previous);

    virtual bool are_old_tests_generated() const = 0;
    virtual OldTests make_old_tests(const Run& run) const = 0;

    std::unique_ptr<Version> current_;
    std::unique_ptr<Version> previous_;
    bool lists_feasible_targets_ = false;
    std::vector<bool> feasible_;
    std::vector<bool> previously_feasible_;
    double change_rate_ = not_applicable;
    Digest digest_;

private:
    OnceCache<Digest, OldTests> old_tests_{4096};
    OnceCache<Digest, CallAnalysis> analyses_{4096};
};

/// Of whichever kind the folder holds.
std::shared_ptr<const CodeSubject> open_code_subject(const std::filesystem::path& folder,
                                                     const Environment& environment);

}  // namespace sbstlab::generation
