#include "program/targets.hpp"

#include <fmt/format.h>

#include <numeric>

namespace sbstlab {

Targets::Targets(const Description& description, const Manifest& manifest)
    : description_(description), dependence_(description) {
    if (manifest.target_kind == Manifest::TargetKind::paths) {
        paths_ = enumerate_paths(description, manifest.loop_bound, manifest.targets_at);
        slots_.resize(paths_.paths.size());
        std::iota(slots_.begin(), slots_.end(), 0);
        link_paths();
    } else {
        add_branches(std::vector(description.functions.size(), true));
    }
}

Targets::Targets(const Description& description, const std::vector<bool>& is_chosen)
    : description_(description), dependence_(description) {
    add_branches(is_chosen);
}

void Targets::add_branches(const std::vector<bool>& is_chosen) {
    for (std::uint32_t index = 0; index < description_.conditions.size(); ++index) {
        const auto& deciders = dependence_.deciders_of_condition(static_cast<int>(index));
        steps_to_.emplace_back(deciders.begin(), deciders.end());
        const Condition& condition = description_.conditions[index];
        if (!is_chosen[condition.function]) continue;
        slots_.push_back(2 * index + 1);
        if (condition.false_is_branch) slots_.push_back(2 * index);
    }
}

void Targets::link_paths() {
    steps_to_.resize(paths_.forks.size());
    std::vector<std::vector<std::uint32_t>> steps_by_outcome(2 * description_.conditions.size());
    for (std::uint32_t step = 0; step < 2 * paths_.forks.size(); ++step)
        steps_by_outcome[2 * paths_.forks[step / 2] + step % 2].push_back(step);
    for (const Path& path : paths_.paths) {
        if (path.steps.empty()) continue;
        for (std::size_t i = 1; i < path.steps.size(); ++i)
            steps_to_[path.steps[i] / 2] = {path.steps[i - 1]};
        std::vector<std::uint32_t>& calls = steps_to_[path.steps[0] / 2];
        if (!calls.empty()) continue;
        for (const int outcome : dependence_.deciders_of_function(path.function)) {
            const auto& steps = steps_by_outcome[outcome];
            calls.insert(calls.end(), steps.begin(), steps.end());
        }
    }
}

std::size_t Targets::fork_count() const { return steps_to_.size(); }

int Targets::condition_of(std::size_t fork) const {
    return are_paths() ? paths_.forks[fork] : static_cast<int>(fork);
}

std::span<const std::uint32_t> Targets::steps_of(std::size_t target) const {
    if (are_paths()) return paths_.paths[target].steps;
    return {&slots_[target], 1};
}

std::size_t Targets::slot_count() const {
    return are_paths() ? paths_.paths.size() + 1 : 2 * description_.conditions.size();
}

int Targets::function_of(std::size_t target) const {
    return are_paths() ? paths_.paths[target].function
                       : description_.conditions[slot(target) / 2].function;
}

std::string Targets::name(std::size_t target) const {
    const Function& function = description_.functions[function_of(target)];
    if (!are_paths()) {
        const Condition& condition = description_.conditions[slot(target) / 2];
        return fmt::format("{}:{}:{} {}: {} is {}", function.file, condition.line, condition.column,
                           function.name, condition.text, slot(target) % 2 == 1);
    }
    std::string name = fmt::format("{} {}:", function.file, function.name);
    for (const int outcome : paths_.paths[target].outcomes) {
        const Condition& condition = description_.conditions[outcome / 2];
        name +=
            fmt::format(" {}:{}{}", condition.line, condition.column, outcome % 2 == 1 ? 'T' : 'F');
    }
    return name;
}

Aim Targets::aim_at(std::size_t target) const {
    Aim aim;
    std::vector<std::uint16_t> levels(2 * description_.conditions.size(), no_level);
    if (are_paths()) {
        // On the path, the level is the number of its outcomes still to take. Taking the right one
        // counts as the worst miss of the next.
        const Path& path = paths_.paths[target];
        for (std::size_t i = 0; i < path.cells.size(); ++i) {
            const std::uint64_t right = levels.size() + path.cells[i];
            const std::uint64_t miss = (path.cells.size() - i) << SBST_LEVEL_SHIFT;
            aim.guides.push_back({right, miss - 1});
            aim.guides.push_back({path.outcomes[i] % 2 == 1 ? right - 1 : right + 1, miss});
            aim.conditions.push_back(path.outcomes[i] / 2);
        }
        aim.farthest_level = std::max<int>(std::ssize(path.cells), 1);
        dependence_.rank_misses_of_function(path.function, aim.farthest_level + 1, levels);
    } else {
        levels[slot(target)] = 0;
        levels[slot(target) ^ 1] = 1;
        dependence_.rank_misses_of_condition(static_cast<int>(slot(target) / 2), 2, levels);
    }
    for (std::size_t outcome = 0; outcome < levels.size(); ++outcome) {
        if (levels[outcome] == no_level) continue;
        aim.guides.push_back({outcome, std::uint64_t{levels[outcome]} << SBST_LEVEL_SHIFT});
        aim.conditions.push_back(static_cast<int>(outcome / 2));
        aim.farthest_level = std::max<int>(aim.farthest_level, levels[outcome]);
    }
    return aim;
}

}  // namespace sbstlab
