"""Files as editors, Windows and spreadsheets save them. Specs are in test_plan.py."""

import csv
import subprocess

import pytest
from c_subjects import write_subject

FUNCTION = """\
#define IS_BIG(x) \\
    ((x) > 100)
enum colour { RED, BLUE };
double f(double x, const char *s, enum colour c) { /* Größe */
    if (IS_BIG(x)) return s[0];
    return c == BLUE ? x / 2 : x;
}
"""
TESTS = [["1234.5", "1,5", "0"], ["-2.125", "1.5", "1"], ["0.001", "c", "0"]]


def read_tests(sbstlab, table, encoding="utf-8", expect=0):
    """Each test of TESTS has a branch of its own, so `generate` keeps them all."""
    write_subject(sbstlab.folder / "s", FUNCTION)
    (sbstlab.folder / "t.csv").write_bytes(table.encode(encoding))
    options = ["--tests", "t.csv", "--out", "out.csv", "--evaluations", 1]
    done = sbstlab("generate", "s", *options, expect=expect)
    if expect != 0:
        return done.stderr
    return [row[1:4] for row in csv.reader((sbstlab.folder / "out.csv").open())][1:]


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("x;s;c\r\n1234,5;1,5;RED\r\n-2,125;1.5;BLUE\r\n1,0E-03;c;RED\r\n", "cp1252"),
        ("1234,5;1,5;0\n-2,125;1.5;1\n0,001;c;0", "utf-8"),
        ('x,s,c\n"1234,5","1,5",red\n"-2,125",1.5,Blue\n"0,001",c,red\n', "utf-8"),
        ("Tests\t\t\n\t\t\nX \tS\tC\n1234.5 \t1,5\t0\n-2.125\t1.5\t1\n\n1e-3\tc\t0\n", "utf-16"),
    ],
    ids=["semicolons", "no header", "quoted", "tabs"],
)
def test_a_table_of_tests(sbstlab, table, encoding):
    assert read_tests(sbstlab, table, encoding) == TESTS


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("2;a;0\n1,250;a;0", "t.csv:3: '1,250' could be"), ("0,5;a;0\n1.250;a;0", "t.csv:3: '1.250'")],
)
def test_a_mark_that_may_group_thousands_is_refused(sbstlab, rows, cause):
    assert cause in read_tests(sbstlab, "x;s;c\n" + rows, expect=2)


def test_a_repair_keeps_decimal_commas(sbstlab, tmp_path):
    new = "double f(double y) { return y > 1 ? y / 4 : y; }"
    folder = write_subject(tmp_path / "s", new, "previous: old.c\nprevious_tests: t.csv")
    (folder / "old.c").write_text("double f(double x) { return x; }")
    (folder / "t.csv").write_text("x;expected\n0,5;0,5\n2,5;2,5\n")
    sbstlab("regress", "s", "--out", "out", "--evaluations", 100)
    subprocess.run(["patch", "-p1", "-i", "out/repair.diff"], cwd=tmp_path, check=True)
    assert (folder / "t.csv").read_text() == "y;expected\n0,5;0,5\n2,5;0,625\n"


def test_a_function_saved_on_windows(sbstlab, tmp_path):
    folder = write_subject(tmp_path / "s", FUNCTION, "inputs:\n  x: [0, 200]\n")
    clean = sbstlab("analyze", "s", "--targets").stdout
    assert "code.c:5:9" in clean
    for name, encoding in ("code.c", "utf-8-sig"), ("subject.yaml", "utf-16"):
        text = (folder / name).read_text().replace("function\n", "Function \t\n\n")
        (folder / name).write_text(text, encoding, newline="\r\n")
    assert sbstlab("analyze", "s", "--targets").stdout == clean
    (folder / "code.c").write_text(FUNCTION, "utf-16")
    assert "UTF-16" in sbstlab("analyze", "s", expect=2).stderr


PROGRAM = {
    "a.c": "int main(int n) {\n    if (n > 1)\n        return 1;\n}\n",
    "tests": "test one\nargs x\nstatus 1\n\ntest none\nstatus 0\n",
    "p": "--- a/a.c\n+++ b/a.c\n@@ -1,3 +1,3 @@\n int main(int n) {\n-    if (n > 1)\n"
    "+    if (n > 0)\n         return 1;\n",
    "subject.yaml": "kind: program\nsources: a.c\ntests: tests\nfaults:\n  a: {patches: p}\n"
    '  b: {edits: {file: a.c, find: "1)\\n        return 1", replace: "1)\\n return 2"}}\n',
}


def test_patches_and_edits_reach_a_program_saved_on_windows(sbstlab, tmp_path):
    (tmp_path / "s").mkdir()
    for name, text in PROGRAM.items():
        (tmp_path / "s" / name).write_text(text, "utf-8-sig", newline="\r\n")
    sbstlab("measure", "s", "--out", "out")
    assert (tmp_path / "out/faults.txt").read_text() == "2\n1\n"
