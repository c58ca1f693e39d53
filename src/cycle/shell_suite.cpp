#include "cycle/shell_suite.hpp"

#include <fmt/format.h>

#include "probe/server/shared.h"
#include "program/whole/shell_words.hpp"

namespace sbstlab::cycle {
namespace {

constexpr const char* suite_head = R"sh(
set -u
[[ $# -gt 0 ]] || { echo "usage: $0 PROGRAM [TEST...]" >&2; exit 2; }
program=$(type -P -- "$1") || { echo "$1 is no program" >&2; exit 2; }
program=$(realpath -- "$program")
shift
for name in LD_LIBRARY_PATH LLVM_PROFILE_FILE GCOV_PREFIX ASAN_OPTIONS UBSAN_OPTIONS; do
    if [[ -n ${!name:-} ]]; then variables+=("$name=${!name}"); fi
done
scratch=$(mktemp -d) || exit 2
trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
umask 022
count=0 failures=0 names=()
declare -A given_bytes

# Contents are formats of printf, which can hold any byte.
# shellcheck disable=SC2059
bytes() { printf -- "$1"; }
begin() {
    problems='' count=$((count + 1))
    mkdir "$scratch/$count" && cd "$scratch/$count" || exit 2
    input ''
}
put() { bytes "$2" >"$1" && touch -d "@$time_of_inputs" -- "$1"; }
input() { put ../input "$1"; }
given() { given_bytes[./$1]=$2; mkdir -p -- "$(dirname -- "./$1")" && put "./$1" "$2"; }
run() {
    # shellcheck disable=SC2016
    timeout "$seconds" env -i "${variables[@]}" "$BASH" --norc -c 'exec -a "$0" "$@"' \
        "$own_name" "$program" "$@" <../input >../output 2>../errors
    status=$?
}
expect_status() { [[ $status -eq $1 ]] || problems+=" exit status $status, not $1;"; }
expect_output() { bytes "$1" | cmp -s - ../output || problems+=" other output;"; }
expect_file() { bytes "$2" | cmp -s - "./$1" || problems+=" other $1;"; }
expect_kept() { expect_file "$1" "${given_bytes[./$1]}"; }
expect_no_file() { [[ ! -f ./$1 ]] || problems+=" $1 is left;"; }
end() {
    if [[ -z $problems ]]; then
        echo "ok $count - $name"
    else
        echo "not ok $count - $name:${problems%;}"
        failures=$((failures + 1))
    fi
}
)sh";

constexpr const char* suite_foot = R"sh(
declare -A numbers
for number in "${!names[@]}"; do numbers[${names[number]}]=$number; done
[[ $# -gt 0 || ${#names[@]} -eq 0 ]] || set -- "${names[@]}"
for name; do
    [[ -n $name && -n ${numbers[$name]:-} ]] || { echo "there is no test $name" >&2; exit 2; }
done
for name; do
    begin
    "test_${numbers[$name]}"
    end
done
echo "1..$count"
[[ $failures -eq 0 && $count -gt 0 ]]
)sh";

std::string printf_format(std::string_view bytes) {
    std::string format = "'";
    for (const char letter : bytes) {
        if (letter == '\n') {
            format += "\\n";
        } else if (letter < ' ' || letter > '~' || letter == '\'' || letter == '\\' ||
                   letter == '%') {
            format += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
        } else {
            format += letter;
        }
    }
    return format + '\'';
}

std::string shell_test(const ProgramTest& test, std::size_t number) {
    std::string text =
        fmt::format("\nnames[{0}]={1}\ntest_{0}() {{\n", number, quote_shell_word(test.name));
    if (!test.input.empty()) text += fmt::format("    input {}\n", printf_format(test.input));
    for (const auto& [path, content] : test.files)
        text += fmt::format("    given {} {}\n", quote_shell_word(path), printf_format(content));
    text += "    run";
    for (const std::string& argument : test.arguments) text += ' ' + quote_shell_word(argument);
    text += '\n';
    if (test.expected_status) text += fmt::format("    expect_status {}\n", *test.expected_status);
    if (test.expected_output)
        text += fmt::format("    expect_output {}\n", printf_format(*test.expected_output));
    for (const auto& [path, content] : test.expected_files) {
        const std::string name = quote_shell_word(path);
        if (content && !test.keeps(path)) {
            text += fmt::format("    expect_file {} {}\n", name, printf_format(*content));
        } else {
            text += fmt::format("    {} {}\n", content ? "expect_kept" : "expect_no_file", name);
        }
    }
    return text + "}\n";
}

}  // namespace

std::string write_shell_suite(std::span<const ProgramTest> tests, const Surroundings& surroundings,
                              const std::string& about) {
    std::string text = fmt::format(
        "#!/usr/bin/env bash\n"
        "# Regression tests written by sbstlab.\n# {}\n"
        "# They run the program unconfined, in the order in which they are named.\n"
        "# Usage: bash THIS_FILE PROGRAM [TEST...]. The results are in the Test Anything "
        "Protocol.\n"
        "own_name={} seconds={} time_of_inputs={}\nvariables=(",
        about, quote_shell_word(surroundings.name), 6 * surroundings.seconds, +SBST_TIME_OF_INPUTS);
    for (const std::string& variable : surroundings.variables)
        text += ' ' + quote_shell_word(variable);
    text.append(" )").append(suite_head);
    for (std::size_t i = 0; i < tests.size(); ++i) text += shell_test(tests[i], i + 1);
    return text + suite_foot;
}

}  // namespace sbstlab::cycle
