#include "core/files.hpp"
#include "core/table.hpp"
#include "parsers.hpp"
#include "report/report.hpp"
#include "runner/site.hpp"
#include "spec/document.hpp"
#include "spec/experiment.hpp"
#include "spec/overrides.hpp"
#include "store/frame.hpp"
#include "store/merge.hpp"
#include "store/views.hpp"

namespace sbstlab::fuzz {
namespace {

const std::string sweeping_spec = R"(study: generation
subjects: [triangle, {path: cidr, name: other, group: g}]
seeds: {from: 3, to: 4}
limits: {time: '1:30:00', memory: 512M}
budget: {evaluations: [100, 200]}
methods:
  - &ga {method: ga, population: {from: 10, to: 30, step: 10}, mutation_rate: 0.1}
  - {<<: *ga, label: Z, mutation_rate: [0.1, {from: 0.2, to: 0.8, count: 2, scale: log}],
     zip: [population, mutation_rate]}
  - {method: function-influence, weights: {simplex: 0.25, fc: [0, 0.5]}, subjects: triangle}
  - method: function-influence
    label: S
    design: {kind: sobol, points: 4, vary: {mutation_rate: {from: 0, to: 1}, weights: simplex}}
analysis: {baseline: {label: ga, population: 10, budget.evaluations: 100}}
)";

Plan plan_of(const Value& spec) {
    const Experiment experiment =
        read_experiment(spec, SBSTLAB_SOURCE "/configs/papers/spec.yaml", environment());
    report::check_analysis(experiment.plan.analysis, experiment.plan.outline,
                           experiment.plan.details);
    PlanCursor cursor(experiment.plan);
    cursor.seek(experiment.plan.size - 1);
    ensure(cursor.id().size() == id_length);
    return experiment.plan;
}

void read_spec(const std::string& text, const Path&) {
    const Plan plan = plan_of(document_without("plugins", text));
    ensure(plan_of(parse_document(plan.resolved_spec, "resolved")).size == plan.size);
}

/// One on each line.
void read_overrides(const std::string& text, const Path&) {
    static const Value spec = parse_document(shipped("configs/starters/generation.yaml"), "spec");
    const auto lines = split_lines(text);
    const Value changed = with_overrides(spec, {lines.begin(), lines.end()});
    if (!changed.find("plugins")) plan_of(changed);
}

void read_profile(const std::string& text, const Path&) {
    job_script(read_site(parse_document(text, "site.yaml")), {"name", "/job", "/results"});
}

const SharedPlan& small_plan() {
    static const SharedPlan plan = [] {
        Plan plan;
        plan.outline = {{{"value"}}, {{"subject"}}, {{"method", "label"}}};
        // No text: HDF5 has no checksum for it, and trusts a damaged length.
        plan.details = {{"rows", {{"n", DetailTable::Type::real}}}};
        plan.seeds = {1, 3};
        plan.blocks = {{}};
        plan.size = 3;
        return store_plan(plan);
    }();
    return plan;
}

std::string run_record(std::uint64_t index, const DetailColumn& detail = std::vector{1.0, 2.0}) {
    std::string bytes;
    frame::append_run(bytes, index, {"ok", {0.5}, {{detail}}}, 1);
    return bytes;
}

std::string process_record() {
    std::string bytes;
    // HDF5 stores a group of more than eight in another way.
    Provenance process{{"host", "here"}, {"pid", "1"}};
    for (char key = 'a'; key < 'i'; ++key) process[{key}] = "x";
    frame::append_process(bytes, 1, process);
    return bytes;
}

std::string whole_journal() {
    std::string bytes = process_record() + run_record(0) + run_record(2);
    frame::append_end(bytes);
    return bytes;
}

void save_journal(const std::string& bytes, const ResultFolder& folder) {
    folder.announce(*small_plan());
    saved(folder.journals() / ("0-" + small_plan()->key + ".journal"), bytes);
}

/// Damage may lose runs, but changes none.
void read_runs(const ResultFolder& folder) {
    const Catalog catalog(folder);
    export_csv(catalog, [](std::string_view) {});
    Outcome outcome;
    for (const StoredRun& run : catalog.current().runs) {
        catalog.read(run, true, outcome);
        ensure(outcome.record.metrics == std::vector{0.5});
    }
}

void read_journal(const std::string& bytes, const Path& folder) {
    save_journal(bytes, ResultFolder(folder));
    read_runs(ResultFolder(folder));
}

/// What a checksum would keep a fuzzer from reaching.
void read_record(const std::string& bytes, const Path&) {
    if (bytes.size() <= frame::header_size) return;
    Provenance process;
    Outcome outcome;
    if (frame::kind_of(bytes) == frame::Kind::process) frame::read_process(bytes, process);
    if (frame::kind_of(bytes) == frame::Kind::run) frame::read_run(bytes, true, outcome);
}

std::string results_file() {
    const ScratchFolder scratch;
    const ResultFolder folder(scratch.path());
    save_journal(whole_journal(), folder);
    merge_journals(folder, small_plan(), [] {});
    return read_file(folder.results());
}

void read_results(const std::string& bytes, const Path& folder) {
    saved(folder / "results.h5", bytes);
    read_runs(ResultFolder(folder));
}

}  // namespace

std::vector<Parser> engine_parsers() {
    return {{"spec",
             {sweeping_spec, shipped("configs/quickstart.yaml"), shipped("configs/selection.yaml"),
              shipped("configs/papers/zhang-programs-quick.yaml"),
              shipped("configs/papers/qian-benchmarks-quick.yaml")},
             read_spec},
            {"overrides",
             {"seeds=[1, 5]\nbudget.evaluations=1e3\nga.population={from: 2, to: 8, count: 3}\n"
              "analysis={}\nmethods.mutation_rate=0.5\nlimits.time=10min\n"},
             read_overrides},
            {"site",
             {shipped("slurm/array.yaml"),
              "{launcher: mpirun, nodes: 2, time: '1-2:00:00', warning: 90s, partition: long,\n"
              " threads_per_rank: 8, modules: [gcc/12], setup: ulimit -c 0, sbatch: --nice=5}"},
             read_profile},
            {"stored_plan",
             {store_plan(plan_of(parse_document(sweeping_spec, "spec")))->json},
             [](const std::string& json, const Path&) { parse_plan(json, "plan"); }},
            {"journal", {whole_journal()}, read_journal},
            {"journal_record",
             {process_record(), run_record(1), run_record(1, std::vector<std::string>{"a", "bc"})},
             read_record},
            {"results", {results_file()}, read_results}};
}

}  // namespace sbstlab::fuzz
