#include "java/manifest.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/program_options/parsers.hpp>

#include "release/release.hpp"

namespace sbstlab::java {
namespace {

namespace fs = std::filesystem;

std::vector<Value> items_of(const std::optional<Value>& value) {
    return !value || value->is_empty() ? std::vector<Value>() : value->one_or_many();
}

/// A list of words, or one line of them.
Words words_of(const std::optional<Value>& value) {
    if (value && value->is_scalar()) return boost::program_options::split_unix(value->text());
    Words words;
    for (const Value& item : items_of(value)) words.push_back(item.text());
    return words;
}

Paths matching_paths(const Value& item, const fs::path& root) {
    const std::string typed = boost::replace_all_copy(item.text(), "\\", "/");
    if (typed.empty()) item.fail("is empty");
    if (exists(root / typed)) return {(root / typed).lexically_normal()};
    std::string escaped_root;
    for (const char letter : root.native())
        escaped_root.append(letter == '/' ? 0 : 1, '\\').push_back(letter);
    glob_t matches{};
    glob((fs::path(escaped_root) / typed).c_str(), 0, nullptr, &matches);
    Paths paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
    if (paths.empty()) item.fail("there is no " + (root / typed).lexically_normal().string());
    return paths;
}

Paths paths_of(const std::optional<Value>& value, const fs::path& root) {
    Paths paths;
    for (const Value& item : items_of(value))
        std::ranges::move(matching_paths(item, root), std::back_inserter(paths));
    return paths;
}

fs::path root_of(const Value& map, const fs::path& folder, const Environment& environment) {
    const auto release = map.find("release");
    if (!release) return folder;
    release->allow_keys({"url", "sha256", "content"});
    return unpack_release(read_release(*release, folder), environment);
}

/// Paths, or a map of `classes` and the `release` that they lie in.
Paths version_of(const Value& version, const fs::path& folder, const Environment& environment) {
    if (!version.is_map()) return paths_of(version, folder);
    version.allow_keys({"release", "classes"});
    return paths_of(version.at("classes"), root_of(version, folder, environment));
}

void read_faulty(const Value& item, const fs::path& folder, const Environment& environment,
                 Manifest& manifest) {
    const Paths path = version_of(item, folder, environment);
    if (path.empty()) item.fail("names no classes");
    // A pattern names many versions, and a list the parts of one.
    for (const fs::path& entry : path) {
        const std::string name = entry.lexically_proximate(folder);
        manifest.faulty.push_back({name, item.is_scalar() ? Paths{entry} : path});
        if (!item.is_scalar()) break;
    }
}

void read_choices(const Value& document, Manifest& manifest) {
    const auto is_second = [&](const char* key, const Words& choices) {
        const auto value = document.find(key);
        return value && value->choice(choices) == 1;
    };
    manifest.by_class = is_second("by", {"method", "class"});
    manifest.virtual_dispatch = is_second("dispatch", {"static", "virtual"});
    manifest.mutate_all = is_second("mutate", {"changed", "all"});
    if (const auto lines = document.find("lines")) manifest.lines = lines->boolean();
    if (const auto timeout = document.find("timeout")) manifest.timeout = timeout->real(0.1, 1e5);
    if (const auto repeats = document.find("repeats")) manifest.repeats = repeats->integer(1, 1000);
    manifest.exclude = words_of(document.find("exclude"));
    manifest.javac = words_of(document.find("javac"));
    manifest.jvm = words_of(document.find("jvm"));
}

}  // namespace

bool Manifest::excludes(const std::string& test) const {
    return std::ranges::any_of(exclude, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), test.c_str(), 0) == 0;
    });
}

Manifest read_java_manifest(const Value& document, const fs::path& folder,
                            const Environment& environment) {
    document.allow_keys({"kind", "summary", "release", "classes", "tests", "previous", "faulty",
                         "libraries", "tools", "files", "exclude", "javac", "jvm", "by", "dispatch",
                         "mutate", "lines", "timeout", "repeats"});
    Manifest manifest{.where = {document.location().file}};
    read_choices(document, manifest);
    const fs::path base = fs::absolute(folder);
    manifest.root = root_of(document, base, environment);
    manifest.classes = paths_of(document.at("classes"), manifest.root);
    manifest.tests = paths_of(document.at("tests"), manifest.root);
    manifest.libraries = paths_of(document.find("libraries"), manifest.root);
    manifest.tools = paths_of(document.find("tools"), base);
    for (const Value& item : items_of(document.find("files"))) {
        for (const fs::path& file : matching_paths(item, manifest.root)) {
            manifest.files.push_back(file.lexically_relative(manifest.root));
            if (*manifest.files.back().begin() == "..") item.fail("must lie inside the project");
        }
    }
    if (const auto previous = document.find("previous"))
        manifest.previous = version_of(*previous, base, environment);
    for (const Value& item : items_of(document.find("faulty")))
        read_faulty(item, base, environment, manifest);
    return manifest;
}

std::vector<ShippedSubject> shipped_projects(const Environment& environment) {
    std::vector<ShippedSubject> projects;
    std::error_code none_shipped;
    for (const auto& entry : fs::directory_iterator(environment.shipped_subjects, none_shipped)) {
        const fs::path file = entry.path() / "subject.yaml";
        if (!is_regular_file(file)) continue;
        const Value document = environment.read_document(file);
        if (const auto kind = document.find("kind"); kind && kind->text() == "java")
            projects.push_back({entry.path().filename(), document.at("summary").text()});
    }
    std::ranges::sort(projects, {}, &ShippedSubject::name);
    return projects;
}

}  // namespace sbstlab::java
