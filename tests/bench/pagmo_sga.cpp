// pagmo_sga LIBRARY RUNS: runs pagmo's sga on a plain subject, and prints its evaluations. The
// fitness is the subject's result, so pagmo pays for no instrumentation.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

namespace {

struct Subject {
    int (*call)(const int*) = nullptr;
    pagmo::vector_double lowest;
    pagmo::vector_double highest;

    pagmo::vector_double fitness(const pagmo::vector_double& genes) const {
        std::array<int, 9> inputs{};
        std::ranges::copy(genes, inputs.begin());
        return {-static_cast<double>(call(inputs.data()))};
    }
    std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
        return {lowest, highest};
    }
    pagmo::vector_double::size_type get_nix() const { return lowest.size(); }
};

}  // namespace

int main(int count, char** arguments) try {
    void* const library = count == 3 ? dlopen(arguments[1], RTLD_NOW) : nullptr;
    if (library == nullptr) throw std::invalid_argument("usage: pagmo_sga LIBRARY RUNS");
    const auto numbers = [&](const char* name) {
        return static_cast<const int*>(dlsym(library, name));
    };
    const int inputs = *numbers("input_count");
    const Subject subject{reinterpret_cast<int (*)(const int*)>(dlsym(library, "call_subject")),
                          {numbers("lowest"), numbers("lowest") + inputs},
                          {numbers("highest"), numbers("highest") + inputs}};
    unsigned long long evaluations = 0;
    for (unsigned seed = 1; seed <= std::stoul(arguments[2]); ++seed) {
        // pagmo's mutation rate is per gene; this gives an individual the chance 0.15.
        const pagmo::sga algorithm(200, 0.8, 1, 0.15 / inputs, 1, 2, "single", "uniform",
                                   "tournament", seed);
        evaluations +=
            algorithm.evolve(pagmo::population(subject, 100, seed)).get_problem().get_fevals();
    }
    std::cout << evaluations << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
