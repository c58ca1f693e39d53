#include "measure/expectations.hpp"

#include <algorithm>

namespace sbstlab::measure {
namespace {

std::optional<std::string> content_of(const Result& file) {
    return file.kind == Result::Kind::absent ? std::nullopt : std::optional(file.value);
}

bool holds_file(const Files& files, const std::string& path,
                const std::optional<std::string>& content) {
    const auto found = files.find(path);
    return found == files.end() ? !content : found->second == content;
}

}  // namespace

Results stated_expectations(const ProgramTest& test) {
    Results expected;
    if (test.expected_status)
        expected[status_result] = {Result::Kind::integer, std::to_string(*test.expected_status)};
    if (test.expected_output)
        expected[output_result] = {Result::Kind::bytes, *test.expected_output};
    for (const auto& [path, content] : test.expected_files)
        expected[file_result + path] =
            content ? Result{Result::Kind::bytes, *content} : absent_result();
    return expected;
}

bool meets_expectations(const ProgramTest& test, const Execution& execution) {
    return test.expected_output.value_or(execution.output) == execution.output &&
           test.expected_status.value_or(execution.status) == execution.status &&
           std::ranges::all_of(test.expected_files, [&](const auto& file) {
               return holds_file(execution.files, file.first, file.second);
           });
}

ProgramTest with_expectations(ProgramTest test, const Observation& seen) {
    test.expected_status.reset();
    test.expected_output.reset();
    test.expected_files.clear();
    if (!seen.finding.empty()) return test;
    for (const auto& [name, result] : seen.results) {
        if (name == status_result) {
            test.expected_status = std::stoi(result.value);
        } else if (name == output_result) {
            test.expected_output = result.value;
        } else {
            test.expected_files[name.substr(file_result.size())] = content_of(result);
        }
    }
    return test;
}

ProgramTest with_new_expectations(const ProgramTest& old, const Observation& seen) {
    ProgramTest test = with_expectations(old, seen);
    if (stated_expectations(old).empty()) return test;
    if (!old.expected_status) test.expected_status.reset();
    if (!old.expected_output) test.expected_output.reset();
    test.expected_files.clear();
    for (const auto& [path, content] : old.expected_files) {
        if (std::ranges::count(seen.varying, file_result + path) > 0) continue;
        const auto found = seen.results.find(file_result + path);
        test.expected_files[path] =
            found == seen.results.end() ? std::nullopt : content_of(found->second);
    }
    return test;
}

}  // namespace sbstlab::measure
