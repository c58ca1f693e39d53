#include "measure/observer.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <thread>

#include "measure/harness.hpp"

namespace sbstlab::measure {
namespace {

Observation read_execution(const Execution& execution, bool is_harness) {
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
    for (const auto& [path, content] : execution.files)
        seen.results[std::string(file_result) + path] = {Result::Kind::bytes, content};
    return seen;
}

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

Observation glance(const Runnable& code, const ProgramTest& test, bool is_harness) {
    return read_execution(code.run(test), is_harness);
}

std::vector<Observation> observe(const Runnable& code, std::span<const ProgramTest> tests,
                                 bool is_harness) {
    std::vector<Observation> seen(tests.size());
    const auto repeat = [&](std::size_t index, unsigned placement) {
        if (!seen[index].finding.empty()) return;
        ProgramTest test = tests[index];
        if (is_harness) change_filler(test.input);
        keep_common(seen[index], read_execution(code.run(test, placement), is_harness));
    };
    tbb::parallel_for(std::size_t{0}, tests.size(), [&](std::size_t index) {
        seen[index] = glance(code, tests[index], is_harness);
        repeat(index, 1);
    });
    if (code.reads_clock()) std::this_thread::sleep_for(std::chrono::seconds(1));
    tbb::parallel_for(std::size_t{0}, tests.size(), [&](std::size_t index) { repeat(index, 2); });
    return seen;
}

bool meets_expectations(const ProgramTest& test, const Execution& execution) {
    return test.expected_output.value_or(execution.output) == execution.output &&
           test.expected_status.value_or(execution.status) == execution.status &&
           std::ranges::includes(execution.files, test.expected_files);
}

}  // namespace sbstlab::measure
