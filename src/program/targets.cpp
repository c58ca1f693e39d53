#include "program/targets.hpp"

#include <fmt/format.h>

#include <numeric>

#include "probe/batch.h"

namespace sbstlab {

Targets::Targets(const Description& description, const Manifest& manifest)
    : description_(description), dependence_(description) {
    if (manifest.target_kind == Manifest::TargetKind::paths) {
        paths_ = enumerate_paths(description, manifest.loop_bound, manifest.targets_at);
        slots_.resize(paths_.paths.size());
        std::iota(slots_.begin(), slots_.end(), 0);
        return;
    }
    for (std::uint32_t condition = 0; condition < description.conditions.size(); ++condition) {
        slots_.push_back(2 * condition + 1);
        if (description.conditions[condition].false_is_branch) slots_.push_back(2 * condition);
    }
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

void Targets::aim_at(std::size_t target, Aim& aim) const {
    aim.levels.assign(2 * description_.conditions.size(), SBST_NO_LEVEL);
    if (are_paths()) {
        aim.way = paths_.paths[target].cells;
        aim.farthest_level = std::max<int>(std::ssize(aim.way), 1);
        dependence_.rank_misses_of_function(function_of(target), aim.farthest_level + 1,
                                            aim.levels);
    } else {
        aim.levels[slot(target)] = 0;
        aim.levels[slot(target) ^ 1] = aim.farthest_level = 1;
        dependence_.rank_misses_of_condition(static_cast<int>(slot(target) / 2), 2, aim.levels);
    }
    for (const int level : aim.levels) {
        if (level != SBST_NO_LEVEL) aim.farthest_level = std::max(aim.farthest_level, level);
    }
}

}  // namespace sbstlab
