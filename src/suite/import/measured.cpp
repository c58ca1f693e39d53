#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/table.hpp"
#include "suite/import/draft.hpp"

namespace sbstlab::suites {
namespace {

/// Lists what a measurement wrote, so that the next replaces that and nothing of the user's.
constexpr const char* measured_list = ".measured";

std::set<std::string> measured_files(const std::filesystem::path& folder) {
    std::set<std::string> names;
    if (!exists(folder / measured_list)) return names;
    const std::string list = read_text(folder / measured_list);
    for (const std::string_view name : split_lines(list)) {
        if (!name.empty() && name.find('/') == name.npos) names.emplace(name);
    }
    return names;
}

}  // namespace

std::string changed_file_name(const std::string& unit, const std::string& first_unit) {
    return unit == first_unit ? "changed.txt" : unit + ".changed.txt";
}

std::string format_ids(std::vector<UnitId> ids) {
    sort_unique(ids);
    return ids.empty() ? "" : fmt::format("{}\n", fmt::join(ids, "\n"));
}

void require_measurable(const std::filesystem::path& folder) {
    if (!exists(folder)) return;
    const auto ours = measured_files(folder);
    for (const auto& [name, path] : suite_files(folder)) {
        if (ours.contains(path.filename())) continue;
        throw InputError({path.string()},
                         "no earlier measurement wrote this file, and it would become part of the "
                         "new suite; move it away, or choose another folder");
    }
}

std::vector<std::string> write_measured_suite(const Draft& draft,
                                              const std::filesystem::path& folder) {
    require_measurable(folder);
    auto files = files_of_new_suite(draft);
    std::map<std::string, std::filesystem::path> paths;
    for (const auto& [name, text] : files) paths[name] = name;
    const std::string first_unit = units_in(paths).at(0);
    for (const auto& [unit, ids] : draft.changed)
        files[changed_file_name(unit, first_unit)] = format_ids(ids);
    if (draft.network) files.merge(format_network(*draft.network));
    files.insert(draft.tables.begin(), draft.tables.end());

    for (const std::string& name : measured_files(folder)) remove(folder / name);
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const auto& [name, text] : files) names.push_back(name);
    write_file(folder / measured_list, fmt::format("{}\n", fmt::join(names, "\n")));
    for (const auto& [name, text] : files) write_file(folder / name, text);
    return {fmt::format("{} has {} tests; wrote {}", folder.string(), draft.tests.size(),
                        fmt::join(names, ", "))};
}

}  // namespace sbstlab::suites
