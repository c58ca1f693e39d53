#include "program/whole/program_manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "program/manifest.hpp"
#include "program/whole/sir.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> with_code_keys(std::vector<std::string> keys) {
    keys.insert(keys.end(), {"folder", "url", "sha256", "overlay", "patches", "edits", "build",
                             "executable", "sources", "cflags", "libs"});
    return keys;
}

std::vector<Value> items_of(const Value& map, std::string_view key) {
    const auto value = map.find(key);
    return value && !value->is_empty() ? value->one_or_many() : std::vector<Value>();
}

fs::path existing(const fs::path& folder, const Value& name, fs::file_type type) {
    fs::path path = fs::weakly_canonical(fs::absolute(folder / name.text()));
    if (fs::status(path).type() != type) {
        name.fail(fmt::format("there is no {} {}",
                              type == fs::file_type::regular ? "file" : "folder",
                              (folder / name.text()).string()));
    }
    return path;
}

void read_origin(const Value& map, const fs::path& folder, ProgramCode& code) {
    if (map.find("url") || map.find("sha256")) {
        if (map.find("folder")) map.at("folder").fail("give a folder or a url, not both");
        code.release = read_release(map, folder);
        code.folders.clear();
    } else if (const auto given = map.find("folder")) {
        code.release.reset();
        code.folders = {existing(folder, *given, fs::file_type::directory)};
    }
    for (const Value& overlay : items_of(map, "overlay"))
        code.folders.push_back(existing(folder, overlay, fs::file_type::directory));
}

/// Patches and edits add to those of `code`, unless the sources come from elsewhere. All other keys
/// replace.
ProgramCode read_program_code(const Value& map, const fs::path& folder, ProgramCode code) {
    code.where = map.location();
    if (map.find("url") || map.find("folder")) {
        code.patches.clear();
        code.edits.clear();
    }
    read_origin(map, folder, code);
    for (const Value& patch : items_of(map, "patches"))
        code.patches.push_back(existing(folder, patch, fs::file_type::regular));
    for (const Value& edit : items_of(map, "edits")) {
        edit.allow_keys({"file", "find", "replace"});
        const Value replace = edit.at("replace");
        code.edits.push_back({edit.at("file").text(), edit.at("find").text(),
                              replace.is_empty() ? "" : replace.text(), edit.location()});
        if (!is_inner_path(code.edits.back().file))
            edit.at("file").fail("must be a path from the top of the sources, without . or ..");
    }
    if (map.find("build") && map.find("sources"))
        map.at("sources").fail("give `build` or `sources`, not both");
    if (map.find("build") || map.find("sources")) {
        code.build.clear();
        code.sources.clear();
    }
    for (const Value& command : items_of(map, "build")) code.build += command.text() + "\n";
    for (const Value& source : items_of(map, "sources")) code.sources.push_back(source.text());
    if (map.find("cflags")) code.cflags = read_words(map.find("cflags"));
    if (map.find("libs")) code.libs = read_libraries(map.find("libs"));
    if (const auto executable = map.find("executable")) code.executable = executable->text();
    return code;
}

/// A folder's name alone will do for a variant.
ProgramCode read_variant(const std::string& name, const Value& given,
                         const ProgramManifest& manifest) {
    const Value map = given.is_scalar() ? Value::map(given.location(), given.name(),
                                                     {{"folder", given.location(), given}})
                                        : given;
    map.allow_keys(with_code_keys({}));
    if (map.entries().empty()) map.fail("say how this version differs from the current one");
    ProgramCode code = read_program_code(map, manifest.folder, manifest.current);
    code.name = name;
    return code;
}

void read_variables(const Value& given, std::vector<std::string>& variables) {
    for (const Value::Entry& entry : given.entries()) {
        std::erase_if(variables, [&](const auto& set) { return set.starts_with(entry.key + "="); });
        variables.push_back(entry.key + "=" + (entry.value.is_empty() ? "" : entry.value.text()));
    }
}

Surroundings read_surroundings(const Value& document) {
    Surroundings surroundings;
    const auto executable = document.find("executable");
    surroundings.name = executable ? fs::path(executable->text()).filename() : "program";
    if (const auto name = document.find("name")) surroundings.name = name->text();
    if (const auto given = document.find("environment"))
        read_variables(*given, surroundings.variables);
    for (const Value& path : items_of(document, "readable")) {
        if (!path.text().starts_with('/')) path.fail("must be an absolute path");
        surroundings.readable.push_back(
            (fs::path(path.text()) / "").lexically_normal().parent_path());
    }
    const auto read_limit = [&](const char* key, std::int64_t& limit, std::int64_t most) {
        if (const auto given = document.find(key)) limit = given->integer(1, most);
    };
    read_limit("step_limit", surroundings.step_limit, 1'000'000'000'000);
    read_limit("heap_megabytes", surroundings.heap_megabytes, 65'536);
    read_limit("output_megabytes", surroundings.output_megabytes, 1024);
    read_limit("seconds", surroundings.seconds, 86'400);
    return surroundings;
}

void read_test_places(const Value& document, ProgramManifest& manifest) {
    for (const Value& name : items_of(document, "tests")) {
        existing(manifest.folder, name, fs::file_type::regular);
        manifest.test_files.push_back(manifest.folder / name.text());
    }
    if (const auto universe = document.find("universe")) {
        universe->allow_keys({"file", "inputs"});
        manifest.universe = existing(manifest.folder, universe->at("file"), fs::file_type::regular);
        const auto inputs = universe->find("inputs");
        manifest.universe_inputs =
            inputs ? existing(manifest.folder, *inputs, fs::file_type::directory)
                   : manifest.universe->parent_path();
    }
}

/// The manifest that `like` names, with this one's keys in place of its own.
Value with_model(const Value& document, const fs::path& model, const Environment& environment) {
    document.allow_keys({"kind", "like", "summary", "inputs", "functions", "environment",
                         "step_limit", "heap_megabytes", "output_megabytes", "seconds"});
    const Value other = environment.read_document(model);
    if (other.find("like")) document.at("like").fail("that subject must not have a `like` itself");
    other.at("kind").choice({"program"});
    std::vector<Value::Entry> entries = other.entries();
    std::erase_if(entries, [&](const Value::Entry& entry) { return document.find(entry.key); });
    entries.insert(entries.end(), document.entries().begin(), document.entries().end());
    return Value::map(other.location(), other.name(), entries);
}

void read_versions(const Value& document, ProgramManifest& manifest) {
    const fs::path folder = fs::canonical(manifest.folder);
    ProgramCode here{.name = "current",
                     .folders = {folder},
                     .ignored = {folder / manifest_name, folder / "results"}};
    for (const fs::path& file : manifest.test_files) here.ignored.push_back(fs::canonical(file));
    manifest.current = read_program_code(document, manifest.folder, std::move(here));
    if (const auto previous = document.find("previous"))
        manifest.previous = read_variant("previous", *previous, manifest);
    if (const auto faults = document.find("faults")) {
        for (const Value::Entry& fault : faults->entries())
            manifest.faults.push_back(read_variant(fault.key, fault.value, manifest));
    }
}

}  // namespace

SubjectKind subject_kind(const fs::path& folder, const Environment& environment) {
    if (!fs::is_regular_file(folder / manifest_name))
        return has_sir_layout(folder) ? SubjectKind::program : SubjectKind::other;
    const auto kind = environment.read_document(folder / manifest_name).find("kind");
    const std::string name = kind ? lower_case(kind->text()) : "function";
    if (name == "function") return SubjectKind::function;
    return name == "program" ? SubjectKind::program : SubjectKind::other;
}

ProgramManifest read_program_manifest(const fs::path& folder, const Environment& environment) {
    if (!fs::exists(folder / manifest_name) && has_sir_layout(folder))
        return read_sir_layout(folder);
    Value document = environment.read_document(folder / manifest_name);
    document.at("kind").choice({"program"});
    ProgramManifest manifest{.folder = folder,
                             .documents = {{manifest_name, folder / manifest_name}},
                             .is_frozen = fs::is_directory(folder / frozen_folder)};
    if (const auto like = document.find("like")) {
        const fs::path copy = fs::path(frozen_folder) / manifest_name;
        if (!manifest.is_frozen)
            manifest.folder = existing(folder, *like, fs::file_type::directory);
        manifest.documents[copy] = manifest.folder / (manifest.is_frozen ? copy : manifest_name);
        document = with_model(document, manifest.documents[copy], environment);
    }
    document.allow_keys(
        with_code_keys({"kind", "like", "summary", "name", "previous", "faults", "tests",
                        "universe", "inputs", "functions", "environment", "readable", "step_limit",
                        "heap_megabytes", "output_megabytes", "seconds"}));
    if (const auto summary = document.find("summary"); summary && !summary->is_empty())
        manifest.summary = summary->text();
    manifest.surroundings = read_surroundings(document);
    manifest.inputs = document.find("inputs");
    manifest.functions = document.find("functions");
    if (manifest.is_frozen) return manifest;
    read_test_places(document, manifest);
    read_versions(document, manifest);
    return manifest;
}

std::vector<ProgramTest> ProgramManifest::read_tests() const {
    std::vector<ProgramTest> tests;
    for (const fs::path& file : test_files)
        std::ranges::move(read_program_tests(file), back_inserter(tests));
    if (universe)
        std::ranges::move(read_universe(*universe, universe_inputs), back_inserter(tests));
    std::map<std::string_view, const Location*> places;
    for (const ProgramTest& test : tests) {
        const auto [first, is_new] = places.try_emplace(test.name, &test.where);
        if (is_new) continue;
        throw InputError(test.where,
                         fmt::format("there is a test '{}' already, at {}:{}", test.name,
                                     first->second->file, first->second->line));
    }
    return tests;
}

}  // namespace sbstlab
