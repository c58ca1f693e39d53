#include "suite/import/reading.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/files.hpp"
#include "core/table.hpp"
#include "core/text.hpp"

namespace sbstlab::suites {

std::vector<FoundFile> find_files(const std::filesystem::path& path,
                                  std::initializer_list<std::string_view> endings) {
    const auto without_ending = [&](const std::string& name) -> std::optional<std::string> {
        for (const std::string_view ending : endings) {
            if (lower_case(name).ends_with(ending))
                return name.substr(0, name.size() - ending.size());
        }
        return std::nullopt;
    };
    if (!is_directory(path)) return {{path, without_ending(path.filename()).value_or(path.stem())}};
    std::vector<FoundFile> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        const auto name = without_ending(entry.path().lexically_relative(path));
        if (name && !entry.is_directory()) files.push_back({entry.path(), *name});
    }
    if (files.empty()) {
        throw InputError({path.string()},
                         fmt::format("no file here ends in {}", fmt::join(endings, " or ")));
    }
    std::ranges::sort(files, [](const FoundFile& a, const FoundFile& b) {
        return strverscmp(a.path.c_str(), b.path.c_str()) < 0;
    });
    return files;
}

const std::filesystem::path& only_path(const ImportRequest& request) {
    if (request.paths.size() != 1) throw InputError("this format is imported one path at a time");
    return request.paths[0];
}

std::int64_t whole_number(std::string_view text, const Location& where) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < 0) {
        throw InputError(where,
                         fmt::format("expected a whole number, not '{}'", text.substr(0, 40)));
    }
    return number;
}

void SourceCoverage::set_test(const std::string& name) {
    test_ = nullptr;
    if (name.empty()) return;
    const auto [known, fresh] = tests_.try_emplace(name, draft_.tests.size());
    if (fresh) draft_.tests.push_back({name});
    test_ = &draft_.tests[known->second];
}

void SourceCoverage::set_source(const std::filesystem::path& path) {
    std::string name = path;
    std::ranges::replace(name, '\\', '/');
    name = std::filesystem::path(name).lexically_normal();
    const std::string root = (request_.root / "").lexically_normal();
    if (!root.empty() && name.starts_with(root)) name.erase(0, root.size());
    const bool excluded = std::ranges::any_of(request_.excluded, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    });
    source_ = excluded ? nullptr : &*sources_.try_emplace(name).first;
}

UnitId SourceCoverage::number(const Unit& unit) {
    auto& [file, source] = *source_;
    const UnitId next = units_.size();
    const UnitId id =
        unit.kind == "line"
            ? source.lines.try_emplace(unit.line, next).first->second
            : source.others.try_emplace({std::string(unit.kind), unit.line, unit.name}, next)
                  .first->second;
    if (id == next) {
        units_.push_back(
            {0, file, unit.line, unit.last_line, std::string(unit.kind), unit.name, unit.indent});
    }
    return id;
}

void SourceCoverage::add(const Unit& unit, bool covered) {
    if (source_ == nullptr) return;
    const UnitId id = number(unit);
    if (covered && test_ != nullptr) test_->ids[units_[id].unit].push_back(id);
}

void SourceCoverage::hide_line(std::int64_t line) {
    if (source_ != nullptr) hidden_.insert(number({"line", line}));
}

void SourceCoverage::hide_lines_of_importers() {
    std::vector<UnitId> first_of_file(units_.size());
    for (const auto& [name, source] : sources_) {
        const auto first = std::ranges::min_element(source.lines);
        for (const auto& [line, id] : source.lines) first_of_file[id] = first->second;
    }
    std::vector<const DraftTest*> last_to_run(units_.size());
    for (DraftTest& test : draft_.tests) {
        const auto& lines = test.ids["line"];
        for (const UnitId line : lines) last_to_run[line] = &test;
        for (const UnitId line : lines) {
            if (last_to_run[first_of_file[line]] == &test) hidden_.insert(line);
        }
    }
}

bool SourceCoverage::fits(std::string_view text) const {
    const auto lines = split_lines(text);
    // An empty module runs its line 1.
    return std::ranges::all_of(source_->second.lines, [&](const auto& ran) {
        return ran.first == 1 ||
               (ran.first <= std::ssize(lines) && !trimmed(lines[ran.first - 1]).empty());
    });
}

std::vector<std::string> SourceCoverage::sources() const {
    std::vector<std::string> names;
    names.reserve(sources_.size());
    for (const auto& [name, source] : sources_) names.push_back(name);
    return names;
}

void SourceCoverage::add_function_around_lines(const Unit& function, std::int64_t statement) {
    const UnitId id = number(function);
    const auto& lines = source_->second.lines;
    const std::size_t before = lines_in_functions_.size();
    for (auto line = function.line + 1; line <= function.last_line; ++line) {
        const auto measured = lines.find(line);
        if (measured == lines.end()) continue;
        lines_in_functions_.emplace_back(measured->second, id);
        if (hidden_.contains(measured->second)) hidden_.insert(id);
    }
    if (lines_in_functions_.size() == before) add_line(statement, false);
}

void SourceCoverage::cover_functions_around_lines() {
    if (lines_in_functions_.empty()) return;
    std::vector<std::vector<UnitId>> around(units_.size());
    for (const auto& [line, function] : lines_in_functions_) around[line].push_back(function);
    for (DraftTest& test : draft_.tests) {
        auto& functions = test.ids["function"];
        for (const UnitId line : test.ids["line"]) {
            for (const UnitId function : around[line]) {
                if (functions.empty() || functions.back() != function)
                    functions.push_back(function);
            }
        }
    }
}

void SourceCoverage::hide_constexpr_functions(const std::filesystem::path& path,
                                              const Source& source) {
    std::error_code absent;
    if (source.others.empty() || !is_regular_file(path, absent)) return;
    const std::string text = read_file(path);
    const auto lines = split_lines(text);
    const auto says_constexpr = [&](std::int64_t line) {
        return line >= 1 && line <= std::ssize(lines) &&
               lines[line - 1].find("constexpr") != std::string_view::npos;
    };
    for (const auto& [key, id] : source.others) {
        const UnitLocation& unit = units_[id];
        if (unit.unit != "function" ||
            !(says_constexpr(unit.line) || says_constexpr(unit.line - 1)))
            continue;
        hidden_.insert(id);
        for (auto line = unit.line; line <= std::min(unit.last_line, std::ssize(lines)); ++line) {
            const auto measured = source.lines.find(line);
            if (measured != source.lines.end()) hidden_.insert(measured->second);
        }
    }
}

Draft SourceCoverage::finish() && {
    cover_functions_around_lines();
    for (const auto& [name, source] : sources_)
        hide_constexpr_functions(request_.root / name, source);
    Order sorted = first_tests(units_.size());
    std::ranges::sort(sorted, {}, [&](std::uint32_t i) {
        return std::tie(units_[i].unit, units_[i].file, units_[i].line, units_[i].name);
    });
    std::map<std::string, UnitId> counts;
    for (const std::uint32_t i : sorted) {
        units_[i].id = ++counts[units_[i].unit];
        draft_.stems.insert(units_[i].unit);
        if (!hidden_.contains(i)) draft_.locations.push_back(units_[i]);
    }
    bool any_covered = false;
    for (DraftTest& test : draft_.tests) {
        for (auto& [stem, ids] : test.ids) {
            for (UnitId& id : ids) id = units_[id].id;
            any_covered |= !ids.empty();
        }
    }
    if (!any_covered) throw InputError({request_.paths.at(0).string()}, "no test covers anything");
    return std::move(draft_);
}

}  // namespace sbstlab::suites
