#include <algorithm>
#include <numeric>

#include "regression/method.hpp"
#include "regression/permutation.hpp"
#include "search/evolution.hpp"
#include "suite/metrics.hpp"

namespace sbstlab::suites {
namespace {

constexpr std::int64_t default_generations = 100;

class OrderProblem {
public:
    using Gene = TestIndex;

    OrderProblem(const Matrix& matrix, const Task& task)
        : matrix_(matrix), limits_(task.limits()), crossover_(matrix.tests()) {
        const Budget& budget = task.budget();
        evaluations_left_ = budget.evaluations.value_or(INT64_MAX);
        generations_left_ =
            budget.generations.value_or(budget.evaluations ? INT64_MAX : default_generations);
    }

    std::size_t width() const { return matrix_.tests(); }
    const Order& best() const { return best_; }

    void initialise(std::span<TestIndex> population, Random& random) {
        for (std::size_t at = 0; at < population.size(); at += width()) {
            const auto order = population.subspan(at, width());
            std::iota(order.begin(), order.end(), 0);
            random.shuffle(order);
        }
        best_.assign(population.data(), population.data() + width());
    }

    bool evaluate(std::span<const TestIndex> population, std::span<double> fitness) {
        if (matrix_.columns() == 0 || width() == 1) return false;
        for (std::size_t i = 0; i < fitness.size(); ++i) {
            if (evaluations_left_-- <= 0) return false;
            limits_.check();
            const auto order = population.subspan(i * width(), width());
            fitness[i] = average_percentage(first_positions(matrix_, order), width());
            if (fitness[i] <= best_fitness_) continue;
            best_fitness_ = fitness[i];
            best_.assign(order.begin(), order.end());
        }
        return generations_left_-- > 0;
    }

    void cross(TestIndex* first, TestIndex* second, Random& random) {
        crossover_(first, second, 1 + random.below(width() - 1));
    }

    void mutate(TestIndex* order, Random& random) const {
        const std::size_t one = random.below(width());
        std::swap(order[one], order[(one + 1 + random.below(width() - 1)) % width()]);
    }

private:
    const Matrix& matrix_;
    const Limits& limits_;
    PrefixCrossover crossover_;
    std::int64_t evaluations_left_ = 0;
    std::int64_t generations_left_ = 0;
    Order best_;
    double best_fitness_ = 0;
};

struct GeneticOrder {
    Features features;
    /// APSC differs too little between orders for a roulette to tell them apart.
    EvolutionOptions evolution{.mutation_rate = 0.1,
                               .selection = EvolutionOptions::Selection::tournament};

    void declare(Declaration& d) {
        features.declare(d);
        evolution.declare(d);
    }

    Answer run(Task& task) const {
        OrderProblem problem(task.matrix(features), task);
        Evolution(problem, evolution).run(task.random());
        return {problem.best()};
    }
};

const Registration genetic_method(suite_method<GeneticOrder>(
    {"prioritization", "genetic", "Evolves orders towards early coverage (APSC)",
     "Li, Harman and Hierons 2007", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
