#include "regression/best_order.hpp"
#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct OptimalOrder {
    enum class Search { exact, greedy };

    Features features;
    Ties ties = Ties::random;
    Search search = Search::exact;
    std::int64_t steps = BestOrder::default_steps;

    void declare(Declaration& d) {
        features.declare_unit(d);
        declare_ties(d, ties);
        d.choice("search", search, {"exact", "greedy"},
                 "Branch and bound, or additional greedy on the faults. Either way, the metric "
                 "proven says whether no order is better");
        d.integer("steps", steps, 0, 1e12,
                  "Comparisons of two tests that branch and bound may make");
    }

    Answer run(Task& task, const Matrix& faults) const {
        const BestOrder& best = best_order(task, faults, steps);
        const Order tests = task.tie_order(ties, faults);
        Order order =
            Greedy{faults, {}, {}, Reset::never, task.limits(), task.tie_breaker(ties)}.pick(tests);
        bool as_good = sum_of_positions(faults, order) <= sum_of_positions(faults, best.start);
        if (!as_good && search == Search::exact) {
            order = best.start;
            as_good = true;
        }
        append_rest(order, tests);
        return {std::move(order), as_good && best.proven};
    }
};

const Registration optimal_method(suite_method<OptimalOrder>(
    {"prioritization", "optimal", "Knows the faults, and so bounds the APFD of the others",
     "Rothermel, Untch, Chu and Harrold 2001", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
