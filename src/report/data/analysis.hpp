#pragma once

#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/record.hpp"
#include "report/data/selector.hpp"
#include "stats/adjustment.hpp"
#include "stats/correlation.hpp"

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

/// What is one case of a claim, or one point of a correlation. A thing is what runs find: a fault.
enum class Unit { subject, group, all, thing };

struct Correlation {
    std::vector<Metric> x;
    Metric y;
    Selector where;
    Unit by = Unit::subject;
};

struct Claim {
    enum class Kind { ordering, value, gain, excess, correlation, best };
    struct Range {
        std::string key;
        Location where;
        double low = 0;
        double high = 0;
    };
    struct Trend {
        Metric with;
        bool rises = true;
    };
    /// What a claim about the positions in a table of detections is about.
    struct Things {
        std::size_t table = 0;
        Drawing drawing;
        /// Any, if empty.
        std::set<std::string> names;
        std::size_t rarest = std::numeric_limits<std::size_t>::max();
        std::size_t except_rarest = 0;
        /// Sums up a run's positions.
        Statistic statistic = Statistic::mean;
    };

    Kind kind = Kind::ordering;
    std::string name;
    /// The paper's figure, or where it stands, in the spec's words.
    std::string published;
    Metric metric;
    std::optional<Things> things;
    /// The paper counts a run that hit its budget as if it had finished there.
    bool at_cap = false;
    /// An ordering by how far runs lie from their side's median, where less is better.
    bool of_spread = false;
    Selector where;
    Unit by = Unit::subject;
    /// The cases on which it must hold; all of them if unset.
    std::optional<std::size_t> at_least;
    Verdict expected = Verdict::reproduced;

    /// For an excess: the two sides of the gain claimed larger, then those of each smaller one.
    std::vector<Selector> sides;
    /// For an ordering: the side claimed better, and the side claimed worse.
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    /// For a value of sides[0], or its gain over sides[1].
    double value = 0;
    double tolerance = 0;
    bool relative = false;
    /// Where the best setting of sides[0] lies.
    std::vector<Range> ranges;
    /// What the metric of sides[0] correlates with.
    std::vector<Trend> trends;
    stats::Coefficient coefficient = stats::Coefficient::spearman;

    std::size_t checks_per_case() const;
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

Analysis read_analysis(const Value& analysis, const std::vector<Metric>& metrics,
                       const std::vector<DetailTable>& details);

}  // namespace sbstlab::report
