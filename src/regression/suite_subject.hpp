#pragma once

#include <any>
#include <optional>

#include "core/study.hpp"
#include "regression/graph.hpp"
#include "suite/change.hpp"
#include "suite/suite.hpp"

namespace sbstlab::suites {

/// A change that a command names in place of the folder's own.
struct GivenChange {
    std::optional<std::vector<UnitId>> ids;
    std::optional<std::vector<FileDiff>> diff;
};

class SuiteSubject : public Subject {
public:
    /// Reads `unit` and `sample` from the entry's item.
    SuiteSubject(const SubjectEntry& entry, const Environment& environment, GivenChange given = {});

    Digest digest() const override;
    void freeze(const std::filesystem::path& folder) const override;

    const Suite& pool() const { return pool_; }
    bool is_sampled() const { return sample_size_ > 0 || adequate_sample_; }
    /// The tests of one sub-suite, ascending.
    Order draw_sample(Random random) const;

    /// The change in units of the kind `unit`. Throws an InputError if there is none.
    std::shared_ptr<const Change> change(const std::string& unit) const;
    bool has_change(const std::string& unit) const;
    /// Null if the suite has none.
    const WeightedNetwork* network() const;
    /// A single answer is not compared with the best one, nor its network measured.
    void answer_only() { answer_only_ = true; }
    bool is_answer_only() const { return answer_only_; }
    const std::filesystem::path& tools() const { return tools_; }

    /// What runs share, such as a clustering. `key` holds all that decides the result.
    template <class Compute>
    auto shared(const std::string& key, const Compute& compute) const {
        using Pointer = std::shared_ptr<const decltype(compute())>;
        const auto held = shared_.get(
            key, [&] { return std::any(std::make_shared<const decltype(compute())>(compute())); });
        return std::any_cast<Pointer>(*held);
    }

private:
    Change read_change(const std::string& unit) const;

    Suite pool_;
    std::filesystem::path tools_;
    GivenChange given_;
    std::size_t sample_size_ = 0;
    bool adequate_sample_ = false;
    bool answer_only_ = false;
    OnceCache<int, std::optional<WeightedNetwork>> network_{1};
    OnceCache<std::string, std::any> shared_{256};
};

std::vector<ShippedSubject> shipped_suites(const Environment& environment);

}  // namespace sbstlab::suites
