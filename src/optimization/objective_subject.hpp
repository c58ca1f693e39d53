#pragma once

#include "core/study.hpp"
#include "optimization/objective.hpp"

namespace sbstlab::optimization {

/// An objective with its dimensions, bounds, shift and rotation fixed.
class ObjectiveSubject : public Subject {
public:
    /// `item` may hold dimensions, range and instance.
    ObjectiveSubject(Form form, const Value& item);

    Digest digest() const override;
    void freeze(const std::filesystem::path& folder) const override;

    const std::vector<Interval>& bounds() const { return bounds_; }
    double optimum() const { return form_.objective->optimum; }
    /// Where a moved form has its optimum.
    const std::vector<double>& shift() const { return shift_; }

    /// `scratch` is the caller's, so that threads can share the subject.
    double value(std::span<const double> point, std::vector<double>& scratch) const {
        return form_.objective->value(shift_.empty() ? point : moved(point, scratch));
    }

private:
    std::span<const double> moved(std::span<const double> point,
                                  std::vector<double>& scratch) const;

    Form form_;
    std::vector<Interval> bounds_;
    std::vector<double> shift_;
    /// Row by row.
    std::vector<double> rotation_;
};

std::shared_ptr<const Subject> open_objective(const SubjectEntry& entry, const Environment&);

}  // namespace sbstlab::optimization
