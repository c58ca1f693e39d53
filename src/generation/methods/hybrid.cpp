#include <cmath>

#include "generation/goals.hpp"
#include "generation/hybrid/mutator.hpp"
#include "generation/hybrid/solver.hpp"

namespace sbstlab::generation {
namespace {

struct HybridOptions {
    double exploration = 0.5;
    std::int64_t brood = 16;
    std::int64_t patience = 8;
    SolverOptions solver;
    bool constants = true;
    bool reuse = true;
    std::int64_t generation_size = 100;

    void declare(Declaration& d) {
        d.real("exploration", exploration, 0, 1,
               "Share of the executions that go to the corpus and to new inputs, not to one goal");
        d.integer("brood", brood, 1, 1000, "Mutants of one parent that are executed together");
        d.integer("patience", patience, 1, 1e6,
                  "Broods without a closer input before a goal's climb starts elsewhere");
        d.flag("operands", solver.substitutes, "Put compared values into the input");
        d.flag("secants", solver.descends, "Move one number at a time by secant steps");
        d.flag("repair", solver.repairs, "Solve an earlier comparison that such a change turned");
        d.flag("constants", constants, "Draw values from the program's literals");
        d.flag("reuse", reuse, "Replay the old tests, and start from them");
        d.integer("generation_size", generation_size, 1, 1e6,
                  "Executions that count as a generation");
    }
};

const Constants no_constants;

class HybridSearch {
public:
    HybridSearch(const Task& task, const HybridOptions& options)
        : task_(task),
          options_(options),
          random_(task.random),
          view_(task.search.version().inputs()),
          width_(view_.layout().width()),
          frontier_(task, options.generation_size),
          solver_(view_, frontier_, random_, options.solver),
          mutator_(view_,
                   options.constants ? task.search.version().description().constants : no_constants,
                   options.solver.substitutes, random_),
          brood_(options.brood * width_) {}

    void run() {
        execute_known_tests(task_, options_.reuse, [&](const Word* genome, std::size_t execution) {
            frontier_.absorb(genome, execution);
        });
        mutator_.make_least(brood_.data());
        frontier_.execute({brood_.data(), width_});
        draw_anew(4);
        while (!frontier_.is_over()) {
            const std::int64_t before = frontier_.evaluations();
            Goal* const goal = next_goal();
            const bool explores =
                goal == nullptr ||
                (goal->rounds > 0 &&
                 static_cast<double>(explored_) <
                     options_.exploration * static_cast<double>(explored_ + pursued_));
            explores ? explore() : pursue(*goal);
            // A round without an execution must not keep its turn.
            if (frontier_.evaluations() == before && (explores || goal->rounds > 1)) draw_anew(1);
            const std::int64_t spent = frontier_.evaluations() - before;
            (explores ? explored_ : pursued_) += spent;
            if (!explores) goal->effort += std::max<std::int64_t>(spent, 1) << 3 * goal->remoteness;
        }
    }

private:
    /// The one that has had the fewest executions; of those the nearest to a target, and the
    /// newest.
    Goal* next_goal() {
        Goal* next = nullptr;
        for (const std::uint32_t fork : frontier_.open_forks()) {
            Goal& goal = frontier_.goal_at(fork);
            const auto turn = [](const Goal& one) { return one.effort + 256 * one.remoteness; };
            if (next == nullptr || turn(goal) <= turn(*next)) next = &goal;
        }
        return next;
    }

    void draw_anew(std::size_t count) {
        const auto genomes = std::span(brood_).first(std::min(count * width_, brood_.size()));
        for (std::size_t at = 0; at < genomes.size(); at += width_) mutator_.draw(&genomes[at]);
        frontier_.execute(genomes);
    }

    std::size_t breed(const Sample& parent) {
        const auto& corpus = frontier_.corpus();
        const SharedSample mate = corpus[random_.below(corpus.size())].sample;
        mutator_.load(parent, *mate);
        for (std::size_t at = 0; at < brood_.size(); at += width_) mutator_.mutate(&brood_[at]);
        return frontier_.execute(brood_);
    }

    void pursue(Goal& goal) {
        const std::int64_t round = goal.rounds++;
        if (goal.is_fresh) {
            const SharedSample start = frontier_.traced(goal.champion);
            solver_.solve(*start, {goal.fork, Flip::closest, goal.outcome}, goal.closest,
                          round == 0 ? 24 : 100, round > 0);
            goal.is_fresh = round == 0 && goal.champion != start;
            goal.walker = goal.champion;
            goal.walker_distance = goal.closest.distance;
            goal.stale_rounds = 0;
        } else if (round % 4 == 3) {
            solve_elsewhere(goal);
        } else {
            climb(goal);
        }
    }

    SharedSample draw_start(const Goal& goal) {
        if (goal.visitors.empty() || random_.below(4) == 0) return goal.champion;
        return goal.visitors[random_.below(goal.visitors.size())];
    }

    void solve_elsewhere(Goal& goal) {
        const SharedSample start =
            frontier_.traced(random_.below(2) == 0 ? goal.walker : draw_start(goal));
        places_.clear();
        for (std::size_t i = 0; i < start->comparisons.size(); ++i) {
            if (start->comparisons[i].fork == goal.fork) places_.push_back(i);
        }
        if (places_.empty()) return;
        const std::size_t place = places_[draw_late(places_.size(), random_)];
        solver_.solve(*start, Flip::of(start->comparisons, place), start->comparisons[place], 48,
                      true);
    }

    /// An equally close mutant takes over too, so that the climb can cross a plateau.
    void climb(Goal& goal) {
        if (++goal.stale_rounds > options_.patience) {
            goal.walker = draw_start(goal);
            goal.walker_distance = goal.walker == goal.champion ? goal.closest.distance : HUGE_VAL;
            goal.stale_rounds = 0;
        }
        goal.walker = frontier_.traced(goal.walker);
        const std::size_t executed = breed(*goal.walker);
        std::size_t successor = executed;
        for (std::size_t i = 0; i < executed; ++i) {
            const auto visits = frontier_.surveyed(i).visits();
            const auto visit = std::ranges::find(visits, goal.fork, &sbst_visit::fork);
            if (visit == visits.end() || visit->distance > goal.walker_distance) continue;
            if (visit->distance < goal.walker_distance) goal.stale_rounds = 0;
            goal.walker_distance = visit->distance;
            successor = i;
        }
        if (successor < executed)
            goal.walker = frontier_.sample_of(&brood_[successor * width_], successor);
    }

    void explore() {
        auto& corpus = frontier_.corpus();
        if (corpus.empty() || explorations_++ % 8 == 0) return draw_anew(options_.brood);
        Frontier::Member* member = &corpus[draw_late(corpus.size(), random_)];
        Frontier::Member& rival = corpus[random_.below(corpus.size())];
        if (rival.rounds < member->rounds) member = &rival;
        const std::int64_t round = member->rounds++;
        const SharedSample parent = frontier_.traced(SharedSample(member->sample));
        if (round % 2 == 1 || !flip_for_news(*parent)) breed(*parent);
    }

    /// Solves a comparison whose other outcome would be taken a new number of times, if it finds
    /// one.
    bool flip_for_news(const Sample& parent) {
        const std::span comparisons = parent.comparisons;
        for (int attempt = 0; attempt < 8 && !comparisons.empty(); ++attempt) {
            const std::size_t place = draw_late(comparisons.size(), random_);
            const Flip flip = Flip::of(comparisons, place);
            const auto times =
                std::ranges::count_if(comparisons.first(place), [&](const sbst_visit& one) {
                    return one.fork == flip.fork && outcome_of(one) == flip.outcome;
                });
            if (attempt < 7 && frontier_.has_seen(flip.fork, flip.outcome, times + 1)) continue;
            const std::int64_t before = frontier_.evaluations();
            solver_.solve(parent, flip, comparisons[place], 16, false);
            return frontier_.evaluations() > before;
        }
        return false;
    }

    const Task& task_;
    const HybridOptions& options_;
    Random& random_;
    GenomeView view_;
    std::size_t width_;
    Frontier frontier_;
    Solver solver_;
    Mutator mutator_;
    std::vector<Word> brood_;
    std::vector<std::size_t> places_;
    std::int64_t explored_ = 0;
    std::int64_t pursued_ = 0;
    std::int64_t explorations_ = 0;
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
