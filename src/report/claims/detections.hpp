#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/data/measure.hpp"

namespace sbstlab::report {

/// Where each run finds each of its subject's things, such as faults. Runs are read on demand.
class Detections {
public:
    struct Thing {
        std::string name;
        /// Among the subject's things.
        std::size_t index = 0;
        /// The mean over the seeds of the column that sorts things: lowest for the rarest.
        double order = 0;
    };
    /// By the code of the subject.
    using Choice = std::map<std::uint32_t, std::vector<Thing>>;

    explicit Detections(const Runs& runs) : runs_(runs) {}

    /// Reads these runs. Of each of their subjects, gives the things asked for, the rarest first.
    Choice choose(const Claim::Things& asked, Rows rows);

    /// The statistic of the positions at which a run finds the chosen things. Only for runs that
    /// `choose` has seen.
    Gauge gauge(Choice choice, Statistic statistic) const;

private:
    struct Subject {
        std::unordered_map<std::string, std::size_t> index_of;
        /// Their orders are summed over `seeds`.
        std::vector<Thing> things;
        std::set<std::uint32_t> seeds;
    };

    void read(const Claim::Things& asked, Rows rows);

    const Runs& runs_;
    std::map<std::uint32_t, Subject> subjects_;
    /// By row, then by Thing::index. Not positive where the run did not find it.
    std::unordered_map<std::uint32_t, std::vector<double>> positions_;
};

}  // namespace sbstlab::report
