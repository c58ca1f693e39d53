// pagmo_optimize ALGORITHM FUNCTION RUNS GENERATIONS: runs pagmo's sga or bee_colony on 50 points
// in 30 dimensions, and prints each run's evaluations and best value.
#include <iostream>
#include <map>
#include <numeric>
#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/bee_colony.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <pagmo/problems/griewank.hpp>
#include <pagmo/problems/rastrigin.hpp>
#include <pagmo/problems/rosenbrock.hpp>

namespace {

constexpr unsigned dimensions = 30;

struct Sphere {
    pagmo::vector_double fitness(const pagmo::vector_double& x) const {
        return {std::inner_product(x.begin(), x.end(), x.begin(), 0.0)};
    }
    std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
        return {pagmo::vector_double(dimensions, -100), pagmo::vector_double(dimensions, 100)};
    }
};

pagmo::algorithm make_algorithm(const std::string& name, unsigned generations, unsigned seed) {
    if (name == "bee_colony") return pagmo::algorithm(pagmo::bee_colony(generations, 1500, seed));
    return pagmo::algorithm(
        pagmo::sga(generations, 0.9, 1, 0.02, 1, 2, "single", "uniform", "tournament", seed));
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 5) throw std::invalid_argument("usage: ALGORITHM FUNCTION RUNS GENERATIONS");
    const std::map<std::string, pagmo::problem> problems{
        {"sphere", pagmo::problem(Sphere{})},
        {"rastrigin", pagmo::problem(pagmo::rastrigin(dimensions))},
        {"griewank", pagmo::problem(pagmo::griewank(dimensions))},
        {"rosenbrock", pagmo::problem(pagmo::rosenbrock(dimensions))}};
    for (unsigned seed = 1; seed <= std::stoul(arguments[3]); ++seed) {
        // With the same seed, the algorithm would repeat the draws that made the population.
        const auto algorithm = make_algorithm(arguments[1], std::stoul(arguments[4]), ~seed);
        const auto last = algorithm.evolve(pagmo::population(problems.at(arguments[2]), 50, seed));
        std::cout << last.get_problem().get_fevals() << ' ' << last.champion_f()[0] << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
