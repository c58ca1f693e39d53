#include <cmath>

#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct RandomSelection {
    Features features;
    double share = 0.5;

    void declare(Declaration& d) {
        features.declare_unit(d);
        d.real("share", share, 0, 1, "Share of the tests to keep");
    }

    Answer run(Task& task) const {
        Order tests = task.tie_order(Ties::random, task.matrix(features));
        tests.resize(std::llround(share * static_cast<double>(tests.size())));
        return {std::move(tests)};
    }
};

const Registration random_selection_method(suite_method<RandomSelection>(
    {"selection", "random",
     "Keeps a share of the tests, whatever changed; a share of 1 retests all",
     "Graves, Harrold, Kim, Porter and Rothermel 2001", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
