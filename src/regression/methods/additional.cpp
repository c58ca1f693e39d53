#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct AdditionalGreedy : GreedyOptions {
    Reset reset = Reset::stalled;

    void declare(Declaration& d) {
        GreedyOptions::declare(d);
        d.choice("reset", reset, {"stalled", "full", "never"},
                 "Coverage starts afresh when no test adds any, only when all units are covered, "
                 "or never. Tests that add nothing follow in the order of ties");
    }

    Answer run(Task& task) const {
        const Greedy rule = greedy(task, reset);
        const Order candidates = task.tie_order(ties, rule.matrix);
        Order order = rule.pick(candidates);
        append_rest(order, candidates);
        return {std::move(order)};
    }
};

const Registration additional_method(suite_method<AdditionalGreedy>(
    {"prioritization", "additional", "The test that adds most coverage comes next",
     "Rothermel, Untch, Chu and Harrold 2001", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
