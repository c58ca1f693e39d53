#include "core/table.hpp"
#include "parsers.hpp"
#include "suite/change.hpp"
#include "suite/import/importers.hpp"
#include "suite/network.hpp"

namespace sbstlab::fuzz {
namespace {

using namespace suites;

/// In a text that stands for several files, a form feed ends each.
void save_parts(std::string_view text, const Path& folder, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        const std::string_view part = text.substr(0, text.find('\f'));
        saved(folder / name, part);
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
}

void read_rows(const std::string& text, const Path& folder) {
    save_parts(text, folder, {"line.txt", "faults.txt", "costs.txt", "inputs.txt", "tests.tsv"});
    const Suite suite(folder);
    for (const std::string& unit : suite.units())
        ensure(suite.coverage(unit).tests() == suite.size());
    ensure(suite.faults().tests() == suite.size() && suite.inputs().size() == suite.size());
}

void read_unit_files(const std::string& text, const Path& folder) {
    save_parts(text, folder, {"changed.txt", "weights.txt"});
    read_ids(folder / "changed.txt");
    read_unit_weights(folder / "weights.txt");
}

auto network_in(const std::vector<std::string>& names) {
    return [names](const std::string& text, const Path& folder) {
        save_parts(text, folder, names);
        if (const auto network = read_network(Suite(folder))) format_network(*network);
    };
}

void read_change(const std::string& text, const Path& folder) {
    save_parts(text, folder, {"locations.tsv", "change.diff"});
    const auto diff = parse_diff(read_text(folder / "change.diff"), "diff");
    const auto locations = read_locations(folder / "locations.tsv", "line");
    for (const char* unit : {"line", "function"}) place_diff(diff, locations, unit);
}

const std::string located_change =
    "id\tfile\tline\tlast_line\tunit\n1\ta.c\t2\t\tline\n2\ta.c\t3\t\tline\n1\ta."
    "c\t1\t4\tfunction\n"
    "3\tb.py\t2\t\tline\n\f"
    "--- a/a.c\n+++ b/a.c\n@@ -1,4 +1,4 @@\n int f(int x) {\n-    x += 1;\n+    x += 2; /* c */\n"
    "     return x;\n }\ndiff --git a/b.py b/b.py\n--- a/b.py\n+++ b/b.py\n@@ -1,2 +1,3 @@\n"
    " def g(y):\n-    z = 'a'\n+    for z in y:\n+        print(z)\nOnly in b: c.c\n";

/// A draft becomes files, all of which must have a line for each test.
void import_into_suite(Draft (*import)(const ImportRequest&), const ImportRequest& request) {
    const Draft draft = import(request);
    for (const auto& [name, text] : files_of_new_suite(draft)) {
        if (name.ends_with(".txt")) ensure(split_lines(text).size() == draft.tests.size());
    }
}

auto importer(Draft (*import)(const ImportRequest&), const std::string& name) {
    return [=](const std::string& bytes, const Path& folder) {
        import_into_suite(import, {.paths = {saved(folder / name, bytes)}, .root = folder});
    };
}

/// Its size picks the layout.
void import_table(const std::string& text, const Path& folder) {
    const std::size_t layout = text.size() % 4;
    import_into_suite(import_csv, {.paths = {saved(folder / "a.csv", text)},
                                   .transposed = layout % 2 == 1,
                                   .pairs = layout >= 2});
}

void import_fast_folder(const std::string& text, const Path& folder) {
    save_parts(text, folder, {"a-line.txt", "a-bbox.txt", "fault_matrix.pickle"});
    import_into_suite(import_fast, {.paths = {folder}});
}

std::string report(const std::string& name) { return shipped("tests/cli/reports/" + name); }

}  // namespace

std::vector<Parser> suite_parsers() {
    return {
        {"suite",
         {"Coverage by test\n1 2 3 4000 50000 6\n2,4\n\n\f1\n\n2\n\f1,5\n2\n0,25\n\f"
          "a\\nb\n\\\\\nlong input\n\fname\nfirst\tx\n\"se\"\"cond\"\ty\nthird\tz\n"},
         read_rows},
        {"unit_files", {"Changed\n2\n4\n\f1 0.5\n2;3\n"}, read_unit_files},
        {"function_network",
         {"1\n1 2\n\fid\tname\n1\tf\n2\tg\n\ffrom\tto\tweight\n1\t2\t0.5\n2\t1\t1\n"},
         network_in({"function.txt", "functions.tsv", "edges.tsv"})},
        {"class_network",
         {"1\n1 "
          "2\n\fclass_id\tname\n1\tA\n2\tB\n\ffeature_id\tclass_id\tkind\tname\n1\t1\tmethod\tf\n"
          "2\t2\tfield\tx\n\ffrom\tto\n1\t2\n"},
         network_in({"class.txt", "classes.tsv", "features.tsv", "edges.tsv"})},
        {"diff", {located_change}, read_change},
        {"lcov", {report("lcov/Grade.Fails.info")}, importer(import_lcov, "a.info")},
        {"gcov",
         {report("gcov/Grade.Fails/grade.c.gcov.json.gz"),
          R"({"current_working_directory": "/", "files": [{"file": "a.c", "functions": [
            {"demangled_name": "f", "start_line": 1, "end_line": 3, "execution_count": 1}],
            "lines": [{"line_number": 2, "count": 1, "branches": [{"count": 0}]}]}]})"},
         importer(import_gcov, "a.json")},
        {"jacoco", {report("jacoco/school.GradeTest#fails.xml")}, importer(import_jacoco, "a.xml")},
        {"junit",
         {report("junit/gtest.xml"), report("junit/pytest.xml"), report("junit/ctest.xml")},
         importer(import_junit, "a.xml")},
        {"coverage_py",
         {report("python/arcs.coverage"), report("python/lines.coverage")},
         importer(import_coverage_py, "a.coverage")},
        {"csv_matrix",
         {"test,a,b,total\nfirst,1,0,1\n\"se,cond\",x,2,2\n\n", "test;unit\na;1\na;f\nb;\n\n"},
         import_table},
        {"sir_matrix",
         {"1 listversions\n2 listtests\na\nb\nunitest0:\nv1:\n0\nunitest1:\nv1:\n1\n"},
         importer(import_sir, "fault-matrix")},
        {"fast_folder",
         {"1 2\n3\n\fa\nb\n\f(dp0\nI1\n(lp1\nI2\nasI2\n(lp2\nI1\nas."},
         import_fast_folder}};
}

}  // namespace sbstlab::fuzz
