#pragma once

#include <span>
#include <vector>

#include "program/survey.hpp"
#include "program/version.hpp"

namespace sbstlab::generation {

/// Executes genomes on one thread or, where that pays, on several. The results are the same.
class Evaluator {
public:
    Evaluator(const Version& version, const Limits& limits);

    void use(Variant variant) { variant_ = variant; }

    /// From now on the detailed variant surveys the conditions that are watched for it.
    void survey(Operands operands);

    /// `request` says what to observe, and gets the flags. The arrays of results are this object's.
    void evaluate(sbst_batch& request);

    /// Executes some of the last request's genomes once more, for their coverage.
    void repeat(const sbst_batch& request, std::size_t begin, std::size_t end) {
        execute(request, begin, end);
    }

    Surveyed surveyed(std::size_t execution) const { return {survey_, execution}; }
    std::span<const std::uint64_t> misses() const { return {misses_.data(), count_}; }
    std::span<const std::uint64_t> features() const {
        return {features_.data(), count_ * feature_words_};
    }
    /// The caller clears those that it has read.
    std::span<sbst_finding> findings() { return {findings_.data(), count_}; }

private:
    /// Returns the flags in a batch of its own.
    sbst_batch execute(const sbst_batch& request, std::size_t begin, std::size_t end);
    void execute_timed(sbst_batch& request, std::size_t begin, std::size_t end);
    void execute_in_parallel(sbst_batch& request, std::size_t begin);

    const Version& version_;
    /// What handing over a task costs, as a multiple of that for a function.
    double handover_;
    Variant variant_ = Variant::lean;
    const Limits& limits_;
    std::size_t feature_words_;
    std::size_t count_ = 0;
    std::vector<std::uint64_t> misses_;
    std::vector<std::uint64_t> features_;
    std::vector<sbst_finding> findings_;
    sbst_survey survey_{};
    /// Most of it is never written to, and takes no memory.
    std::unique_ptr<char[]> records_;
    std::size_t record_count_ = 0;
    std::uint64_t batches_ = 0;
    double seconds_per_execution_ = 0;
};

}  // namespace sbstlab::generation
