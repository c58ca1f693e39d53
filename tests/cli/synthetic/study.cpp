#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>

#include "core/files.hpp"
#include "core/registry.hpp"

/// A study for trying the engine. A subject is `plain`, or a folder with a file `content.txt`.
namespace sbstlab {
namespace {

struct SyntheticSubject : Subject {
    std::string content;

    Digest digest() const override { return Digest().add(content); }
    void freeze(const std::filesystem::path& folder) const override {
        write_file(folder / "content.txt", content);
    }
};

struct WorkOptions {
    enum class Manner { compute, sleep, ignore_limits };
    enum class Fault { none, error, unless_repaired, wrong_shape };

    double milliseconds = 0;
    Manner manner = Manner::compute;
    std::int64_t parts = 1;
    std::int64_t slow_every = 0;
    Fault fault = Fault::none;
    std::int64_t rows = 0;
    double x = 0;
    std::int64_t n = 0;
    bool flip = false;
    std::string note;
    std::vector<double> weights{0.5, 0.25, 0.25};

    void declare(Declaration& d) {
        d.real("milliseconds", milliseconds, 0, 1e7, "How long a run takes");
        d.choice("manner", manner, {"compute", "sleep", "ignore-limits"}, "How it takes that long");
        d.integer("parts", parts, 1, 1e6, "Parts that it does in a parallel loop");
        d.integer("slow_every", slow_every, 0, 1e9,
                  "One run in this many takes 1000 times as long");
        d.choice("fault", fault, {"none", "error", "unless-repaired", "wrong-shape"},
                 "What happens on even seeds. SYNTHETIC_REPAIRED in the environment repairs");
        d.integer("rows", rows, 0, 1e7, "Rows of detail, plus the seed modulo 3");
        d.real("x", x, -1000, 1000, "Added to the value");
        d.integer("n", n, 0, 1e9, "Added to the count");
        d.flag("flip", flip, "Negates the value");
        d.text("note", note, "Stands in each row of detail. 'unsuitable' suits no subject");
        d.weights("weights", weights, {"a", "b", "c"}, "Twice a is added to the value");
    }
};

struct SpecOptions {
    double offset = 0;

    void declare(Declaration& d) { d.real("offset", offset, 0, 100, "Added to every value"); }
};

double milliseconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

void take_time(double milliseconds, WorkOptions::Manner manner, const Limits& limits) {
    const bool computes = manner == WorkOptions::Manner::compute;
    const clockid_t clock = computes ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    for (const double end = milliseconds_on(clock) + milliseconds; milliseconds_on(clock) < end;) {
        if (manner != WorkOptions::Manner::ignore_limits) limits.check();
        if (!computes) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

std::vector<DetailColumn> detail_rows(const WorkOptions& options, const Run& run, Random& random) {
    std::vector<std::int64_t> steps;
    std::vector<double> draws;
    std::vector<std::string> notes;
    for (std::int64_t step = 0; step < options.rows + run.seed % 3; ++step) {
        steps.push_back(step);
        draws.push_back(random.unit());
        notes.push_back(options.note + std::to_string(step));
    }
    return {steps, draws, notes};
}

/// With SYNTHETIC_TRACE set, a line in that file for each run done: its seed, the time and thread.
void trace(const Run& run) {
    static const char* const path = std::getenv("SYNTHETIC_TRACE");
    if (path == nullptr) return;
    std::ofstream(path, std::ios::app)
        << run.seed << ' ' << std::fixed << milliseconds_on(CLOCK_REALTIME) / 1e3 << ' ' << gettid()
        << '\n';
}

Record record_of(const Run& run, double value, std::int64_t count) {
    const auto& content = static_cast<const SyntheticSubject&>(run.subject).content;
    return {"ok",
            {value + std::get<double>(run.study_settings[0]),
             static_cast<double>(count + std::ssize(content) + run.budget.evaluations.value_or(0)),
             static_cast<double>(run.seed % 2)}};
}

Record work(const WorkOptions& options, const Run& run) {
    using Fault = WorkOptions::Fault;
    Random random = run.random();
    const double value = random.unit() + options.x + 2 * options.weights[0];
    const bool slow = options.slow_every > 0 && random.below(options.slow_every) == 0;
    if (options.milliseconds > 0) {
        const double each = options.milliseconds * (slow ? 1000 : 1) / options.parts;
        tbb::parallel_for(std::int64_t{0}, options.parts, [&](std::int64_t) {
            take_time(each, options.manner, run.limits);
            if (options.parts > 1) trace(run);
        });
    }
    if (options.parts == 1) trace(run);
    const Fault fault = run.seed % 2 == 0 ? options.fault : Fault::none;
    if (fault == Fault::error ||
        (fault == Fault::unless_repaired && std::getenv("SYNTHETIC_REPAIRED") == nullptr)) {
        throw std::runtime_error("it broke, \"badly\"\non two lines");
    }
    Record record = record_of(run, options.flip ? -value : value, options.n);
    if (options.rows > 0) record.details = {detail_rows(options, run, random)};
    if (fault == Fault::wrong_shape) record.details = {{std::vector<double>{1}}};
    return record;
}

std::shared_ptr<const Subject> open_synthetic(const SubjectEntry& entry, const Environment&) {
    auto subject = std::make_shared<SyntheticSubject>();
    if (exists(entry.folder)) subject->content = read_file(entry.folder / "content.txt");
    if (subject->content == "broken") throw InputError("the subject is broken");
    return subject;
}

const Registration study(Study{
    .name = "synthetic",
    .summary = "Runs that do what they are told",
    .metrics = {{"value", Metric::Kind::real, Metric::Better::higher, "A draw plus x", true},
                {"count", Metric::Kind::count, Metric::Better::lower, "n, content and budget"},
                {"odd", Metric::Kind::flag, Metric::Better::neither, "Whether the seed is odd"}},
    .details = {{"steps",
                 {{"step", DetailTable::Type::integer},
                  {"draw", DetailTable::Type::real},
                  {"note", DetailTable::Type::text}},
                 "Rows of detail"}},
    .parameters = parameters_of<SpecOptions>(),
    .subject_keys = {"unit"},
    .shipped = [](const Environment&) { return std::vector<ShippedSubject>{{"plain", "Empty"}}; },
    .open = open_synthetic});

const Registration trivial_method(Method{
    .study = "synthetic",
    .name = "trivial",
    .summary = "Draws one number",
    .source = __FILE__,
    .run = [](const Run& run) { return record_of(run, run.random().unit(), 0); }});

const Registration work_method(Method{
    .study = "synthetic",
    .name = "work",
    .summary = "Takes time, fails or gives details",
    .source = __FILE__,
    .parameters = parameters_of<WorkOptions>(),
    .run = [](const Run& run) { return work(options_from<WorkOptions>(run.settings), run); },
    .check =
        [](const Subject&, const Settings& settings) {
            if (options_from<WorkOptions>(settings).note == "unsuitable") {
                throw InputError("this note suits no subject");
            }
        }});

}  // namespace
}  // namespace sbstlab
