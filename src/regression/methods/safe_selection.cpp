#include <algorithm>

#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

struct SafeSelection {
    Features features;

    void declare(Declaration& d) { features.declare_unit(d); }

    void check(const Task& task) const { task.change(features); }

    Answer run(Task& task) const {
        const Change& change = task.change(features);
        Order tests = first_tests(task.size());
        if (!change.unplaced.empty()) return {std::move(tests)};
        const Matrix& all = task.matrix(features);
        const Matrix& changed = task.matrix({features.unit, Features::Scope::changed});
        // An empty row may be a test whose coverage was lost, as in a child process.
        const bool keep_unmeasured = change.from_diff && !change.ids.empty();
        std::erase_if(tests, [&](TestIndex test) {
            return changed[test].empty() && !(keep_unmeasured && all[test].empty());
        });
        return {std::move(tests)};
    }
};

const Registration safe_selection_method(
    suite_method<SafeSelection>({"selection", "safe", "Keeps every test that can reach the change",
                                 "Rothermel and Harrold 1996", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
