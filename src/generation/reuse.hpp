#pragma once

#include "generation/generator.hpp"
#include "program/changes.hpp"

namespace sbstlab::generation {

/// Readings of Qian et al.'s analysis of two versions (Algorithms 1 to 3).
struct AnalysisOptions {
    enum class Match { name, name_and_level };

    Repeat repeat = Repeat::single;
    Level level = Level::min;
    Match match = Match::name;

    void declare(Declaration& d) {
        d.choice("repeat", repeat, {"single", "block"},
                 "Condensing drops a repeated call, or a repeated run of calls too");
        d.choice("level", level, {"min", "mean", "max"},
                 "Which of a function's call depths is its level");
        d.choice("match", match, {"name", "name+level"},
                 "What similar functions share besides their keywords");
    }
};

struct ReuseOptions {
    enum class Reuse { none, replay, mate, population, both };
    enum class Reusable { similar, all };
    enum class Mates { fit, uniform };

    Reuse reuse = Reuse::none;
    double reuse_rate = 0.5;
    Reusable reusable = Reusable::similar;
    Mates mates = Mates::fit;
    AnalysisOptions analysis;

    bool mates_with_old_tests() const { return reuse == Reuse::mate || reuse == Reuse::both; }
    bool starts_from_old_tests() const {
        return reuse == Reuse::population || reuse == Reuse::both;
    }

    void declare(Declaration& d) {
        d.choice("reuse", reuse, {"none", "replay", "mate", "population", "both"},
                 "Old tests are replayed, and then also crossed with offspring (mate), put in the "
                 "first population, or both");
        d.real("reuse_rate", reuse_rate, 0, 1,
               "Share of crossovers with an old test, and the most of the first population that is "
               "old");
        d.choice("reusable", reusable, {"similar", "all"},
                 "Which old tests: those that reach a similar function, or all");
        d.choice("mates", mates, {"fit", "uniform"},
                 "How an old test is drawn; fit executes them all again for each new target");
        analysis.declare(d);
    }
};

Changes compare_versions(const CodeSubject& subject, const CallAnalysis& calls,
                         const AnalysisOptions& options);

/// The old tests to reuse, by index. Those that reach a more critical similar function come first.
std::vector<std::size_t> order_reusable(const CallAnalysis& calls, const Changes& changes,
                                        const ReuseOptions& options);

/// Algorithm 4, step 1: executes the reusable tests, and returns them.
std::vector<Word> replay_old_tests(const Task& task, const ReuseOptions& options);

}  // namespace sbstlab::generation
