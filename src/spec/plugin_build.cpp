#include "spec/plugin_build.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

#include "core/files.hpp"
#include "core/process.hpp"
#include "spec/sources.hpp"

namespace sbstlab {
namespace {

using Words = std::vector<std::string>;

Words split_at(const std::string& text, char separator) {
    Words words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, separator);) {
        if (!word.empty()) words.push_back(word);
    }
    return words;
}

Words compiler_words() {
    const char* const chosen = std::getenv("CXX");
    Words words = split_at(chosen != nullptr ? chosen : "", ' ');
    if (words.empty()) words = {SBSTLAB_CXX};
    std::ranges::copy(split_at(SBSTLAB_PLUGIN_FLAGS, '|'), std::back_inserter(words));
    return words;
}

/// The files that a rule of make depends on.
Words prerequisites(const std::string& rule) {
    Words files{""};
    for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
        const std::string_view next = std::string_view(rule).substr(i, 2);
        if (next == "\\ " || next == "\\#" || next == "$$") {
            files.back() += rule[++i];
        } else if (next == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
            files.emplace_back();
        } else {
            files.back() += rule[i];
        }
    }
    std::erase(files, "");
    return files;
}

Digest with_files(Digest digest, const std::filesystem::path& folder, const Words& files) {
    for (const std::string& name : files) {
        digest.add(name);
        if (is_regular_file(folder / name)) digest.add(read_file(folder / name));
    }
    return digest;
}

/// Writes `library` and `rule` in the folder `scratch`.
void compile_plugin(const std::filesystem::path& source, const std::filesystem::path& headers,
                    const std::filesystem::path& scratch, const Value& where) try {
    Words words = compiler_words();
    words.insert(words.end(), {"-isystem", headers, "-include", headers / "plugin_stamp.hpp",
                               "-MMD", "-MT", "library", "-MF", scratch / "rule", "-o",
                               scratch / "library", "." / source.filename()});
    const CommandResult result = run_command(words, source.parent_path());
    if (result.exit_code != 0) {
        where.fail(fmt::format("{} does not compile:\n{}", where.text(), result.output));
    }
} catch (const std::system_error& error) {
    where.fail(
        fmt::format("{} needs a C++ compiler ({}); set CXX to one", where.text(), error.what()));
}

}  // namespace

std::filesystem::path build_plugin(const std::filesystem::path& source, const Value& where,
                                   const Environment& environment) {
    const auto cache = environment.cache / "plugins";
    const auto folder = source.parent_path();
    const auto source_digest = [&] {
        return with_files(
            Digest().add(plugin_interface()).add(fmt::to_string(fmt::join(compiler_words(), "\n"))),
            folder, {source.filename()});
    };
    const Digest basis = source_digest();
    // Which headers count is known only from an earlier compilation of the same file.
    const auto rule = cache / (basis.hex() + ".rule");
    const auto library = [&] {
        return cache / (with_files(basis, folder, prerequisites(read_file(rule))).hex() + ".so");
    };
    if (exists(rule) && exists(library())) return library();

    const ScratchFolder scratch(cache);
    compile_plugin(source, environment.tools.parent_path() / "include" / "sbstlab", scratch.path(),
                   where);
    if (source_digest() != basis)
        where.fail(where.text() + " changed while it was compiled; try again");
    write_file(rule, read_file(scratch.path() / "rule"));
    write_file(library(), read_file(scratch.path() / "library"));
    return library();
}

}  // namespace sbstlab
