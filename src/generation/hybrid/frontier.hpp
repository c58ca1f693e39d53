#pragma once

#include <array>
#include <limits>
#include <optional>

#include "generation/hybrid/rarity.hpp"
#include "generation/pacing.hpp"

namespace sbstlab::generation {

/// An outcome that no execution has taken, at a fork that some have reached.
struct Goal {
    std::uint32_t fork = 0;
    bool outcome = false;
    /// 0 on the way to a feasible target, 1 to another, 2 to none.
    int remoteness = 0;
    /// The input that came closest, and its visit.
    SharedSample champion;
    sbst_visit closest{};
    /// The solver has not started from this champion.
    bool is_fresh = true;
    /// Some members of the corpus that reach the fork.
    std::vector<SharedSample> visitors;

    /// Where mutation has climbed to, and for how many broods it has not got closer.
    SharedSample walker;
    double walker_distance = 0;
    int stale_broods = 0;

    /// Executions spent on it, weighted by its remoteness.
    std::int64_t effort = 0;

    std::uint32_t step() const { return 2 * fork + (outcome ? 1 : 0); }
};

/// Executes inputs and keeps what is of use in each: for the goals, and in a corpus of those that
/// took some outcome a new number of times.
class Frontier {
public:
    struct Member {
        SharedSample sample;
        std::int64_t draws = 0;
    };

    /// An `elder` absorbs all that this one executes.
    Frontier(const Task& task, Pacing& pacing, Frontier* elder);

    bool is_over() const { return pacing_.is_over() || search_.is_over(); }
    /// Only a function has a signature.
    bool is_of_program() const { return search_.version().inputs().signature == nullptr; }
    std::int64_t evaluations() const { return search_.evaluations(); }

    /// Returns how many it executed, whose surveys hold until the next call.
    std::size_t execute(std::span<const Word> genomes);
    Surveyed surveyed(std::size_t execution) const { return search_.surveyed(execution); }
    /// For an execution that did not go through `execute`.
    void absorb(const Word* genome, std::size_t execution);
    SharedSample sample_of(const Word* genome, std::size_t execution);
    /// Executes it again if it has lost its comparisons.
    SharedSample traced(SharedSample sample);

    std::size_t fork_count() const { return forks_.size(); }
    /// The forks that have a goal.
    const std::vector<std::uint32_t>& open_forks() const { return open_forks_; }
    bool is_open(std::uint32_t fork) const { return forks_[fork].closest > 0 && goals_[fork]; }
    /// It stays in place once it is reached.
    Goal& goal_at(std::uint32_t fork) { return *goals_[fork]; }
    const std::vector<Member>& corpus() const { return corpus_; }
    /// Prefers members that are new, seldom drawn, or took some outcome most often. For a
    /// program, it mostly gives the latest input to take a rare outcome instead.
    SharedSample draw_member();
    /// Grows with each new outcome and, by less, with each new member.
    double finds() const { return finds_; }
    std::size_t steps_taken() const { return steps_.size(); }

private:
    struct Fork {
        /// Of its goal; 0 once both outcomes are taken.
        double closest = std::numeric_limits<double>::infinity();
        /// A bit for each outcome and class of counts.
        std::uint16_t seen = 0;
        /// The same with executions whose coverage does not count.
        std::uint16_t ever_seen = 0;
        /// The most times that one execution took each outcome.
        std::array<std::uint8_t, 2> most{};
        /// The members that did.
        std::array<std::uint32_t, 2> holders{};
    };

    void advance(const sbst_visit& visit, const SharedSample& sample);
    void add_member(const SharedSample& sample, std::span<const sbst_visit> visits);

    Search& search_;
    Random& random_;
    Pacing& pacing_;
    Frontier* elder_;
    std::size_t width_;
    std::vector<bool> leads_to_feasible_;
    std::vector<bool> leads_to_target_;
    std::vector<Fork> forks_;
    std::vector<std::unique_ptr<Goal>> goals_;
    std::vector<std::uint32_t> open_forks_;
    std::vector<Member> corpus_;
    /// Those that some execution has taken.
    std::vector<std::uint32_t> steps_;
    /// Only for a whole program, whose corpus is mostly inputs that it turns down early.
    std::optional<Rarities> rarities_;
    double finds_ = 0;
};

}  // namespace sbstlab::generation
