#include "spec/subject_entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.hpp"
#include "spec/document.hpp"

namespace sbstlab {
namespace {

constexpr std::size_t longest_subject_name = 200;
constexpr std::size_t most_folders_named = 50;

bool is_folder(const std::filesystem::path& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

bool is_bare_name(const std::string& path) {
    return !path.empty() && !path.starts_with('.') && path.find('/') == std::string::npos;
}

std::vector<std::string> shipped_names(const Study& study, const Environment& environment) {
    std::vector<std::string> names;
    if (!study.shipped) return names;
    for (const ShippedSubject& subject : study.shipped(environment)) names.push_back(subject.name);
    return names;
}

bool is_shipped(const std::string& path, const Study& study, const Environment& environment) {
    return is_bare_name(path) && (is_folder(environment.shipped_subjects / path) ||
                                  std::ranges::count(shipped_names(study, environment), path) > 0);
}

/// Whether a shipped name means the folder of that name beside the spec. Throws if it may mean
/// both.
bool means_own_folder(const Value& typed, const std::string& name, const std::filesystem::path& own,
                      const Study& study, const Environment& environment) {
    const auto shipped = environment.shipped_subjects / name;
    std::error_code missing;
    if (!is_folder(own) || equivalent(own, shipped, missing)) return false;
    if (study.shipped && std::ranges::count(shipped_names(study, environment), name) == 0)
        return true;
    // Such as what a command wrote about the shipped one.
    const bool holds_no_code =
        !exists(own / "subject.yaml") &&
        std::ranges::none_of(std::filesystem::directory_iterator(own),
                             [](const auto& entry) { return entry.is_directory(); });
    if (!is_folder(shipped) || (holds_no_code && exists(shipped / "subject.yaml"))) return false;
    typed.fail(
        fmt::format("'{0}' is both a folder of yours and a shipped subject; write ./{0} or {1}",
                    name, shipped.string()));
}

std::string describe_missing_folder(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (is_regular_file(path, unreadable)) {
        return fmt::format(
            "{} is a file, but a subject is a folder; C code needs a subject.yaml "
            "beside it",
            path.string());
    }
    const auto named = path.has_filename() ? path : path.parent_path();
    std::vector<std::string> neighbours;
    for (const auto& other : std::filesystem::directory_iterator(
             named.has_parent_path() ? named.parent_path() : ".", unreadable)) {
        if (is_folder(other.path())) neighbours.push_back(other.path().filename());
    }
    std::ranges::sort(neighbours);
    std::string missing = "there is no folder " + path.string();
    if (neighbours.empty() || neighbours.size() > most_folders_named) return missing;
    return missing + ": " + unknown_name("folder", named.filename().string(), neighbours);
}

std::string read_short_text(const Value& value) {
    if (value.text().empty() || value.text().size() > longest_subject_name) {
        value.fail(fmt::format("must have 1 to {} bytes", longest_subject_name));
    }
    return value.text();
}

}  // namespace

std::string expand_variables(const Value& path) {
    std::string text = path.text();
    if (text.starts_with("~/")) text.replace(0, 1, "${HOME}");
    for (std::size_t start = 0; (start = text.find("${", start)) != std::string::npos;) {
        const std::size_t end = text.find('}', start);
        if (end == std::string::npos) path.fail("'${' is never closed");
        const std::string name = text.substr(start + 2, end - start - 2);
        const char* const value = std::getenv(name.c_str());
        if (value == nullptr) path.fail(fmt::format("the variable {} is not set", name));
        text.replace(start, end + 1 - start, value);
        start += std::string_view(value).size();
    }
    return text;
}

SubjectEntry read_subject_entry(const Study& study, const Value& given,
                                const std::filesystem::path& base, const Environment& environment) {
    const Value item =
        given.is_map() ? given : with_entry(Value::empty(given.location(), ""), "path", given);
    auto keys = study.subject_keys;
    keys.insert(keys.begin(), {"path", "name", "group"});
    item.allow_keys(keys);
    if (const auto group = item.find("group")) read_short_text(*group);

    const auto name = item.find("name");
    const Value typed = name && !item.find("path") ? *name : item.at("path");
    std::string path = expand_variables(typed);
    if (!is_shipped(path, study, environment) && !is_folder(base / path) &&
        is_shipped(lower_case(path), study, environment)) {
        path = lower_case(path);
    }
    SubjectEntry entry;
    if (is_shipped(path, study, environment) &&
        !means_own_folder(typed, path, base / path, study, environment)) {
        entry.folder = environment.shipped_subjects / path;
    } else if (!path.empty() && is_folder(base / path)) {
        // The name comes from the path as typed, not from the target of a link.
        entry.folder =
            (std::filesystem::absolute(base / path) / "").lexically_normal().parent_path();
        if (!is_folder(entry.folder)) entry.folder = std::filesystem::canonical(base / path);
        path = entry.folder;
    } else if (const auto names = shipped_names(study, environment);
               is_bare_name(path) && !names.empty()) {
        throw InputError(typed.location(),
                         unknown_name("subject", path, names) + ", or the path of a folder");
    } else {
        typed.fail(describe_missing_folder((base / path).lexically_normal()));
    }
    entry.name = name ? read_short_text(*name) : entry.folder.filename().string();
    entry.item = with_text(with_text(item, "path", path), "name", entry.name);
    return entry;
}

Value with_subject_paths(const Value& resolved,
                         const std::function<std::string(const Value& item)>& path_of) {
    const auto with_paths = [&](const Value& map) {
        const auto subjects = map.find("subjects");
        if (!subjects) return map;
        auto items = subjects->items();
        for (Value& item : items) item = with_text(item, "path", path_of(item));
        return with_entry(map, "subjects", Value::list(subjects->location(), "subjects", items));
    };
    auto methods = resolved.at("methods").items();
    std::ranges::transform(methods, methods.begin(), with_paths);
    return with_entry(with_paths(resolved), "methods",
                      Value::list(resolved.location(), "methods", std::move(methods)));
}

Digest subject_keys_digest(const Study& study, const SubjectEntry& entry) {
    Digest digest;
    for (const std::string& key : study.subject_keys) {
        if (const auto value = entry.item.find(key)) digest.add(key).add(to_yaml(*value));
    }
    return digest;
}

}  // namespace sbstlab
