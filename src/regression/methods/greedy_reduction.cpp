#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct GreedyReduction : GreedyOptions {
    void declare(Declaration& d) {
        features.declare(d);
        declare_ties(d, ties);
        declare_per_cost(d, per_cost);
    }

    Answer run(Task& task) const {
        const Greedy rule = greedy(task, Reset::never);
        return {rule.pick(task.tie_order(ties, rule.matrix))};
    }
};

const Registration greedy_reduction_method(suite_method<GreedyReduction>(
    {"reduction", "greedy", "Keeps the test that adds most until all is covered", "Chvátal 1979",
     __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
