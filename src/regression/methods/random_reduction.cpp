#include "regression/method.hpp"
#include "suite/metrics.hpp"

namespace sbstlab::suites {
namespace {

struct RandomReduction {
    Features features;

    void declare(Declaration& d) { features.declare(d); }

    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        return {tests_that_add(matrix, task.tie_order(Ties::random, matrix))};
    }
};

const Registration random_reduction_method(suite_method<RandomReduction>(
    {"reduction", "random", "Keeps each test, in random order, that adds coverage", "", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
