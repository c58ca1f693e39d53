#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct RandomOrder {
    Features features;

    void declare(Declaration& d) { features.declare_unit(d); }

    Answer run(Task& task) const { return {task.tie_order(Ties::random, task.matrix(features))}; }
};

const Registration random_order_method(
    suite_method<RandomOrder>({"prioritization", "random", "Any order, each as likely",
                               "Rothermel, Untch, Chu and Harrold 2001", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
