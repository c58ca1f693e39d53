#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "cli/experiment.hpp"
#include "runner/estimate.hpp"
#include "runner/site.hpp"
#include "spec/quantity.hpp"

namespace sbstlab::cli {
namespace {

/// All of a few items, or both ends of many.
std::string abridged(std::uint64_t count, const std::function<std::string(std::uint64_t)>& item) {
    constexpr std::uint64_t most_listed = 8;
    if (count > most_listed) {
        return fmt::format("{}, {}, {}, ..., {}", item(0), item(1), item(2), item(count - 1));
    }
    std::vector<std::string> items(count);
    for (std::uint64_t i = 0; i < count; ++i) items[i] = item(i);
    return fmt::format("{}", fmt::join(items, ", "));
}

std::vector<std::string> describe_axis(const AxisPoints& axis) {
    std::vector<std::string> names;
    for (const ResultColumn& column : axis) {
        names.push_back(column.name.substr(column.name.starts_with("param.") ? 6 : 0));
    }
    const auto point = [&](std::uint64_t row) {
        std::vector<std::string> cells;
        for (const ResultColumn& column : axis) cells.push_back(show_cell(cell_at(column, row)));
        return cells.size() == 1 ? cells[0] : fmt::format("({})", fmt::join(cells, ", "));
    };
    return {fmt::format("{}", fmt::join(names, ", ")), fmt::format("{} values:", point_count(axis)),
            abridged(point_count(axis), point)};
}

std::string describe_entry(const Plan& plan, std::size_t index) {
    const PlanOutline::Entry& entry = plan.outline.entries[index];
    const std::uint64_t settings = setting_count(entry);
    const std::uint64_t subjects = std::ranges::count(plan.blocks, index, &Plan::Block::entry);
    std::vector<std::vector<std::string>> axes;
    for (const AxisPoints& axis : entry.axes) {
        if (point_count(axis) > 1) axes.push_back(describe_axis(axis));
    }
    const auto counted = [](std::uint64_t count, std::string_view noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    return fmt::format("  {}{}: {} x {} x {} = {}\n{}", entry.label,
                       entry.label == entry.method ? "" : " (" + entry.method + ")",
                       counted(subjects, "subject"), counted(settings, "setting"),
                       counted(plan.seeds.count, "seed"), subjects * settings * plan.seeds.count,
                       aligned(axes, "    "));
}

std::string describe_plan(const Plan& plan) {
    const auto& subjects = plan.outline.subjects;
    std::string text = fmt::format(
        "{}: {} run{}\nstudy: {}\nsubjects: {}\nseeds: {}\nmethods:\n", plan.name, plan.size,
        plan.size == 1 ? "" : "s", plan.study,
        abridged(subjects.size(), [&](std::uint64_t i) { return subjects[i].name; }),
        abridged(plan.seeds.count, [&](auto i) { return std::to_string(plan.seeds.at(i)); }));
    for (std::size_t i = 0; i < plan.outline.entries.size(); ++i) text += describe_entry(plan, i);
    return text;
}

std::string describe_estimate(const Experiment& experiment, const Arguments& arguments) {
    const auto sample_time = arguments.find("sample-time");
    const auto cores_given = arguments.find("cores-per-node");
    const std::int64_t cores = cores_given ? cores_given->integer(1, 4096)
                                           : std::max(1U, std::thread::hardware_concurrency());
    const Estimate found = estimate(experiment, sample_time ? read_duration(*sample_time) : 10);
    std::string text = fmt::format("estimate, from {}:\n", show_count(found.sampled, "timed run"));
    const char* const about = found.cut_short > 0 ? "at least" : "about";
    text += fmt::format("  work: {} {} on one core\n  longest run: {} {}\n", about,
                        show_duration(found.core_seconds), about,
                        show_duration(found.longest_run_seconds));
    if (found.failed > 0) text += fmt::format("  {} of them failed\n", found.failed);
    if (found.cut_short + found.unsampled_blocks > 0) {
        text += fmt::format(
            "  {} cut short, and {} of subject and method not timed; raise --sample-time\n",
            show_count(found.cut_short, "run"), show_count(found.unsampled_blocks, "pair"));
    }
    const auto [nodes, seconds] = suggest_allocation(found, experiment.plan.size, cores);
    return text + fmt::format("  with {} a node: --nodes {} --time {}\n", show_count(cores, "core"),
                              nodes, slurm_time(seconds));
}

int show_plan(const Arguments& arguments) {
    const Experiment experiment = load_experiment(arguments);
    print(arguments.has("resolved") ? experiment.plan.resolved_spec
                                    : describe_plan(experiment.plan));
    if (arguments.has("estimate")) print(describe_estimate(experiment, arguments));
    return exit_done;
}

const CommandRegistration plan_registration(
    {"plan",
     "SPEC",
     "Validates a spec, and prints its run count and axes.",
     {set_option(),
      {"estimate", "", "Times a sample of runs, and suggests nodes and wall time."},
      {"sample-time", "TIME", "How long --estimate samples. Default: 10s."},
      {"cores-per-node", "N", "For --estimate. Default: this machine's."},
      {"resolved", "", "Prints the spec with every default filled in instead."}},
     show_plan});

}  // namespace
}  // namespace sbstlab::cli
