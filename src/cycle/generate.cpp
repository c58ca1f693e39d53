#include "cycle/generate.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "regression/cover_solver.hpp"
#include "regression/greedy.hpp"

namespace sbstlab::cycle {
namespace {

using generation::Search;
using generation::Stop;
using suites::UnitId;

constexpr std::int64_t solver_nodes = 200;

/// A function's test can expect it to exit.
bool is_failure(const sbst_finding& finding) {
    return finding.ending != SBST_RETURNED && finding.ending != SBST_EXIT;
}

/// Ascending.
suites::Order smallest_cover(const suites::Matrix& matrix, const std::filesystem::path& tools) {
    suites::Order kept = suites::Greedy{matrix, {}, {}, suites::Reset::never}.pick(
        suites::first_tests(matrix.tests()));
    if (kept.size() > 2) {
        const std::vector<double> costs(matrix.rows().size(), 1);
        const auto rows = suites::solve_cover(matrix, costs, solver_nodes, tools, {}).rows;
        if (!rows.empty() && rows.size() < kept.size()) {
            kept.clear();
            std::set<std::uint32_t> left(rows.begin(), rows.end());
            std::ranges::copy_if(suites::first_tests(matrix.tests()), std::back_inserter(kept),
                                 [&](auto test) { return left.erase(matrix.row_of(test)) > 0; });
        }
    }
    std::ranges::sort(kept);
    return kept;
}

struct Candidate {
    GeneratedTest test;
    std::vector<std::uint32_t> targets;
};

std::vector<Candidate> examine(Testbed& bed, const std::vector<Genome>& genomes) {
    std::vector<ProgramTest> tests;
    tests.reserve(genomes.size());
    for (const Genome& genome : genomes)
        tests.push_back(bed.test_of(genome, Age::current, Age::current).value_or(ProgramTest{}));
    std::vector<Observation> seen =
        measure::observe(bed.code(Age::current), tests, bed.is_function());
    std::vector<Candidate> candidates(genomes.size());
    tbb::parallel_for(std::size_t{0}, genomes.size(), [&](std::size_t i) {
        Replay checked = replay(bed.version(Age::current), genomes[i]);
        if (!checked.finding.empty()) seen[i].finding = checked.finding;
        candidates[i] = {{genomes[i], std::move(seen[i]), checked.place},
                         std::move(checked.targets)};
    });
    return candidates;
}

}  // namespace

Limits SearchPlan::limits() const {
    using Clock = std::chrono::steady_clock;
    return {.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(time_limit)};
}

Replay replay(const Version& version, const Genome& genome) {
    const std::vector<bool> all;
    const Limits limits;
    Search search({version, all}, {}, Stop::budget, limits);
    search.execute(genome);
    Replay done;
    if (!search.tests().empty()) done.targets = search.tests()[0].targets;
    for (const generation::FoundFault& fault : search.faults()) {
        if (!is_failure(fault.finding)) continue;
        done.finding = ending_name(static_cast<sbst_ending>(fault.finding.ending));
        done.place = version.place(fault.finding.site);
    }
    return done;
}

Searched search_for(const Version& version, const std::vector<bool>& goals,
                    std::span<const Genome> seeds, const SearchPlan& plan) {
    const Limits limits = plan.limits();
    Search search({version, goals}, {.evaluations = plan.evaluations + std::ssize(seeds)},
                  Stop::feasible, limits);
    search.count_only_clean_endings();
    Searched found;
    try {
        for (const Genome& seed : seeds) search.execute(seed);
        search.give_up_after(plan.patience);
        Random random(plan.seed);
        if (!search.is_over()) plan.method->generate({search, random}, plan.settings);
    } catch (const std::runtime_error&) {
        if (std::chrono::steady_clock::now() < limits.deadline) throw;
        found.ran_out_of_time = true;
    }
    found.gave_up = !search.is_solved() && search.has_given_up();
    found.genomes = split_genomes(search.test_genomes(), version);
    for (const generation::FoundFault& fault : search.faults()) {
        if (is_failure(fault.finding) || fault.finding.notes == SBST_LEFT_ITS_FOLDER)
            found.genomes.push_back(fault.genome);
    }
    return found;
}

GeneratedSuite generate_suite(Testbed& bed, const std::vector<bool>& goals,
                              std::span<const Genome> seeds, const SearchPlan& plan,
                              const std::vector<int>& wanted_functions) {
    const Version& version = bed.version(Age::current);
    Searched found = search_for(version, goals, seeds, plan);
    if (found.genomes.empty()) found.genomes.emplace_back(version.genome_width());
    GeneratedSuite suite{.goals = static_cast<std::size_t>(std::ranges::count(goals, true)),
                         .ran_out_of_time = found.ran_out_of_time,
                         .gave_up = found.gave_up};
    std::vector<GeneratedTest> sound;
    std::vector<std::vector<UnitId>> covers;
    std::set<std::pair<std::string, std::string>> known_findings;
    for (auto& [test, targets] : examine(bed, found.genomes)) {
        if (test.seen.is_sound()) {
            std::ranges::copy_if(targets, std::back_inserter(covers.emplace_back()),
                                 [&](auto target) { return goals[target]; });
            for (const int function : wanted_functions) {
                if (test.seen.functions.contains(function))
                    covers.back().push_back(goals.size() + function);
            }
            sound.push_back(std::move(test));
        } else if (test.seen.finding.empty() || test.seen.escapes) {
            ++suite.unsound;
        } else if (known_findings.emplace(test.seen.finding, test.place).second) {
            suite.findings.push_back(std::move(test));
        }
    }
    const suites::Matrix matrix = suites::matrix_of(covers);
    for (const auto index : smallest_cover(matrix, plan.tools)) suite.tests.push_back(sound[index]);
    // Code without conditions has no targets, and still deserves a test.
    if (goals.empty() && suite.tests.empty() && !sound.empty()) suite.tests.push_back(sound[0]);
    suite.covered =
        std::ranges::count_if(matrix.ids(), [&](UnitId id) { return id < goals.size(); });
    suite.claim = fmt::format("{} of {} {}", suite.covered, suite.goals,
                              version.targets().are_paths() ? "paths" : "branches");
    return suite;
}

}  // namespace sbstlab::cycle
