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

/// All that decides the library but the files that the source includes.
Digest basis_of(const std::filesystem::path& source) {
    Digest digest;
    digest.add(plugin_interface());
    for (const std::string& word : compiler_words()) digest.add(word);
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
        const char* const folders = std::getenv(variable);
        digest.add(folders != nullptr ? folders : "");
    }
    return with_files(digest, source.parent_path(), {source.filename()});
}

/// Writes `output`, and gives a rule of make with every file that was read. System headers count,
/// since a user's own folder in CPLUS_INCLUDE_PATH is a system folder to the compiler.
std::string run_compiler(const char* mode, const std::filesystem::path& source,
                         const std::filesystem::path& output, const Value& where,
                         const Environment& environment) try {
    const auto headers = environment.tools.parent_path() / "include" / "sbstlab";
    const auto rule = output.parent_path() / "rule";
    Words words = compiler_words();
    words.insert(words.end(),
                 {"-isystem", headers, "-include", headers / "plugin_stamp.hpp", mode, "-MT",
                  "library", "-MF", rule, "-o", output, "." / source.filename()});
    const CommandResult result = run_command(words, source.parent_path());
    if (result.exit_code != 0) {
        where.fail(fmt::format("{} does not compile:\n{}", where.text(), result.output));
    }
    return read_file(rule);
} catch (const std::system_error& error) {
    where.fail(
        fmt::format("{} needs a C++ compiler ({}); set CXX to one", where.text(), error.what()));
}

}  // namespace

std::filesystem::path build_plugin(const std::filesystem::path& source, const Value& where,
                                   const Environment& environment) {
    const auto cache = environment.cache / "plugins";
    const Digest basis = basis_of(source);
    const auto library_for = [&](const std::string& rule) {
        return cache / (with_files(basis, source.parent_path(), prerequisites(rule)).hex() + ".so");
    };
    // Which headers count is known only from an earlier compilation of the same file.
    const auto known_rule = cache / (basis.hex() + ".rule");
    if (exists(known_rule)) {
        if (auto library = library_for(read_file(known_rule)); exists(library)) return library;
    }

    // Files are hashed before and after, or an edit meanwhile would be cached with the old code.
    const ScratchFolder scratch(cache);
    const auto output = scratch.path() / "library";
    auto library = library_for(run_compiler("-M", source, output, where, environment));
    const std::string rule = run_compiler("-MD", source, output, where, environment);
    if (library_for(rule) != library || basis_of(source) != basis) {
        where.fail(where.text() + " or a header changed while it was compiled; try again");
    }
    write_file(library, read_file(output));
    write_file(known_rule, rule);
    return library;
}

}  // namespace sbstlab
