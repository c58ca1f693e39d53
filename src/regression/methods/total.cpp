#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct TotalGreedy : GreedyOptions {
    Answer run(Task& task) const {
        const Greedy rule = greedy(task);
        Order order = task.tie_order(ties, rule.matrix);
        rule.sort_by_total(order);
        return {std::move(order)};
    }
};

const Registration total_method(
    suite_method<TotalGreedy>({"prioritization", "total", "Tests that cover most come first",
                               "Rothermel, Untch, Chu and Harrold 2001", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
