"""`generate` and `regress` on function subjects, against plain builds and llvm-cov."""

import csv
import json
import re
import subprocess

import pytest
from c_subjects import write_subject

ODD_TYPES = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef enum { PLAIN, RUSH = 4, GIFT } Mode;
#pragma pack(push, 1)
typedef struct { char class; unsigned flags : 3; union { long whole; double part; }; } Tag;
#pragma pack(pop)
struct item { struct item *next; Tag tag; float weights[2]; char *note; };
static int calls;
static struct item *order(struct item *this, Mode mode, const char *code, double *total,
                          char label[8], unsigned long mask) {
    if (++calls > 1) return NULL;
    if (mode == GIFT && this->tag.class == '"') exit(3);
    if (strcmp(code, "a?\?/\\\n") == 0) printf("code\t%s", code);
    if (mask == 0xffffffffffffffff) *total = NAN;
    if (this->tag.flags == 5) *total = this->weights[1] / 3.0;
    if (this->tag.whole == -7) strcpy(label, "seven");
    if (this->next != NULL && this->next->note[0] == 'x') free(this->next);
    if (mode == RUSH && this->weights[0] > 10) label[8] = 0;
    struct item *made = malloc(sizeof *made);
    made->next = NULL;
    made->note = NULL;
    made->tag.flags = mode;
    return made;
}
int main(void) { return 0; }
"""


def shell(line, folder, check=True):
    done = subprocess.run(["bash", "-c", line], cwd=folder, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def build_as_told(folder, name, c_compiler="gcc", linker="g++"):
    """Follows the commands at the top of an exported file."""
    commands = "\n".join(re.findall(r"^//   (.*)$", (folder / name).read_text(), re.M))
    shell(f'set -e; cc() {{ {c_compiler} "$@"; }}; c++() {{ {linker} "$@"; }}\n{commands}', folder)


def test_exported_tests_pass_and_cover_what_they_claim(sbstlab, tmp_path):
    write_subject(tmp_path / "a b", ODD_TYPES, "inputs: {total: output, label: output}", "order")
    done = sbstlab("generate", "./a b", "--out", "order.cpp", "--evaluations", 200000)
    assert "bad write at code.c:21" in done.stderr
    claimed, branches = map(int, re.search(r"cover (\d+) of (\d+) branches", done.stderr).groups())
    # All but a second call, and the overrun.
    assert (claimed, branches) == (20, 22)

    profiled = "-fprofile-instr-generate"
    build_as_told(
        tmp_path, "order.cpp", f"clang-19 {profiled} -fcoverage-mapping", f"clang++-19 {profiled}"
    )
    assert "YOU HAVE 1 DISABLED" in shell("LLVM_PROFILE_FILE=%p.raw ./order_test", tmp_path).stdout
    exported = shell(
        "llvm-profdata-19 merge *.raw -o all && llvm-cov-19 export order_test -instr-profile=all",
        tmp_path,
    )
    totals = json.loads(exported.stdout)["data"][0]["totals"]["branches"]
    assert (totals["covered"], totals["count"]) == (claimed, branches)


@pytest.mark.slow
def test_exported_tests_fail_on_faults(sbstlab, tmp_path):
    code = write_subject(tmp_path / "s", ODD_TYPES, "inputs: {total: output}", "order") / "code.c"
    sbstlab("generate", "s", "--out", "order.cpp", "--evaluations", 200000)
    build_as_told(tmp_path, "order.cpp", linker='g++ -c order.cpp; g++ order.o "${@:3}"; :')
    shell("./order_test", tmp_path)
    for right, wrong in [("exit(3)", "exit(4)"), ("seven", "sever"), ("code\\t", ""), ("NAN", "1")]:
        code.write_text(ODD_TYPES.replace(right, wrong))
        build_as_told(tmp_path, "order.cpp", linker='g++ order.o "${@:3}"; :')
        assert "FAILED" in shell("./order_test", tmp_path, check=False).stdout, right


ODD_NAMES = r"""
void *fopen(const char *, const char *);
int fgetc(void *), fclose(void *), remove(const char *), system(const char *);
extern int offset;
enum mode { EOF, R_OK, NAN, TEST };
struct times { int st_mtime, SIGINT; };
int truncate(enum mode errno, struct times *BUFSIZ, const unsigned char *text) {
    if (errno == R_OK) return remove("table");
    if (errno == NAN) return system("rm table");
    void *file = fopen("table", "r");
    int first = fgetc(file) + offset;
    fclose(file);
    BUFSIZ->st_mtime = BUFSIZ->SIGINT;
    return text[0] == 200 && text[1] == 0 ? first : 0;
}
"""


def test_a_function_with_the_names_of_macros_reads_its_file_and_keeps_it(sbstlab, tmp_path):
    folder = write_subject(tmp_path / "s", ODD_NAMES, "setup: start\n", "truncate")
    (folder / "start.c").write_text("int offset; static void start(void) { offset = 1; }")
    manifest = folder / "subject.yaml"
    manifest.write_text(manifest.read_text().replace("code.c", "start.c, code.c"))
    file = folder / "table"
    file.write_text("A")
    done = sbstlab("generate", "s", "--out", "t.cpp", "--evaluations", 1500)
    assert "cover 6 of 8 branches" in done.stderr
    assert "EXPECT_EQ(result, 66)" in (tmp_path / "t.cpp").read_text()
    build_as_told(tmp_path, "t.cpp")
    shell("./truncate_test --gtest_also_run_disabled_tests", tmp_path)
    assert file.read_text() == "A"


def test_a_function_that_writes_files_starts_in_an_empty_folder(sbstlab, tmp_path):
    code = """#include <stdio.h>
    #include <unistd.h>
    long f(int a) {
        FILE *log = fopen("log", "a");
        fputs(a + 1000 * access(".", F_OK) == 77 ? "rare" : "no", log);
        return ftell(log);
    }"""
    write_subject(tmp_path / "s", code, "scratch: true")
    assert "cover 2 of 2 branches" in sbstlab("generate", "s", "--out", "t.cpp").stderr
    tests = (tmp_path / "t.cpp").read_text()
    assert "EXPECT_EQ(result, 4)" in tests and "EXPECT_EQ(result, 2)" in tests
    build_as_told(tmp_path, "t.cpp")
    shell("TEST_TMPDIR=$PWD ./f_test", tmp_path)
    assert not [*tmp_path.rglob("log"), *tmp_path.glob("test-*")]


def test_the_suite_is_minimal_and_overwrites_nothing(sbstlab, tmp_path):
    code = (
        "int f(int a, int b) { int s = 0; if (a == 1000) s += 1; if (b == -5) s += 2; return s; }"
    )
    write_subject(tmp_path / "s", code)
    sbstlab("generate", "s", "--out", "t.csv")
    rows = list(csv.DictReader((tmp_path / "t.csv").open()))
    for row in rows:
        assert int(row["expected"]) == (row["a"] == "1000") + 2 * (row["b"] == "-5")
    for name, special in [("a", "1000"), ("b", "-5")]:
        assert {row[name] == special for row in rows} == {True, False}
    for dropped in rows:
        rest = [row for row in rows if row is not dropped]
        assert len({(n, row[n] in ("1000", "-5")) for row in rest for n in "ab"}) < 4
    assert "--replace" in sbstlab("generate", "s", "--out", "t.csv", expect=2).stderr


@pytest.mark.parametrize("method", ["hybrid", "avm", "dynamosa", "random"])
def test_a_branch_counts_only_for_an_input_that_ends_cleanly(sbstlab, tmp_path, method):
    """Every input but one in a hundred divides by zero after it has taken its branches."""
    code = """
    int f(int a, int b) {
        int r = 0;
        if (a == 1) r = 10;
        if (a == 2) r = 20;
        if (a == 3) return 1 / (a - 3);
        return r + 1 / (b / 99);
    }"""
    write_subject(tmp_path / "s", code, "inputs: {a: [0, 3], b: [0, 99]}")
    options = ("--method", method, "--evaluations", 50000)
    done = sbstlab("generate", "s", "--out", "t.csv", *options)
    assert "cover 5 of 6 branches" in done.stderr
    rows = {(row["a"], row["b"], row["expected"]) for row in table(tmp_path / "t.csv")}
    assert {("1", "99", "11"), ("2", "99", "21")} <= rows


OLD_FEE = """
#include <stdlib.h>
int f(int weight, int zone) {
    if (weight == 77) return 0;
    if (zone == 3) return 50;
    return weight > 20 ? weight * 12 : 10 + zone;
}
"""
NEW_FEE = """
#include <stdlib.h>
static int cell[2];
int f(int zone, int weight, int rate) {
    if (zone == 3) exit(2);
    if (zone == 4) return cell[weight];
    if (weight == 500) return 999;
    return weight > 20 ? weight * rate : zone == 2 ? 15 : 10 + zone;
}
"""
OLD_TABLE = [
    "Fees",
    "Weight;zone;Expected;remark",
    '5;1;11;"a;b"',
    "30;1;360;",
    "5;2;12;",
    "5;3;50;",
    "5;4;14;",
    "5;9;19;",
    "6;1;0;",
]


def two_versions(tmp_path, old, new, more):
    folder = write_subject(tmp_path / "s", new, f"previous: [old.c]\n{more}")
    (folder / "old.c").write_text(old)
    return folder


def table(path):
    return list(csv.DictReader(path.open()))


def test_the_cycle_on_a_function(sbstlab, tmp_path):
    manifest = "previous_tests: t.csv\ninputs: {zone: [0, 5]}\nprevious_inputs: {zone: [0, 9]}"
    tests = two_versions(tmp_path, OLD_FEE, NEW_FEE, manifest) / "t.csv"
    tests.write_bytes(b"\xef\xbb\xbf" + "".join(f"{row}\r\n" for row in OLD_TABLE).encode())
    sbstlab("regress", "s", "--out", "out", "--evaluations", 20000)

    verdicts = [(row["class"], row["repaired"]) for row in table(tmp_path / "out/classes.csv")]
    repaired, left, obsolete = ("broken", "1"), ("broken", "0"), ("obsolete", "0")
    assert verdicts == [repaired, repaired, repaired, obsolete, left, obsolete, left]
    shell("patch --binary -p1 <out/repair.diff", tmp_path)
    assert tests.read_bytes().decode("utf-8-sig").split("\r\n") == [
        "Fees",
        "zone;weight;rate;Expected;remark",
        '1;5;12;11;"a;b"',
        "1;30;12;360;",
        "2;5;12;15;",
        "4;5;12;14;",
        "1;6;12;0;",
        "",
    ]
    assert "999" in [row["expected"] for row in table(tmp_path / "out/new_tests.csv")]
    changes = [row["change"] for row in table(tmp_path / "out/differences.csv")]
    assert {"result: 0 -> 924", "result: 6000 -> 999"} <= set(changes)


def test_a_refused_cycle_leaves_nothing(sbstlab, tmp_path):
    code = "int f(int a) { return a > 0 ? 1 : 2; }"
    write_subject(tmp_path / "one", code)
    assert "`previous`" in sbstlab("regress", "one", "--out", "out/a", expect=2).stderr
    two_versions(tmp_path, code, "int f(int a) { return b; }", "")
    assert "does not compile" in sbstlab("regress", "s", "--out", "out/a", expect=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_mistyped_heading_is_no_empty_string(sbstlab, tmp_path):
    write_subject(tmp_path / "s", "int f(int a, const char *name) { return a + *name; }")
    (tmp_path / "t.csv").write_text("a,nmae\n1,Ada\n")
    done = sbstlab("generate", "s", "--tests", "t.csv", expect=2)
    assert "t.csv:1: there is no column for name" in done.stderr


@pytest.mark.parametrize(("edit", "differing"), [("a >= 4711", [4711]), ("!(a <= 4711)", [])])
def test_only_real_differences_are_reported(sbstlab, tmp_path, edit, differing):
    old = "int f(int a) { if (a > 4711) return 1; return 0; }"
    two_versions(tmp_path, old, old.replace("a > 4711", edit), "")
    sbstlab("regress", "s", "--out", "out", "--evaluations", 20000)
    found = [json.loads(row["input"])["a"] for row in table(tmp_path / "out/differences.csv")]
    assert found == differing
