#include "java/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sbstlab::java {

Units::Units(const Classes& classes, bool with_lines)
    : classes_(classes), firsts_(first_features(classes)) {
    for (const ClassFile& file : classes) {
        auto& lines = lines_[file.source_path()];
        lines_by_class_.push_back(&lines);
        for (const Member& member : file.members) {
            for (const Instruction& instruction : member.code) {
                if (with_lines && instruction.line > 0) lines[instruction.line];
            }
        }
    }
    for (auto& [file, lines] : lines_) {
        for (auto& [line, id] : lines) id = line_count_++;
    }
}

void Units::describe(suites::Draft& draft) const {
    draft.stems.insert({"class", "method"});
    if (line_count_ > 0) draft.stems.insert("line");
    for (std::uint32_t id = 0; id < classes_.size(); ++id) {
        const ClassFile& file = classes_[id];
        const std::string source = file.source_path();
        draft.locations.push_back({id, source, 0, 0, "class", std::string(file.name)});
        for (std::uint32_t i = 0; i < file.members.size(); ++i) {
            const Member& member = file.members[i];
            if (member.code.empty()) continue;
            // An initialiser's lines are strewn over the class, so it has no extent.
            const bool strewn = member.name.starts_with('<');
            const auto [first, last] = std::ranges::minmax(member.code, {}, &Instruction::line);
            draft.locations.push_back({firsts_[id] + i, source, first.line,
                                       strewn ? first.line : last.line, "method",
                                       fmt::format("{}.{}", file.name, member.full_name())});
        }
    }
    for (const auto& [file, lines] : lines_) {
        for (const auto& [line, id] : lines) draft.locations.push_back({id, file, line, 0, "line"});
    }
}

void Units::add_changes(const Changes& changes, suites::Draft& draft) const {
    draft.changed["class"] = changes.classes;
    draft.changed["method"] = changes.methods;
    if (line_count_ == 0) return;
    auto& changed = draft.changed["line"];
    for (const suites::UnitId method : changes.methods) {
        const std::uint32_t owner = owner_of(firsts_, method);
        for (const Instruction& at : classes_[owner].members[method - firsts_[owner]].code) {
            if (at.line > 0) changed.push_back(lines_by_class_[owner]->at(at.line));
        }
    }
}

void Units::add_coverage(const Covered& covered, suites::DraftTest& test) const {
    const auto add_line = [&](std::uint32_t owner, std::uint32_t line) {
        const auto& lines = *lines_by_class_.at(owner);
        if (const auto found = lines.find(line); found != lines.end())
            test.ids["line"].push_back(found->second);
    };
    for (const std::uint32_t method : covered.methods) {
        const std::uint32_t owner = owner_of(firsts_, method);
        test.ids["method"].push_back(method);
        test.ids["class"].push_back(owner);
        // JaCoCo has no line of a method that an exception leaves at once.
        const auto& code = classes_.at(owner).members[method - firsts_[owner]].code;
        if (!code.empty()) add_line(owner, code.front().line);
    }
    for (const auto& [owner, line] : covered.lines) add_line(owner, line);
}

}  // namespace sbstlab::java
