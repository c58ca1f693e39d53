#include "program/whole/sir.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "program/manifest.hpp"
#include "program/whole/shell_words.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* sir_original = "source.alt/source.orig";
constexpr const char* sir_versions = "versions.alt/versions.orig";

/// SIR's scripts run beside `inputs`, and universe files name what is there in either way.
std::string without_inputs_folder(const std::string& name) {
    constexpr std::string_view prefix = "../inputs/";
    return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

/// Of the newer form `-P[arguments] -I[input]`, the line in the older one.
std::string as_command_line(std::string_view line) {
    if (!line.starts_with("-P[") && !line.starts_with("-I[")) return std::string(line);
    const auto field = [&](const char* start) {
        const std::size_t at = line.find(start);
        if (at == std::string_view::npos) return std::string();
        const std::string_view rest = line.substr(at + 3);
        std::size_t end = rest.find("] -");
        while (end != std::string_view::npos &&
               rest.substr(std::min(end + 4, rest.size()), 1) != "[")
            end = rest.find("] -", end + 1);
        return std::string(rest.substr(0, std::min(end, rest.rfind(']'))));
    };
    const std::string input = field("-I[");
    return field("-P[") + (input.empty() ? "" : " < " + input);
}

ProgramTest read_universe_line(std::string_view line, const Location& where, const fs::path& inputs,
                               NamedFiles& named) {
    ShellWords split = split_shell_words(as_command_line(line), where);
    check_arguments(split.words, where);
    ProgramTest test{.arguments = std::move(split.words), .where = where, .last_line = where.line};
    for (std::string& word : test.arguments) {
        const std::string name = without_inputs_folder(word);
        std::error_code no_such_name;
        if (is_inner_path(name) && fs::is_regular_file(inputs / name, no_such_name))
            test.files[name] = named.read(inputs / name, where);
        word = name;
    }
    if (split.input) test.input = named.read(inputs / without_inputs_folder(*split.input), where);
    return test;
}

/// v2 comes before v10.
std::vector<fs::path> sir_version_folders(const fs::path& folder) {
    std::vector<fs::path> versions;
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(folder / sir_versions, none)) {
        const std::string name = entry.path().filename();
        if (entry.is_directory() && name.size() > 1 && name[0] == 'v' &&
            name.find_first_not_of("0123456789", 1) == std::string::npos) {
            versions.push_back(entry);
        }
    }
    std::ranges::sort(versions, {},
                      [](const fs::path& path) { return std::pair(path.native().size(), path); });
    return versions;
}

}  // namespace

std::vector<ProgramTest> read_universe(const fs::path& path, const fs::path& inputs) {
    const std::string text = read_text(within(largest_listing, path));
    NamedFiles named;
    std::vector<ProgramTest> tests;
    Location where{path.string()};
    for (const std::string_view line : split_lines(text)) {
        ++where.line;
        if (trimmed(line).empty()) continue;
        tests.push_back(read_universe_line(trimmed(line), where, inputs, named));
        tests.back().name = fmt::format("t{}", tests.size());
    }
    return tests;
}

bool has_sir_layout(const fs::path& folder) { return fs::is_directory(folder / sir_original); }

ProgramManifest read_sir_layout(const fs::path& folder) {
    const fs::path original = fs::absolute(folder / sir_original);
    ProgramManifest manifest{.folder = folder, .universe_inputs = folder / "inputs"};
    manifest.current = {.name = "current",
                        .where = {original.string()},
                        .folders = {original},
                        .sources = names_in(original, ".c"),
                        .cflags = {"-std=gnu99", "-w", "-fcommon"}};
    if (manifest.current.sources.empty())
        throw InputError({original.string()}, "there is no C file");
    manifest.surroundings.name = fs::path(manifest.current.sources[0]).stem();
    for (const fs::path& version : sir_version_folders(folder)) {
        ProgramCode& fault = manifest.faults.emplace_back(manifest.current);
        fault.name = version.filename();
        fault.where = {version.string()};
        fault.folders.push_back(fs::absolute(version));
    }
    for (const char* name : {"testplans.alt/universe", "testplans.alt/v0/v0.universe"}) {
        if (!manifest.universe && fs::is_regular_file(folder / name))
            manifest.universe = folder / name;
    }
    return manifest;
}

}  // namespace sbstlab
