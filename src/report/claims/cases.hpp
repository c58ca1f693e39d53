#pragma once

#include <string>
#include <vector>

#include "report/claims/detections.hpp"

namespace sbstlab::report {

/// The values that a row gives to some parameters. All others keep their defaults.
struct Reading {
    Factors parameters;
    std::uint32_t row = 0;
};

inline constexpr std::size_t most_readings = 200;

/// A claim's runs, sorted by the cases on which it must hold, by its sides and by reading.
class Cases {
public:
    struct Case {
        /// The subject, group or thing.
        std::string name;
        /// The things of a subject are cases that share their runs.
        std::size_t pool = 0;
        Gauge gauge;
        bool substitute = false;
        /// Why it cannot be measured, if that is known.
        std::string obstacle;
    };
    /// The runs of each side, and what is said if one has none.
    struct Sides {
        std::vector<Rows> rows;
        std::string obstacle;
    };

    Cases(const Claim& claim, const Runs& runs, const Analysis& analysis, Detections& detections);

    const std::vector<Case>& all() const { return cases_; }
    /// The default reading, then each other one that is swept.
    std::vector<Reading> readings() const;
    Sides sides(const Case& one, const Reading& reading) const;
    /// Of a claim about things, those of the subjects in this case.
    const Detections::Choice& things(const Case& one) const { return things_[one.pool]; }

private:
    struct Side {
        std::string name;
        /// Swept, and left open by the claim.
        Factors open;
        /// For each pool, its rows split by the open parameters.
        std::vector<Groups> settings;
    };

    Side side_of(const Selector& selector, const std::vector<Rows>& pools) const;
    void add_cases(Case whole, const Detections& detections);

    const Claim& claim_;
    const Runs& runs_;
    std::vector<Side> sides_;
    std::vector<Case> cases_;
    /// By pool.
    std::vector<Detections::Choice> things_;
};

}  // namespace sbstlab::report
