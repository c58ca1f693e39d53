#include "generation/function_subject.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_invoke.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "generation/generator.hpp"
#include "program/changes.hpp"

namespace sbstlab::generation {
namespace {

/// Where a frozen subject keeps what would otherwise be built or looked up.
constexpr const char* frozen_folder = ".built";
constexpr std::size_t inputs_to_trace = 100;

/// A target is known to be feasible if one of these inputs covers it.
std::vector<bool> targets_covered_by(const Version& version, const std::vector<InputCells>& tests) {
    std::vector<Word> genomes;
    append_genomes(version.inputs(), tests, genomes);
    const std::vector<bool> unknown;
    const Limits limits;
    Search search({version, unknown}, {}, Stop::all, limits);
    search.execute(genomes);
    std::vector<bool> covered(version.targets().size());
    for (const ArchivedTest& test : search.tests()) {
        for (const std::uint32_t target : test.targets) covered[target] = true;
    }
    return covered;
}

std::vector<std::vector<bool>> trace_all(const Version& version, std::span<const Word> genomes,
                                         const Limits& limits, CallPatterns& patterns) {
    std::vector<std::vector<bool>> reached;
    for (std::size_t at = 0; at < genomes.size(); at += version.genome_width()) {
        limits.check();
        version.trace(&genomes[at], limits,
                      [&](auto events) { reached.push_back(patterns.add_trace(events)); });
    }
    return reached;
}

Budget read_recipe_budget(const std::optional<Value>& given) {
    if (!given) return usual_budget;
    given->allow_keys({"generations", "evaluations"});
    if (given->entries().empty()) given->fail("give generations or evaluations");
    Budget budget;
    if (const auto limit = given->find("generations"))
        budget.generations = limit->integer(0, 1'000'000'000'000);
    if (const auto limit = given->find("evaluations"))
        budget.evaluations = limit->integer(1, 1'000'000'000'000);
    return budget;
}

}  // namespace

FunctionSubject::FunctionSubject(Manifest manifest, const Environment& environment)
    : manifest_(std::move(manifest)) {
    const auto& folder = manifest_.folder;
    if (std::filesystem::is_directory(folder / frozen_folder)) frozen_ = folder / frozen_folder;
    if (frozen_) manifest_.working_folder = read_file(*frozen_ / "origin");
    files_[fmt::format("{}/origin", frozen_folder)] = manifest_.working_folder;
    if (!std::filesystem::is_directory(manifest_.working_folder))
        manifest_.working_folder = std::filesystem::absolute(folder);
    files_[manifest_name] = read_file(folder / manifest_name);
    open_versions(environment);
    read_old_tests(environment);
    if (manifest_.feasible) {
        auto witnesses = read_test_file(*manifest_.feasible, "feasible.csv", current_->inputs());

        feasible_ = targets_covered_by(*current_, witnesses);
        if (previous_) {
            follow_renames(current_->inputs(), previous_->inputs(), witnesses);
            previously_feasible_ = targets_covered_by(*previous_, witnesses);
        }
    }
}

void FunctionSubject::open_versions(const Environment& environment) {
    const auto open = [&](bool is_previous) {
        Built built = frozen_ ? Built::load(*frozen_ / (is_previous ? "previous" : "current"))
                              : Version::build(manifest_, is_previous, environment);
        return std::make_unique<Version>(std::move(built), manifest_, is_previous, environment);
    };
    // If both versions are at fault, the message is always about the current one.
    std::exception_ptr previous_error;
    tbb::parallel_invoke([&] { current_ = open(false); },
                         [&] {
                             try {
                                 if (manifest_.previous) previous_ = open(true);
                             } catch (const InputError&) {
                                 previous_error = std::current_exception();
                             }
                         });
    if (previous_error) std::rethrow_exception(previous_error);
    digest_.add(current_->built().digest);
    if (!previous_) return;
    const std::string rate =
        frozen_
            ? read_file(*frozen_ / "change_rate")
            : fmt::to_string(sbstlab::change_rate(manifest_.folder, previous_->description().files,
                                                  current_->description().files));
    files_[fmt::format("{}/change_rate", frozen_folder)] = rate;
    change_rate_ = parse_real(rate).value_or(not_applicable);
    digest_.add(previous_->built().digest).add(rate);
}

std::vector<InputCells> FunctionSubject::read_test_file(const Value& name, const char* frozen_name,
                                                        const InputModel& inputs) {
    const auto path = frozen_ ? *frozen_ / frozen_name : manifest_.file(name);
    auto tests = read_tests(inputs, path);
    if (tests.empty()) name.fail(path.string() + " holds no inputs");
    files_[fmt::format("{}/{}", frozen_folder, frozen_name)] = read_file(path);
    digest_.add(frozen_name).add(write_tests(inputs, tests));
    return tests;
}

void FunctionSubject::read_old_tests(const Environment& environment) {
    const auto& given = manifest_.previous_tests;
    if (given && !given->is_map()) {
        given_tests_ = read_test_file(*given, "previous_tests.csv",
                                      (previous_ ? previous_ : current_)->inputs());
        return;
    }
    if (given && !previous_) given->fail("tests can be generated only for a `previous` version");
    if (!previous_) return;
    const Value recipe = given.value_or(Value::map({}, "", {}));
    const Value method = recipe.find("method").value_or(Value::scalar({}, "", "ga"));
    const Generator& generator = find_generator(method);
    if (generator.about.compares_versions)
        method.fail("this method needs a version before the previous one");
    recipe_ = {&generator, read_settings(generator.parameters, recipe, {"method", "budget"}),
               read_recipe_budget(recipe.find("budget"))};
    digest_
        .add(environment.code_digest(find_study(Value::scalar({}, "", study_name)),
                                     find_method(study_name, method)))
        .add(recipe_->budget.generations.value_or(-1))
        .add(recipe_->budget.evaluations.value_or(-1));
    for (std::size_t i = 0; i < generator.parameters.size(); ++i)
        digest_.add(generator.parameters[i].show(recipe_->settings[i]));
}

void FunctionSubject::freeze(const std::filesystem::path& folder) const {
    for (const auto& [name, content] : files_) write_file(folder / name, content);
    current_->built().save(folder / frozen_folder / "current");
    if (previous_) previous_->built().save(folder / frozen_folder / "previous");
}

std::optional<Problem> FunctionSubject::previous() const {
    if (!previous_) return std::nullopt;
    return Problem{*previous_, previously_feasible_};
}

std::shared_ptr<const OldTests> FunctionSubject::old_tests(const Run& run) const {
    return old_tests_.get(Digest().add(run.subject_name).add(recipe_ ? run.seed : 0),
                          [&] { return make_old_tests(run); });
}

OldTests FunctionSubject::make_old_tests(const Run& run) const {
    std::vector<InputCells> tests = given_tests_;
    OldTests old;
    if (recipe_) {
        Search search(*previous(), recipe_->budget, Stop::feasible, run.limits);
        Random random = run.shared_random("previous tests");
        recipe_->generator->generate({search, random}, recipe_->settings);
        for (std::size_t i = 0; i < search.tests().size(); ++i) {
            tests.push_back(to_cells(previous_->inputs(),
                                     &search.test_genomes()[i * previous_->genome_width()]));
        }
    }
    old.count = tests.size();
    append_genomes((previous_ ? previous_ : current_)->inputs(), tests, old.previous_genomes);
    if (previous_) follow_renames(previous_->inputs(), current_->inputs(), tests);
    append_genomes(current_->inputs(), tests, old.genomes);
    return old;
}

std::shared_ptr<const CallAnalysis> FunctionSubject::call_analysis(const Run& run,
                                                                   Repeat repeat) const {
    const std::int64_t seed = given_tests_.empty() ? run.seed : 0;
    return analyses_.get(
        Digest().add(run.subject_name).add(seed).add(static_cast<int>(repeat)), [&] {
            const auto old = old_tests(run);
            const Version& before = previous_ ? *previous_ : *current_;
            CallAnalysis analysis;
            CallPatterns previous_patterns(before.description().functions.size(), repeat);
            analysis.reached =
                trace_all(before, old->previous_genomes, run.limits, previous_patterns);
            analysis.previous_calls = previous_patterns.calls();

            std::vector<Word> genomes = old->genomes;
            if (genomes.empty()) {
                Random random = run.shared_random("traced inputs");
                genomes.resize(inputs_to_trace * current_->genome_width());
                current_->inputs().layout.randomise(genomes, random);
            }
            CallPatterns patterns(current_->description().functions.size(), repeat);
            trace_all(*current_, genomes, run.limits, patterns);
            analysis.calls = patterns.calls();
            analysis.distinct_patterns = patterns.distinct_patterns();
            return analysis;
        });
}

}  // namespace sbstlab::generation
