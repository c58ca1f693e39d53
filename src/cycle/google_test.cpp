#include "cycle/google_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "cycle/cpp_call.hpp"
#include "instrument/cpp_name.hpp"
#include "measure/harness.hpp"
#include "program/input_table.hpp"
#include "program/whole/shell_words.hpp"

namespace sbstlab::cycle {
namespace {

using measure::Result;

constexpr const char* includes = R"(
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <type_traits>
#include <vector>

namespace subject {

)";

constexpr const char* folder_helper = R"(
// Any files that the function reads lie there.
inline void enter_subject_folder() {{
    if (::chdir({}) != 0) std::perror("the subject's folder");
}}
)";

/// Each stands in a file only if a test names it.
constexpr std::array<std::pair<const char*, const char*>, 4> helpers{{
    {"in_fresh_process(", R"(
// Every test starts from the same globals, and a crash fails only its own.
template <class Body>
void in_fresh_process(Body body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        body();
        std::exit(testing::Test::HasFailure() ? 1 : 0x5b);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_PRED1(testing::ExitedWithCode(0x5b), status) << "the test's process failed";
}
)"},
    {"InEmptyFolder in_", R"(
struct InEmptyFolder {
    InEmptyFolder() { std::filesystem::current_path(::mkdtemp(path.data()) ? path : ""); }
    ~InEmptyFolder() { std::filesystem::remove_all(path); }
    std::string path = std::filesystem::absolute(testing::TempDir()) / "test-XXXXXX";
};
)"},
    {"on_heap(", R"(
template <class T, std::size_t N>
T *on_heap(T (&array)[N]) {
    return static_cast<T *>(std::memcpy(std::malloc(sizeof array), array, sizeof array));
}
)"},
    {"expect_elements(", R"(
// Those after the listed ones are zero.
template <class T>
void expect_elements(const char *name, const T *array, std::size_t count,
                     std::vector<std::remove_cv_t<T>> expected) {
    expected.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        SCOPED_TRACE(testing::Message() << name << "[" << i << "]");
        if constexpr (std::is_floating_point_v<T>) {
            if (std::isnan(array[i]) && std::isnan(expected[i])) continue;
            if constexpr (sizeof(T) == 4) {
                EXPECT_FLOAT_EQ(array[i], expected[i]);
            } else {
                EXPECT_DOUBLE_EQ(array[i], expected[i]);
            }
        } else {
            EXPECT_EQ(array[i], expected[i]);
        }
    }
}
)"},
}};

std::string cpp_expression(const std::string& name) {
    std::string expression;
    std::string word;
    for (const char letter : name) {
        if (std::isalnum(letter) != 0 || letter == '_') {
            word += letter;
        } else {
            expression += cpp_name(std::exchange(word, "")) + letter;
        }
    }
    return expression + cpp_name(word);
}

std::string expect_elements(const std::string& array, const std::string& list, int real_bits) {
    std::vector<std::string> numbers;
    boost::split(numbers, list, boost::is_space());
    const std::size_t count = numbers.size();
    while (!numbers.empty() && numbers.back() == "0") numbers.pop_back();
    for (std::string& number : numbers) number = cpp_number(number, real_bits);
    return fmt::format("expect_elements(\"{0}\", {0}, {1}, {{{2}}});", array, count,
                       fmt::join(numbers, ", "));
}

std::string expectation(const std::string& value, const Result& result) {
    using enum Result::Kind;
    switch (result.kind) {
        case integer:
            return fmt::format("EXPECT_EQ({}, {});", value, cpp_number(result.value, 0));
        case real:
        case single:
            if (result.value.ends_with("nan"))
                return fmt::format("EXPECT_TRUE(std::isnan({}));", value);
            return fmt::format("EXPECT_{}_EQ({}, {});", result.kind == real ? "DOUBLE" : "FLOAT",
                               value, cpp_number(result.value, result.kind == real ? 64 : 32));
        case integers:
            return expect_elements(value, result.value, 0);
        case reals:
        case singles:
            return expect_elements(value, result.value, result.kind == reals ? 64 : 32);
        case text:
            return fmt::format("EXPECT_STREQ({}, {});", value,
                               cpp_string(unescape_bytes(result.value)));
        case pointer:
            return fmt::format("ASSERT_{}({}, nullptr);", result.value == "null" ? "EQ" : "NE",
                               value);
        case bytes:
        case absent:
            break;
    }
    return "";
}

std::vector<std::string> test_body(const GeneratedTest& test, const Version& version,
                                   const Manifest& manifest) {
    const Signature& signature = version.description().signature;
    auto [lines, call] =
        write_cpp_call(version.inputs(), test.genome.data(), manifest.current.function.text(),
                       version.description().frees_memory);
    if (manifest.setup) lines.insert(lines.begin(), "tested_setup();");
    if (!measure::working_folder(version, manifest).empty())
        lines.insert(lines.begin(), "enter_subject_folder();");
    if (manifest.has_scratch) lines.insert(lines.begin(), "const InEmptyFolder in_empty_folder;");
    const measure::Results& results = test.seen.results;
    if (!test.seen.finding.empty()) {
        lines.push_back(call + ';');
        return lines;
    }
    if (const std::string& status = results.at(measure::status_result).value;
        status != measure::returned_status) {
        lines.push_back(
            fmt::format("EXPECT_EXIT({}, testing::ExitedWithCode({}), \"\");", call, status));
        return lines;
    }
    const auto output = results.find(measure::output_result);
    const bool prints = output != results.end() && !output->second.value.empty();
    if (prints) lines.emplace_back("testing::internal::CaptureStdout();");
    const std::string result = measure::result_name(signature);
    const bool is_read = std::ranges::any_of(results, [&](const auto& value) {
        return value.first.substr(0, value.first.find_first_of(".-[")) == result;
    });
    lines.push_back(is_read ? fmt::format("const auto {} = {};", result, call) : call + ';');
    if (prints) {
        lines.push_back(
            fmt::format("EXPECT_EQ(testing::internal::GetCapturedStdout(), std::string({}, {}));",
                        cpp_string(output->second.value), output->second.value.size()));
    }
    for (const auto& [name, value] : results) {
        // A pointer parameter is the test's own variable.
        const bool is_given =
            value.kind == Result::Kind::pointer &&
            std::ranges::count(signature.parameters, name, &CType::Field::name) > 0;
        if (value.kind != Result::Kind::bytes && name != measure::status_result && !is_given)
            lines.push_back(expectation(cpp_expression(name), value));
    }
    return lines;
}

std::string shell_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += " " + quote_shell_word(word);
    return line;
}

std::string build_commands(const Signature& signature, const Manifest& manifest,
                           const std::filesystem::path& file) {
    const std::string& function = manifest.current.function.text();
    const std::string flags =
        shell_line({measure::function_flags.begin(), measure::function_flags.end()}) +
        shell_line(measure::with_paths_from(manifest.folder, manifest.current.cflags));
    std::string text;
    std::string objects;
    for (int index = 0; const Value& source : manifest.current.sources.one_or_many()) {
        const std::string path =
            quote_shell_word((manifest.folder / source.text()).lexically_normal().string());
        std::string access;
        if (index == signature.source && signature.is_static)
            access = fmt::format("__typeof__({0}) *const tested_{0} = {0};", function);
        if (index == signature.setup_source) access += measure::setup_caller(manifest);
        const std::string object = fmt::format(" {}_{}.o", function, ++index);
        text += !access.empty() ? fmt::format("//   echo {} | cc -c{} -include {} -x c - -o{}\n",
                                              quote_shell_word(access), flags, path, object)
                                : fmt::format("//   cc -c{} {} -o{}\n", flags, path, object);
        objects += object;
    }
    return text +
           fmt::format("//   c++ -std=c++17 {}{}{} -lgtest -lgtest_main -pthread -o {}_test\n",
                       quote_shell_word(file.string()), objects,
                       shell_line(measure::with_paths_from(manifest.folder, manifest.libs)),
                       function);
}

}  // namespace

std::string write_google_test(const GeneratedSuite& suite, const Version& version,
                              const Manifest& manifest, const std::filesystem::path& file) {
    const std::string& function = manifest.current.function.text();
    std::string tests;
    const auto add = [&](const GeneratedTest& test, const std::string& name) {
        tests += fmt::format(
            "TEST({}, {}) {{\n    in_fresh_process([] {{\n        {}\n    }});\n}}\n", function,
            name, fmt::join(test_body(test, version, manifest), "\n        "));
    };
    for (int number = 0; const GeneratedTest& test : suite.tests) {
        tests += '\n';
        add(test, fmt::format("Case{}", ++number));
    }
    for (int number = 0; const GeneratedTest& test : suite.findings) {
        tests +=
            fmt::format("\n// This input ends in a finding: {} {}\n", test.seen.finding,
                        test.place.empty() ? "somewhere" : "at " + quote_shell_word(test.place));
        add(test, fmt::format("DISABLED_Finding{}", ++number));
    }
    const Signature& signature = version.description().signature;
    std::string text = fmt::format(
        "// Regression tests of {}, written by sbstlab. They cover {}.\n"
        "// They expect what the code did then, right or wrong. To build them:\n{}{}{}",
        function, suite.claim, build_commands(signature, manifest, file), includes,
        signature.mirror);
    if (manifest.setup) text += "extern \"C\" void tested_setup();\n";
    if (const std::string folder = measure::working_folder(version, manifest); !folder.empty())
        text += fmt::format(folder_helper, cpp_string(folder));
    for (const auto& [use, definition] : helpers) {
        if (tests.find(use) != std::string::npos) text += definition;
    }
    return text + tests + "\n}  // namespace subject\n";
}

}  // namespace sbstlab::cycle
