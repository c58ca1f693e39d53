#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/record.hpp"
#include "report/data/selector.hpp"
#include "stats/adjustment.hpp"

/// A spec's `analysis`, read. Whether its names exist in the plan is check_analysis's business,
/// since a half-finished job may lack any of them.
namespace sbstlab::report {

enum class Test { mann_whitney, log_rank, welch, z, pooled_z };
enum class Statistic { mean, median, sd, variance, min, max };
enum class Verdict { reproduced, contradicted, inconclusive };

const std::string& name_of(Test test);
const std::string& name_of(Statistic statistic);
const std::string& name_of(Verdict verdict);

/// How a difference is judged.
struct Rules {
    /// The first decides, and the others are shown. Empty leaves the choice to the report.
    std::vector<Test> tests;
    double alpha = 0.05;
    stats::Adjustment adjustment = stats::Adjustment::holm;
    /// Comparisons are adjusted within each subject, not over a whole table.
    bool by_subject = false;
};

/// An item of `tables`.
struct Layout {
    std::string name;
    std::string title;
    Selector where;
    /// Names of factors.
    std::vector<Value> rows;
    std::vector<Value> columns;
    std::vector<Value> pool;
    std::vector<Metric> metrics;
    std::vector<Statistic> statistics{Statistic::mean};
    /// Without any, nothing is tested.
    std::vector<Test> tests;
    std::optional<Selector> baseline;
    /// The statistics are of each subject's mean, and not of runs.
    bool over_subjects = false;
};

/// What is one case of a claim, or one point of a correlation.
enum class Unit { subject, group, all };

struct Correlation {
    std::vector<Metric> x;
    Metric y;
    Selector where;
    Unit by = Unit::subject;
};

struct Claim {
    enum class Kind { ordering, value, gain, best };
    struct Range {
        std::string key;
        Location where;
        double low = 0;
        double high = 0;
    };

    Value source;
    Kind kind = Kind::ordering;
    std::string name;
    /// The paper's figure, or where it stands, in the spec's words.
    std::string published;
    Metric metric;
    /// An ordering by how far runs lie from their side's median, where less is better.
    bool of_spread = false;
    Selector where;
    Unit by = Unit::subject;
    /// The cases on which it must hold; all of them if unset.
    std::optional<std::size_t> at_least;
    Verdict expected = Verdict::reproduced;

    std::vector<Selector> sides;
    /// For an ordering: the side claimed better, and the side claimed worse.
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    /// For a value of sides[0], or its gain over sides[1].
    double value = 0;
    double tolerance = 0;
    bool relative = false;
    /// Where the best setting of sides[0] lies.
    std::vector<Range> ranges;
};

struct Analysis {
    Selector where;
    std::optional<Selector> baseline;
    Rules rules;
    /// Those of the default tables. Those with a better direction come first, and the very first
    /// leads the findings and picks the best setting.
    std::vector<Metric> metrics;
    std::vector<Layout> tables;
    std::vector<Correlation> correlations;
    std::vector<Claim> claims;
    /// The subjects that stand in for a paper's own.
    std::optional<Selector> substitutes;
};

Analysis read_analysis(const Value& analysis, const std::vector<Metric>& metrics);

}  // namespace sbstlab::report
