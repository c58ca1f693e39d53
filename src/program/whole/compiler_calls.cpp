#include "program/whole/compiler_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "core/files.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view compile_tag = "SBSTLAB_CALL=";
constexpr std::string_view link_tag = "\x5b\x57\x1a\xb0\xca\x11\x5b\x57";
constexpr std::size_t call_digits = 16;

// The options are what GCC 12 only warns about. Trials of configure and CMake are not kept.
constexpr const char* wrapper_script = R"script(#!/bin/sh
calls=$SBSTLAB_CALLS
compile() {
    exec "$SBSTLAB_CLANG" -Qunused-arguments -Wno-unknown-warning-option \
        -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion \
        -Wno-error=incompatible-function-pointer-types -Wno-error=return-mismatch "$@"
}
case "$*" in *conftest.* | *cmTC_* | *CMakeCCompiler*) compile "$@" ;; esac
call=$$
while [ -e "$calls/$call" ]; do call=$((call + 10000000)); done
printf '%s\0' "$(pwd -P)" "$@" >"$calls/$call"
for word; do
    case $word in -*) ;; *.c) cp -- "$word" "$calls/$call-${word##*/}" 2>/dev/null ;; esac
done
compile -frecord-command-line "-DSBSTLAB_CALL=$call" "$@" -fno-lto -Wno-error \
    "-Wl,--build-id=0x5b571ab0ca115b57$(printf %016d $call)"
)script";

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return word.starts_with(start); });
}

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// One argument of the compiler, with its value if that is a word of its own.
using Argument = std::vector<std::string>;

struct CompilerCall {
    fs::path folder;
    std::vector<Argument> arguments;
};

CompilerCall read_call(const fs::path& record) {
    std::istringstream words(read_file(record));
    std::string word;
    std::getline(words, word, '\0');
    CompilerCall call{word};
    while (std::getline(words, word, '\0')) {
        Argument& argument = call.arguments.emplace_back(Argument{word});
        const bool has_value = is_any(
            word, {"-o",          "-x",        "-I",       "-D",       "-U",      "-L",
                   "-l",          "-u",        "-T",       "-z",       "-MF",     "-MT",
                   "-MQ",         "-include",  "-imacros", "-isystem", "-iquote", "-idirafter",
                   "-isysroot",   "--sysroot", "--param",  "-Xlinker", "-Xclang", "-Xpreprocessor",
                   "-Xassembler", "-Wl,-rpath"});
        if (has_value && std::getline(words, word, '\0')) argument.push_back(word);
    }
    return call;
}

bool is_c_file(const std::string& word) { return !word.starts_with('-') && word.ends_with(".c"); }

/// What concerns neither the meaning of the C nor the libraries.
bool is_about_output(const std::string& word) {
    return starts_with_any(
               word, {"-o", "-M", "-Wp,-M", "-O", "-g", "-flto", "-fsanitize", "-fprofile"}) ||
           is_any(word, {"-c", "-S", "-x", "-pg", "--coverage", "-ftest-coverage", "-pie"});
}

bool is_for_linker(const std::string& word) {
    return (!word.starts_with('-') && !word.starts_with('@')) ||
           starts_with_any(word,
                           {"-l", "-L", "-Wl,", "-Xlinker", "-static", "-rdynamic", "-fuse-ld"});
}

void add_compilations(const fs::path& record, std::vector<Compilation>& compilations) {
    const CompilerCall call = read_call(record);
    std::vector<std::string> flags;
    for (const Argument& argument : call.arguments) {
        if (!is_about_output(argument[0]) && !is_for_linker(argument[0]))
            flags.insert(flags.end(), argument.begin(), argument.end());
    }
    for (const Argument& argument : call.arguments) {
        if (!is_c_file(argument[0])) continue;
        compilations.push_back({call.folder, argument[0], flags});
        const fs::path source = call.folder / argument[0];
        if (!fs::exists(source))
            write_file(source, read_file(record.string() + "-" + source.filename().string()));
    }
}

/// The members of an archive may stay: the linker takes only those that are still needed.
bool is_made_from_c(const fs::path& folder, const std::string& word) {
    if (word.starts_with('-')) return word.ends_with("whole-archive");
    if (!word.ends_with(".o")) return is_c_file(word);
    return !fs::exists(folder / word) ||
           read_file(folder / word).find(compile_tag) != std::string::npos;
}

std::vector<Compilation> compilations_in(const fs::path& wrapper_folder, std::string_view binary) {
    std::set<std::string_view> calls;
    for (std::size_t at = 0; (at = binary.find(compile_tag, at)) != std::string_view::npos;) {
        at += compile_tag.size();
        calls.insert(binary.substr(at, binary.find_first_not_of("0123456789", at) - at));
    }
    std::vector<Compilation> compilations;
    for (const std::string_view call : calls) add_compilations(wrapper_folder / call, compilations);
    std::ranges::stable_sort(compilations, {}, [](const Compilation& compilation) {
        return fs::path(compilation.folder) / compilation.source;
    });
    return compilations;
}

CompilerCall link_of(const fs::path& wrapper_folder, std::string_view binary) {
    std::string digits;
    for (const char byte : binary.substr(binary.find(link_tag) + link_tag.size(), call_digits / 2))
        digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return read_call(wrapper_folder / std::to_string(std::stoull(digits)));
}

/// What follows -l or -L, joined to it or not.
std::string value_of(const Argument& argument) {
    return argument.size() > 1 ? argument[1] : argument[0].substr(2);
}

/// The file that an argument of a link names, if it is one or lies in a folder of -L.
fs::path linked_file(const CompilerCall& link, const Argument& argument, bool is_static) {
    if (!argument[0].starts_with('-')) return link.folder / argument[0];
    if (!argument[0].starts_with("-l")) return {};
    const std::string name = value_of(argument);
    for (const Argument& other : link.arguments) {
        if (!other[0].starts_with("-L")) continue;
        for (const char* suffix : {is_static ? ".a" : ".so", ".a"}) {
            fs::path file = link.folder / value_of(other) /
                            (name.starts_with(':') ? name.substr(1) : "lib" + name + suffix);
            if (fs::exists(file)) return file;
        }
    }
    return {};
}

bool is_own_shared_library(const fs::path& file) {
    return is_shared_library(file) && fs::is_regular_file(file) &&
           read_file(file).find(compile_tag) != std::string::npos;
}

/// Of a library's link, what the executable needs too, as from any folder.
Argument handed_on(const fs::path& folder, const Argument& argument) {
    const std::string& word = argument[0];
    if (!word.starts_with('-')) return {folder / word};
    if (word.starts_with("-L")) return {"-L", folder / value_of(argument)};
    const bool is_needed =
        starts_with_any(word, {"-l", "-pthread", "-Wl,-rpath", "-Wl,-Bstatic", "-Wl,-Bdynamic"});
    return is_needed ? argument : Argument();
}

class RecipeReader {
public:
    RecipeReader(fs::path wrapper_folder, const fs::path& executable)
        : wrapper_folder_(std::move(wrapper_folder)), binaries_{executable} {}

    Recipe read() && {
        // Breadth first, as the dynamic loader goes.
        for (std::size_t i = 0; i < binaries_.size(); ++i) add(fs::path(binaries_[i]), i > 0);
        return std::move(recipe_);
    }

private:
    void add(const fs::path& file, bool is_library) {
        const std::string binary = read_file(file);
        if (!is_linked_by_wrapper(binary)) {
            throw InputError({file},
                             "this shared library holds C of the project but was not linked by "
                             "$CC, so it would get no probes; have `build` make a static one");
        }
        for (Compilation& compilation : compilations_in(wrapper_folder_, binary)) {
            if (is_library) compilation.library = file;
            recipe_.compilations.push_back(std::move(compilation));
        }
        if (recipe_.compilations.empty())
            throw InputError({file}, "none of this executable was compiled from C by $CC");
        add_link(link_of(wrapper_folder_, binary), is_library);
    }

    void add_link(const CompilerCall& link, bool is_library) {
        if (!is_library) recipe_.link_folder = link.folder;
        bool is_static = std::ranges::count(link.arguments, Argument{"-static"}) > 0;
        for (const Argument& argument : link.arguments) {
            if (is_about_output(argument[0]) || is_made_from_c(link.folder, argument[0])) continue;
            if (is_any(argument[0], {"-Wl,-Bstatic", "-Wl,-Bdynamic"}))
                is_static = argument[0] == "-Wl,-Bstatic";
            const fs::path file = linked_file(link, argument, is_static);
            if (!is_own_shared_library(file)) {
                std::ranges::copy(is_library ? handed_on(link.folder, argument) : argument,
                                  back_inserter(recipe_.link_arguments));
            } else if (std::ranges::count(binaries_, fs::canonical(file)) == 0) {
                binaries_.push_back(fs::canonical(file));
            }
        }
    }

    fs::path wrapper_folder_;
    std::vector<fs::path> binaries_;
    Recipe recipe_;
};

}  // namespace

void write_compiler_wrapper(const fs::path& folder) {
    for (const char* name : {"cc", "gcc", "clang"}) {
        write_file(folder / name, wrapper_script);
        fs::permissions(folder / name, fs::perms::owner_exec, fs::perm_options::add);
    }
}

bool is_linked_by_wrapper(std::string_view binary) {
    return binary.find(link_tag) != std::string_view::npos;
}

bool is_shared_library(const fs::path& file) {
    const std::string name = file.filename();
    return name.substr(0, name.find_last_not_of(".0123456789") + 1).ends_with(".so");
}

Recipe read_recipe(const fs::path& wrapper_folder, const fs::path& executable) {
    return RecipeReader(wrapper_folder, executable).read();
}

}  // namespace sbstlab
