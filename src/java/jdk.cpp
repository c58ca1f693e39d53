#include "java/jdk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <cstdlib>

#include "core/files.hpp"
#include "core/process.hpp"
#include "release/release.hpp"

namespace sbstlab::java {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view debian_packages = "default-jdk-headless junit4 junit5 libjacoco-java";
constexpr std::array debian_jars{"junit-platform-launcher",
                                 "junit-platform-engine",
                                 "junit-platform-commons",
                                 "junit-jupiter-api",
                                 "junit-jupiter-engine",
                                 "junit-jupiter-params",
                                 "junit-vintage-engine",
                                 "junit4",
                                 "hamcrest",
                                 "opentest4j",
                                 "apiguardian-api",
                                 "univocity-parsers",
                                 "org.jacoco.core",
                                 "asm",
                                 "asm-commons",
                                 "asm-tree",
                                 "asm-analysis"};
constexpr std::size_t most_compiler_output = 4000;

struct RunnerSource {
    const char* name;
    const char* text;
};
constexpr RunnerSource runner_sources[]{
#include "runner_sources.inc"
};

fs::path find_in_jdk(const std::string& program) {
    const char* const home = std::getenv("JAVA_HOME");
    const bool at_home = home != nullptr && *home != '\0';
    const char* const path = std::getenv("PATH");
    Words folders;
    if (at_home) folders.push_back(fs::path(home) / "bin");
    if (!at_home && path != nullptr)
        boost::split(folders, std::string(path), boost::is_any_of(":"));
    for (const fs::path folder : folders) {
        std::error_code unreadable;
        if (is_regular_file(folder / program, unreadable)) return absolute(folder / program);
    }
    throw InputError(fmt::format(
        "measuring Java needs a JDK, but there is no {} {}. On Debian: apt-get install {}", program,
        at_home ? fmt::format("in JAVA_HOME, which is {}", home) : "on the PATH", debian_packages));
}

Paths debian_tools() {
    Paths jars;
    for (const std::string name : debian_jars) {
        if (exists(jars.emplace_back("/usr/share/java/" + name + ".jar"))) continue;
        throw InputError(fmt::format(
            "measuring Java needs JUnit and JaCoCo, but there is no {}. On Debian: apt-get install "
            "{}. Elsewhere, name their jars under `tools`",
            jars.back().string(), debian_packages));
    }
    return jars;
}

std::string joined_path(const Paths& entries) {
    Words words;
    for (const fs::path& entry : entries) {
        if (words.emplace_back(entry).find(':') != std::string::npos)
            throw InputError({entry.string()}, "Java cannot have a ':' in a class path");
    }
    return boost::join(words, ":");
}

/// As javac reads them from a file, which no limit on command lines concerns.
std::string argument_file(const Words& words) {
    std::string text;
    for (std::string word : words) {
        boost::replace_all(word, "\\", "\\\\");
        boost::replace_all(word, "\"", "\\\"");
        boost::replace_all(word, "\n", "\\n");
        text += fmt::format("\"{}\"\n", word);
    }
    return text;
}

void add_content(Digest& digest, const fs::path& entry, std::string_view extension) {
    for (const fs::path& file : is_directory(entry) ? files_under(entry, extension) : Paths{entry})
        digest.add(file.lexically_relative(entry).native()).add(read_file(file));
}

std::string class_name_of(const fs::path& source, const fs::path& root) {
    return boost::replace_all_copy(source.lexically_relative(root).replace_extension().string(),
                                   "/", ".");
}

}  // namespace

Jdk::Jdk(const Manifest& manifest, const Environment& environment)
    : java_(find_in_jdk("java")),
      javac_(find_in_jdk("javac")),
      cache_(environment.cache / "java"),
      tools_(manifest.tools.empty() ? debian_tools() : manifest.tools),
      javac_options_(manifest.javac) {
    const ScratchFolder folder;
    for (const auto& [name, text] : runner_sources) write_file(folder.path() / name, text);
    runner_classes_ = compiled({folder.path()}, files_under(folder.path(), ".java"), tools_, {});
}

Words Jdk::runner(const Words& options) const {
    // Classes are loaded afresh all the time, so the optimising compiler would rarely pay.
    Words words{java_,
                "-ea",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.system.class.loader=sbstlab.SystemLoader",
                "-Djava.awt.headless=true"};
    if (std::ranges::none_of(options, [](const std::string& word) { return word.ends_with("GC"); }))
        words.emplace_back("-XX:+UseSerialGC");
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), {"-cp", joined_path({runner_classes_}) + ':' + joined_path(tools_),
                               "sbstlab.Runner"});
    return words;
}

Paths Jdk::built(const Paths& entries, const Paths& visible,
                 const std::function<bool(const std::string&)>& skip) const {
    Paths roots, sources, class_path;
    for (const fs::path& entry : entries) {
        const bool uncompiled = is_directory(entry) && files_under(entry, ".class").empty();
        (uncompiled ? roots : class_path).push_back(entry);
        for (const fs::path& source : uncompiled ? files_under(entry, ".java") : Paths()) {
            if (source.stem() != "module-info" && !(skip && skip(class_name_of(source, entry))))
                sources.push_back(source);
        }
    }
    if (sources.empty()) return entries;
    class_path.insert(class_path.end(), visible.begin(), visible.end());
    class_path.insert(class_path.end(), tools_.begin(), tools_.end());
    Paths path{compiled(roots, sources, class_path, javac_options_)};
    path.insert(path.end(), entries.begin(), entries.end());
    return path;
}

fs::path Jdk::compiled(const Paths& roots, const Paths& sources, const Paths& class_path,
                       const Words& options) const {
    Digest key;
    key.add(canonical(javac_).native()).add(last_write_time(javac_).time_since_epoch().count());
    for (const std::string& option : options) key.add(option);
    for (const fs::path& root : roots) add_content(key, root, ".java");
    for (const fs::path& source : sources) key.add(source.filename().native());
    for (const fs::path& entry : class_path) add_content(key, entry, ".class");
    fs::path folder = cache_ / key.hex();
    fill_once(folder, [&] {
        // A module-info.java on the source path would turn the class path off.
        Paths source_path = roots;
        std::erase_if(source_path, [](auto& root) { return exists(root / "module-info.java"); });
        Words words{"-d",          folder,
                    "-cp",         joined_path(class_path),
                    "-sourcepath", joined_path(source_path),
                    "-encoding",   "UTF-8",
                    "-nowarn",     "-Xmaxerrs",
                    "10"};
        words.insert(words.end(), options.begin(), options.end());
        words.insert(words.end(), sources.begin(), sources.end());
        const ScratchFolder scratch;
        const fs::path arguments = scratch.path() / "arguments";
        write_file(arguments, argument_file(words));
        const CommandResult result = run_command(
            {javac_, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "@" + arguments.string()});
        if (result.exit_code != 0)
            throw InputError("javac failed:\n" + result.output.substr(0, most_compiler_output));
    });
    return folder;
}

}  // namespace sbstlab::java
