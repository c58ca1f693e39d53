#pragma once

#include "generation/hybrid/mutator.hpp"
#include "generation/hybrid/steering.hpp"
#include "generation/hybrid/tactics.hpp"

namespace sbstlab::generation {

struct HybridOptions {
    std::int64_t brood = 16;
    std::int64_t patience = 8;
    SolverOptions solver;
    bool steering = true;
    double restart_share = 0.4;
    bool constants = true;
    bool reuse = true;
    std::int64_t generation_size = 100;

    void declare(Declaration& d) {
        d.integer("brood", brood, 1, 1000, "Mutants of one parent that are executed together");
        d.integer("patience", patience, 1, 1e6,
                  "Broods without a closer input before a goal's climb starts elsewhere");
        d.flag("operands", solver.substitutes, "Put compared values into the input");
        d.flag("secants", solver.descends, "Move one number at a time by secant steps");
        d.flag("repair", solver.repairs, "Solve an earlier comparison that such a change turned");
        d.flag("steering", steering, "Solve one comparison after another on the way to a goal");
        d.real(
            "restart_share", restart_share, 0, 0.9,
            "Share of the executions that go to searches from scratch while nothing new is found");
        d.flag("constants", constants, "Draw values from the program's literals");
        d.flag("reuse", reuse, "Replay the old tests, and start from them");
        d.integer("generation_size", generation_size, 1, 1e6,
                  "Executions that count as a generation");
    }
};

/// One search with a corpus and goals of its own.
class Campaign {
public:
    /// An `elder` keeps what is of use to it among this one's executions.
    Campaign(const Task& task, const GenomeView& view, Pacing& pacing, const HybridOptions& options,
             Campaign* elder);

    Frontier& frontier() { return frontier_; }
    /// Executes at least one input, or gives a goal its first attempt.
    void play_round();

    std::int64_t executions() const { return executions_; }
    /// It has taken no new outcome for as long as it took to reach the last.
    bool is_stale() const;

private:
    enum class Tactic { solve, draw, breed, steer, climb };
    static constexpr std::size_t tactic_count = 5;

    void start();
    /// The one that has had the fewest executions, and of those the newest.
    Goal* next_goal();
    void play(Tactic tactic, Goal* goal);
    void pursue(Goal& goal, Tactic tactic);
    void draw_anew(std::size_t count);
    std::size_t breed(const Sample& parent, std::size_t focus);
    void solve_from_champion(Goal& goal);
    void solve_elsewhere(Goal& goal);
    void steer_member(const Goal& goal);
    void climb(Goal& goal);
    SharedSample draw_start(const Goal& goal);
    /// Of one of the sample's comparisons at the goal's fork, or else past them all.
    std::size_t draw_place(const Sample& sample, const Goal& goal);

    const HybridOptions& options_;
    Random& random_;
    std::size_t width_;
    Frontier frontier_;
    Solver solver_;
    Steering steering_;
    Mutator mutator_;
    TacticShares shares_{tactic_count};
    std::vector<Word> brood_;
    std::vector<std::size_t> places_;
    std::int64_t executions_ = 0;
    std::size_t steps_taken_ = 0;
    std::int64_t last_new_step_ = 0;
};

}  // namespace sbstlab::generation
