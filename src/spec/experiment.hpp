#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/study.hpp"
#include "spec/plan.hpp"
#include "spec/plugins.hpp"

namespace sbstlab {

/// A validated spec: its plan, and the code and subjects that carry the plan out.
struct Experiment {
    Plan plan;
    const Study* study = nullptr;
    Settings study_settings;
    std::optional<double> seconds_per_run;
    std::optional<std::int64_t> memory_per_run;
    /// `timing: exclusive`: each run has one thread, and its times are stored.
    bool is_timed = false;
    std::vector<Plugin> plugins;
    /// One for each subject of the plan.
    std::vector<SubjectEntry> subjects;
    /// The same, once they are open.
    std::vector<std::shared_ptr<const Subject>> opened;
    /// One for each entry of the plan.
    std::vector<const Method*> methods;
    /// The spec with overrides applied, defaults filled in and paths made absolute.
    Value resolved;
};

const Study& read_study(const Value& spec);

/// The keys allowed at the top of a spec.
std::vector<std::string> spec_keys(const Study& study);

/// Validates all but the content of subjects and `analysis`. `path` is where the spec stands.
Experiment read_experiment(const Value& spec, const std::filesystem::path& path,
                           const Environment& environment);

/// Opens the subjects, or the one given, in parallel. Checks the methods against them and
/// completes the ids of their runs.
void open_subjects(Experiment& experiment, const Environment& environment,
                   std::optional<std::size_t> only = std::nullopt);

/// Writes the open subjects, the plugins and a spec that names them into `folder`. Returns the
/// spec's path.
std::filesystem::path freeze(const Experiment& experiment, const std::filesystem::path& folder);

/// Turns indices of the plan into what a method takes. One per thread.
class RunBuilder {
public:
    explicit RunBuilder(const Experiment& experiment)
        : experiment_(&experiment), cursor_(experiment.plan) {}

    /// Valid until the next call. Its limits are left to the caller.
    Run build(std::uint64_t index);

private:
    void find_columns();
    void read_setting();

    const Experiment* experiment_;
    PlanCursor cursor_;
    const Method* method_ = nullptr;
    /// The plan's column for each parameter, and for each component of weights.
    std::vector<std::size_t> columns_;
    Settings settings_;
    Budget budget_;
};

}  // namespace sbstlab
