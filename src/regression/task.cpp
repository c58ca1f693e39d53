#include "regression/task.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace sbstlab::suites {

void Features::declare_unit(Declaration& d) {
    d.text("unit", unit,
           "A coverage file of the suite, such as line or branch, or inputs; auto is the "
           "subject's own");
}

void Features::declare(Declaration& d) {
    declare_unit(d);
    d.choice("scope", scope, {"all", "changed"}, "Which units count");
}

void declare_ties(Declaration& d, Ties& ties) {
    d.choice("ties", ties, {"random", "first", "total"},
             "Who wins a tie: any test, the first in the suite, or the one that covers most");
}

void declare_weight(Declaration& d, Weighting& weight) {
    d.choice("weight", weight, {"uniform", "inverse", "complement", "log", "supplied"},
             "Worth of a unit that c of n tests cover: 1, 1/c, 1 - c/n, ln(n/c), or as in "
             "weights.txt");
}

void declare_per_cost(Declaration& d, bool& per_cost) {
    d.flag("per_cost", per_cost, "Weigh each test by its cost in costs.txt");
}

Task::Task(const SuiteSubject& subject, const Suite& suite, const Run* run)
    : subject_(subject), suite_(suite), run_(run), random_(run ? run->random() : Random(0)) {}

std::string Task::full_key(const Features& features, const std::string& key) const {
    const std::string sample = &suite_ == &subject_.pool() ? "pool" : stream();
    return fmt::format("{}/{}/{}/{}", sample, unit(features), static_cast<int>(features.scope),
                       key);
}

const std::string& Task::unit(const Features& features) const {
    return lower_case(features.unit) == "auto" ? suite_.default_unit()
                                               : suite_.find_unit(features.unit);
}

const Change& Task::change(const Features& features) const {
    const auto change = subject_.change(unit(features));
    in_use_.push_back(change);
    return *change;
}

const Matrix& Task::matrix(const Features& features) const {
    const Matrix& all = suite_.coverage(unit(features));
    if (features.scope == Features::Scope::all) return all;
    const Change& changed = change(features);
    if (!changed.unplaced.empty()) return all;
    return shared(features, "matrix", [&] { return all.of_units(changed.ids); });
}

const Weights& Task::weights(const Features& features, Weighting weighting) const {
    const Matrix& covered = matrix(features);
    return shared(features, fmt::format("weights {}", static_cast<int>(weighting)), [&] {
        if (weighting != Weighting::supplied) return weights_of(covered, weighting);
        const std::string& kind = unit(features);
        const auto found = suite_.find_unit_file(kind, "weights");
        const auto name = kind == suite_.first_unit() ? "weights.txt" : kind + ".weights.txt";
        const auto path = found ? *found : suite_.file(name, "weight: supplied");
        return weights_of(covered, weighting, read_unit_weights(path));
    });
}

std::span<const double> Task::costs(bool wanted) const {
    if (!wanted) return {};
    suite_.file("costs.txt", "per_cost");
    return shared({}, "costs", [&] {
        // A test too quick for its timer costs half of the cheapest that was timed.
        std::vector<double> costs = suite_.costs();
        double least = 0;
        for (const double cost : costs) {
            if (cost > 0 && (least == 0 || cost < least)) least = cost;
        }
        std::ranges::replace(costs, 0.0, least == 0 ? 1 : least / 2);
        return costs;
    });
}

const WeightedNetwork& Task::network() const {
    suite_.file("edges.tsv", "following dependencies");
    return *subject_.network();
}

Order Task::tie_order(Ties ties, const Matrix& matrix) {
    Order tests = first_tests(size());
    if (ties != Ties::first) random_.shuffle(tests);
    if (ties == Ties::total) Greedy{matrix}.sort_by_total(tests);
    return tests;
}

}  // namespace sbstlab::suites
