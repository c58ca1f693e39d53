#pragma once

#include <concepts>
#include <functional>

#include "core/registry.hpp"
#include "regression/task.hpp"

namespace sbstlab::suites {

/// The suite in order, or the part of it to keep.
struct Answer {
    Order tests;
    /// For methods that seek an optimum: whether they proved that this is one.
    std::optional<bool> proven;
    /// For methods that propagate: whether they left paths out.
    std::optional<bool> approximate;
    /// The columns of the detail table `network`, if the method drew on one.
    std::vector<DetailColumn> network;
};

/// The options that most methods start from.
struct TiedOptions {
    Features features;
    Ties ties = Ties::random;

    void declare(Declaration& d) {
        features.declare(d);
        declare_ties(d, ties);
    }
};

struct GreedyOptions : TiedOptions {
    Weighting weight = Weighting::uniform;
    bool per_cost = false;

    void declare(Declaration& d) {
        TiedOptions::declare(d);
        declare_weight(d, weight);
        declare_per_cost(d, per_cost);
    }

    void check(const Task& task) const {
        task.weights(features, weight);
        task.costs(per_cost);
    }

    Greedy greedy(Task& task, Reset reset = Reset::stalled) const {
        return {task.matrix(features), task.weights(features, weight), task.costs(per_cost), reset,
                task.limits(),         task.tie_breaker(ties)};
    }
};

struct MethodText {
    std::string study;
    std::string name;
    std::string summary;
    std::string citation;
    std::string source;
};

/// Draws the run's sample, asks for the answer and scores it. The matrix holds the faults.
Record run_on_suite(const Run& run, const Features& features,
                    const std::function<Answer(Task&, const Matrix&)>& answer);

/// The tests of a record's answer, as lines of the suite's files counted from 0.
Order tests_of(const Record& record);

/// Makes a method from a struct of its options:
///
///     Features features;
///     void declare(Declaration&);
///     Answer run(Task&) const;
///     void check(const Task&) const;  // optional: asks for what else the run needs
///
/// Only a method that declares `run(Task&, const Matrix& faults)` instead is shown the faults.
template <class Options>
Method suite_method(MethodText text) {
    const auto run = [](const Run& run) {
        const auto options = options_from<Options>(run.settings);
        return run_on_suite(run, options.features, [&](Task& task, const Matrix& faults) {
            if constexpr (requires { options.run(task); }) {
                return options.run(task);
            } else {
                return options.run(task, faults);
            }
        });
    };
    const auto check = [](const Subject& any, const Settings& settings) {
        const auto& subject = dynamic_cast<const SuiteSubject&>(any);
        const auto options = options_from<Options>(settings);
        const Task task(subject, subject.pool(), nullptr);
        task.matrix(options.features);
        if constexpr (requires { options.check(task); }) options.check(task);
        if constexpr (!requires(Task& own) { options.run(own); }) {
            subject.pool().file("faults.txt", "a method that knows the faults");
        }
    };
    return {std::move(text.study),
            std::move(text.name),
            std::move(text.summary),
            std::move(text.citation),
            std::move(text.source),
            parameters_of<Options>(),
            run,
            check};
}

}  // namespace sbstlab::suites
