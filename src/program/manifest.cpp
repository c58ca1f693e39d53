#include "program/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

/// A key with the prefix replaces the one without.
Manifest::Code read_code(const Value& document, const std::string& prefix) {
    const auto find = [&](const std::string& key) {
        return document.find(document.find(prefix + key) ? prefix + key : key);
    };
    return {find("function") ? *find("function") : document.at("function"),
            document.at(prefix.empty() ? "sources" : "previous"), read_words(find("cflags")),
            find("inputs").value_or(Value::empty(document.location(), "inputs"))};
}

void read_limits(const Value& document, Manifest& manifest) {
    if (const auto kind = document.find("targets")) {
        manifest.target_kind =
            static_cast<Manifest::TargetKind>(kind->choice({"branches", "paths"}));
        manifest.targets_at = kind->location();
    }
    if (const auto bound = document.find("loop_bound"))
        manifest.loop_bound = bound->integer(1, 100);
    if (const auto steps = document.find("step_limit")) {
        manifest.step_limit = steps->integer(1, 1'000'000'000'000);
    }
    if (const auto heap = document.find("heap_megabytes")) {
        manifest.heap_megabytes = heap->integer(1, 1024);
    }
}

}  // namespace

std::vector<std::string> read_words(const std::optional<Value>& value) {
    std::vector<std::string> words;
    if (!value || value->is_empty()) return words;
    if (value->is_list()) {
        for (const Value& item : value->items()) words.push_back(item.text());
        return words;
    }
    std::istringstream line(value->text());
    for (std::string word; line >> std::quoted(word);) words.push_back(word);
    return words;
}

std::vector<std::string> read_libraries(const std::optional<Value>& value) {
    std::vector<std::string> words = read_words(value);
    for (std::string& library : words) {
        if (library.find_first_of("/.") == std::string::npos && !library.starts_with('-'))
            library.insert(0, "-l");
    }
    return words;
}

std::vector<std::string> names_in(const fs::path& folder, const fs::path& extension) {
    std::vector<std::string> names;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        if (entry.path().extension() == extension) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

fs::path Manifest::file(const Value& name) const {
    fs::path path = folder / name.text();
    if (fs::is_regular_file(path)) return path;
    const auto others = names_in(path.parent_path(), path.extension());
    name.fail(fmt::format(
        "there is no file {}{}", path.string(),
        others.empty() ? "" : ": " + unknown_name("file", path.filename().string(), others)));
}

Manifest read_manifest(const fs::path& folder, const Environment& environment) {
    if (!fs::is_regular_file(folder / manifest_name)) {
        throw InputError(
            fmt::format("{} has no {}. A C subject is a folder with that file, such as:\n"
                        "  kind: function\n  function: classify\n  sources: [triangle.c]",
                        folder.string(), manifest_name));
    }
    const Value document = environment.read_document(folder / manifest_name);
    if (const auto kind = document.find("kind"); kind && kind->choice({"function", "program"}) != 0)
        kind->fail("this command takes a function, not a whole program");
    document.allow_keys({"kind", "summary", "function", "sources", "previous", "previous_function",
                         "previous_cflags", "previous_inputs", "previous_tests", "inputs",
                         "targets", "loop_bound", "feasible", "cflags", "libs", "setup", "scratch",
                         "step_limit", "heap_megabytes"});
    Manifest manifest{folder, std::filesystem::absolute(folder)};
    manifest.current = read_code(document, "");
    if (document.find("previous")) manifest.previous = read_code(document, "previous_");
    if (const auto summary = document.find("summary"); summary && !summary->is_empty())
        manifest.summary = summary->text();
    manifest.has_scratch = document.find("scratch") && document.at("scratch").boolean();
    manifest.setup = document.find("setup");
    manifest.libs = read_libraries(document.find("libs"));
    manifest.previous_tests = document.find("previous_tests");
    manifest.feasible = document.find("feasible");
    read_limits(document, manifest);
    return manifest;
}

}  // namespace sbstlab
