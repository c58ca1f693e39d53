// The parsers of users' files on the side of the science, all of which this layer reaches.

#include <fstream>

#include "../damage.hpp"
#include "core/files.hpp"
#include "program/input_table.hpp"
#include "program/whole/program_test.hpp"
#include "suite/change.hpp"
#include "suite/import/importers.hpp"
#include "suite/network.hpp"

namespace sbstlab::suites {
namespace {

namespace fs = std::filesystem;

void expect_file_survives(const fs::path& path, const std::string& sound,
                          const std::function<void()>& read) {
    SCOPED_TRACE(path.filename());
    expect_survives_damage(sound, [&](const std::string& text) {
        std::ofstream(path, std::ios::binary) << text;
        read();
    });
    write_file(path, sound);
}

TEST(DamagedFiles, OfASuite) {
    const std::map<std::string, std::string> files{
        {"line.txt", "Coverage by test\n1 2 3\n2,4\n\n"},
        {"function.txt", "1\n1 2\n\n"},
        {"faults.txt", "1\n\n2\n"},
        {"costs.txt", "1.5\n2\n0.25\n"},
        {"inputs.txt", "a\\nb\n\\\\\nc\n"},
        {"tests.tsv", "first\tx\n\"se\"\"cond\"\ty\nthird\tz\n"},
        {"changed.txt", "2\n4\n"},
        {"weights.txt", "1 0.5\n2 3\n"},
        {"functions.tsv", "id\tname\n1\tf\n2\tg\n"},
        {"edges.tsv", "from\tto\tweight\n1\t2\t0.5\n2\t1\t1\n"},
        {"locations.tsv",
         "id\tfile\tline\tlast_line\tunit\n1\ta.c\t2\t\tline\n2\ta.c\t3\t\tline\n"
         "1\ta.c\t1\t4\tfunction\n"},
        {"change.diff",
         "--- a/a.c\n+++ b/a.c\n@@ -1,4 +1,4 @@\n int f(int x) {\n-    x += 1;\n+    x += 2;\n"
         "     return x;\n }\n"}};
    const ScratchFolder scratch;
    const fs::path& folder = scratch.path();
    for (const auto& [name, text] : files) write_file(folder / name, text);
    for (const auto& [name, text] : files) {
        expect_file_survives(folder / name, text, [&] {
            const Suite suite(folder);
            EXPECT_EQ(suite.coverage("line").tests(), suite.size());
            EXPECT_EQ(suite.faults().tests(), suite.size());
            EXPECT_EQ(suite.inputs().size(), suite.size());
            read_ids(folder / "changed.txt");
            read_unit_weights(folder / "weights.txt");
            read_network(suite);
            place_diff(parse_diff(read_text(folder / "change.diff"), "diff"),
                       read_locations(folder / "locations.tsv", "line"), "line");
        });
    }
}

TEST(DamagedFiles, ToImport) {
    const fs::path reports = fs::path(SBSTLAB_SOURCE) / "tests/cli/reports";
    const ScratchFolder scratch;
    const auto check = [&](Draft (*import)(const ImportRequest&), const char* name,
                           const std::string& text) {
        const fs::path path = scratch.path() / name;
        expect_file_survives(path, text,
                             [&] { import({.paths = {path}, .root = scratch.path()}); });
    };
    check(import_lcov, "t.info", read_file(reports / "lcov/Grade.Fails.info"));
    check(import_jacoco, "t.xml", read_file(reports / "jacoco/school.GradeTest#fails.xml"));
    check(import_junit, "junit.xml", read_file(reports / "junit/gtest.xml"));
    check(import_csv, "t.csv", "test,a,b,total\nfirst,1,0,1\n\"se,cond\",x,2,2\n");
    check(import_sir, "fault-matrix",
          "1 listversions\n2 listtests\na\nb\nunitest0:\nv1:\n0\nunitest1:\nv1:\n1\n");
    check(import_gcov, "t.json", R"({"current_working_directory": "/", "files": [{"file": "a.c",
        "functions": [{"name": "f", "demangled_name": "f", "start_line": 1, "end_line": 3, "execution_count": 1}],
        "lines": [{"line_number": 2, "count": 1, "branches": [{"count": 0, "throw": false}]}]}]})");
}

TEST(DamagedFiles, OfTestsForC) {
    const ScratchFolder scratch;
    const fs::path path = scratch.path() / "tests";
    write_file(scratch.path() / "data", "x");
    expect_file_survives(
        path,
        "test one\nargs -n 'a b' $'\\x41\\n' \"c\\\"\" < data\nfile in/put\n| line\n$'\\x00'\n"
        "stdout\n|\nstatus 2\nleaves out < data\n\n# Comment\ntest two\nstdin\n'raw'\n",
        [&] {
            const std::string written = write_program_tests(read_program_tests(path));
            write_file(path, written);
            EXPECT_EQ(write_program_tests(read_program_tests(path)), written);
        });
    expect_file_survives(path, "'a' b\\ c < data\n-P[-x \"y\"] -I[data]\ndata 3\n",
                         [&] { read_universe(path, scratch.path()); });

    const CType number{
        .kind = CType::Kind::integer, .spelling = "int", .bits = 32, .is_signed = true};
    const CType letter{
        .kind = CType::Kind::integer, .bits = 8, .is_signed = true, .is_character = true};
    const CType text{.kind = CType::Kind::pointer, .element = 1};
    const CType real{.kind = CType::Kind::real, .bits = 64};
    const InputModel model = sbstlab::read_inputs(
        {.parameters = {{"a", 0}, {"name", 2}, {"x", 3}}, .types = {number, letter, text, real}},
        {}, false);
    expect_file_survives(
        path, "Old tests\na;name;x;expected\n-3;\"two\\x20words\";0.5;1\n0x1f;\\e;1e-3;2\n", [&] {
            for (const InputCells& cells : read_tests(model, path))
                EXPECT_EQ(misfit(model, cells), "");
        });
}

}  // namespace
}  // namespace sbstlab::suites
