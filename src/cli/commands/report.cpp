#include "report/report.hpp"

#include <boost/algorithm/string/split.hpp>

#include "cli/experiment.hpp"
#include "core/table.hpp"
#include "runner/log.hpp"
#include "spec/document.hpp"
#include "store/views.hpp"

namespace sbstlab::cli {
namespace {

/// "a,b", or a YAML list for items that hold commas.
std::vector<Value> listed_items(const std::string& option, const std::string& text) {
    if (text.starts_with('[')) return parse_document(text, option, false).items();
    std::vector<std::string> words;
    boost::split(words, text, [](char c) { return c == ','; });
    std::vector<Value> items;
    items.reserve(words.size());
    for (const std::string& word : words)
        items.push_back(Value::scalar({option}, "", std::string(trimmed(word))));
    return items;
}

/// `map` with the list that each of these options gives, under the option's name.
Value with_lists(Value map, const Arguments& arguments, const std::vector<std::string>& options) {
    for (const std::string& option : options) {
        if (!arguments.has(option)) continue;
        const std::string name = "--" + option;
        map =
            with_entry(map, option,
                       Value::list({name}, "", listed_items(name, arguments.find(option)->text())));
    }
    return map;
}

Value with_filters(const Value& analysis, const std::vector<std::string>& filters) {
    const Location origin{"--where"};
    std::map<std::string, std::vector<Value>> wanted;
    for (const std::string& filter : filters) {
        const std::size_t equals = filter.find('=');
        if (equals == std::string::npos)
            throw InputError(origin, "expected KEY=VALUE, found '" + filter + "'");
        std::ranges::copy(listed_items(origin.file, filter.substr(equals + 1)),
                          std::back_inserter(wanted[filter.substr(0, equals)]));
    }
    Value where = analysis.find("where").value_or(Value::map(origin, "", {}));
    if (!where.is_map()) where = Value::map(origin, "", {{"label", where.location(), where}});
    for (auto& [key, values] : wanted)
        where = with_entry(where, key, Value::list(origin, "", std::move(values)));
    return wanted.empty() ? analysis : with_entry(analysis, "where", where);
}

/// The stored analysis, or that of `--spec`, with every option applied.
Value asked_analysis(const Arguments& arguments, const Value& stored) {
    const auto spec = arguments.find("spec");
    Value analysis = arguments.assignments(
        spec ? read_document(spec->text()).find("analysis").value_or(Value()) : stored);
    analysis =
        with_lists(with_filters(analysis, arguments.all("where")), arguments, {"metrics", "test"});
    if (const auto baseline = arguments.find("baseline")) {
        const std::string& text = baseline->text();
        analysis = with_entry(analysis, "baseline",
                              text.starts_with('{') ? parse_document(text, "--baseline", false)
                                                    : Value::scalar({"--baseline"}, "", text));
    }
    if (!arguments.has("rows") && !arguments.has("columns") && !arguments.has("pool"))
        return analysis;
    Value table = with_text(Value::map({}, "", {}), "name", "table");
    table = with_entry(table, "test",
                       analysis.find("test").value_or(Value::scalar({}, "", "mann-whitney")));
    return with_entry(analysis, "tables",
                      with_lists(table, arguments, {"rows", "columns", "pool"}));
}

int check_verdicts(const report::Outcome& outcome) {
    if (outcome.claims == 0)
        throw InputError("--check needs claims, and the spec's analysis has none");
    if (!outcome.complete) {
        log_line("the job is unfinished, so its verdicts are provisional");
        return exit_stopped;
    }
    if (outcome.unmet_claims == 0) return exit_done;
    log_line("{} of {} claims do not have the expected verdict", outcome.unmet_claims,
             outcome.claims);
    return exit_error;
}

int report_on_folder(const Arguments& arguments) {
    const ResultFolder folder(arguments.operands[0]);
    Results results = load_results(folder);
    results.analysis = asked_analysis(arguments, results.analysis);
    report::check_analysis(results.analysis, results.outline, results.details);

    report::Request request{.figures = !arguments.has("no-figures")};
    Results other;
    if (const auto compared = arguments.find("compare")) {
        other = load_results(ResultFolder(compared->text()));
        if (other.study != results.study)
            compared->fail("holds the study " + other.study + ", not " + results.study);
        request.other = &other;
        request.other_name = compared->text();
    }
    const auto out = arguments.find("out");
    if (out && out->text().empty()) out->fail("names no folder");
    const report::Outcome outcome =
        print_report(results, out ? std::filesystem::path(out->text()) : folder.report(), request);
    return arguments.has("check") ? check_verdicts(outcome) : exit_done;
}

const CommandRegistration report_registration(
    {"report",
     "DIR",
     "Writes tables, figures and verdicts from stored results.",
     {{"where", "KEY=VALUES", "Keeps these runs, as in subject=a,b. May repeat.", true},
      {"baseline", "LABEL", "What to test against: a label, or a selector in braces."},
      {"metrics", "NAMES", "The metrics to show. The first leads."},
      {"test", "NAMES", "Of mann-whitney, log-rank, welch, z and pooled-z. The first decides."},
      {"rows", "KEYS", "Lays out a table with these down the side."},
      {"columns", "KEYS", "Lays out a table with these across the top."},
      {"pool", "KEYS", "Lays out a table whose cells mix the values of these."},
      {"spec", "FILE", "Takes `analysis` from this spec instead of the stored one."},
      {"set", "KEY=VALUE", "Sets a key of `analysis`; VALUE is YAML. May repeat.", true},
      {"compare", "DIR", "Tests each setting against the same in another result folder."},
      {"check", "", "Exits 1 if a claim lacks its expected verdict, and 4 if runs are missing."},
      {"no-figures", "", "Writes tables only."},
      {"out", "DIR", "Where to write. Default: DIR/report."}},
     report_on_folder});

}  // namespace
}  // namespace sbstlab::cli
