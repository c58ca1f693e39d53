#include "generation/function_subject.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "generation/generator.hpp"
#include "program/changes.hpp"

namespace sbstlab::generation {
namespace {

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
        lists_feasible_targets_ = true;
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
    open_both([&] { current_ = open(false); },
              [&] {
                  if (manifest_.previous) previous_ = open(true);
              });
    digest_.add(current_->built().digest).add(manifest_.has_scratch ? 1 : 0);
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

}  // namespace sbstlab::generation
