#include "generation/preference_sorting.hpp"
#include "generation/seeded_variation.hpp"

namespace sbstlab::generation {
namespace {

struct DynamosaOptions {
    enum class Objectives { dynamic, all };

    std::int64_t population = 50;
    double crossover_rate = 0.75;
    std::int64_t tournament_size = 10;
    double newcomer_rate = 0.1;
    Objectives objectives = Objectives::dynamic;
    Diversity diversity = Diversity::subvector;
    SeedingOptions seeding;
    bool reuse = false;

    void declare(Declaration& d) {
        d.integer("population", population, 2, 2000, "Individuals in a generation");
        d.real("crossover_rate", crossover_rate, 0, 1, "Chance that a pair of parents is crossed");
        d.integer("tournament_size", tournament_size, 1, 1000, "Rivals in a tournament");
        d.real("newcomer_rate", newcomer_rate, 0, 1, "Share of the offspring that is drawn anew");
        d.choice(
            "objectives", objectives, {"dynamic", "all"},
            "Only outcomes whose condition has been reached, or all uncovered ones as in MOSA");
        d.choice("diversity", diversity, {"subvector", "crowding"},
                 "What decides within a front: subvector dominance, or NSGA-II's distance");
        seeding.declare(d);
        d.flag("reuse", reuse, "Replay the old tests, and let them into the first population");
    }
};

class ManyObjectiveSorting {
public:
    ManyObjectiveSorting(const Task& task, const DynamosaOptions& options)
        : task_(task),
          search_(task.search),
          targets_(search_.version().targets()),
          options_(options),
          size_(options.population),
          view_(search_.version().inputs()),
          width_(view_.layout().width()),
          variation_(view_, search_.version().description().constants, options.seeding,
                     task.random),
          is_reached_(targets_.fork_count()),
          is_taken_(2 * targets_.fork_count()),
          ways_(is_taken_.size()),
          visit_at_(targets_.fork_count()),
          offspring_((size_ + 1) * width_) {}

    void run() {
        search_.survey(options_.seeding.operand_rate > 0 ? Operands::all : Operands::closest);
        execute_known_tests(task_, options_.reuse, [&](const Word* genome, std::size_t execution) {
            admit(genome, execution);
            if (living_ >= 2 * size_) select_survivors();
        });
        for (std::size_t i = 0; i < size_; ++i) variation_.draw(&offspring_[i * width_]);
        while (search_.execute(std::span(offspring_).first(size_ * width_))) {
            for (std::size_t i = 0; i < size_; ++i) admit(&offspring_[i * width_], i);
            if (!search_.next_generation()) return;
            select_survivors();
            breed();
        }
    }

private:
    struct Individual {
        std::vector<Word> genome;
        std::vector<sbst_visit> visits;
        std::size_t size = 0;
    };

    void admit(const Word* genome, std::size_t execution) {
        const Surveyed surveyed = search_.surveyed(execution);
        if (living_ == individuals_.size()) individuals_.emplace_back();
        Individual& added = individuals_[living_++];
        added.genome.assign(genome, genome + width_);
        added.visits.assign(surveyed.visits().begin(), surveyed.visits().end());
        added.size = 0;
        for (const auto& sequence : view_.sequences()) added.size += view_.length(genome, sequence);
        variation_.observe(surveyed);
        if (!search_.coverage_counts(execution)) return;
        for (const sbst_visit& visit : added.visits) {
            for (const int outcome : {0, 1}) {
                if (visit.taken[outcome] == 0 || is_taken_[2 * visit.fork + outcome] != 0) continue;
                is_taken_[2 * visit.fork + outcome] = is_reached_[visit.fork] = 1;
                are_goals_stale_ = true;
            }
        }
    }

    /// An outcome becomes a goal when one that it is control dependent on is covered, which is when
    /// its fork is reached.
    void update_goals() {
        are_goals_stale_ = false;
        goals_.clear();
        for (const bool only_feasible : {true, false}) {
            if (!goals_.empty()) return;
            const std::vector<bool> is_worth = steps_worth_taking(search_, only_feasible);
            for (std::uint32_t step = 0; step < is_worth.size(); ++step) {
                const bool is_current = is_reached_[step / 2] != 0 ||
                                        options_.objectives == DynamosaOptions::Objectives::all;
                if (!is_worth[step] || is_taken_[step] != 0 || !is_current) continue;
                goals_.push_back(step);
                if (ways_[step].empty()) ways_[step] = way_to(targets_, step);
            }
        }
    }

    void measure(const Individual& individual) {
        for (const sbst_visit& visit : individual.visits) visit_at_[visit.fork] = &visit;
        for (const std::uint32_t goal : goals_) {
            Miss closest = farthest_miss;
            std::uint32_t level = ~0U;
            for (const Waypoint& waypoint : ways_[goal]) {
                if (waypoint.level > level) break;
                if (const sbst_visit* const visit = visit_at_[waypoint.step / 2]) {
                    closest = std::min(closest, miss_at(waypoint, *visit));
                    level = waypoint.level;
                }
            }
            table_.misses.push_back(closest);
        }
        table_.sizes.push_back(individual.size);
        for (const sbst_visit& visit : individual.visits) visit_at_[visit.fork] = nullptr;
    }

    void select_survivors() {
        if (are_goals_stale_) update_goals();
        table_.goals = goals_.size();
        table_.misses.clear();
        table_.sizes.clear();
        // Offspring come first, so that they win ties and the population can cross a plateau.
        std::reverse(individuals_.begin(), individuals_.begin() + static_cast<long>(living_));
        for (std::size_t i = 0; i < living_; ++i) measure(individuals_[i]);
        ranked_ = sort_by_preference(table_, size_, options_.diversity);
        survivors_.resize(individuals_.size());
        living_ = ranked_.size();
        for (std::size_t i = 0; i < living_; ++i)
            std::swap(survivors_[i], individuals_[ranked_[i].test]);
        individuals_.swap(survivors_);
    }

    const Individual& draw_parent() {
        std::size_t winner = task_.random.below(living_);
        for (std::int64_t round = 1; round < options_.tournament_size; ++round) {
            const std::size_t rival = task_.random.below(living_);
            if (ranked_[rival].is_better_than(ranked_[winner])) winner = rival;
        }
        return individuals_[winner];
    }

    void breed() {
        const auto bred =
            size_ - static_cast<std::size_t>(options_.newcomer_rate * static_cast<double>(size_));
        for (std::size_t i = 0; i < bred; i += 2) {
            Word* const first = &offspring_[i * width_];
            Word* const second = first + width_;
            std::ranges::copy(draw_parent().genome, first);
            std::ranges::copy(draw_parent().genome, second);
            if (task_.random.chance(options_.crossover_rate)) variation_.cross(first, second);
            variation_.mutate(first);
            variation_.mutate(second);
        }
        for (std::size_t i = bred; i < size_; ++i) variation_.draw(&offspring_[i * width_]);
    }

    const Task& task_;
    Search& search_;
    const Targets& targets_;
    const DynamosaOptions& options_;
    std::size_t size_;
    GenomeView view_;
    std::size_t width_;
    SeededVariation variation_;

    std::vector<std::uint8_t> is_reached_;
    std::vector<std::uint8_t> is_taken_;
    /// Per step, once it has been a goal.
    std::vector<std::vector<Waypoint>> ways_;
    std::vector<std::uint32_t> goals_;
    bool are_goals_stale_ = true;

    /// Those after the living keep their memory for the next.
    std::vector<Individual> individuals_;
    std::vector<Individual> survivors_;
    std::size_t living_ = 0;
    std::vector<RankedTest> ranked_;
    MissTable table_;
    std::vector<const sbst_visit*> visit_at_;
    std::vector<Word> offspring_;
};

void generate_by_many_objectives(const Task& task, const DynamosaOptions& options) {
    ManyObjectiveSorting(task, options).run();
}

const Registration dynamosa_method = register_generator(
    {"dynamosa", "One population for all targets that are within reach, sorted by preference",
     "Panichella, Kifetew and Tonella 2018", __FILE__},
    generate_by_many_objectives);

}  // namespace
}  // namespace sbstlab::generation
