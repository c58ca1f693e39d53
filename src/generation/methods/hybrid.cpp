#include <cmath>

#include "generation/hybrid/mutator.hpp"
#include "generation/hybrid/steering.hpp"
#include "generation/hybrid/tactics.hpp"

namespace sbstlab::generation {
namespace {

struct HybridOptions {
    std::int64_t brood = 16;
    std::int64_t patience = 8;
    SolverOptions solver;
    bool steering = true;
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
        d.flag("constants", constants, "Draw values from the program's literals");
        d.flag("reuse", reuse, "Replay the old tests, and start from them");
        d.integer("generation_size", generation_size, 1, 1e6,
                  "Executions that count as a generation");
    }
};

const Constants no_constants;
constexpr std::size_t first_draws = 4;
constexpr std::int64_t first_allowance = 5;

/// Executions for one attempt. A goal that has resisted gets longer ones.
std::int64_t allowance_for(const Goal& goal) {
    return std::clamp<std::int64_t>(goal.effort / 16, 32, 256);
}

class HybridSearch {
public:
    HybridSearch(const Task& task, const HybridOptions& options)
        : task_(task),
          version_(task.search.version()),
          options_(options),
          random_(task.random),
          view_(version_.inputs()),
          width_(view_.layout().width()),
          frontier_(task, options.generation_size),
          solver_(view_, frontier_, random_, options.solver),
          steering_(version_.targets(), frontier_, solver_, random_),
          mutator_(view_, options.constants ? version_.description().constants : no_constants,
                   options.solver.substitutes, random_),
          brood_(options.brood * width_) {}

    void run() {
        execute_known_tests(task_, options_.reuse, [&](const Word* genome, std::size_t execution) {
            frontier_.absorb(genome, execution);
        });
        mutator_.make_least(brood_.data());
        frontier_.execute({brood_.data(), width_});
        draw_anew(first_draws);
        TacticShares shares(tactic_count);
        while (!frontier_.is_over()) {
            Goal* const goal = next_goal();
            if (goal != nullptr && goal->effort == 0 && goal->remoteness == 0) {
                pursue(*goal, Tactic::solve);
                continue;
            }
            const std::int64_t evaluations = frontier_.evaluations();
            const double finds = frontier_.finds();
            const std::size_t tactic = shares.next();
            play(static_cast<Tactic>(tactic), goal);
            shares.record(tactic, frontier_.evaluations() - evaluations, frontier_.finds() - finds);
        }
    }

private:
    enum class Tactic { draw, breed, steer_member, climb, solve };
    static constexpr std::size_t tactic_count = 5;

    /// The one that has had the fewest executions, and of those the newest.
    Goal* next_goal() {
        const auto turn = [](const Goal& goal) { return goal.effort + 256 * goal.remoteness; };
        Goal* next = nullptr;
        for (const std::uint32_t fork : frontier_.open_forks()) {
            Goal& goal = frontier_.goal_at(fork);
            if (next == nullptr || turn(goal) <= turn(*next)) next = &goal;
        }
        return next;
    }

    void play(Tactic tactic, Goal* goal) {
        const std::int64_t before = frontier_.evaluations();
        if (tactic == Tactic::draw || frontier_.corpus().empty()) return draw_anew(options_.brood);
        if (tactic != Tactic::breed && goal != nullptr) pursue(*goal, tactic);
        if (frontier_.evaluations() > before) return;
        const SharedSample parent = frontier_.traced(frontier_.draw_member());
        breed(*parent, parent->comparisons.size());
    }

    void pursue(Goal& goal, Tactic tactic) {
        const std::int64_t before = frontier_.evaluations();
        if (tactic == Tactic::climb) {
            climb(goal);
        } else if (tactic == Tactic::solve) {
            goal.is_fresh || random_.below(8) == 0 ? solve_from_champion(goal)
                                                   : solve_elsewhere(goal);
        } else if (options_.steering) {
            const SharedSample start = frontier_.traced(frontier_.draw_member());
            const std::size_t from = draw_late(start->comparisons.size() + 1, random_);
            steering_.steer(*start, from - std::min<std::size_t>(from, 1), goal,
                            allowance_for(goal));
        }
        goal.effort += std::max<std::int64_t>(frontier_.evaluations() - before, 1)
                       << 3 * goal.remoteness;
    }

    void draw_anew(std::size_t count) {
        const auto genomes = std::span(brood_).first(std::min(count * width_, brood_.size()));
        for (std::size_t at = 0; at < genomes.size(); at += width_) mutator_.draw(&genomes[at]);
        frontier_.execute(genomes);
    }

    std::size_t breed(const Sample& parent, std::size_t focus) {
        const SharedSample mate = frontier_.draw_member();
        mutator_.load(parent, *mate, focus);
        for (std::size_t at = 0; at < brood_.size(); at += width_) mutator_.mutate(&brood_[at]);
        return frontier_.execute(brood_);
    }

    /// The first attempt is short, because most goals are easy and each may open others.
    void solve_from_champion(Goal& goal) {
        const bool is_first = goal.effort == 0;
        const sbst_visit closest = goal.closest;
        const SharedSample start = frontier_.traced(goal.champion);
        solver_.solve(*start, {goal.fork, Flip::closest, goal.outcome}, closest,
                      is_first ? first_allowance : 2 * allowance_for(goal), !is_first);
        goal.is_fresh = is_first;
    }

    SharedSample draw_start(const Goal& goal) {
        if (goal.visitors.empty() || random_.below(4) == 0) return goal.champion;
        return goal.visitors[random_.below(goal.visitors.size())];
    }

    /// Of one of the sample's comparisons at the goal's fork, or else past them all.
    std::size_t draw_place(const Sample& sample, const Goal& goal) {
        places_.clear();
        for (std::size_t i = 0; i < sample.comparisons.size(); ++i) {
            if (sample.comparisons[i].fork == goal.fork) places_.push_back(i);
        }
        return places_.empty() ? sample.comparisons.size()
                               : places_[draw_late(places_.size(), random_)];
    }

    void solve_elsewhere(Goal& goal) {
        const SharedSample start =
            frontier_.traced(random_.below(2) == 0 ? goal.walker : draw_start(goal));
        const std::size_t place = draw_place(*start, goal);
        if (place == start->comparisons.size()) return;
        if (options_.steering)
            return steering_.steer(*start, place + random_.below(2), goal, allowance_for(goal));
        solver_.solve(*start, Flip::of(start->comparisons, place), start->comparisons[place],
                      allowance_for(goal), true);
    }

    /// An equally close mutant takes over too, so that the climb can cross a plateau.
    void climb(Goal& goal) {
        if (++goal.stale_broods > options_.patience) {
            goal.walker = draw_start(goal);
            goal.walker_distance = goal.walker == goal.champion ? goal.closest.distance : HUGE_VAL;
            goal.stale_broods = 0;
        }
        const SharedSample parent = frontier_.traced(goal.walker);
        const std::size_t executed = breed(*parent, draw_place(*parent, goal));
        std::size_t successor = executed;
        for (std::size_t i = 0; i < executed; ++i) {
            const auto visits = frontier_.surveyed(i).visits();
            const auto visit = std::ranges::find(visits, goal.fork, &sbst_visit::fork);
            if (visit == visits.end() || visit->distance > goal.walker_distance) continue;
            if (visit->distance < goal.walker_distance) goal.stale_broods = 0;
            goal.walker_distance = visit->distance;
            successor = i;
        }
        if (successor < executed)
            goal.walker = frontier_.sample_of(&brood_[successor * width_], successor);
    }

    const Task& task_;
    const Version& version_;
    const HybridOptions& options_;
    Random& random_;
    GenomeView view_;
    std::size_t width_;
    Frontier frontier_;
    Solver solver_;
    Steering steering_;
    Mutator mutator_;
    std::vector<Word> brood_;
    std::vector<std::size_t> places_;
};

void generate_by_hybrid(const Task& task, const HybridOptions& options) {
    HybridSearch(task, options).run();
}

const Registration hybrid_method = register_generator(
    {"hybrid", "Solves each comparison from its operands, and mutates a corpus for the rest",
     "Ours", __FILE__},
    generate_by_hybrid);

}  // namespace
}  // namespace sbstlab::generation
