#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/command.hpp"
#include "core/text.hpp"
#include "java/import.hpp"
#include "suite/import/importers.hpp"
#include "suite/suite.hpp"

namespace sbstlab::suites {
namespace {

using namespace cli;

struct ImportFormat {
    std::string name;
    /// Null for the one format that adds no tests.
    Draft (*read)(const ImportRequest&);
    /// Those that apply besides --out and --replace.
    std::vector<std::string> options;
};

const std::vector<ImportFormat> import_formats{
    {"lcov", import_lcov, {"root", "exclude"}},
    {"gcov", import_gcov, {"root", "exclude"}},
    {"jacoco", import_jacoco, {"exclude"}},
    {"coverage.py", import_coverage_py, {"root", "exclude"}},
    {"junit", import_junit, {"as"}},
    {"csv", import_csv, {"as", "transpose", "pairs"}},
    {"sir", import_sir, {"as"}},
    {"fast", import_fast, {}},
    {"classes", nullptr, {"previous", "virtual"}}};

std::vector<std::string> import_format_names() {
    std::vector<std::string> names(import_formats.size());
    std::ranges::transform(import_formats, names.begin(), &ImportFormat::name);
    return names;
}

std::string stem_asked_for(const Arguments& arguments) {
    const auto as = arguments.find("as");
    if (!as) return "";
    std::string stem = lower_case(as->text());
    const bool unit = is_coverage_file(stem + ".txt") && stem.find('/') == std::string::npos;
    if (!unit && stem != "faults" && stem != "history") {
        as->fail("expected faults, history, or a kind of unit such as line or mutant");
    }
    return stem;
}

int import_suite(const Arguments& arguments) {
    const Value name = Value::scalar({}, "FORMAT", arguments.operands[0]);
    const ImportFormat& format = import_formats[name.choice(import_format_names())];
    for (const auto& [option, values] : arguments.options) {
        if (option != "out" && option != "replace" &&
            std::ranges::count(format.options, option) == 0) {
            throw InputError(fmt::format("--{} does not apply to {}", option, format.name));
        }
    }
    const auto out = arguments.find("out");
    if (!out) throw InputError("import needs --out DIR");
    const auto root = arguments.find("root");
    const ImportRequest request{{arguments.operands.begin() + 1, arguments.operands.end()},
                                std::filesystem::absolute(root ? root->text() : "."),
                                arguments.all("exclude"),
                                stem_asked_for(arguments),
                                arguments.has("transpose"),
                                arguments.has("pairs")};
    const bool replace = arguments.has("replace");
    const auto previous = arguments.all("previous");
    const auto remarks =
        format.read != nullptr
            ? write_suite(format.read(request), out->text(), replace)
            : java::import_classes(request.paths, {previous.begin(), previous.end()},
                                   arguments.has("virtual"), out->text(), replace);
    for (const auto& remark : remarks) fmt::print(stderr, "{}\n", remark);
    return exit_done;
}

const CommandRegistration import_registration(
    {"import",
     "FORMAT PATH...",
     fmt::format("Makes a suite folder, or adds to one, from files of: {}.",
                 fmt::join(import_format_names(), ", ")),
     {{"out", "DIR", "The suite folder."},
      {"replace", "", "Overwrite files that the folder has already."},
      {"root", "DIR", "Store source paths relative to this folder. Default: the current one."},
      {"exclude", "PATTERN", "Leave out these source files, such as '/usr/*'. May repeat.", true},
      {"as", "NAME", "Write NAME.txt: a kind of unit, faults or history."},
      {"transpose", "", "The table has a column for each test."},
      {"pairs", "", "Each row of the table is a test and one unit."},
      {"previous", "PATH", "A jar or class folder of the version before. May repeat.", true},
      {"virtual", "", "A call depends on overriding methods too."}},
     import_suite});

}  // namespace
}  // namespace sbstlab::suites
