#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

/// Shares of its past that a running failure rate keeps at each version.
constexpr std::array failure_memories{0.0, 0.5, 0.9};
/// A constant, the failure rates, that of the tests which cover the same units, and the width.
using Traits = std::array<double, failure_memories.size() + 3>;
/// Where training has little to go on, a recent failure predicts the next.
constexpr Traits prior_model{0, 0, 0.5, 0.5, 0.1, 0.01};

/// What is known of each test before a version runs.
class TestTraits {
public:
    explicit TestTraits(const Matrix& coverage)
        : coverage_(coverage), covering_(coverage.tests_per_column()), traits_(coverage.tests()) {
        const double units = std::max<double>(coverage.columns(), 1);
        for (TestIndex test = 0; test < traits_.size(); ++test) {
            traits_[test].front() = 1;
            traits_[test].back() = static_cast<double>(coverage[test].size()) / units;
        }
    }

    void observe(std::span<const TestIndex> failed) {
        for (std::size_t i = 0; i < failure_memories.size(); ++i) {
            for (Traits& traits : traits_) traits[1 + i] *= failure_memories[i];
            for (const TestIndex test : failed) traits_[test][1 + i] += 1 - failure_memories[i];
        }
    }

    const std::vector<Traits>& current() {
        constexpr std::size_t long_rate = failure_memories.size();
        const Lists& rows = coverage_.rows();
        std::vector<double> by_row(rows.size());
        for (TestIndex test = 0; test < traits_.size(); ++test) {
            by_row[coverage_.row_of(test)] += traits_[test][long_rate];
        }
        std::vector<double> by_unit(covering_.size());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (by_row[row] == 0) continue;
            for (const std::uint32_t unit : rows[row])
                by_unit[unit] += by_row[row] / covering_[unit];
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            double worst = 0;
            for (const std::uint32_t unit : rows[row]) worst = std::max(worst, by_unit[unit]);
            by_row[row] = worst;
        }
        for (TestIndex test = 0; test < traits_.size(); ++test) {
            traits_[test][long_rate + 1] = by_row[coverage_.row_of(test)];
        }
        return traits_;
    }

private:
    const Matrix& coverage_;
    std::vector<std::uint32_t> covering_;
    std::vector<Traits> traits_;
};

double dot(const Traits& a, const Traits& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Least squares for "this test fails", pulled towards the prior model.
class FailureRegression {
public:
    explicit FailureRegression(double pull) {
        for (std::size_t i = 0; i < prior_model.size(); ++i) {
            gram_[i][i] = pull;
            moments_[i] = pull * prior_model[i];
        }
    }

    void train(const std::vector<Traits>& tests, std::span<const TestIndex> failed) {
        for (std::size_t i = 0; i < prior_model.size(); ++i) {
            for (const TestIndex test : failed) moments_[i] += tests[test][i];
            for (const Traits& traits : tests) {
                for (std::size_t j = 0; j < traits.size(); ++j)
                    gram_[i][j] += traits[i] * traits[j];
            }
        }
    }

    /// Gauss-Seidel, which converges because the matrix is positive definite.
    Traits solve() const {
        Traits model = prior_model;
        for (int sweep = 0; sweep < 10'000; ++sweep) {
            for (std::size_t i = 0; i < model.size(); ++i) {
                model[i] += (moments_[i] - dot(gram_[i], model)) / gram_[i][i];
            }
        }
        return model;
    }

private:
    std::array<Traits, prior_model.size()> gram_{};
    Traits moments_{};
};

struct LearnedOrder : TiedOptions {
    std::int64_t window = 50;
    double ridge = 1;

    void declare(Declaration& d) {
        TiedOptions::declare(d);
        d.integer("window", window, 1, 1e6, "How many of the latest failing versions to train on");
        d.real("ridge", ridge, 1e-6, 1e9, "Pull of the model towards recent failures first");
    }

    void check(const Task& task) const { task.history(); }

    /// Each version is predicted from those before it, as the next one will be.
    std::vector<double> predict(const Task& task) const {
        const Matrix& history = task.history();
        const Lists failed = history.tests_by_column();
        TestTraits traits(task.matrix(features));
        FailureRegression regression(ridge);
        for (std::size_t version = 0; version < failed.size(); ++version) {
            task.limits().check();
            if (version > 0 && version + window >= failed.size()) {
                regression.train(traits.current(), failed[version]);
            }
            traits.observe(failed[version]);
        }
        const Traits model = regression.solve();
        std::vector<double> risks(task.size());
        std::ranges::transform(traits.current(), risks.begin(),
                               [&](const Traits& test) { return dot(model, test); });
        return risks;
    }

    Answer run(Task& task) const {
        const auto& risks = task.shared(features, fmt::format("risks {} {}", window, ridge),
                                        [&] { return predict(task); });
        Order order = task.tie_order(ties, task.matrix(features));
        std::ranges::stable_sort(order, std::greater(),
                                 [&](TestIndex test) { return risks[test]; });
        return {std::move(order)};
    }
};

const Registration history_method(suite_method<LearnedOrder>(
    {"prioritization", "history", "Learns from earlier versions which tests fail next",
     "After Kim and Porter 2002, and Bertolino et al. 2020", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
