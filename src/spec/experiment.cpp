#include "spec/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/registry.hpp"
#include "spec/document.hpp"
#include "spec/method_entry.hpp"
#include "spec/quantity.hpp"
#include "spec/subject_entry.hpp"
#include "spec/sweep.hpp"

namespace sbstlab {
namespace {

constexpr std::int64_t largest_seed = 1'000'000'000'000'000;
constexpr double most_runs = 1e15;
/// Unlike runs, these are held in memory.
constexpr std::size_t most_blocks = 1'000'000;
constexpr std::size_t most_swept_values = 3 * most_axis_points;
/// Entries that share a label are searched this far for a setting that they also share.
constexpr std::uint64_t settings_compared = 100'000;

/// "on line 7", or "in --set subjects=[a]".
std::string place_of(const Value& value) {
    const auto& [file, line] = value.location();
    return line == 0 ? "in " + file : fmt::format("on line {}", line);
}

Seeds read_seeds(const Value& value) {
    if (value.is_map()) {
        value.allow_keys({"from", "to"});
        const std::int64_t first = value.at("from").integer(0, largest_seed);
        const std::int64_t last = value.at("to").integer(first, largest_seed);
        return {first, static_cast<std::uint64_t>(last - first + 1)};
    }
    if (!value.is_list()) return {1, static_cast<std::uint64_t>(value.integer(1, largest_seed))};
    if (value.items().empty()) value.fail("an empty list gives no runs");
    Seeds seeds{0, value.items().size()};
    std::set<std::int64_t> seen;
    for (const Value& item : value.items()) {
        seeds.listed.push_back(item.integer(0, largest_seed));
        if (!seen.insert(seeds.listed.back()).second) item.fail(item.text() + " is given twice");
    }
    return seeds;
}

/// Empty if neither spec nor study gives one.
Value shared_budget(const Value& spec, const Study& study) {
    if (const auto given = spec.find("budget")) {
        read_budget(*given);
        return *given;
    }
    Value budget;
    const auto [generations, evaluations] = study.default_budget;
    if (generations) budget = with_text(budget, "generations", std::to_string(*generations));
    if (evaluations) budget = with_text(budget, "evaluations", std::to_string(*evaluations));
    return budget;
}

/// Reads the spec's subjects and methods, and lays out the blocks that they give.
class PlanBuilder {
public:
    PlanBuilder(Experiment& experiment, std::filesystem::path base, const Environment& environment)
        : experiment_(experiment),
          plan_(experiment.plan),
          base_(std::move(base)),
          environment_(environment) {}

    void read(const Value& spec) {
        std::vector<std::size_t> shared;
        if (const auto subjects = spec.find("subjects")) {
            shared = add_subjects(*subjects);
            experiment_.resolved = with_subjects(experiment_.resolved, shared);
        }
        const Value budget = shared_budget(spec, *experiment_.study);
        const Value methods = spec.at("methods");
        if (methods.is_empty() || methods.one_or_many().empty()) methods.fail("lists no method");
        for (const Value& item : methods.one_or_many()) {
            MethodEntry entry = read_method_entry(*experiment_.study, item, budget);
            const auto own = entry.resolved.find("subjects");
            if (!own && shared.empty()) spec.at("subjects");
            const auto subjects = own ? add_subjects(*own) : shared;
            items_.push_back(own ? with_subjects(entry.resolved, subjects) : entry.resolved);
            for (const std::size_t subject : subjects) {
                plan_.blocks.push_back({subject, plan_.outline.entries.size()});
            }
            count_entry(entry, item);
            add_entry(std::move(entry));
        }
        experiment_.resolved = with_entry(experiment_.resolved, "methods",
                                          Value::list(methods.location(), "methods", items_));
        lay_out_blocks();
        refuse_repeated_settings();
    }

private:
    Value with_subjects(const Value& map, const std::vector<std::size_t>& subjects) const {
        std::vector<Value> items;
        items.reserve(subjects.size());
        for (const std::size_t subject : subjects) {
            items.push_back(experiment_.subjects[subject].item);
        }
        return with_entry(map, "subjects", Value::list(map.location(), "subjects", items));
    }

    std::vector<std::size_t> add_subjects(const Value& list) {
        if (list.is_empty() || list.one_or_many().empty()) list.fail("lists no subject");
        std::vector<std::size_t> subjects;
        std::set<std::size_t> seen;
        for (const Value& item : list.one_or_many()) {
            subjects.push_back(add_subject(item));
            if (seen.insert(subjects.back()).second) continue;
            item.fail(fmt::format("the subject '{}' is listed twice",
                                  experiment_.subjects[subjects.back()].name));
        }
        return subjects;
    }

    std::size_t add_subject(const Value& item) {
        if (item.is_scalar() && subject_named_.contains(item.text())) {
            return subject_named_.at(item.text());
        }
        const Study& study = *experiment_.study;
        SubjectEntry entry = read_subject_entry(study, item, base_, environment_);
        const auto [known, fresh] = subject_named_.emplace(entry.name, subject_named_.size());
        const auto group = entry.item.find("group");
        if (fresh) {
            plan_.outline.subjects.push_back({entry.name, group ? group->text() : ""});
            experiment_.subjects.push_back(std::move(entry));
        } else if (const SubjectEntry& first = experiment_.subjects[known->second];
                   first.folder != entry.folder ||
                   (group && group->text() != plan_.outline.subjects[known->second].group) ||
                   subject_keys_digest(study, first) != subject_keys_digest(study, entry)) {
            item.fail(
                fmt::format("another subject {} is also called '{}'; give one another name, as in "
                            "{{path: ..., name: ...}}",
                            place_of(first.item), entry.name));
        }
        return known->second;
    }

    void count_entry(const MethodEntry& entry, const Value& item) {
        if (plan_.blocks.size() > most_blocks)
            item.fail(fmt::format("more than {} pairs of a subject and an entry", most_blocks));
        for (const AxisPoints& axis : entry.sweep.axes) swept_values_ += point_count(axis);
        if (swept_values_ > most_swept_values)
            item.fail(fmt::format("more than {} values on all axes together", most_swept_values));
    }

    void add_entry(MethodEntry entry) {
        const Method& method = *entry.method;
        if (std::ranges::count(experiment_.methods, &method) == 0) add_defaults(method);
        experiment_.methods.push_back(&method);
        for (const AxisPoints& axis : entry.sweep.axes) {
            for (const ResultColumn& column : axis) add_column(column);
        }
        std::ranges::stable_partition(plan_.columns, [](const Plan::Column& column) {
            return column.name.starts_with("budget.");
        });
        if (entry.design) plan_.designs.push_back(std::move(*entry.design));
        plan_.outline.entries.push_back(std::move(entry.sweep));
    }

    void add_defaults(const Method& method) {
        plan_.defaults.push_back({method.name});
        for (const Parameter& parameter : method.parameters) {
            for (ResultColumn& column : columns_of("param.", parameter, {parameter.fallback})) {
                add_column(column);
                plan_.defaults.back().point.push_back(std::move(column));
            }
            if (parameter.kind == Parameter::Kind::weights &&
                std::ranges::count(plan_.mixtures, parameter.name) == 0) {
                plan_.mixtures.push_back(parameter.name);
            }
        }
    }

    void add_column(const ResultColumn& values) {
        auto column = std::ranges::find(plan_.columns, values.name, &Plan::Column::name);
        if (column == plan_.columns.end()) column = plan_.columns.insert(column, {values.name});
        if (std::holds_alternative<TextColumn>(values.cells)) column->is_text = true;
    }

    void lay_out_blocks() {
        std::ranges::stable_sort(plan_.blocks, {}, &Plan::Block::subject);
        for (Plan::Block& block : plan_.blocks) {
            auto runs = static_cast<double>(plan_.seeds.count);
            for (const AxisPoints& axis : plan_.outline.entries[block.entry].axes) {
                runs *= static_cast<double>(point_count(axis));
            }
            if (runs + static_cast<double>(plan_.size) > most_runs) {
                items_[block.entry].fail(fmt::format("the plan has over {:g} runs", most_runs));
            }
            block.first_run = plan_.size;
            plan_.size += static_cast<std::uint64_t>(runs);
        }
    }

    /// Two entries under one label must not give the same runs: a report would count them twice.
    void refuse_repeated_settings() const {
        std::map<std::pair<std::size_t, std::string>, std::vector<const Plan::Block*>> groups;
        for (const Plan::Block& block : plan_.blocks) {
            groups[{block.subject, plan_.outline.entries[block.entry].label}].push_back(&block);
        }
        std::set<std::vector<std::size_t>> compared;
        for (const auto& [key, blocks] : groups) {
            std::vector<std::size_t> entries;
            for (const Plan::Block* block : blocks) entries.push_back(block->entry);
            if (blocks.size() > 1 && compared.insert(entries).second) compare_settings(blocks);
        }
    }

    void compare_settings(const std::vector<const Plan::Block*>& blocks) const {
        const auto clash = [&](std::size_t first, std::size_t second, std::string_view what) {
            items_[second].fail(
                fmt::format("the entry {} has the same label, '{}', and {}; change one, or "
                            "give it a label of its own",
                            place_of(items_[first]), items_[first].at("label").text(), what));
        };
        std::map<Digest, std::size_t> entry_with;
        PlanCursor cursor(plan_);
        for (const Plan::Block* block : blocks) {
            if (experiment_.methods[block->entry] != experiment_.methods[blocks[0]->entry]) {
                clash(blocks[0]->entry, block->entry, "another method");
            }
            const std::uint64_t settings = setting_count(plan_.outline.entries[block->entry]);
            for (std::uint64_t i = 0; i < std::min(settings, settings_compared); ++i) {
                cursor.seek(block->first_run + i * plan_.seeds.count);
                const auto first = entry_with.emplace(cursor.setting_digest(), block->entry).first;
                if (first->second == block->entry) continue;
                clash(first->second, block->entry, "a setting in common with this one");
            }
        }
    }

    Experiment& experiment_;
    Plan& plan_;
    std::filesystem::path base_;
    const Environment& environment_;
    std::map<std::string, std::size_t> subject_named_;
    std::vector<Value> items_;
    std::size_t swept_values_ = 0;
};

void read_limits(const Value& limits, Experiment& experiment) {
    limits.allow_keys({"time", "memory"});
    if (const auto time = limits.find("time")) experiment.seconds_per_run = read_duration(*time);
    if (const auto size = limits.find("memory")) experiment.memory_per_run = read_byte_size(*size);
}

/// Times differ between repeats, so only a timed experiment has them.
std::vector<Metric> stored_metrics(std::vector<Metric> metrics, bool is_timed) {
    if (is_timed) {
        // Where the budget caps the evaluations, it caps the time too.
        const auto work = std::ranges::find(metrics, "evaluations", &Metric::name);
        const std::string cap = work != metrics.end() ? work->censored_unless : "";
        metrics.push_back({"cpu_seconds", Metric::Kind::real, Metric::Better::lower,
                           "CPU time of the run, on one thread", true, cap, true});
    } else {
        std::erase_if(metrics, [](const Metric& metric) { return metric.is_time; });
    }
    return metrics;
}

}  // namespace

const Study& read_study(const Value& spec) {
    if (!spec.is_map()) spec.fail("a spec is a YAML map with the keys study, subjects and methods");
    if (const auto name = spec.find("study")) return find_study(*name);
    // The likely cause is a misspelt key.
    Study any;
    std::vector<std::string> names;
    for (const Study* study : all_studies()) {
        std::ranges::copy(study->parameters, std::back_inserter(any.parameters));
        names.push_back(study->name);
    }
    spec.allow_keys(spec_keys(any));
    spec.fail(fmt::format("the key 'study' is missing. Allowed: {}", fmt::join(names, ", ")));
}

std::vector<std::string> spec_keys(const Study& study) {
    std::vector<std::string> keys{"name",    "study",  "subjects", "seeds",   "budget",
                                  "methods", "limits", "timing",   "plugins", "analysis"};
    std::ranges::transform(study.parameters, std::back_inserter(keys), &Parameter::name);
    return keys;
}

Experiment read_experiment(const Value& spec, const std::filesystem::path& path,
                           const Environment& environment) {
    Experiment experiment;
    experiment.plugins = load_plugins(spec, path.parent_path(), environment);
    const Study& study = read_study(spec);
    experiment.study = &study;
    experiment.study_settings = read_settings(study.parameters, spec, spec_keys({}));
    if (const auto limits = spec.find("limits")) read_limits(*limits, experiment);
    const auto timing = spec.find("timing");
    experiment.is_timed = timing && timing->choice({"shared", "exclusive"}) == 1;

    Plan& plan = experiment.plan;
    const auto name = spec.find("name");
    plan.name = name ? name->text() : path.stem().string();
    plan.study = study.name;
    plan.outline.metrics = stored_metrics(study.metrics, experiment.is_timed);
    plan.details = study.details;
    plan.analysis = spec.find("analysis").value_or(Value());
    if (const auto seeds = spec.find("seeds")) plan.seeds = read_seeds(*seeds);

    experiment.resolved = with_defaults(with_text(spec, "name", plan.name), study.parameters);
    experiment.resolved = with_plugin_paths(experiment.resolved, [&](std::size_t i, const auto&) {
        return experiment.plugins[i].path.string();
    });
    PlanBuilder(experiment, path.parent_path(), environment).read(spec);
    plan.resolved_spec = to_yaml(experiment.resolved);
    return experiment;
}

}  // namespace sbstlab
