#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "spec/document.hpp"
#include "spec/experiment.hpp"
#include "spec/sources.hpp"
#include "spec/subject_entry.hpp"

namespace sbstlab {
namespace {

/// Of a longer axis, this many values are checked, evenly spread and with both ends.
constexpr std::uint64_t most_checked_values = 1000;

/// Does the work in parallel. Of several errors, it throws the first in order, as one thread would.
template <class Work, class Place>
void for_each_located(std::size_t count, const Work& work, const Place& place) {
    std::vector<std::exception_ptr> errors(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        try {
            tbb::this_task_arena::isolate([&] { work(i); });
        } catch (const InputError& error) {
            errors[i] = error.has_location()
                            ? std::current_exception()
                            : std::make_exception_ptr(InputError(place(i), error.what()));
        }
    });
    for (const auto& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

/// Shows the method each value of each axis.
void check_block(const Experiment& experiment, const Plan::Block& block) {
    const Method& method = *experiment.methods[block.entry];
    if (!method.check) return;
    const auto& axes = experiment.plan.outline.entries[block.entry].axes;
    std::uint64_t checks = 1;
    for (const AxisPoints& axis : axes) checks = std::max(checks, point_count(axis));
    checks = std::min(checks, most_checked_values);
    RunBuilder builder(experiment);
    for (std::uint64_t i = 0; i < checks; ++i) {
        std::uint64_t setting = 0;
        for (const AxisPoints& axis : axes) {
            const std::uint64_t points = point_count(axis);
            setting = setting * points + (i == 0 ? 0 : i * (points - 1) / (checks - 1));
        }
        const Run run = builder.build(block.first_run + setting * experiment.plan.seeds.count);
        method.check(run.subject, run.settings);
    }
}

Digest method_identity(const Experiment& experiment, const Method& method) {
    const Study& study = *experiment.study;
    Digest digest = code_digest(study, method).add(study.name).add(method.name);
    for (std::size_t i = 0; i < study.parameters.size(); ++i) {
        digest.add(study.parameters[i].show(experiment.study_settings[i]));
    }
    // Rows with equal ids then have equal columns.
    for (const Metric& metric : experiment.plan.outline.metrics) digest.add(metric.name);
    for (const DetailTable& table : study.details) {
        for (const auto& column : table.columns) {
            digest.add(table.name).add(column.name).add(static_cast<std::int64_t>(column.type));
        }
    }
    return digest;
}

}  // namespace

void open_subjects(Experiment& experiment, const Environment& environment,
                   std::optional<std::size_t> only) {
    const auto& subjects = experiment.subjects;
    experiment.opened.resize(subjects.size());
    std::vector<Digest> contents(subjects.size());
    const auto open = [&](std::size_t i) {
        if (only.value_or(i) != i) return;
        experiment.opened[i] = experiment.study->open(subjects[i], environment);
        contents[i] = subject_keys_digest(*experiment.study, subjects[i])
                          .add(subjects[i].name)
                          .add(experiment.opened[i]->digest());
    };
    for_each_located(subjects.size(), open,
                     [&](std::size_t i) { return subjects[i].item.location(); });

    std::map<const Method*, Digest> code;
    for (const Method* method : experiment.methods) {
        if (!code.contains(method)) code[method] = method_identity(experiment, *method);
    }
    auto& blocks = experiment.plan.blocks;
    for (Plan::Block& block : blocks) {
        block.identity = Digest(contents[block.subject]).add(code[experiment.methods[block.entry]]);
    }
    const auto check = [&](std::size_t i) {
        if (experiment.opened[blocks[i].subject]) check_block(experiment, blocks[i]);
    };
    for_each_located(blocks.size(), check, [&](std::size_t i) {
        return experiment.resolved.at("methods").items()[blocks[i].entry].location();
    });
}

std::filesystem::path freeze(const Experiment& experiment, const std::filesystem::path& folder) {
    std::map<std::string, std::string> paths;
    for (std::size_t i = 0; i < experiment.subjects.size(); ++i) {
        const SubjectEntry& subject = experiment.subjects[i];
        const auto path = "subjects" / (std::to_string(i + 1) / subject.folder.filename());
        std::filesystem::create_directories(folder / path);
        experiment.opened[i]->freeze(folder / path);
        paths[subject.name] = path;
    }
    const Value spec = with_subject_paths(
        experiment.resolved, [&](const Value& item) { return paths.at(item.at("name").text()); });
    const auto freeze_plugin = [&](std::size_t i, const std::filesystem::path& given) {
        auto path = "plugins" / (std::to_string(i + 1) / given.filename()).replace_extension(".so");
        write_file(folder / path, experiment.plugins[i].library);
        return path;
    };
    write_file(folder / "spec.yaml", to_yaml(with_plugin_paths(spec, freeze_plugin)));
    return folder / "spec.yaml";
}

}  // namespace sbstlab
