#include "cycle/program_review.hpp"

#include <fmt/format.h>

#include "core/table.hpp"
#include "core/text.hpp"
#include "cycle/edited_file.hpp"
#include "measure/expectations.hpp"
#include "measure/test_text.hpp"
#include "program/whole/shell_words.hpp"

namespace sbstlab::cycle {
namespace {

using measure::Results;

std::string describe_edit(const CommandLine& before, const CommandLine& now) {
    return fmt::format("arguments: {} -> {}", measure::show_test({.arguments = before}),
                       measure::show_test({.arguments = now}));
}

/// Such as "stdout" or "file in.txt", and "leaves in.txt" for all that is expected of that file.
/// Empty for a line of content.
std::string entry_started_by(std::string_view line) {
    if (line.find_first_of("|'$") == 0) return "";
    std::string key = lower_case(line.substr(0, line.find_first_of(" \t<")));
    if (key == "keeps" || key == "removes") key = "leaves";
    if (key != "file" && key != "leaves") return key;
    return key + " " + split_shell_words(line, {}).words.at(1);
}

std::map<std::string, std::string> written_entries(const ProgramTest& test) {
    std::map<std::string, std::string> entries;
    const std::string text = write_program_test(test);
    std::string key;
    for (const std::string_view line : split_lines(text)) {
        if (std::string started = entry_started_by(line); !started.empty()) key = started;
        entries[key].append(line).push_back('\n');
    }
    return entries;
}

/// What has not changed stays as it was typed, with its comments and the files that it names.
void rewrite_test(EditedFile& file, const ProgramTest& old, const ProgramTest& test) {
    auto before = written_entries(old);
    auto unplaced = written_entries(test);
    bool is_changed = false;
    for (int number = old.where.line; number <= old.last_line; ++number) {
        const std::string_view typed = file.line(number);
        const std::string line(trimmed(typed.substr(0, typed.size() - 1)));
        if (line.empty() || line.starts_with('#')) continue;
        std::string text;
        if (const std::string key = entry_started_by(line); !key.empty()) {
            text = std::exchange(unplaced[key], "");
            is_changed = text != before[key];
            if (!is_changed && key == "args" && split_shell_words(line, {}).input)
                unplaced.erase("stdin");
        }
        if (is_changed) file.replace(number, number, text);
    }
    std::string last = file.line(old.last_line);
    for (const auto& entry : unplaced) last += entry.second;
    file.replace(old.last_line, old.last_line, last);
}

}  // namespace

ProgramReview review_tests(Testbed& bed, std::vector<ProgramTest> tests,
                           const std::function<bool(const ProgramTest&)>& is_writable) {
    const std::vector<ProgramTest> typed = tests;
    const measure::Runnable& previous = bed.code(Age::previous);
    const measure::Runnable& current = bed.code(Age::current);
    const auto before = measure::observe(previous, tests, false);
    auto now = measure::observe(current, tests, false);

    std::vector<Results> expected;
    std::vector<std::size_t> failing_indices;
    std::vector<FailingTest> failing;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        expected.push_back(measure::stated_expectations(tests[i]));
        if (expected[i].empty()) expected[i] = implied_expectations(before[i], now[i]);
        // Many a wrong command line is refused just as a test of a refusal expects.
        if (unmet(expected[i], now[i]).empty() || !unmet(expected[i], before[i]).empty() ||
            before[i].is_rejection())
            continue;
        failing_indices.push_back(i);
        failing.push_back({tests[i].arguments, now[i].is_rejection()});
    }
    const auto insertions =
        likely_insertions(measure::edited_literals(previous.program(), current.program()),
                          measure::edited_literals(current.program(), previous.program()));
    const ArgumentRepair repair = repair_arguments(
        failing, tests.size(), insertions, [&](std::size_t test, const CommandLine& line) {
            ProgramTest edited = tests[failing_indices[test]];
            edited.arguments = line;
            const Observation seen = measure::glance(current, edited, false);
            return !seen.escapes && !seen.is_rejection() &&
                   unmet(expected[failing_indices[test]], seen).empty();
        });
    std::vector<std::string> edits(tests.size());
    for (std::size_t test = 0; test < failing.size(); ++test) {
        const std::size_t i = failing_indices[test];
        auto line = repair.repaired[test];
        // Its result has changed too, but it should not stay refused.
        if (!line && repair.usual) line = repair.usual->apply(tests[i].arguments);
        if (!line) continue;
        edits[i] = describe_edit(tests[i].arguments, *line);
        tests[i].arguments = *line;
    }
    if (std::ranges::count(edits, "") < std::ssize(edits))
        now = measure::observe(current, tests, false);

    ProgramReview done{.usual_edit = repair.usual};
    std::map<std::filesystem::path, EditedFile> files;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        ProgramTest& test = tests[i];
        Verdict& verdict = done.review.verdicts.emplace_back(Verdict{test.name, test.where});
        verdict.seen = std::move(now[i]);
        judge(verdict, expected[i], before[i], edits[i]);
        const bool is_obsolete = verdict.status == Verdict::Status::obsolete;
        if (!verdict.is_repaired && !is_obsolete) continue;
        if (!is_obsolete && !unmet(expected[i], verdict.seen).empty())
            test = measure::with_new_expectations(test, verdict.seen);
        if (!is_writable(test)) {
            verdict.is_repaired = false;
            continue;
        }
        EditedFile& file = files.try_emplace(test.where.file, test.where.file).first->second;
        if (is_obsolete) {
            file.replace(test.where.line, test.last_line, "");
        } else {
            rewrite_test(file, typed[i], test);
        }
    }
    for (const auto& [path, file] : files) done.review.repaired[path] = file.text();
    done.tests = std::move(tests);
    return done;
}

}  // namespace sbstlab::cycle
