#include "generation/goals.hpp"

namespace sbstlab::generation {

std::vector<Waypoint> way_to(const Targets& targets, std::uint32_t goal) {
    std::vector<Waypoint> way{{goal, 0}};
    std::vector<bool> is_listed(2 * targets.fork_count());
    is_listed[goal] = true;
    for (std::size_t next = 0; next < way.size(); ++next) {
        const Waypoint later = way[next];
        for (const std::uint32_t step : targets.steps_to(later.step / 2)) {
            if (!is_listed[step]) way.push_back({step, later.level + 1});
            is_listed[step] = true;
        }
    }
    return way;
}

double miss_as_number(Miss miss) {
    if (miss == farthest_miss) return 1024;
    return static_cast<double>(miss >> 54) + 1 - 1 / (1 + std::bit_cast<double>(miss << 10 >> 1));
}

std::vector<bool> steps_worth_taking(const Search& search, bool only_feasible) {
    const Targets& targets = search.version().targets();
    std::vector<bool> is_worth(2 * targets.fork_count());
    std::vector<std::uint32_t> open;
    const auto add = [&](std::span<const std::uint32_t> steps) {
        for (const std::uint32_t step : steps) {
            if (!is_worth[step]) open.push_back(step);
            is_worth[step] = true;
        }
    };
    for (const std::uint32_t target : search.uncovered()) {
        if (!only_feasible || search.is_feasible(target)) add(targets.steps_of(target));
    }
    while (!open.empty()) {
        const std::uint32_t step = open.back();
        open.pop_back();
        add(targets.steps_to(step / 2));
    }
    return is_worth;
}

void execute_known_tests(const Task& task, bool reuses, const TestReader& read) {
    // The surveys of a large program take room.
    constexpr std::size_t tests_at_once = 64;
    Search& search = task.search;
    std::vector<Word> genomes(search.test_genomes().begin(), search.test_genomes().end());
    const auto old = reuses && task.subject ? task.subject->old_tests(*task.run) : nullptr;
    if (old) genomes.insert(genomes.end(), old->genomes.begin(), old->genomes.end());
    const std::size_t width = search.version().genome_width();
    for (std::span<const Word> rest = genomes; !rest.empty();) {
        const auto some = rest.first(std::min(rest.size(), tests_at_once * width));
        if (!search.execute(some)) break;
        for (std::size_t i = 0; i < some.size() / width; ++i) read(&some[i * width], i);
        rest = rest.subspan(some.size());
    }
    if (old && old->count > 0) search.end_reuse(old->count);
}

}  // namespace sbstlab::generation
