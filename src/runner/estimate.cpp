#include "runner/estimate.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "runner/execute.hpp"

namespace sbstlab {
namespace {

constexpr std::uint64_t most_samples_per_block = 200;

/// Deals out samples in rounds of one from each block, and keeps their times.
class Sampler {
public:
    explicit Sampler(const Plan& plan)
        : plan_(plan), order_(plan.blocks.size()), times_(plan.blocks.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        Random(1).shuffle(order_);
    }

    /// A block and a run of it.
    std::optional<std::pair<std::size_t, std::uint64_t>> next() {
        const std::scoped_lock lock(mutex_);
        while (turn_ < most_samples_per_block * order_.size()) {
            const std::uint64_t round = turn_ / order_.size();
            const std::size_t block = order_[turn_++ % order_.size()];
            const std::uint64_t size = size_of(block);
            if (round >= size) continue;
            // A stride near the golden section spreads any number of rounds, and repeats no run.
            auto stride = static_cast<std::uint64_t>(0.618034 * static_cast<double>(size));
            while (std::gcd(stride, size) != 1) ++stride;
            const std::uint64_t run = (round + 1) * stride % size;
            return std::pair(block, plan_.blocks[block].first_run + run);
        }
        return std::nullopt;
    }

    void add(std::size_t block, const TimedRecord& done, bool cut_short) {
        const std::scoped_lock lock(mutex_);
        times_[block].push_back(done.seconds);
        ++estimate_.sampled;
        if (done.record.status != "ok") ++(cut_short ? estimate_.cut_short : estimate_.failed);
        estimate_.longest_run_seconds = std::max(estimate_.longest_run_seconds, done.seconds);
    }

    Estimate finish() {
        double covered_runs = 0;
        for (std::size_t block = 0; block < times_.size(); ++block) {
            const auto& times = times_[block];
            estimate_.unsampled_blocks += times.empty() ? 1 : 0;
            if (times.empty()) continue;
            const auto runs = static_cast<double>(size_of(block));
            covered_runs += runs;
            estimate_.core_seconds +=
                runs * std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
        }
        estimate_.core_seconds *= static_cast<double>(plan_.size) / std::max(covered_runs, 1.0);
        return estimate_;
    }

private:
    std::uint64_t size_of(std::size_t block) const {
        return setting_count(plan_.outline.entries[plan_.blocks[block].entry]) * plan_.seeds.count;
    }

    const Plan& plan_;
    std::mutex mutex_;
    std::vector<std::size_t> order_;
    std::uint64_t turn_ = 0;
    std::vector<std::vector<double>> times_;
    Estimate estimate_;
};

}  // namespace

Estimate estimate(const Experiment& experiment, double seconds) {
    Sampler sampler(experiment.plan);
    const double end = steady_seconds() + seconds;
    const auto sample = [&] {
        RunBuilder builder(experiment);
        // Each run gets the whole time, so that a late start does not cut a short one.
        for (auto next = sampler.next(); next; next = sampler.next()) {
            const auto done = execute(experiment, builder.build(next->second), seconds);
            if (!done) throw Interrupted{};
            sampler.add(next->first, *done, done->seconds >= seconds);
            if (steady_seconds() > end) break;
        }
    };
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(),
                      [&](int) { tbb::task_arena(1).execute(sample); });
    return sampler.finish();
}

Allocation suggest_allocation(const Estimate& estimate, std::uint64_t runs,
                              std::int64_t cores_per_node) {
    constexpr double aim_seconds = 3600;
    constexpr double most_nodes = 64;
    constexpr double margin = 1.5;
    constexpr double step_seconds = 300;
    const auto cores = static_cast<double>(cores_per_node);
    const double useful_nodes = std::min(most_nodes, std::ceil(static_cast<double>(runs) / cores));
    const double nodes =
        std::clamp(std::ceil(estimate.core_seconds / cores / aim_seconds), 1.0, useful_nodes);
    const double seconds = estimate.core_seconds / cores / nodes + estimate.longest_run_seconds;
    // The extra step covers starting, and the warning before the limit.
    const double steps = std::ceil(margin * seconds / step_seconds) + 1;
    return {std::llround(nodes), std::llround(steps * step_seconds)};
}

}  // namespace sbstlab
