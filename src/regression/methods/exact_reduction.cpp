#include <fmt/format.h>

#include <algorithm>

#include "regression/cover_solver.hpp"
#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct ExactReduction : TiedOptions {
    bool per_cost = false;
    std::int64_t nodes = 10'000;

    void declare(Declaration& d) {
        TiedOptions::declare(d);
        declare_per_cost(d, per_cost);
        d.integer("nodes", nodes, 0, 2e9,
                  "Nodes of branch and bound after which the best cover so far is taken, unproven");
    }

    void check(const Task& task) const { task.costs(per_cost); }

    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        const auto costs = task.costs(per_cost);
        const auto cost = [&](TestIndex test) { return costs.empty() ? 1 : costs[test]; };
        // The solver sees each distinct row once. Its cheapest test stands for it.
        Order tests = task.tie_order(ties, matrix);
        std::ranges::stable_sort(tests, {}, cost);
        Order test_of_row(matrix.rows().size());
        for (auto i = tests.size(); i-- > 0;) test_of_row[matrix.row_of(tests[i])] = tests[i];

        const Cover& cover =
            task.shared(features, fmt::format("cover {} {}", per_cost, nodes), [&] {
                std::vector<double> row_costs(test_of_row.size());
                std::ranges::transform(test_of_row, row_costs.begin(), cost);
                return solve_cover(matrix, row_costs, nodes, task.tools(), task.limits());
            });
        Order kept(cover.rows.size());
        std::ranges::transform(cover.rows, kept.begin(),
                               [&](auto row) { return test_of_row[row]; });
        if (cover.proven) return {std::move(kept), true};

        const auto total = [&](const Order& some) {
            double sum = 0;
            for (const TestIndex test : some) sum += cost(test);
            return sum;
        };
        Order greedy = Greedy{matrix, {}, costs, Reset::never, task.limits()}.pick(tests);
        return {kept.empty() || total(greedy) < total(kept) ? greedy : kept, false};
    }
};

const Registration exact_reduction_method(suite_method<ExactReduction>(
    {"reduction", "exact", "The fewest or cheapest tests that cover all, by integer programming",
     "CBC, by Forrest and Lougee-Heimer 2005", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
