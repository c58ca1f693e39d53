#pragma once

#include <array>
#include <optional>

#include "generation/hybrid/frontier.hpp"
#include "generation/hybrid/substitution.hpp"

namespace sbstlab::generation {

/// One comparison of an execution, and the outcome wanted of it.
struct Flip {
    /// In place of an occurrence: whichever comes closest.
    static constexpr int closest = -1;

    std::uint32_t fork = 0;
    int occurrence = closest;
    bool outcome = false;

    /// Of the comparison at this index.
    static Flip of(std::span<const sbst_visit> comparisons, std::size_t index);
};

struct SolverOptions {
    bool substitutes = true;
    bool descends = true;
    bool repairs = true;
};

/// Changes an input so that one comparison goes the other way. It tries the other operand in place
/// of one that it finds in the input. Then it takes the input's numbers in turn, as the alternating
/// variable method does, but moves each by secant steps on the difference of the operands. If a
/// move turns an earlier comparison, it solves that one too.
class Solver {
public:
    Solver(const GenomeView& view, Frontier& frontier, Random& random,
           const SolverOptions& options);

    /// `comparison` is what `sample` did there. A thorough attempt probes with steps of any size.
    bool solve(const Sample& sample, const Flip& flip, const sbst_visit& comparison,
               std::int64_t allowance, bool is_thorough);
    /// After a success, which was the last input to be executed.
    const std::vector<Word>& solution() const { return levels_[0].trial; }

private:
    static constexpr std::size_t deepest_repair = 2;

    /// How a trial went at the comparison.
    struct Reading {
        enum class Kind { lost, missed, flipped };
        Kind kind = Kind::lost;
        sbst_visit comparison{};
    };

    /// The work on one flip. Repairs have levels of their own.
    struct Level {
        explicit Level(const GenomeView& view) : substituter(view) {}

        Flip flip;
        Sample base;
        sbst_visit comparison{};
        Substituter substituter;
        /// What the level above has just moved.
        std::optional<Knob> held;
        std::optional<Knob> moved;
        std::vector<Word> trial;
        std::vector<Word> exchanged;
        bool was_repaired = false;
        Sample best;
        sbst_visit best_comparison{};
        std::vector<Substituter::Edit> edits;
        std::vector<Knob> knobs;
    };

    bool work(Level& level);
    bool substitute(Level& level);
    bool descend(Level& level);
    void order_knobs(Level& level);
    bool move(Level& level, const Knob& knob);
    /// Whether it is the variable that last moved this fork's operands, or the same field.
    bool is_like_mover(const Level& level, const Knob& knob) const;
    /// 0 when there is no more to try.
    Number probing_step(const Level& level, const Knob& knob, int attempt);
    Number real_step(const Level& level, const Knob& knob, int attempt);
    Number wide_step(const Level& level, const Knob& knob);
    bool follow_secants(Level& level, const Knob& knob, Number probed, Number difference);

    Reading read(const Flip& flip) const;
    Reading try_out(Level& level, bool may_repair);
    /// If the trial gave an element the value of another, gives that one the old value.
    bool exchange(Level& level);
    bool repair(Level& level);
    bool can_go_on() const { return frontier_.evaluations() < last_ && !frontier_.is_over(); }

    const GenomeView& view_;
    Frontier& frontier_;
    Random& random_;
    SolverOptions options_;
    std::vector<Level> levels_;
    std::int64_t last_ = 0;
    bool is_thorough_ = false;
    /// Per fork, the variable that last moved its operands.
    std::vector<std::uint32_t> movers_;
};

}  // namespace sbstlab::generation
