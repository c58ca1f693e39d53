#include "spec/sources.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace sbstlab {
namespace {

std::map<std::string_view, std::string_view>& source_hashes() {
    static std::map<std::string_view, std::string_view> hashes;
    return hashes;
}

constinit std::string_view registered_interface;

bool is_shared_code(std::string_view path, const Study& study) {
    if (path.find("/methods/") != path.npos && path.ends_with(".cpp")) return false;
    const auto holds = [&](const std::string& layer) {
        return path.starts_with("src/" + layer + "/");
    };
    return holds("core") || std::ranges::any_of(study.layers, holds);
}

}  // namespace

SourceRegistration::SourceRegistration(std::string_view interface,
                                       std::initializer_list<SourceFile> files) {
    registered_interface = interface;
    for (const SourceFile& file : files) source_hashes().emplace(file.path, file.hash);
}

std::string_view plugin_interface() { return registered_interface; }

Digest code_digest(const Study& study, const Method& method) {
    Digest digest = method.plugin.value_or(Digest());
    bool found = method.plugin.has_value();
    for (const auto& [path, hash] : source_hashes()) {
        const bool own = !method.plugin && ("/" + method.source).ends_with("/" + std::string(path));
        if (own || is_shared_code(path, study)) digest.add(path).add(hash);
        found = found || own;
    }
    if (!found) {
        throw std::logic_error("the build hashed no source for the method " + method.name + " (" +
                               method.source + ")");
    }
    return digest;
}

}  // namespace sbstlab
