#pragma once

#include "cycle/testbed.hpp"
#include "generation/generator.hpp"

namespace sbstlab::cycle {

struct SearchPlan {
    const generation::Generator* method = nullptr;
    Settings settings;
    std::int64_t seed = 1;
    std::int64_t evaluations = 0;
    /// For Search::give_up_after; 0 to spend all evaluations.
    std::int64_t patience = 0;
    std::chrono::duration<double> time_limit{};
    std::filesystem::path tools;

    /// With a deadline that starts now.
    Limits limits() const;
};

/// What one execution covers and finds.
struct Replay {
    std::vector<std::uint32_t> targets;
    std::string finding;
    std::string place;
};

Replay replay(const Version& version, const Genome& genome);

struct Searched {
    /// The archive, then an input for each finding.
    std::vector<Genome> genomes;
    bool ran_out_of_time = false;
    bool gave_up = false;
};

/// Executes `seeds`, then searches for `goals`, a flag for each target.
Searched search_for(const Version& version, const std::vector<bool>& goals,
                    std::span<const Genome> seeds, const SearchPlan& plan);

/// The fewest passing tests of the current version that cover all that the search reaches of
/// `goals`. Each function in `wanted_functions` counts as one more goal.
GeneratedSuite generate_suite(Testbed& bed, const std::vector<bool>& goals,
                              std::span<const Genome> seeds, const SearchPlan& plan,
                              const std::vector<int>& wanted_functions = {});

}  // namespace sbstlab::cycle
