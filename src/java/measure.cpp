#include "java/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "java/faults.hpp"
#include "java/units.hpp"

namespace sbstlab::java {
namespace {

using suites::tsv_cell;

constexpr std::size_t default_mutants = 100;
constexpr std::size_t most_problems_said = 10;

Paths operator+(Paths first, const Paths& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

struct Problem {
    std::string test;
    std::string_view kind;
    std::string message;
};

std::vector<Problem> problems_of(const Baseline& baseline) {
    std::vector<Problem> problems;
    problems.reserve(baseline.unreadable.size());
    for (const auto& [name, reason] : baseline.unreadable)
        problems.push_back({name, "unreadable", reason});
    for (const TestClass& test_class : baseline.classes) {
        for (const auto& [name, test] : test_class.tests) {
            if (test.is_sound()) continue;
            problems.push_back(
                {name, test.flaky ? "flaky" : name_of(test.result.outcome), test.result.message});
        }
    }
    return problems;
}

class Measurement {
public:
    Measurement(const Manifest& manifest, const MeasureRequest& request,
                const Environment& environment)
        : manifest_(manifest), request_(request), jdk_(manifest, environment) {}

    suites::Draft run() && {
        const Classes tests = build_versions();
        const Build& current = builds_.front();
        request_.say(fmt::format("measuring the tests of {} classes", current.classes.size()));
        baseline_ = measure_baseline(tester_, current, tests, manifest_);
        // The last repeat comes after the faults, and so shows what they have left behind.
        for (std::int64_t repeat = 2; repeat < manifest_.repeats; ++repeat)
            repeat_baseline(tester_, current, manifest_, baseline_);
        require_a_sound_test();
        const std::vector<Variant> faults = choose_faults();
        if (!faults.empty()) request_.say(fmt::format("running {} faults", faults.size()));
        const auto progress = [&](std::size_t done) {
            request_.say(fmt::format("at fault {} of {}", done + 1, faults.size()));
        };
        detect_faults(faults, current, {jdk_, manifest_, request_.threads, progress}, tester_,
                      baseline_);
        if (manifest_.repeats > 1) repeat_baseline(tester_, current, manifest_, baseline_);

        const Units units(current.classes, manifest_.lines);
        units.describe(draft_);
        if (changes_) units.add_changes(*changes_, draft_);
        draft_.network = network_of(current.classes, manifest_.virtual_dispatch);
        add_tests(units);
        add_faults(faults);
        add_problems();
        return std::move(draft_);
    }

private:
    Classes classes_on(const Paths& path, std::string_view key) const {
        Classes classes = read_classes(path);
        if (classes.empty())
            throw InputError(manifest_.where, fmt::format("`{}` holds no classes or sources", key));
        return classes;
    }

    void add_build(Classes classes, Paths path) {
        builds_.emplace_back(std::move(classes), std::move(path),
                             scratch_.path() / std::to_string(builds_.size()));
    }

    /// All input is read before any test runs. Returns the classes of the tests.
    Classes build_versions() {
        const Paths code = jdk_.built(manifest_.classes, manifest_.libraries);
        const Classes classes = classes_on(code, "classes");
        if (!manifest_.previous.empty()) {
            const Paths previous = jdk_.built(manifest_.previous, manifest_.libraries);
            changes_ = changes_between(classes_on(previous, "previous"), classes);
            request_.say(fmt::format("{} of {} classes have changed", changes_->classes.size(),
                                     classes.size()));
        }
        const Paths tests =
            jdk_.built(manifest_.tests, code + manifest_.libraries,
                       [&](const std::string& name) { return manifest_.excludes(name); });
        // As in Maven, the tests' resources hide the project's.
        add_build(classes, tests + code + manifest_.libraries);
        for (const auto& [name, entries] : manifest_.faulty) {
            const Paths own = jdk_.built(entries, code + manifest_.libraries);
            Classes merged = classes_on(own, name);
            std::ranges::copy(classes, std::back_inserter(merged));
            keep_first_of_each_name(merged);
            add_build(std::move(merged), tests + own + code + manifest_.libraries);
            // The bundle has them, and many versions would fill the memory.
            builds_.back().classes = {};
        }
        return classes_on(tests, "tests");
    }

    void require_a_sound_test() const {
        const auto has_one = [](const TestClass& some) { return !some.sound_tests().empty(); };
        if (std::ranges::any_of(baseline_.classes, has_one)) return;
        const auto problems = problems_of(baseline_);
        throw InputError(manifest_.where, problems.empty()
                                              ? "`tests` holds no JUnit test that runs"
                                              : fmt::format("no test passes; {}: {}",
                                                            problems[0].test, problems[0].message));
    }

    std::vector<Variant> choose_faults() const {
        const Build& current = builds_.front();
        std::vector<Variant> faults;
        for (std::size_t i = 1; i < builds_.size(); ++i) faults.push_back({&builds_[i]});
        std::vector<suites::UnitId> owners(current.classes.size());
        std::iota(owners.begin(), owners.end(), 0);
        if (changes_ && !manifest_.mutate_all) owners = changes_->classes;
        const std::size_t count = request_.mutants.value_or(faults.empty() ? default_mutants : 0);
        for (const Mutant& mutant :
             draw_mutants(current.classes, owners, baseline_, count, Random(request_.seed))) {
            faults.push_back({&current, mutant});
        }
        if (count > 0 && faults.size() < builds_.size() && owners.size() < current.classes.size())
            request_.say("no test reaches a mutant of a changed class; `mutate: all` takes any");
        return faults;
    }

    void add_tests(const Units& units) {
        for (const TestClass& test_class : baseline_.classes) {
            if (manifest_.by_class) draft_.tests.push_back({test_class.name});
            for (const auto& [name, test] : test_class.tests) {
                if (!manifest_.by_class) draft_.tests.push_back({name});
                suites::DraftTest& row = draft_.tests.back();
                row.cost = row.cost.value_or(0) + test.result.seconds;
                units.add_coverage(test.result.covered, row);
                if (test.is_sound())
                    std::ranges::copy(test.faults, std::back_inserter(row.ids["faults"]));
            }
        }
    }

    void add_faults(const std::vector<Variant>& faults) {
        if (faults.empty()) return;
        draft_.stems.insert("faults");
        std::string versions, mutants;
        for (std::size_t id = 0; id < faults.size(); ++id) {
            const auto& mutant = faults[id].mutant;
            if (!mutant) {
                versions += fmt::format("{}\t{}\n", id, tsv_cell(manifest_.faulty[id].name));
                continue;
            }
            const Member& method = builds_.front().classes[mutant->owner].members[mutant->member];
            const Instruction& at = method.code[mutant->instruction];
            mutants += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", id, mutant->owner,
                                   tsv_cell(method.full_name()), mutant->instruction, at.opcode,
                                   mutant->offset == at.offset ? mutant->value : at.opcode, at.line,
                                   mutant->kind);
        }
        if (!versions.empty()) draft_.tables["faulty.tsv"] = "fault_id\tversion\n" + versions;
        if (!mutants.empty()) {
            draft_.tables["mutants.tsv"] =
                "fault_id\tclass_id\tmethod\tinstruction\topcode_from\topcode_to\tline\tkind\n" +
                mutants;
        }
        std::set<suites::UnitId> detected;
        for (suites::DraftTest& test : draft_.tests)
            detected.insert(test.ids["faults"].begin(), test.ids["faults"].end());
        request_.say(
            fmt::format("the tests detect {} of {} faults", detected.size(), faults.size()));
    }

    void add_problems() {
        const auto problems = problems_of(baseline_);
        if (problems.empty()) return;
        std::string& table = draft_.tables["problems.tsv"] = "test\tproblem\tmessage\n";
        for (std::size_t i = 0; i < problems.size(); ++i) {
            const auto& [test, kind, message] = problems[i];
            table += fmt::format("{}\t{}\t{}\n", tsv_cell(test), kind, tsv_cell(message));
            if (i < most_problems_said) request_.say(fmt::format("{} {}: {}", kind, test, message));
        }
        request_.say(
            fmt::format("problems.tsv lists {} such tests, which count as detecting no fault",
                        problems.size()));
    }

    const Manifest& manifest_;
    const MeasureRequest& request_;
    Jdk jdk_;
    ScratchFolder scratch_;
    /// The version under test, then the faulty ones.
    std::deque<Build> builds_;
    std::optional<Changes> changes_;
    Tester tester_{jdk_, manifest_};
    Baseline baseline_;
    suites::Draft draft_;
};

}  // namespace

suites::Draft measure_project(const Value& document, const std::filesystem::path& folder,
                              const MeasureRequest& request, const Environment& environment) {
    const Manifest manifest = read_java_manifest(document, folder, environment);
    require_whole_jars(manifest.libraries + manifest.tools);
    return Measurement(manifest, request, environment).run();
}

}  // namespace sbstlab::java
