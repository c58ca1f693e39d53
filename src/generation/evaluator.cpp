#include "generation/evaluator.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>

namespace sbstlab::generation {
namespace {

using Clock = std::chrono::steady_clock;

/// Handing work to another thread costs a few microseconds.
constexpr double shortest_shared_batch = 40e-6;
constexpr double shortest_task = 10e-6;
/// Each task of a whole program also wakes another process, and waits to be woken.
constexpr double program_factor = 25;
constexpr std::uint64_t batches_between_timings = 16;
constexpr std::size_t first_sample = 2;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

Evaluator::Evaluator(const Version& version, const Limits& limits)
    : version_(version),
      handover_(version.inputs().signature == nullptr ? program_factor : 1),
      limits_(limits),
      feature_words_(version.description().feature_words()) {}

void Evaluator::survey(Operands operands) {
    variant_ = Variant::detailed;
    const sbst_survey shape = survey_shape(version_.targets().fork_count(), operands);
    if (shape.stride == survey_.stride) return;
    survey_ = shape;
    record_count_ = 0;
}

void Evaluator::evaluate(sbst_batch& request) {
    count_ = request.count;
    if (misses_.size() < count_) {
        misses_.resize(count_);
        features_.resize(count_ * feature_words_);
        findings_.resize(count_);
    }
    if (survey_.stride > 0 && record_count_ < count_) {
        record_count_ = count_;
        records_ = std::make_unique_for_overwrite<char[]>(count_ * survey_.stride);
        survey_.records = records_.get();
    }
    const std::size_t begin = batches_ == 0 ? std::min(first_sample, count_) : 0;
    if (begin > 0) execute_timed(request, 0, begin);
    if (seconds_per_execution_ * static_cast<double>(count_ - begin) >
        handover_ * shortest_shared_batch) {
        execute_in_parallel(request, begin);
    } else if (batches_ % batches_between_timings == 0) {
        execute_timed(request, begin, count_);
    } else {
        request = execute(request, 0, count_);
    }
    ++batches_;
}

sbst_batch Evaluator::execute(const sbst_batch& request, std::size_t begin, std::size_t end) {
    limits_.check();
    sbst_batch part = request;
    part.genomes += begin * version_.genome_width();
    part.count = end - begin;
    part.first_number += begin;
    part.misses = misses_.data() + begin;
    part.features = features_.data() + begin * feature_words_;
    part.findings = findings_.data() + begin;
    part.survey = survey_;
    part.survey.records += begin * survey_.stride;
    version_.execute(part, variant_, limits_);
    return part;
}

void Evaluator::execute_timed(sbst_batch& request, std::size_t begin, std::size_t end) {
    if (begin == end) return;
    const auto start = Clock::now();
    const sbst_batch part = execute(request, begin, end);
    seconds_per_execution_ = seconds_since(start) / static_cast<double>(end - begin);
    request.has_coverage = part.has_coverage;
    request.has_findings = part.has_findings;
}

void Evaluator::execute_in_parallel(sbst_batch& request, std::size_t begin) {
    std::atomic<bool> has_coverage = request.has_coverage != 0;
    std::atomic<bool> has_findings = request.has_findings != 0;
    std::atomic<double> seconds = 0;
    const auto grain =
        static_cast<std::size_t>(2 * handover_ * shortest_task / seconds_per_execution_) + 1;
    // Isolated, or a thread that waits here would start another run.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(
            tbb::blocked_range(begin, count_, grain),
            [&](const auto& range) {
                const auto start = Clock::now();
                const sbst_batch part = execute(request, range.begin(), range.end());
                if (part.has_coverage != 0) has_coverage = true;
                if (part.has_findings != 0) has_findings = true;
                seconds += seconds_since(start);
            },
            tbb::simple_partitioner());
    });
    seconds_per_execution_ = seconds / static_cast<double>(count_ - begin);
    request.has_coverage = has_coverage ? 1 : 0;
    request.has_findings = has_findings ? 1 : 0;
}

}  // namespace sbstlab::generation
