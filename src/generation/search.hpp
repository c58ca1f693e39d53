#pragma once

#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "generation/evaluator.hpp"

namespace sbstlab::generation {

inline constexpr std::size_t no_target = SIZE_MAX;

/// What ends a search before its budget does.
enum class Stop { feasible, all, budget };

/// A version, with the targets that are known to be feasible.
struct Problem {
    const Version& version;
    /// Per target; empty if the subject lists none.
    const std::vector<bool>& is_feasible;
};

/// An execution that was the first to cover some target.
struct ArchivedTest {
    std::int64_t evaluation = 0;
    std::int64_t generation = 0;
    std::vector<std::uint32_t> targets;
};

struct FoundFault {
    sbst_finding finding;
    std::int64_t evaluation = 0;
    std::vector<Word> genome;
};

/// The books of one run: the budget, the coverage, the archive, and the target now aimed at. A
/// method proposes genomes and reads how they did.
class Search {
public:
    Search(Problem problem, const Budget& budget, Stop stop, const Limits& limits);

    const Version& version() const { return problem_.version; }

    /// Executes as many of the genomes as the budget allows. False when the search is over.
    bool execute(std::span<const Word> genomes);
    /// False when the search is over.
    bool next_generation();
    bool is_over() const;
    bool has_given_up() const;

    /// From now on, features tell the keywords passed too, which takes time.
    void observe_keywords() { evaluator_.use(Variant::detailed); }

    /// From now on, each execution tells of every fork that it reaches, which takes time.
    void survey(Operands operands);
    /// The same for the forks of these conditions alone, with Operands::closest.
    void survey(std::span<const int> conditions);
    /// From now on, an execution covers nothing if it fails, `exit` aside, or leaves its folder.
    void count_only_clean_endings() { wants_clean_endings_ = true; }
    /// From now on, the search is over when it has covered nothing new for so many executions, or
    /// for a tenth of them per uncovered target if that is more. 0 for never.
    void give_up_after(std::int64_t patience) {
        patience_ = patience;
        patient_since_ = evaluations_;
    }

    /// Of the genomes last executed.
    Surveyed surveyed(std::size_t execution) const { return evaluator_.surveyed(execution); }
    bool coverage_counts(std::size_t execution) const {
        return !std::ranges::binary_search(discounted_, execution);
    }
    std::span<const std::uint64_t> misses() const { return evaluator_.misses(); }
    std::span<const std::uint64_t> features() const { return evaluator_.features(); }

    /// Uncovered targets take turns, those known to be feasible while there are any.
    std::size_t target_after(std::size_t last) const;
    /// Until the first call, executions measure no distances.
    void aim_at_next();
    const Aim& aim() const { return aim_; }
    std::size_t aimed_target() const { return aimed_; }
    int aimed_function() const {
        return aimed_ == no_target ? 0 : version().targets().function_of(aimed_);
    }
    bool should_aim_anew() const;

    /// What has been executed so far counts as reuse.
    void end_reuse(std::size_t old_tests);

    struct Reuse {
        std::size_t old_tests = 0;
        std::size_t kept = 0;
        std::size_t covered = 0;
    };
    const Reuse& reuse() const { return reuse_; }
    std::int64_t evaluations() const { return evaluations_; }
    std::int64_t generation() const { return generation_; }
    bool is_solved() const { return goals_left_ == 0; }
    /// True for all if the subject lists none.
    bool is_feasible(std::size_t target) const;
    bool is_covered(std::size_t target) const;
    /// Ascending.
    std::span<const std::uint32_t> uncovered() const { return uncovered_; }
    std::size_t covered() const { return covered_; }
    std::size_t covered_feasible() const { return covered_feasible_; }
    const std::vector<ArchivedTest>& tests() const { return tests_; }
    std::span<const Word> test_genomes() const { return test_genomes_; }
    const std::vector<FoundFault>& faults() const { return faults_; }

private:
    void discount_unclean_endings(const sbst_batch& batch);
    void archive_new_coverage(const sbst_batch& batch);
    void note_findings(const sbst_batch& batch);
    void watch();

    Problem problem_;
    Budget budget_;
    Stop stop_;
    const Limits& limits_;
    Evaluator evaluator_;

    std::vector<std::uint64_t> covered_by_;
    std::vector<std::uint8_t> open_;
    std::vector<std::uint32_t> uncovered_;
    std::vector<std::uint8_t> watched_;
    /// Per condition, SBST_WATCH_SURVEY or 0.
    std::vector<std::uint8_t> surveyed_;
    bool wants_clean_endings_ = false;
    std::int64_t patience_ = 0;
    std::int64_t patient_since_ = 0;
    /// Executions of the last batch that covered nothing because of their endings.
    std::vector<std::size_t> discounted_;
    Aim aim_;
    std::size_t aimed_ = no_target;

    std::int64_t evaluations_ = 0;
    std::int64_t generation_ = 0;
    std::size_t goals_left_ = 0;
    std::size_t covered_ = 0;
    std::size_t covered_feasible_ = 0;
    Reuse reuse_;
    std::vector<ArchivedTest> tests_;
    std::vector<Word> test_genomes_;
    std::vector<FoundFault> faults_;
    std::set<std::uint64_t> known_findings_;
};

}  // namespace sbstlab::generation
