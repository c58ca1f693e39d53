#include "measure/measurement.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "measure/changed_code.hpp"
#include "measure/detection.hpp"
#include "measure/expectations.hpp"
#include "measure/test_text.hpp"
#include "measure/units.hpp"
#include "program/changes.hpp"

namespace sbstlab::measure {
namespace {

using suites::tsv_cell;
using suites::UnitId;

constexpr std::uint64_t usual_mutants = 100;

class Measurer {
public:
    Measurer(const Measured& subject, const Environment& environment)
        : subject_(subject),
          environment_(environment),
          original_(build_program(subject.current, Flavour::lines, environment),
                    subject.surroundings),
          units_(original_.program(), subject.folder),
          detector_(original_, subject.tests),
          tests_(result_.suite.tests) {
        units_.describe(result_.suite);
        if (!subject.previous) return;
        previous_ = build_program(*subject.previous, Flavour::lines, environment);
        units_.add_changed(*previous_, result_.suite);
    }

    void measure_coverage() {
        tests_.resize(subject_.tests.size());
        std::vector<char> fails(tests_.size());
        detector_.run_original([&](std::size_t index, const Execution& execution) {
            tests_[index] = {.name = subject_.tests[index].name,
                             .cost = static_cast<double>(execution.steps + 1),
                             .input = subject_.inputs[index]};
            units_.add_covered(execution, tests_[index]);
            fails[index] = static_cast<char>(!meets_expectations(subject_.tests[index], execution));
        });
        if (const auto first = std::ranges::find(fails, 1); first != fails.end()) {
            remark("tests that do not give what they expect: {}, such as '{}'",
                   std::ranges::count(fails, 1), tests_[first - fails.begin()].name);
        }
    }

    void run_faulty_versions() {
        std::vector<Detector::Trial> all(tests_.size());
        for (std::size_t test = 0; test < tests_.size(); ++test) all[test].test = test;
        std::vector<std::vector<Detector::Trial>> detected(subject_.faults.size());
        tbb::parallel_for(std::size_t{0}, detected.size(), [&](std::size_t fault) {
            const Runnable faulty(
                build_program(subject_.faults[fault], Flavour::lines, environment_),
                subject_.surroundings);
            detected[fault] = detector_.detecting(all, faulty);
        });
        std::string& table = result_.suite.tables["faults.tsv"] = "id\tname\n";
        for (std::size_t fault = 0; fault < detected.size(); ++fault) {
            table += fmt::format("{}\t{}\n", fault + 1, tsv_cell(subject_.faults[fault].name));
            for (const auto& trial : detected[fault])
                tests_[trial.test].ids["faults"].push_back(fault + 1);
        }
        detections_.push_back({"faults", "faulty versions", detected.size()});
    }

    MutantSample sample(std::uint64_t count, const MutantOptions& options) const {
        const Description& description = original_.description();
        const bool only_changed = options.scope == MutantOptions::Scope::changed;
        if (only_changed && !previous_) throw InputError("mutate=changed needs a previous version");
        const auto chosen = only_changed ? changed_functions(description, previous_->description)
                                         : std::vector(description.functions.size(), true);
        MutantSample sample{count, options.seed};
        for (int function = 0; function < std::ssize(chosen); ++function) {
            if (chosen[function] && units_.is_measured(function))
                sample.functions.push_back(function);
        }
        if (sample.functions.empty()) throw InputError("no function changed, so none is mutated");
        return sample;
    }

    void run_mutants(const MutantSample& sample) {
        const Runnable mutated(
            build_program(subject_.current, Flavour::mutants, environment_, sample),
            subject_.surroundings);
        const std::vector<Mutant>& mutants = mutated.description().mutants;
        const std::string stem = subject_.faults.empty() ? "faults" : "mutant";
        tbb::parallel_for(std::size_t{0}, tests_.size(), [&](std::size_t test) {
            for (const auto& trial :
                 detector_.detecting(detector_.infecting(test, mutated), mutated))
                tests_[test].ids[stem].push_back(mutants[trial.mutant - 1].id);
        });
        std::string& table = result_.suite.tables["mutants.tsv"] =
            "id\tfile\tline\tcolumn\tfunction\tbefore\tafter\n";
        for (const Mutant& mutant : mutants) {
            table +=
                fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", mutant.id,
                            tsv_cell(units_.file_of(mutant.function)), mutant.line, mutant.column,
                            original_.description().functions[mutant.function].name,
                            tsv_cell(mutant.before), tsv_cell(mutant.after));
        }
        detections_.push_back({stem, "mutants", mutants.size()});
    }

    Measurement finish() && {
        if (!detections_.empty()) detector_.recheck_later();
        flag_doubtful_tests();
        for (const char* unit : {"line", "branch", "function"}) {
            remark("{} coverage: {} of {}", unit, distinct_ids(unit),
                   std::ranges::count(result_.suite.locations, unit, &suites::UnitLocation::unit));
        }
        for (const Detections& kind : detections_) {
            result_.suite.stems.insert(kind.stem);
            remark("{} detected: {} of {}", kind.what, distinct_ids(kind.stem), kind.count);
        }
        return std::move(result_);
    }

private:
    struct Detections {
        std::string stem;
        const char* what;
        std::size_t count;
    };

    void flag_doubtful_tests() {
        std::string rows;
        for (std::size_t test = 0; test < tests_.size(); ++test) {
            const std::string doubt = detector_.doubt(test);
            if (doubt.empty()) continue;
            rows += fmt::format("{}\t{}\n", tsv_cell(tests_[test].name), doubt);
            for (const Detections& kind : detections_) tests_[test].ids.erase(kind.stem);
        }
        if (rows.empty()) return;
        result_.suite.tables["flagged.tsv"] = "test\treason\n" + rows;
        remark("tests that vary or hit a limit, and so detect nothing: {}; see flagged.tsv",
               std::ranges::count(rows, '\n'));
    }

    std::size_t distinct_ids(const std::string& stem) const {
        std::vector<bool> seen;
        for (suites::DraftTest& test : tests_) {
            for (const UnitId id : test.ids[stem]) {
                if (id >= seen.size()) seen.resize(id + 1);
                seen[id] = true;
            }
        }
        return std::count(seen.begin(), seen.end(), true);
    }

    template <class... Values>
    void remark(fmt::format_string<Values...> format, Values&&... values) {
        result_.remarks.push_back(fmt::format(format, std::forward<Values>(values)...));
    }

    const Measured& subject_;
    const Environment& environment_;
    Runnable original_;
    std::optional<BuiltProgram> previous_;
    Units units_;
    Detector detector_;
    Measurement result_;
    std::vector<suites::DraftTest>& tests_;
    std::vector<Detections> detections_;
};

}  // namespace

Measured measured_program(const ProgramManifest& manifest) {
    Measured subject{manifest.current, manifest.previous, manifest.faults, manifest.surroundings,
                     manifest.read_tests()};
    if (subject.tests.empty())
        throw InputError({manifest.folder},
                         "the subject has no tests to measure; `generate` makes some");
    for (const ProgramTest& test : subject.tests) subject.inputs.push_back(show_test(test));
    return subject;
}

Measurement measure_code(const Measured& subject, const MutantOptions& mutants,
                         const Environment& environment) {
    Measurer measurer(subject, environment);
    measurer.measure_coverage();
    const std::uint64_t count = mutants.count.value_or(subject.faults.empty() ? usual_mutants : 0);
    if (count > 0) measurer.run_mutants(measurer.sample(count, mutants));
    if (!subject.faults.empty()) measurer.run_faulty_versions();
    return std::move(measurer).finish();
}

}  // namespace sbstlab::measure
