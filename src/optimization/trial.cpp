#include "optimization/trial.hpp"

#include <numeric>

#include "core/cpu_time.hpp"

namespace sbstlab::optimization {

/// In the order of Trial::record.
std::vector<Metric> trial_metrics() {
    using enum Metric::Kind;
    using enum Metric::Better;
    return {
        {"best", real, lower, "The least value found", true},
        {"solved", flag, higher, "Whether that is within `precision` of the optimum"},
        {"evaluations_to_precision", count, lower, "Evaluations until it was", true, "solved"},
        {"seconds_to_precision", real, lower, "CPU time until it was; needs `timing: exclusive`",
         true, "solved", true},
        {"evaluations", count, neither, "Until the run stopped"},
        {"generations", count, neither, "The same; the first population is 0"},
    };
}

std::vector<DetailTable> trial_details() {
    using enum DetailTable::Type;
    return {
        {"progress",
         {{"evaluations", integer}, {"error", real}},
         "The least value so far less the optimum; one row for each 5% more evaluations at most",
         {{Drawing::Kind::curve, "evaluations", "error"}}},
        {"solution", {{"coordinate", integer}, {"value", real}}, "The best point"},
    };
}

Trial::Trial(const ObjectiveSubject& subject, const Budget& budget, const StudyOptions& options,
             const Limits& limits)
    : Landscape(subject.bounds(), 0),
      subject_(subject),
      options_(options),
      limits_(limits),
      last_generation_(budget.generations.value_or(INT64_MAX)),
      last_evaluation_(budget.evaluations.value_or(INT64_MAX)),
      start_time_(thread_cpu_seconds()) {}

bool Trial::evaluate(std::span<const double> points, std::span<double> costs) {
    const std::size_t size = dimensions();
    if (points.size() != costs.size() * size) {
        throw std::logic_error("evaluate needs one cost for each point");
    }
    limits_.check();
    for (std::size_t i = 0; i < costs.size() && evaluations_ < last_evaluation_; ++i) {
        const auto point = points.subspan(i * size, size);
        double cost = subject_.value(point, scratch_);
        if (!(std::abs(cost) <= highest_cost)) [[unlikely]] {
            cost = cost < 0 ? -highest_cost : highest_cost;
        }
        costs[i] = cost;
        ++evaluations_;
        if (cost < best_) [[unlikely]]
            improve(point, cost);
    }
    return evaluations_ < last_evaluation_;
}

bool Trial::next_generation() {
    if (evaluations_ >= last_evaluation_ || generation_ >= last_generation_) {
        last_evaluation_ = evaluations_;
        return false;
    }
    ++generation_;
    return true;
}

void Trial::improve(std::span<const double> point, double cost) {
    best_ = cost;
    best_point_.assign(point.begin(), point.end());
    if (evaluations_ > row_ends_) {
        row_ends_ = evaluations_ + evaluations_ / 20;
        curve_evaluations_.emplace_back();
        curve_best_.emplace_back();
    }
    curve_evaluations_.back() = evaluations_;
    curve_best_.back() = cost - subject_.optimum();
    if (solved_at_ || curve_best_.back() > options_.precision) return;
    solved_at_ = evaluations_;
    solved_time_ = thread_cpu_seconds();
    if (options_.stop == StudyOptions::Stop::precision) last_evaluation_ = evaluations_;
}

Record Trial::record() const {
    if (evaluations_ == 0) throw std::logic_error("the method evaluated nothing");
    const auto is_within = [](double x, Interval bound) {
        return x >= bound.low && x <= bound.high;
    };
    if (!std::ranges::equal(best_point_, bounds(), is_within)) {
        throw std::logic_error("the method's best point lies outside the bounds");
    }
    const auto number = [](auto value) { return static_cast<double>(value); };
    std::vector<std::int64_t> coordinates(dimensions());
    std::iota(coordinates.begin(), coordinates.end(), 1);
    return {.metrics = {best_, number(solved_at_.has_value()),
                        number(solved_at_.value_or(evaluations_)),
                        (solved_at_ ? solved_time_ : thread_cpu_seconds()) - start_time_,
                        number(evaluations_), number(generation_)},
            .details = {{curve_evaluations_, curve_best_}, {std::move(coordinates), best_point_}}};
}

}  // namespace sbstlab::optimization
