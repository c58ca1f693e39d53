#include "program/whole/project.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/table.hpp"
#include "program/manifest.hpp"
#include "program/whole/source_tree.hpp"
#include "release/release.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t quoted_log_lines = 14;

std::vector<std::string> joined(std::initializer_list<std::vector<std::string>> lists) {
    std::vector<std::string> all;
    for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

/// From the first complaint of the compiler or the linker, or else the end.
std::string log_excerpt(const std::string& log) {
    const auto lines = split_lines(log);
    auto first = std::ranges::find_if(lines, [](std::string_view line) {
        return std::ranges::any_of(
            std::array{": error: ", ": fatal error: ", "undefined reference", "multiple definition",
                       "CMake Error"},
            [&](const char* sign) { return line.find(sign) != std::string_view::npos; });
    });
    const auto count = static_cast<long>(quoted_log_lines);
    if (first == lines.end()) first = lines.end() - std::min(std::ssize(lines), count);
    return fmt::to_string(fmt::join(first, first + std::min(lines.end() - first, count), "\n"));
}

class ProjectBuilder {
public:
    ProjectBuilder(const ProgramCode& code, fs::path folder)
        : code_(code), folder_(std::move(folder)) {}

    /// Returns the executable.
    fs::path build(const fs::path& sources) const {
        write_compiler_wrapper(folder_ / "calls");
        const std::string commands = code_.build.empty() ? usual_commands(sources) : code_.build;
        if (commands.empty()) {
            const auto files = code_.sources.empty() ? names_in(sources, ".c") : code_.sources;
            if (files.empty()) {
                fail(
                    "it has no configure, CMakeLists.txt, Makefile or C file at its top; give "
                    "`folder`, `build` or `sources`");
            }
            run(joined({{"cc"}, code_.cflags, files, code_.libs, {"-lm", "-o", folder_ / "plain"}}),
                sources);
            return folder_ / "plain";
        }
        // One left by a build of the user's own would look up to date.
        if (is_inner_path(code_.executable)) fs::remove(sources / code_.executable);
        run({"sh", "-ec", commands}, sources);
        return find_executable(sources);
    }

private:
    [[noreturn]] void fail(const std::string& why) const {
        throw InputError(code_.where,
                         fmt::format("the version '{}' does not build: {}", code_.name, why));
    }

    std::string usual_commands(const fs::path& sources) const {
        const auto has = [&](const char* name) {
            return code_.sources.empty() && fs::exists(sources / name);
        };
        if (has("configure")) return "sh ./configure\nmake";
        if (has("CMakeLists.txt")) return "cmake -S . -B build\ncmake --build build";
        if (has("Makefile") || has("makefile") || has("GNUmakefile")) return "make";
        return has("configure.ac") ? "autoreconf --install\nsh ./configure\nmake" : "";
    }

    void run(const std::vector<std::string>& command, const fs::path& sources) const {
        const std::string calls = folder_ / "calls";
        const char* const path = std::getenv("PATH");
        // The cache knows nothing of the caller's flags, so they must not count.
        std::vector<std::string> words{"env"};
        for (const char* name :
             {"CFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS", "LDLIBS", "MAKEFLAGS", "MFLAGS"})
            words.insert(words.end(), {"-u", name});
        words.insert(words.end(),
                     {"CC=cc", "LC_ALL=C", "SBSTLAB_CALLS=" + calls,
                      std::string("SBSTLAB_CLANG=") + SBSTLAB_CLANG,
                      fmt::format("PATH={}:{}", calls, path != nullptr ? path : "/usr/bin:/bin")});
        if (!code_.cflags.empty())
            words.push_back(fmt::format("CFLAGS={}", fmt::join(code_.cflags, " ")));
        for (const char* name : {"LIBS", "LDLIBS"}) {
            if (!code_.libs.empty())
                words.push_back(fmt::format("{}={}", name, fmt::join(code_.libs, " ")));
        }
        const std::string log = folder_ / "build.log";
        const Descriptor file(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
                              log);
        const int status = wait_for_process(
            start_process({joined({words, command}), sources, {-1, file.number(), file.number()}}));
        if (status != 0)
            fail(fmt::format("\n{}\nThe whole log is {}", log_excerpt(read_file(log)), log));
    }

    fs::path find_executable(const fs::path& sources) const {
        const std::string wanted = fs::path(code_.executable).lexically_normal();
        std::vector<std::string> linked;
        fs::path last;
        for (const auto& entry : fs::recursive_directory_iterator(sources)) {
            if (!entry.is_regular_file() ||
                (entry.status().permissions() & fs::perms::owner_exec) == fs::perms::none)
                continue;
            if (is_shared_library(entry) || !is_linked_by_wrapper(read_file(entry))) continue;
            const fs::path name = launcher_of(entry).lexically_relative(sources);
            if (name == wanted || entry.path() == sources / wanted) return entry;
            linked.push_back(name);
            last = entry;
        }
        if (wanted.empty() && linked.size() == 1) return last;
        std::ranges::sort(linked);
        const std::string log =
            fmt::format("\nThe whole log is {}", (folder_ / "build.log").string());
        if (linked.empty()) fail("nothing was linked by $CC, cc, gcc or clang" + log);
        if (wanted.empty())
            fail(fmt::format("say which `executable`: {}", fmt::join(linked, ", ")));
        fail(unknown_name("executable", wanted, linked) + log);
    }

    const ProgramCode& code_;
    fs::path folder_;
};

bool builds_in_place(const ProgramCode& code) {
    return !code.sources.empty() && !code.release && code.folders.size() == 1 &&
           code.patches.empty() && code.edits.empty();
}

/// Of the files that the compiler reads, wherever they lie. If it fails, so will the build.
Digest digest_in_place(const ProgramCode& code) {
    const CommandResult result = run_command(
        joined({{SBSTLAB_CLANG, "-E", "-w", "-frewrite-includes"}, code.cflags, code.sources}),
        code.folders[0]);
    Digest digest = Digest().add(result.output);
    for (const std::string& library : code.libs) {
        if (fs::is_regular_file(code.folders[0] / library))
            digest.add(read_file(code.folders[0] / library));
    }
    return digest;
}

}  // namespace

fs::path launcher_of(const fs::path& executable) {
    const fs::path folder = executable.parent_path();
    const fs::path script = folder.parent_path() / executable.filename();
    return folder.filename() == ".libs" && fs::exists(script) ? script : executable;
}

Project build_project(const ProgramCode& code, const Environment& environment) {
    std::optional<SourceTree> tree;
    if (!builds_in_place(code)) tree.emplace(code, environment);
    const Digest content = tree ? tree->digest() : digest_in_place(code);
    Digest digest = Digest(content).add(code.build).add(code.executable);
    for (const auto& words : {code.sources, code.cflags, code.libs})
        digest.add(fmt::to_string(fmt::join(words, "\n")));

    // The calls of a build in place name the folder.
    const Digest key = Digest(digest).add(SBSTLAB_CLANG).add(tree ? "" : code.folders[0].string());
    const fs::path folder =
        fs::weakly_canonical(fs::absolute(environment.cache)) / "projects" / key.hex();
    const fs::path sources = tree ? folder / "sources" : fs::canonical(code.folders[0]);
    fill_once(folder, [&] {
        if (tree) tree->lay_out(sources);
        if (tree && tree->digest() != content)
            throw InputError(code.where, "the sources changed while they were copied; try again");
        write_file(folder / "executable",
                   ProjectBuilder(code, folder).build(sources).lexically_relative(folder).string());
    });
    return {digest, sources, folder / read_file(folder / "executable"), folder / "calls"};
}

}  // namespace sbstlab
