// prioritize, select and reduce: each is one run of its study, printed.

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "cli/command.hpp"
#include "core/files.hpp"
#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "regression/method.hpp"
#include "spec/subject_entry.hpp"

namespace sbstlab::suites {
namespace {

using namespace cli;

constexpr std::size_t most_reasons_shown = 10;

std::vector<FileDiff> read_given_diff(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : path;
    // It may be a pipe, whose size shows only as it is read.
    std::ifstream file(within(largest_listing, path == "-" ? "/dev/stdin" : path),
                       std::ios::binary);
    if (!file || std::filesystem::is_directory(path))
        throw InputError({name}, "cannot read the file");
    std::string bytes;
    for (std::array<char, 1 << 16> block{}; file.read(block.data(), block.size()).gcount() > 0;) {
        check_size(bytes.size() + file.gcount(), largest_listing, {name});
        bytes.append(block.data(), file.gcount());
    }
    return parse_diff(decode_text(std::move(bytes)), name);
}

GivenChange given_change(const Arguments& arguments) {
    GivenChange given;
    if (const auto ids = arguments.find("changed"))
        given.ids = parse_ids(ids->text(), {"--changed"});
    if (const auto diff = arguments.find("diff")) given.diff = read_given_diff(diff->text());
    for (const std::string& pattern : arguments.all("ignore")) {
        if (!given.diff) throw InputError("--ignore needs --diff");
        std::erase_if(*given.diff, [&](const FileDiff& file) {
            return fnmatch(pattern.c_str(), file.path.c_str(), 0) == 0;
        });
    }
    return given;
}

Budget given_budget(const Value& keys) {
    Budget budget;
    if (const auto limits = keys.find("budget")) {
        limits->allow_keys({"generations", "evaluations"});
        if (const auto limit = limits->find("generations")) budget.generations = limit->integer(0);
        if (const auto limit = limits->find("evaluations")) budget.evaluations = limit->integer(1);
    }
    return budget;
}

void explain_change(const Change& change, const Matrix& coverage) {
    const auto reasons = std::span(change.unplaced);
    for (const std::string& reason : reasons.first(std::min(reasons.size(), most_reasons_shown))) {
        fmt::print(stderr, "any test may reach {}\n", reason);
    }
    const auto unreached =
        std::ranges::count_if(change.ids, [&](UnitId id) { return !coverage.column_of(id); });
    if (unreached > 0) {
        fmt::print(stderr, "no test covers {} of the {} changed units\n", unreached,
                   change.ids.size());
    }
}

void print_scores(const Study& study, const Record& record) {
    std::vector<std::string> scores;
    for (std::size_t i = 0; i < study.metrics.size(); ++i) {
        const Metric& metric = study.metrics[i];
        if (metric.name == "proven" && record.metrics[i] == 0) {
            fmt::print(stderr, "this answer is not proven optimal\n");
        } else if (metric.name == "approximate" && record.metrics[i] == 1) {
            fmt::print(stderr,
                       "this answer is approximate: a cycle has too many paths for `steps`\n");
        } else if (metric.headline && !std::isnan(record.metrics[i])) {
            scores.push_back(fmt::format("{} {:g}", metric.name, record.metrics[i]));
        }
    }
    if (!scores.empty()) fmt::print(stderr, "{}\n", fmt::join(scores, ", "));
}

int answer_once(const std::string& study_name, const std::string& default_method,
                const Arguments& arguments) {
    const auto word = [](const std::string& text) { return Value::scalar({}, "", text); };
    const Study& study = find_study(word(study_name));
    const Method& method =
        find_method(study.name, arguments.find("method").value_or(word(default_method)));
    const GivenChange change = given_change(arguments);
    Value keys = Value::map({}, "", {});
    // Who names a change wants it to count.
    const bool has_scope = std::ranges::count(method.parameters, "scope", &Parameter::name) > 0;
    if ((change.ids || change.diff) && has_scope)
        keys = Value::map({}, "", {{"scope", {}, word("changed")}});
    keys = arguments.assignments(keys);
    const Settings settings = read_settings(method.parameters, keys, {"budget"});
    const auto seed = arguments.find("seed");

    SubjectEntry entry = read_subject_entry(study, word(arguments.operands[0]), ".", environment());
    if (const auto unit = keys.find("unit")) entry.item = Value::map({}, "", {{"unit", {}, *unit}});
    SuiteSubject subject(entry, environment(), change);
    subject.answer_only();
    // A method that takes whatever there is would pass over a change that cannot be placed.
    if (change.ids || change.diff) subject.change(subject.pool().default_unit());
    method.check(subject, settings);
    const Record record =
        method.run({subject, entry.name, method, settings, default_settings(study.parameters),
                    seed ? seed->integer() : 1, given_budget(keys)});

    const Suite& suite = subject.pool();
    std::string lines;
    for (const TestIndex test : tests_of(record)) lines.append(suite.label(test)).push_back('\n');
    print(lines);
    if (change.ids || change.diff || method.name == "safe") {
        explain_change(*subject.change(suite.default_unit()), suite.coverage(suite.default_unit()));
    }
    print_scores(study, record);
    return exit_done;
}

Command one_shot(std::string name, const std::string& study, const std::string& method,
                 std::string summary) {
    return {std::move(name),
            "SUITE",
            std::move(summary),
            {{"method", "M",
              fmt::format("One of `list methods --study {}`. Default: {}.", study, method)},
             set_option(),
             plugin_option(),
             {"seed", "N", "The same answer as this seed gives in a spec. Default: 1."},
             {"changed", "IDS", "The changed units, such as 4,17, in place of the suite's own."},
             {"diff", "FILE", "The change as a unified diff; - is standard input."},
             {"ignore", "PATTERN", "Files of the diff that no test depends on. May repeat.", true}},
            [=](const Arguments& arguments) { return answer_once(study, method, arguments); }};
}

const CommandRegistration prioritize_registration(one_shot(
    "prioritize", "prioritization", "hybrid", "Prints a suite's tests in the order to run them."));
const CommandRegistration select_registration(
    one_shot("select", "selection", "safe", "Prints the tests that a change can affect."));
const CommandRegistration reduce_registration(one_shot(
    "reduce", "reduction", "greedy", "Prints few tests that cover all that the suite covers."));

}  // namespace
}  // namespace sbstlab::suites
