#include "measure/observer.hpp"

#include <algorithm>
#include <thread>

#include "measure/harness.hpp"

namespace sbstlab::measure {
namespace {

void keep_common(Observation& seen, const Observation& again) {
    std::erase_if(seen.results, [&](const auto& result) {
        const auto other = again.results.find(result.first);
        if (other != again.results.end() && other->second == result.second) return false;
        seen.varying.push_back(result.first);
        return true;
    });
    if (seen.finding.empty()) seen.finding = again.finding;
    seen.escapes = seen.escapes || again.escapes;
}

}  // namespace

bool Observation::is_sound() const {
    return finding.empty() && !escapes && std::ranges::count(varying, status_result) == 0;
}

bool Observation::is_rejection() const {
    const auto status = results.find(status_result);
    return finding.empty() && status != results.end() && status->second.value != "0" &&
           status->second.value != returned_status;
}

Observation observation_of(const ProgramTest& test, const Execution& execution, bool is_harness) {
    Observation seen{.finding = ending_name(execution.ending),
                     .escapes = execution.left_its_folder,
                     .errors = execution.errors,
                     .functions = execution.functions,
                     .outcomes = execution.outcomes};
    std::string output = execution.output;
    const bool returned = is_harness && take_printed_values(output, seen.results);
    seen.results[status_result] = {Result::Kind::integer,
                                   returned ? returned_status : std::to_string(execution.status)};
    seen.results[output_result] = {Result::Kind::bytes, std::move(output)};
    for (const auto& [path, content] : test.files)
        seen.results[file_result + path] = absent_result();
    for (const auto& [path, content] : execution.files)
        seen.results[file_result + path] = {Result::Kind::bytes, content};
    return seen;
}

Observation glance(const Runnable& code, const ProgramTest& test, bool is_harness) {
    return observation_of(test, code.run(test), is_harness);
}

std::vector<Observation> glance_at_all(const Runnable& code, std::span<const ProgramTest> tests,
                                       bool is_harness) {
    std::vector<Observation> seen(tests.size());
    code.run_all(tests, [&](std::size_t i, const Execution& execution) {
        seen[i] = observation_of(tests[i], execution, is_harness);
    });
    return seen;
}

std::vector<Observation> observe(const Runnable& code, std::span<const ProgramTest> tests,
                                 bool is_harness) {
    std::vector<Observation> seen = glance_at_all(code, tests, is_harness);
    std::vector<ProgramTest> refilled;
    if (is_harness) {
        refilled.assign(tests.begin(), tests.end());
        for (ProgramTest& test : refilled) change_filler(test.input);
        tests = refilled;
    }
    const auto compare = [&](std::size_t i, const Execution& execution) {
        keep_common(seen[i], observation_of(tests[i], execution, is_harness));
    };
    const auto has_no_finding = [&](std::size_t i) { return seen[i].finding.empty(); };
    code.run_all(tests, compare, 1, has_no_finding);
    if (code.reads_clock()) std::this_thread::sleep_for(std::chrono::seconds(1));
    code.run_all(tests, compare, 2, has_no_finding);
    return seen;
}

}  // namespace sbstlab::measure
