#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/digest.hpp"
#include "core/parameter.hpp"
#include "core/random.hpp"
#include "core/record.hpp"
#include "core/value.hpp"

namespace sbstlab {

struct Method;
struct Study;

/// What the program around a study provides.
struct Environment {
    /// Holds one folder per shipped subject.
    std::filesystem::path shipped_subjects;
    /// Holds the helper executables: the folder of the running one.
    std::filesystem::path tools;
    /// For what can be built again. It may not exist yet.
    std::filesystem::path cache;
    std::function<Value(const std::filesystem::path&)> read_document;
    /// Of the code that decides the outcome of a method's runs.
    std::function<Digest(const Study&, const Method&)> code_digest;
};

/// One item of a spec's `subjects`.
struct SubjectEntry {
    std::string name;
    /// The user's folder, or the shipped subject's under Environment::shipped_subjects.
    std::filesystem::path folder;
    /// The item as a map. Of its keys, the study reads those in Study::subject_keys.
    Value item;
};

/// Opened once per process and used by many threads at a time.
class Subject {
public:
    virtual ~Subject() = default;

    /// Covers all content that can decide an outcome, and neither the name nor the folder's path.
    virtual Digest digest() const = 0;

    /// Fills an empty folder that opens with the same item to the same digest, on a machine
    /// without the original files, the cache or a compiler.
    virtual void freeze(const std::filesystem::path& folder) const = 0;
};

/// A run stops at whichever limit it meets first.
struct Budget {
    std::optional<std::int64_t> generations;
    std::optional<std::int64_t> evaluations;
};

/// Thrown by Limits::check when the job is ending. The run is not recorded.
struct Interrupted {};

/// Limits set by the job, not by the experiment.
struct Limits {
    const std::atomic<bool>* stopping = nullptr;
    std::optional<std::chrono::steady_clock::time_point> deadline;
    /// Bytes that a subject's process may use.
    std::optional<std::int64_t> memory;

    /// Long loops call this every few milliseconds or sooner.
    void check() const;
};

/// Everything that a study needs for one run.
struct Run {
    const Subject& subject;
    const std::string& subject_name;
    const Method& method;
    const Settings& settings;
    /// Values of Study::parameters.
    const Settings& study_settings;
    std::int64_t seed = 0;
    Budget budget;
    Limits limits;

    /// Derives from subject name, method name and seed alone, so settings are paired by seed.
    Random random() const;
    /// The same for every method: for what they share, such as the old version's tests.
    Random shared_random(std::string_view purpose) const;
};

struct Method {
    std::string study;
    std::string name;
    std::string summary;
    std::string citation;
    /// The `__FILE__` of the method, whose content is part of a run's id.
    std::string source;
    std::vector<Parameter> parameters;
    /// Called by many threads at a time. An exception marks the run failed, with its message.
    std::function<Record(const Run&)> run;
    /// Optional. Throws an InputError, before any run, if the settings do not suit the subject.
    std::function<void(const Subject&, const Settings&)> check;
    /// Of the plugin that brought the method. The registry fills it in.
    std::optional<Digest> plugin;
};

struct ShippedSubject {
    std::string name;
    std::string summary;
};

/// A kind of experiment. The engine knows nothing else about what it runs.
struct Study {
    std::string name;
    std::string summary;
    std::vector<Metric> metrics;
    std::vector<DetailTable> details;
    /// Keys at the top of a spec, such as `stop`. They cannot be swept.
    std::vector<Parameter> parameters;
    /// Keys of a subject entry besides path, name and group.
    std::vector<std::string> subject_keys;
    /// Applies when the spec gives none.
    Budget default_budget;
    /// Folders of `src` whose code decides outcomes. Of their `methods` subfolders, only the
    /// running method's file counts.
    std::vector<std::string> layers;

    std::function<std::vector<ShippedSubject>(const Environment&)> shipped;
    /// Validates, and builds what needs building. Throws an InputError.
    std::function<std::shared_ptr<const Subject>(const SubjectEntry&, const Environment&)> open;
};

}  // namespace sbstlab
