#include <algorithm>
#include <cmath>
#include <numeric>

#include "regression/best_order.hpp"
#include "regression/method.hpp"
#include "suite/metrics.hpp"

namespace sbstlab::suites {
namespace {

using Kind = Metric::Kind;
using Better = Metric::Better;
using Positions = std::vector<std::uint32_t>;

struct PrioritizationOptions {
    double cutoff = 1;

    void declare(Declaration& d) {
        d.real("cutoff", cutoff, 0, 1, "Share of the tests that there is time for, in napfd");
    }
};

/// An answer and what it finds.
struct Outcome {
    const Suite& suite;
    const Answer& answer;
    Positions faults;

    double proven() const { return answer.proven ? *answer.proven : not_applicable; }
};

double share_of(double part, double whole) { return whole > 0 ? part / whole : not_applicable; }

double share_found(const Positions& positions) {
    const auto missed = std::ranges::count(positions, 0);
    return share_of(std::ssize(positions) - missed, std::ssize(positions));
}

const Metric proven_metric{"proven", Kind::flag, Better::neither,
                           "For optimal and exact: false where the search ran out, so that the "
                           "answer is only the best found"};

const std::vector<Metric> order_metrics{
    {"apfd", Kind::share, Better::higher, "Average percentage of faults detected", true},
    {"apfdc", Kind::share, Better::higher, "APFD by cost instead of by position"},
    {"napfd", Kind::share, Better::higher, "APFD when only the cutoff share of the tests runs"},
    {"apsc", Kind::share, Better::higher, "APFD with the subject's units in place of faults", true},
    {"first_fault", Kind::count, Better::lower, "Tests until one fault is found"},
    {"last_fault", Kind::count, Better::lower, "Tests until all faults are found"},
    proven_metric,
    {"approximate", Kind::flag, Better::neither,
     "For bpn: true where a cycle had too many paths, so that the lightest were left out"},
    {"aor", Kind::real, Better::higher, "APFD as a share of the optimal APFD"},
    {"suite_tests", Kind::count, Better::neither, "Tests in the suite, or in this seed's sample"},
    {"suite_units", Kind::count, Better::neither, "The subject's units that those tests cover"},
    {"suite_faults", Kind::count, Better::neither, "Faults that they detect"},
    {"changed_units", Kind::count, Better::neither,
     "The subject's units that have changed, where all of the change can be placed"},
    {"network_size", Kind::count, Better::neither, "Classes or functions in the suite's network"},
    {"path_length", Kind::real, Better::neither,
     "Mean shortest path between its connected nodes, in either direction"},
    {"diameter", Kind::count, Better::neither, "The longest of those paths"},
    {"clustering", Kind::real, Better::neither, "Its mean clustering coefficient"}};

std::vector<double> score_order(const Outcome& outcome, double cutoff) {
    const auto& [suite, answer, faults] = outcome;
    const std::size_t size = suite.size();
    const auto in_time = static_cast<std::size_t>(std::ceil(cutoff * size - 1e-9));
    const Matrix& coverage = suite.coverage(suite.default_unit());
    return {average_percentage(faults, size),
            cost_cognizant_percentage(faults, answer.tests, suite.costs()),
            average_percentage(faults, in_time),
            average_percentage(first_positions(coverage, answer.tests), size),
            faults.empty() ? not_applicable : std::ranges::min(faults),
            faults.empty() ? not_applicable : std::ranges::max(faults),
            outcome.proven(),
            answer.approximate ? *answer.approximate : not_applicable};
}

double changed_units(const SuiteSubject& subject) {
    const std::string& unit = subject.pool().default_unit();
    if (!subject.has_change(unit)) return not_applicable;
    const auto change = subject.change(unit);
    return change->unplaced.empty() ? static_cast<double>(change->ids.size()) : not_applicable;
}

/// The ratio to optimal, and the sizes of the suite and its network that may explain it.
void add_context(const SuiteSubject& subject, const Task& task, const Matrix& faults,
                 std::vector<double>& metrics) {
    if (!subject.is_answer_only()) {
        const Order& best = best_order(task, faults, BestOrder::default_steps).start;
        const double optimal = average_percentage(first_positions(faults, best), task.size());
        metrics.insert(metrics.end(),
                       {metrics.front() / optimal, static_cast<double>(task.size()),
                        static_cast<double>(task.matrix({}).columns()),
                        static_cast<double>(faults.columns()), changed_units(subject)});
        if (const WeightedNetwork* network = subject.network()) {
            const Shape& shape = task.shared_by_samples(
                "shape", [&] { return shape_of(network->graph, task.limits()); });
            metrics.insert(metrics.end(), {static_cast<double>(network->nodes.size()),
                                           shape.path_length, shape.diameter, shape.clustering});
        }
    }
    metrics.resize(order_metrics.size(), not_applicable);
}

const std::vector<Metric> subset_metrics{
    {"kept", Kind::count, Better::lower, "Tests kept", true},
    {"kept_share", Kind::share, Better::lower, "Share of the tests kept"},
    {"cost_share", Kind::share, Better::lower, "Share of the cost kept"},
    {"faults_lost", Kind::count, Better::lower, "Faults that no kept test detects", true},
    {"fault_share", Kind::share, Better::higher, "Share of the faults still detected"},
    {"coverage", Kind::share, Better::higher, "Share of the method's units still covered"},
    proven_metric};

std::vector<double> score_subset(const Outcome& outcome, const Matrix& coverage) {
    const auto& [suite, answer, faults] = outcome;
    const std::vector<double>& costs = suite.costs();
    double cost = 0;
    for (const TestIndex test : answer.tests) cost += costs.empty() ? 0 : costs[test];
    const auto kept = static_cast<double>(answer.tests.size());
    return {kept,
            share_of(kept, suite.size()),
            share_of(cost, std::accumulate(costs.begin(), costs.end(), 0.0)),
            faults.empty() ? not_applicable : std::ranges::count(faults, 0),
            share_found(faults),
            share_found(first_positions(coverage, answer.tests)),
            outcome.proven()};
}

std::vector<std::vector<DetailColumn>> details_of(const Outcome& outcome) {
    using Integers = std::vector<std::int64_t>;
    Integers rows;
    rows.reserve(outcome.answer.tests.size());
    for (const TestIndex test : outcome.answer.tests)
        rows.push_back(outcome.suite.row_in_files(test) + 1);
    const Matrix& faults = outcome.suite.faults();
    std::vector<std::string> ids;
    ids.reserve(faults.columns());
    for (const UnitId id : faults.ids()) ids.push_back(std::to_string(id));
    const auto exposing = faults.tests_per_column();
    return {{std::move(rows)},
            {std::move(ids), Integers(outcome.faults.begin(), outcome.faults.end()),
             Integers(exposing.begin(), exposing.end())}};
}

Study suite_study(std::string name, std::string summary) {
    using Type = DetailTable::Type;
    const bool orders = name == "prioritization";
    Study study{std::move(name), std::move(summary), orders ? order_metrics : subset_metrics};
    study.details = {
        {orders ? "order" : "kept_tests", {{"test"}}, "The tests, as 1-based lines of the suite"},
        {"detections",
         {{"fault", Type::text}, {"position"}, {"exposing_tests"}},
         "Where each fault is first detected, or 0 if it is lost"}};
    if (orders) {
        study.details[1].drawings = {
            {Drawing::Kind::detections, "fault", "position", "exposing_tests"}};
        study.details.push_back(
            {"network",
             {{"node", Type::text}, {"depends_on", Type::text}, {"weight", Type::real}, {"marked"}},
             "For bpn with seed 1, the changed and the most important nodes, and their heaviest "
             "links. A row without depends_on holds a node's importance, and marks a changed one",
             {{Drawing::Kind::network, "node", "depends_on", "weight"}}});
        study.parameters = parameters_of<PrioritizationOptions>();
    }
    study.subject_keys = {"unit", "sample"};
    study.layers = {"core", "search", "suite", "regression", "solver"};
    study.shipped = shipped_suites;
    study.open = [orders](const SubjectEntry& entry, const Environment& environment) {
        auto subject = std::make_shared<const SuiteSubject>(entry, environment);
        // Every order is stored with these, so a bad file must show before any run.
        if (orders) {
            subject->network();
            changed_units(*subject);
        }
        return subject;
    };
    return study;
}

const Registration prioritization_study(suite_study("prioritization",
                                                    "Order a suite so that it finds faults early"));
const Registration selection_study(suite_study("selection",
                                               "Keep the tests that a change can affect"));
const Registration reduction_study(
    suite_study("reduction", "Keep few tests that cover all that the suite covers"));

}  // namespace

Record run_on_suite(const Run& run, const Features& features,
                    const std::function<Answer(Task&, const Matrix&)>& answer_with) {
    const auto& subject = dynamic_cast<const SuiteSubject&>(run.subject);
    std::optional<Suite> sample;
    if (subject.is_sampled()) {
        sample.emplace(subject.pool(), subject.draw_sample(run.shared_random("sample")));
    }
    const Suite& suite = sample ? *sample : subject.pool();
    Task task(subject, suite, &run);
    Answer answer = answer_with(task, suite.faults());

    const bool orders = run.method.study == "prioritization";
    if (!orders) std::ranges::sort(answer.tests);
    const Outcome outcome{suite, answer, first_positions(suite.faults(), answer.tests)};
    Record record;
    record.metrics =
        orders
            ? score_order(outcome, options_from<PrioritizationOptions>(run.study_settings).cutoff)
            : score_subset(outcome, task.matrix(features));
    record.details = details_of(outcome);
    if (orders) {
        add_context(subject, task, suite.faults(), record.metrics);
        // It is the same for every seed.
        if (run.seed != 1) answer.network.clear();
        record.details.push_back(std::move(answer.network));
    }
    return record;
}

Order tests_of(const Record& record) {
    const auto& rows = std::get<std::vector<std::int64_t>>(record.details.at(0).at(0));
    Order tests(rows.size());
    std::ranges::transform(rows, tests.begin(), [](std::int64_t row) { return row - 1; });
    return tests;
}

}  // namespace sbstlab::suites
