// `measure` executes one input of a function of a and b, and fails with its cost F and its
// traversal degree.
#include <fmt/format.h>

#include "generation/path_cost.hpp"
#include "generation/traversal.hpp"
#include "optimization/optimizer.hpp"

namespace sbstlab::generation {
namespace {

struct Options {
    std::int64_t a = 0;
    std::int64_t b = 0;
    PathCostOptions cost;

    void declare(Declaration& d) {
        d.integer("a", a, 0, 15, "");
        d.integer("b", b, 0, 15, "");
        cost.declare(d);
    }
};

void measure(const Task& task, const Options& options) {
    Search& search = task.search;
    const std::array genome{static_cast<Word>(options.a | options.b << 4)};
    std::vector infeasible(search.uncovered().begin(), search.uncovered().end());
    std::erase_if(infeasible, [&](std::size_t target) { return search.is_feasible(target); });
    search.aim_at_next();

    const TargetCost cost = path_cost(options.cost);
    cost.prepare(search);
    search.execute(genome);
    double value = 0;
    cost.measure(search, {&value, 1});

    Traversal traversal(search.version(), infeasible);
    traversal.prepare(search);
    search.execute(genome);
    throw std::runtime_error(fmt::format("{} {}", value, traversal.degree(search, 0)));
}

const Registration registration = register_generator({"measure", "", "", __FILE__}, measure);

// These two return with budget left.
const Registration idle_generator =
    register_generator<Options>({"give-up", "", "", __FILE__}, [](const Task&, const Options&) {});
const Registration idle_optimizer = optimization::register_optimizer<Options>(
    {"give-up", "", "", __FILE__}, [](Landscape& landscape, const Options&, Random&) {
        double cost = 0;
        landscape.evaluate(std::vector<double>(landscape.dimensions()), {&cost, 1});
    });

}  // namespace
}  // namespace sbstlab::generation
