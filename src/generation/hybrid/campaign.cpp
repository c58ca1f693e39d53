#include "generation/hybrid/campaign.hpp"

#include <cmath>

namespace sbstlab::generation {
namespace {

const Constants no_constants;
constexpr std::size_t first_draws = 4;
constexpr std::int64_t first_allowance = 5;
/// A large program has thousands, most of which no input moves. Trying each would starve the rest.
constexpr std::size_t most_urgent_goals = 64;
constexpr std::int64_t least_allowance = 32;
constexpr std::int64_t shortest_stale_spell = 1000;

/// Executions for one attempt. A goal that has resisted gets longer ones.
std::int64_t allowance_for(const Goal& goal) {
    return std::clamp<std::int64_t>(goal.effort / 16, least_allowance, 256);
}

}  // namespace

Campaign::Campaign(const Task& task, const GenomeView& view, Pacing& pacing,
                   const HybridOptions& options, Campaign* elder)
    : options_(options),
      random_(task.random),
      width_(view.layout().width()),
      frontier_(task, pacing, elder ? &elder->frontier_ : nullptr),
      solver_(view, frontier_, random_, options.solver),
      steering_(task.search.version().targets(), frontier_, solver_, random_),
      mutator_(view,
               options.constants ? task.search.version().description().constants : no_constants,
               options.solver.substitutes, random_),
      brood_(options.brood * width_) {}

void Campaign::play_round() {
    const std::int64_t before = frontier_.evaluations();
    Goal* const goal = next_goal();
    if (executions_ == 0) {
        start();
    } else if (goal != nullptr && goal->effort == 0 && goal->remoteness == 0 &&
               frontier_.open_forks().size() <= most_urgent_goals) {
        pursue(*goal, Tactic::solve);
    } else {
        const double finds = frontier_.finds();
        // Most goals of a program are beyond its input, and three of the tactics pursue goals.
        const bool breeds = frontier_.is_of_program() && random_.below(2) == 0;
        const auto tactic = breeds ? static_cast<std::size_t>(Tactic::breed) : shares_.next();
        play(static_cast<Tactic>(tactic), goal);
        shares_.record(tactic, frontier_.evaluations() - before, frontier_.finds() - finds);
    }
    executions_ += frontier_.evaluations() - before;
    if (std::exchange(steps_taken_, frontier_.steps_taken()) < frontier_.steps_taken())
        last_new_step_ = executions_;
}

bool Campaign::is_stale() const {
    return executions_ - last_new_step_ > std::max(last_new_step_, shortest_stale_spell);
}

void Campaign::start() {
    mutator_.make_least(brood_.data());
    frontier_.execute({brood_.data(), width_});
    draw_anew(first_draws);
}

Goal* Campaign::next_goal() {
    const auto turn = [](const Goal& goal) { return goal.effort + 256 * goal.remoteness; };
    Goal* next = nullptr;
    for (const std::uint32_t fork : frontier_.open_forks()) {
        Goal& goal = frontier_.goal_at(fork);
        if (next == nullptr || turn(goal) <= turn(*next)) next = &goal;
    }
    return next;
}

void Campaign::play(Tactic tactic, Goal* goal) {
    const std::int64_t before = frontier_.evaluations();
    if (tactic == Tactic::draw || frontier_.corpus().empty()) return draw_anew(options_.brood);
    if (tactic != Tactic::breed && goal != nullptr) pursue(*goal, tactic);
    if (frontier_.evaluations() > before) return;
    const SharedSample parent = frontier_.traced(frontier_.draw_member());
    breed(*parent, parent->comparisons.size());
}

void Campaign::pursue(Goal& goal, Tactic tactic) {
    const std::int64_t before = frontier_.evaluations();
    if (tactic == Tactic::climb) {
        climb(goal);
    } else if (tactic == Tactic::solve) {
        goal.is_fresh || random_.below(8) == 0 ? solve_from_champion(goal) : solve_elsewhere(goal);
    } else if (options_.steering) {
        steer_member(goal);
    }
    goal.effort += std::max<std::int64_t>(frontier_.evaluations() - before, 1)
                   << 3 * goal.remoteness;
}

void Campaign::draw_anew(std::size_t count) {
    const auto genomes = std::span(brood_).first(std::min(count * width_, brood_.size()));
    for (std::size_t at = 0; at < genomes.size(); at += width_) mutator_.draw(&genomes[at]);
    frontier_.execute(genomes);
}

std::size_t Campaign::breed(const Sample& parent, std::size_t focus) {
    const SharedSample mate = frontier_.draw_member();
    mutator_.load(parent, *mate, focus);
    for (std::size_t at = 0; at < brood_.size(); at += width_) mutator_.mutate(&brood_[at]);
    return frontier_.execute(brood_);
}

/// The first attempt is short, because most goals are easy and each may open others.
void Campaign::solve_from_champion(Goal& goal) {
    const bool is_first = goal.effort == 0;
    const sbst_visit closest = goal.closest;
    const SharedSample start = frontier_.traced(goal.champion);
    solver_.solve(*start, {goal.fork, Flip::closest, goal.outcome}, closest,
                  is_first ? first_allowance : 2 * allowance_for(goal), !is_first);
    goal.is_fresh = is_first;
}

SharedSample Campaign::draw_start(const Goal& goal) {
    if (goal.visitors.empty() || random_.below(4) == 0) return goal.champion;
    return goal.visitors[random_.below(goal.visitors.size())];
}

std::size_t Campaign::draw_place(const Sample& sample, const Goal& goal) {
    places_.clear();
    for (std::size_t i = 0; i < sample.comparisons.size(); ++i) {
        if (sample.comparisons[i].fork == goal.fork) places_.push_back(i);
    }
    return places_.empty() ? sample.comparisons.size()
                           : places_[draw_late(places_.size(), random_)];
}

void Campaign::solve_elsewhere(Goal& goal) {
    const SharedSample start =
        frontier_.traced(random_.below(2) == 0 ? goal.walker : draw_start(goal));
    const std::size_t place = draw_place(*start, goal);
    if (place == start->comparisons.size()) return;
    if (options_.steering)
        return steering_.steer(*start, place + random_.below(2), goal.step(), allowance_for(goal));
    solver_.solve(*start, Flip::of(start->comparisons, place), start->comparisons[place],
                  allowance_for(goal), true);
}

/// An equally close mutant takes over too, so that the climb can cross a plateau.
void Campaign::climb(Goal& goal) {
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

/// To the goal, or to take one of its own last steps once more.
void Campaign::steer_member(const Goal& goal) {
    const SharedSample start = frontier_.traced(frontier_.draw_member());
    if (start->comparisons.empty()) return;
    const std::size_t place = draw_late(start->comparisons.size(), random_);
    if (random_.below(2) == 0) {
        steering_.steer(*start, place, goal.step(), allowance_for(goal));
    } else {
        steering_.steer(*start, place + 1, step_of(start->comparisons[place]), least_allowance);
    }
}

}  // namespace sbstlab::generation
