#include "cycle/regress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/csv.hpp"
#include "core/files.hpp"
#include "cycle/differences.hpp"
#include "measure/changed_code.hpp"
#include "program/changes.hpp"

namespace sbstlab::cycle {
namespace {

constexpr std::array status_names{"reusable", "broken", "obsolete", "unreliable"};
constexpr std::size_t most_shown = 5;
constexpr std::size_t longest_shown_input = 200;

std::string shortened(const std::string& input) {
    return input.size() <= longest_shown_input ? input
                                               : input.substr(0, longest_shown_input) + "...";
}

class Cycle {
public:
    Cycle(Testbed& bed, const SearchPlan& plan) : bed_(bed), plan_(plan), review_(bed.review()) {}

    void report_verdicts() {
        Csv table;
        for (const char* heading :
             {"test", "file", "line", "class", "repaired", "reaches_change", "reason"})
            table.text(heading);
        table.end_row();
        std::array<std::size_t, status_names.size()> counts{};
        std::string unrepaired;
        for (const Verdict& verdict : review_.verdicts) {
            ++counts[static_cast<int>(verdict.status)];
            bool reaches_change = false;
            verdict.seen.functions.for_each(
                [&](std::size_t function) { reaches_change |= changed_[function]; });
            table.text(verdict.name).text(verdict.where.file).integer(verdict.where.line);
            table.text(status_names[static_cast<int>(verdict.status)]);
            table.integer(verdict.is_repaired ? 1 : 0)
                .integer(reaches_change ? 1 : 0)
                .text(verdict.reason)
                .end_row();
            if (verdict.status == Verdict::Status::broken && !verdict.is_repaired &&
                std::cmp_less(std::ranges::count(unrepaired, '\n'), most_shown)) {
                unrepaired += fmt::format("  not repaired: {}:{}: {}\n", verdict.where.file,
                                          verdict.where.line, verdict.reason);
            }
        }
        result.files["classes.csv"] = table.bytes();
        result.summary += fmt::format(
            "Old tests: {} reusable, {} broken ({} repaired), {} obsolete, {} unreliable\n{}",
            counts[0], counts[1], std::ranges::count(review_.verdicts, true, &Verdict::is_repaired),
            counts[2], counts[3], unrepaired);
    }

    void write_repairs() {
        const ScratchFolder scratch;
        std::string& diff = result.files["repair.diff"];
        for (const auto& [path, text] : review_.repaired) {
            write_file(scratch.path() / "repaired", text);
            diff += measure::unified_diff(path, scratch.path() / "repaired", proximate(path));
        }
    }

    void add_tests(const std::filesystem::path& folder) {
        const Version& version = bed_.version(Age::current);
        std::vector<bool> goals = changed_targets(bed_, Age::current);
        const std::vector<int> unentered = unentered_functions();
        add_ways_into(unentered, goals);
        for (const Verdict& verdict : review_.verdicts) {
            if (!verdict.genome) continue;
            known_.push_back(*verdict.genome);
            if (verdict.status != Verdict::Status::reusable && !verdict.is_repaired) continue;
            for (const std::uint32_t target : covered_by(verdict)) goals[target] = false;
        }
        GeneratedSuite suite = generate_suite(bed_, goals, known_, plan_, unentered);
        suite.claim += " that the old tests leave uncovered in changed code";
        for (const Format format : {Format::script, Format::table}) {
            const std::string name = "new_tests" + bed_.suffix(format);
            result.files[name] = bed_.write(suite, format, folder / name);
        }
        for (const auto* tests : {&suite.tests, &suite.findings}) {
            for (const GeneratedTest& test : *tests) known_.push_back(test.genome);
        }
        result.summary += fmt::format(
            "Changed functions: {} of {}\nNew tests: {}, for {}\n",
            std::ranges::count(
                changed_functions(version.description(), bed_.version(Age::previous).description()),
                true),
            version.description().functions.size(), suite.tests.size(), suite.claim);
        for (const std::string& remark : remarks_on(bed_, suite))
            result.summary += "  " + remark + '\n';
    }

    void report_differences() {
        const std::vector<Difference> differences = find_differences(bed_, known_, plan_);
        result.summary +=
            fmt::format("Inputs on which the versions differ: {}\n", differences.size());
        Csv table;
        table.text("input").text("change").end_row();
        for (std::size_t shown = 0; const Difference& difference : differences) {
            const std::string changes = fmt::to_string(fmt::join(difference.changes, "; "));
            table.text(difference.input).text(changes).end_row();
            if (shown++ < most_shown)
                result.summary +=
                    fmt::format("  {}\n    {}\n", shortened(difference.input), shortened(changes));
        }
        result.files["differences.csv"] = table.bytes();
    }

    Regression result;

private:
    /// A program's genome may hold only a part of a test, so its real execution counts.
    std::vector<std::uint32_t> covered_by(const Verdict& verdict) const {
        const Version& version = bed_.version(Age::current);
        if (bed_.is_function() || version.targets().are_paths())
            return replay(version, verdict.genome.value_or(Genome{})).targets;
        std::vector<std::uint32_t> targets;
        for (std::uint32_t target = 0; target < version.targets().size(); ++target) {
            if (verdict.seen.outcomes.contains(version.targets().slot(target)))
                targets.push_back(target);
        }
        return targets;
    }

    /// The changed ones that no old test enters, as the observed code numbers them.
    std::vector<int> unentered_functions() const {
        std::vector<bool> left = changed_;
        for (const Verdict& verdict : review_.verdicts) {
            if (verdict.genome)
                verdict.seen.functions.for_each(
                    [&](std::size_t function) { left[function] = false; });
        }
        std::vector<int> functions;
        for (int function = 0; function < std::ssize(left); ++function) {
            if (left[function]) functions.push_back(function);
        }
        return functions;
    }

    /// A function without conditions has no target, so the search aims at its callers.
    void add_ways_into(const std::vector<int>& functions, std::vector<bool>& goals) const {
        const Version& version = bed_.version(Age::current);
        const auto searched = counterparts(observed_, version.description());
        const auto callees = call_graph(version.description().functions);
        for (const int function : functions) {
            if (std::ranges::count(observed_.conditions, function, &Condition::function) > 0)
                continue;
            for (std::size_t target = 0; target < goals.size(); ++target) {
                if (std::ranges::count(callees[version.targets().function_of(target)],
                                       searched[function]) > 0)
                    goals[target] = true;
            }
        }
    }

    Testbed& bed_;
    const SearchPlan& plan_;
    Review review_;
    const Description& observed_ = bed_.code(Age::current).description();
    std::vector<bool> changed_ =
        changed_functions(observed_, bed_.code(Age::previous).description());
    std::vector<Genome> known_;
};

}  // namespace

Regression regress(Testbed& bed, const SearchPlan& plan, const std::filesystem::path& folder) {
    Cycle cycle(bed, plan);
    cycle.report_verdicts();
    cycle.write_repairs();
    cycle.add_tests(folder);
    cycle.report_differences();
    return std::move(cycle.result);
}

std::vector<std::string> remarks_on(const Testbed& bed, const GeneratedSuite& suite) {
    std::vector<std::string> remarks;
    remarks.reserve(suite.findings.size());
    for (const GeneratedTest& test : suite.findings) {
        remarks.push_back(fmt::format("{}{}: {}", test.seen.finding,
                                      test.place.empty() ? "" : " at " + test.place,
                                      shortened(bed.show(test.genome, Age::current))));
    }
    if (suite.unsound > 0)
        remarks.push_back(fmt::format(
            "inputs left out because they vary or reach outside their folder: {}", suite.unsound));
    if (suite.ran_out_of_time)
        remarks.emplace_back("the time ran out, so another call may find other tests");
    if (suite.gave_up)
        remarks.emplace_back("the search gave up on the rest; with --evaluations it goes on");
    return remarks;
}

}  // namespace sbstlab::cycle
