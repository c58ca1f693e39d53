#pragma once

#include <cmath>

#include "optimization/objective_subject.hpp"

namespace sbstlab::optimization {

struct StudyOptions {
    enum class Stop { budget, precision };

    double precision = 1e-3;
    Stop stop = Stop::budget;

    void declare(Declaration& d) {
        d.real("precision", precision, 0, 1e300,
               "A run is solved once it is this near the optimum");
        d.choice("stop", stop, {"budget", "precision"}, "Whether a solved run goes on");
    }
};

std::vector<Metric> trial_metrics();
std::vector<DetailTable> trial_details();

/// The books of one run: the budget, the best point, and when each improvement came.
class Trial final : public Landscape {
public:
    Trial(const ObjectiveSubject& subject, const Budget& budget, const StudyOptions& options,
          const Limits& limits);

    bool evaluate(std::span<const double> points, std::span<double> costs) override;
    bool next_generation() override;

    Record record() const;

private:
    void improve(std::span<const double> point, double cost);

    const ObjectiveSubject& subject_;
    StudyOptions options_;
    const Limits& limits_;
    std::int64_t last_generation_;
    /// Lowered when the run is solved and is to stop then.
    std::int64_t last_evaluation_;
    std::vector<double> scratch_;

    std::int64_t evaluations_ = 0;
    std::int64_t generation_ = 0;
    double best_ = HUGE_VAL;
    std::vector<double> best_point_;
    double start_time_;
    std::optional<std::int64_t> solved_at_;
    double solved_time_ = 0;

    std::vector<std::int64_t> curve_evaluations_;
    std::vector<double> curve_best_;
    /// Until this evaluation, an improvement replaces the last row of the curve.
    std::int64_t row_ends_ = 0;
};

}  // namespace sbstlab::optimization
