#include "measure/units.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/changed_code.hpp"
#include "measure/harness.hpp"
#include "program/changes.hpp"

namespace sbstlab::measure {

Units::Units(const BuiltProgram& program, const std::optional<std::filesystem::path>& folder)
    : program_(program), description_(program.description) {
    const auto name = [&](const std::string& file) {
        const std::filesystem::path path = program.sources / file;
        if (names_.contains(file)) return;
        names_[file] = path.filename().string().starts_with(harness_prefix) ? ""
                       : folder ? proximate(path, *folder).string()
                                : file;
    };
    std::ranges::for_each(description_.files, name);
    for (const Function& function : description_.functions) {
        name(function.file);
        measured_.push_back(!names_[function.file].empty());
    }
}

const std::string& Units::file_of(int function) const {
    return names_.at(description_.functions[function].file);
}

bool Units::is_branch(std::size_t outcome) const {
    const Condition& condition = description_.conditions[outcome / 2];
    return measured_[condition.function] && (outcome % 2 == 1 || condition.false_is_branch);
}

void Units::add_covered(const Execution& execution, suites::DraftTest& test) const {
    const auto add = [&](const char* unit, const Reached& reached, const auto& counts) {
        std::vector<suites::UnitId>& ids = test.ids[unit];
        reached.for_each([&](std::size_t index) {
            if (counts(index)) ids.push_back(index + 1);
        });
    };
    add("line", execution.lines,
        [&](auto line) { return measured_[description_.lines[line].function]; });
    add("branch", execution.outcomes, [&](auto outcome) { return is_branch(outcome); });
    add("function", execution.functions, [&](auto function) { return measured_[function]; });
}

void Units::describe(suites::Draft& suite) const {
    suite.stems.insert({"line", "branch", "function"});
    for (suites::UnitId id = 0; const SourceLine& line : description_.lines) {
        ++id;
        if (!measured_[line.function]) continue;
        suite.locations.push_back(
            {id, names_.at(description_.files[line.file]), line.line, 0, "line"});
    }
    for (std::size_t outcome = 0; outcome < 2 * description_.conditions.size(); ++outcome) {
        if (!is_branch(outcome)) continue;
        const Condition& condition = description_.conditions[outcome / 2];
        suite.locations.push_back({outcome + 1, file_of(condition.function), condition.line, 0,
                                   "branch",
                                   fmt::format("{} is {}", condition.text, outcome % 2 == 1)});
    }
    const auto callees = call_graph(description_.functions);
    std::vector<suites::FunctionUses> uses;
    for (int index = 0; index < std::ssize(callees); ++index) {
        if (!measured_[index]) continue;
        const Function& function = description_.functions[index];
        suites::FunctionUses& use =
            uses.emplace_back(suites::FunctionUses{index + 1UL, function.name});
        suite.locations.push_back(
            {use.id, file_of(index), function.line, function.last_line, "function", function.name});
        for (const int callee : callees[index]) use.calls.push_back(callee + 1);
        for (const int global : function.globals) use.reads.push_back(description_.globals[global]);
        for (const int global : function.written_globals)
            use.writes.push_back(description_.globals[global]);
    }
    suite.network = suites::network_of_functions(uses);
}

void Units::add_changed(const BuiltProgram& previous, suites::Draft& suite) const {
    std::vector<suites::UnitId>& functions = suite.changed["function"];
    for (std::size_t index = 0;
         const bool changed : changed_functions(description_, previous.description)) {
        if (changed && measured_[index]) functions.push_back(index + 1);
        ++index;
    }
    std::vector<suites::UnitId>& lines = suite.changed["line"];
    for (const std::size_t index : changed_lines(program_, previous)) {
        if (measured_[description_.lines[index].function]) lines.push_back(index + 1);
    }
}

}  // namespace sbstlab::measure
