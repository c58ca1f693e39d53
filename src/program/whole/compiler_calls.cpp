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
            word, {"-o",         "-x",        "-I",       "-D",       "-U",      "-L",
                   "-l",         "-u",        "-T",       "-z",       "-MF",     "-MT",
                   "-MQ",        "-include",  "-imacros", "-isystem", "-iquote", "-idirafter",
                   "-isysroot",  "--sysroot", "--param",  "-Xlinker", "-Xclang", "-Xpreprocessor",
                   "-Xassembler"});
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

}  // namespace

void write_compiler_wrapper(const fs::path& folder) {
    for (const char* name : {"cc", "gcc", "clang"}) {
        write_file(folder / name, wrapper_script);
        fs::permissions(folder / name, fs::perms::owner_exec, fs::perm_options::add);
    }
}

bool is_linked_by_wrapper(std::string_view executable) {
    return executable.find(link_tag) != std::string_view::npos;
}

Recipe read_recipe(const fs::path& wrapper_folder, std::string_view executable) {
    std::set<std::string_view> calls;
    for (std::size_t at = 0; (at = executable.find(compile_tag, at)) != std::string_view::npos;) {
        at += compile_tag.size();
        calls.insert(executable.substr(at, executable.find_first_not_of("0123456789", at) - at));
    }
    Recipe recipe;
    for (const std::string_view call : calls)
        add_compilations(wrapper_folder / call, recipe.compilations);
    std::ranges::stable_sort(recipe.compilations, {}, [](const Compilation& compilation) {
        return fs::path(compilation.folder) / compilation.source;
    });

    std::string digits;
    for (const char byte :
         executable.substr(executable.find(link_tag) + link_tag.size(), call_digits / 2))
        digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    const CompilerCall link = read_call(wrapper_folder / std::to_string(std::stoull(digits)));
    recipe.link_folder = link.folder;
    for (const Argument& argument : link.arguments) {
        if (!is_about_output(argument[0]) && !is_made_from_c(link.folder, argument[0]))
            recipe.link_arguments.insert(recipe.link_arguments.end(), argument.begin(),
                                         argument.end());
    }
    return recipe;
}

}  // namespace sbstlab
