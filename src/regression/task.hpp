#pragma once

#include <optional>
#include <string>

#include "regression/suite_subject.hpp"
#include "regression/weights.hpp"

namespace sbstlab::suites {

/// Which units a method looks at.
struct Features {
    enum class Scope { all, changed };

    std::string unit = "auto";
    Scope scope = Scope::all;

    void declare_unit(Declaration& d);
    void declare(Declaration& d);
};

enum class Ties { random, first, total };

void declare_ties(Declaration& d, Ties& ties);
void declare_weight(Declaration& d, Weighting& weight);
void declare_per_cost(Declaration& d, bool& per_cost);

/// What a method may know in one run: the suite, or this seed's sample of it, without its faults.
/// Whatever the suite lacks throws an InputError.
class Task {
public:
    /// `suite` is the subject's pool or a sample of it. Without a `run`, it only serves checks.
    Task(const SuiteSubject& subject, const Suite& suite, const Run* run);

    std::size_t size() const { return suite_.size(); }
    const std::string& unit(const Features& features) const;
    /// Valid for the life of the task.
    const Matrix& matrix(const Features& features) const;
    const Weights& weights(const Features& features, Weighting weighting) const;
    const Change& change(const Features& features) const;
    /// Positive, by test. Empty unless `wanted`.
    std::span<const double> costs(bool wanted) const;
    const std::vector<std::string>& inputs() const { return suite_.inputs(); }
    const Matrix& history() const { return suite_.history(); }

    /// What the suite offers, for a method that takes whatever there is.
    const std::vector<std::string>& units() const { return suite_.units(); }
    bool has_file(const std::string& name) const { return suite_.find_file(name).has_value(); }
    bool has_change(const std::string& unit) const { return subject_.has_change(unit); }
    const WeightedNetwork& network() const;

    /// All tests, with the winner of any tie before the loser.
    Order tie_order(Ties ties, const Matrix& matrix);

    /// For methods that meet the same tie again and again: one order would favour one side always.
    Random* tie_breaker(Ties ties) { return ties == Ties::random ? &random_ : nullptr; }

    Random& random() { return random_; }
    Random shared_random(std::string_view purpose) const { return run_->shared_random(purpose); }
    /// Names what shared_random derives from, for the key of a result that uses it.
    std::string stream() const { return run_->subject_name + ' ' + std::to_string(run_->seed); }
    const Budget& budget() const { return run_->budget; }
    const Limits& limits() const { return run_->limits; }
    const std::filesystem::path& tools() const { return subject_.tools(); }

    /// Computed once for all runs on the subject that give the same `key`.
    template <class Compute>
    const auto& shared_by_samples(const std::string& key, const Compute& compute) const {
        const auto result = subject_.shared(key, compute);
        in_use_.push_back(result);
        return *result;
    }

    /// Computed once for all runs on these tests and features that give the same `key`.
    template <class Compute>
    const auto& shared(const Features& features, const std::string& key,
                       const Compute& compute) const {
        return shared_by_samples(full_key(features, key), compute);
    }

private:
    std::string full_key(const Features& features, const std::string& key) const;

    const SuiteSubject& subject_;
    const Suite& suite_;
    const Run* run_;
    Random random_;
    /// Keeps alive what the subject's cache may forget.
    mutable std::vector<std::shared_ptr<const void>> in_use_;
};

}  // namespace sbstlab::suites
