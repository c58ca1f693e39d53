#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/files.hpp"
#include "regression/instructions.hpp"
#include "regression/method.hpp"

namespace sbstlab::suites::fixture {

using Rows = std::vector<std::vector<UnitId>>;
using Keys = std::map<std::string, std::string>;

inline std::string lines_of(const Rows& rows) {
    std::string text;
    for (const auto& row : rows) text += fmt::format("{}\n", fmt::join(row, " "));
    return text;
}

inline Value map_of(const Keys& keys) {
    std::vector<Value::Entry> entries;
    for (const auto& [key, text] : keys) entries.push_back({key, {}, Value::scalar({}, key, text)});
    return Value::map({}, "", entries);
}

/// Ascending rows, dense or sparse, with repeated and empty ones among them.
inline Rows random_rows(Random& random, std::size_t most_tests = 30, std::size_t most_units = 150) {
    const std::size_t units = 1 + random.below(most_units);
    const double density = std::array{0.015, 0.1, 0.5, 0.9}[random.below(4)];
    Rows rows(1 + random.below(most_tests));
    for (std::size_t test = 0; test < rows.size(); ++test) {
        for (UnitId unit = 0; unit < units; ++unit) {
            if (random.chance(density)) rows[test].push_back(unit);
        }
        if (random.chance(0.25)) rows[test] = Rows::value_type(rows[random.below(rows.size())]);
    }
    return rows;
}

/// Calls `check(random)` so many times, going through the instruction levels in turn.
template <class Check>
void for_cases(int cases, const Check& check) {
    for (int seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        limit_instructions(static_cast<Instructions>(seed % 3));
        Random random(seed);
        check(random);
    }
    limit_instructions(Instructions::avx512);
}

/// A suite folder, run as the engine would run it.
class Lab {
public:
    explicit Lab(const Keys& files, const Keys& item = {}) {
        for (const auto& [name, text] : files) write_file(folder_.path() / name, text);
        const auto build = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
        subject_ = std::make_shared<SuiteSubject>(SubjectEntry{name_, folder_.path(), map_of(item)},
                                                  Environment{{}, build / "bin"});
    }
    explicit Lab(const Rows& rows) : Lab(Keys{{"line.txt", lines_of(rows)}}) {}

    const SuiteSubject& subject() const { return *subject_; }

    /// `method` is a name of the prioritization study, or STUDY/NAME.
    Record record(const std::string& method, const Keys& keys = {}, std::int64_t seed = 1) const {
        const Study& study = study_of(method);
        const Method& found =
            find_method(study.name, Value::scalar({}, "", method.substr(method.find('/') + 1)));
        const Settings settings = read_settings(found.parameters, map_of(keys));
        const Settings study_settings = read_settings(study.parameters, map_of(study_keys));
        found.check(*subject_, settings);
        return found.run({*subject_, name_, found, settings, study_settings, seed, budget});
    }

    Order tests(const std::string& method, const Keys& keys = {}, std::int64_t seed = 1) const {
        return tests_of(record(method, keys, seed));
    }

    double metric(const std::string& name, const std::string& method, const Keys& keys = {},
                  std::int64_t seed = 1) const {
        const auto& metrics = study_of(method).metrics;
        return record(method, keys, seed)
            .metrics.at(std::ranges::find(metrics, name, &Metric::name) - metrics.begin());
    }

    Budget budget;
    Keys study_keys;

private:
    static const Study& study_of(const std::string& method) {
        const auto slash = method.find('/');
        return find_study(Value::scalar(
            {}, "", slash == method.npos ? "prioritization" : method.substr(0, slash)));
    }

    ScratchFolder folder_;
    std::string name_ = "suite";
    std::shared_ptr<const SuiteSubject> subject_;
};

/// Repeatedly takes the first of the remaining tests with the greatest `score(test, order)`.
template <class Score>
Order by_greatest(std::size_t tests, const Score& score) {
    Order order;
    for (Order left = first_tests(tests); !left.empty();) {
        auto best = left.begin();
        auto best_score = score(*best, order);
        for (auto test = left.begin() + 1; test != left.end(); ++test) {
            if (auto rival = score(*test, order); best_score < rival) {
                best = test;
                best_score = std::move(rival);
            }
        }
        order.push_back(*best);
        left.erase(best);
    }
    return order;
}

inline std::size_t shared_units(const std::vector<UnitId>& a, const std::vector<UnitId>& b) {
    std::vector<UnitId> both;
    std::ranges::set_intersection(a, b, std::back_inserter(both));
    return both.size();
}

inline double jaccard(const std::vector<UnitId>& a, const std::vector<UnitId>& b) {
    const double both = shared_units(a, b);
    const double either = a.size() + b.size() - both;
    return either == 0 ? 0 : (either - both) / either;
}

inline const Keys first_ties{{"ties", "first"}};

/// The lecture's four tests over eight units.
inline const Rows lecture{{2, 3, 4, 5}, {5, 6, 7}, {5, 8}, {1, 2}};

}  // namespace sbstlab::suites::fixture
