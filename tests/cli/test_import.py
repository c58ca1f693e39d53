"""`import`, on reports that the real tools wrote (see reports/record.sh)."""

import csv
import pickle
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

REPORTS = Path(__file__).parent / "reports"
ROOT = ["--root", "/tmp/project"]


def units_by_test(folder, unit, column="line"):
    """For each test's name, that column of locations.tsv for the units that it covers."""
    with (folder / "locations.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["unit"] == unit]
    known = {row["id"]: row[column] for row in rows}
    names = (folder / "tests.tsv").read_text().splitlines()
    lines = (folder / f"{unit}.txt").read_text().splitlines()
    return {
        name: " ".join(known[i] for i in line.split() if i in known)
        for name, line in zip(names, lines, strict=True)
    }


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def insertion(file, after):
    return f"--- a/{file}\n+++ b/{file}\n@@ -{after},0 +{after + 1} @@\n+    extra++;\n"


@pytest.mark.parametrize("tool", ["lcov", "gcov"])
def test_c_coverage(sbstlab, tmp_path, tool):
    sbstlab("import", tool, REPORTS / tool, "--out", "s", *ROOT)
    assert units_by_test(tmp_path / "s", "line") == {
        "Bonus.IsAFifth": "10 11 12",
        "Grade.Fails": "3 4 7",
        "Grade.Passes": "3 4 5",
    }
    assert list(units_by_test(tmp_path / "s", "function", "name").values()) == [
        "bonus",
        "grade",
        "grade",
    ]
    assert (tmp_path / "s/branch.txt").read_text() == "\n2\n1\n"
    assert (
        sbstlab("select", "s", "--diff", "-", input=insertion("grade.c", 11)).stdout
        == "Bonus.IsAFifth\n"
    )
    between_functions = sbstlab("select", "s", "--diff", "-", input=insertion("grade.c", 8))
    assert len(between_functions.stdout.split()) == 3
    assert "grade.c:9" in between_functions.stderr


def test_lcov_with_many_tests_in_one_file_and_newer_records(sbstlab, tmp_path):
    (tmp_path / "all.info").write_text(
        "TN:one\nSF:a.c\nFN:1,4,f\nFNDA:1,f\nDA:2,1\nend_of_record\n"
        "TN:two\nSF:a.c\nFNL:0,6,9\nFNA:0,3,g\nDA:7,3,abc\nBRDA:7,e0,a, b,-\nend_of_record\n"
    )
    sbstlab("import", "lcov", "all.info", "--out", "s")
    assert units_by_test(tmp_path / "s", "function", "last_line") == {"one": "4", "two": "9"}


def test_a_lambda_does_not_end_the_function_around_it(sbstlab, tmp_path):
    (tmp_path / "all.info").write_text(
        "TN:one\nSF:a.cpp\nFN:1,_Z1fv\nFN:2,_ZZ1fvENKUlvE_clEv\nFNDA:1,_Z1fv\n"
        "DA:1,1\nDA:2,0\nDA:5,1\nend_of_record\n"
    )
    sbstlab("import", "lcov", "all.info", "--out", "s")
    selected = sbstlab(
        "select", "s", "--set", "unit=function", "--diff", "-", input=insertion("a.cpp", 4)
    )
    assert selected.stdout == "one\n"


def test_a_constexpr_function_can_affect_tests_that_never_enter_it(sbstlab, tmp_path):
    (tmp_path / "a.cpp").write_text(
        "constexpr int size(int n) {\n    return n + 1;\n}\nint f() {\n    return table[0];\n}\n"
    )
    (tmp_path / "all.info").write_text(
        "TN:calls\nSF:a.cpp\nFN:1,3,size\nFNDA:1,size\nDA:1,1\nDA:2,1\nend_of_record\n"
        "TN:reads\nSF:a.cpp\nFN:4,6,f\nFNDA:1,f\nDA:4,1\nDA:5,1\nend_of_record\n"
    )
    sbstlab("import", "lcov", "all.info", "--out", "s")
    for line, tests in [(1, "calls\nreads\n"), (4, "reads\n")]:
        assert sbstlab("select", "s", "--diff", "-", input=insertion("a.cpp", line)).stdout == tests


def test_jacoco(sbstlab, tmp_path):
    sbstlab("import", "jacoco", REPORTS / "jacoco", "--out", "s")
    assert units_by_test(tmp_path / "s", "line") == {
        "school.BonusTest#isAFifth": "12 13",
        "school.GradeTest#fails": "5 8",
        "school.GradeTest#passes": "5 6",
    }
    methods = units_by_test(tmp_path / "s", "method", "name")
    assert methods["school.GradeTest#fails"] == "school/Grade.grade(I)C"
    diff = insertion("src/main/java/school/Grade.java", 12)
    # A test that throws from the changed method shows no coverage there, so the file counts.
    done = sbstlab("select", "s", "--diff", "-", input=diff)
    assert len(done.stdout.split()) == 3
    assert "any test may reach" not in done.stderr


@pytest.mark.parametrize("file", ["lines.coverage", "arcs.coverage"])
def test_coverage_py_with_pytests_report(sbstlab, tmp_path, file):
    sbstlab("import", "coverage.py", REPORTS / "python" / file, "--out", "s", *ROOT)
    sbstlab("import", "junit", REPORTS / "junit/pytest.xml", "--out", "s")
    assert units_by_test(tmp_path / "s", "line") == {
        "check_grade.py::test_grade[70]": "5 6",
        "check_grade.py::test_grade[ 20]": "5 7",
        "check_grade.py::test_grade[+20]": "5 7",
        "check_grade.py::TestBonus::test_is_a_fifth": "11",
        "check_grade.py::test_nothing_measured": "",
    }
    first = sbstlab("prioritize", "s", "--method", "history").stdout.splitlines()[0]
    assert first == "check_grade.py::TestBonus::test_is_a_fifth"
    constant = "--- grade.py\n+++ grade.py\n@@ -1 +1 @@\n-PASS_MARK = 50\n+PASS_MARK = 60\n"
    assert len(sbstlab("select", "s", "--diff", "-", input=constant).stdout.splitlines()) == 5


def test_junit_runs_give_mean_times_and_history(sbstlab, tmp_path):
    sbstlab("import", "lcov", REPORTS / "lcov", "--out", "s", *ROOT)
    sbstlab(
        "import", "junit", REPORTS / "junit/gtest.xml", REPORTS / "junit/ctest.xml", "--out", "s"
    )
    assert (tmp_path / "s/history.txt").read_text() == "1 2\n\n\n"

    def time_in(report):
        tests = ElementTree.parse(REPORTS / "junit" / report).iter("testcase")
        return next(float(t.get("time")) for t in tests if t.get("name").endswith("IsAFifth"))

    first_cost = float((tmp_path / "s/costs.txt").read_text().split()[0])
    assert first_cost == pytest.approx((time_in("gtest.xml") + time_in("ctest.xml")) / 2)


def test_the_invocations_of_a_java_test_count_as_one(sbstlab, tmp_path):
    names = ["adds{int}[1]", "adds(int)[2]", "adds[3]", "sums()", "adds up (twice)"]
    cases = "".join(f'<testcase classname="a.B" name="{name}" time="2"/>' for name in names)
    (tmp_path / "r.xml").write_text(f"<testsuite>{cases}</testsuite>")
    sbstlab("import", "junit", "r.xml", "r.xml", "--out", "s")
    assert (tmp_path / "s/tests.tsv").read_text() == "a.B#adds\na.B#sums\na.B#adds up (twice)\n"
    assert (tmp_path / "s/costs.txt").read_text() == "6\n2\n2\n"


def test_junit_alone_makes_a_suite_from_which_nothing_is_dropped(sbstlab, tmp_path):
    sbstlab(
        "import", "junit", REPORTS / "junit/gtest.xml", REPORTS / "junit/pytest.xml", "--out", "s"
    )
    # Only the tests of the latest run still exist.
    assert len(sbstlab("reduce", "s").stdout.splitlines()) == 5
    assert sbstlab("prioritize", "s", "--method", "history").stdout.startswith(
        "check_grade.py::TestBonus::"
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("test,3,7\na,1,0\nb,0,0\nc,2,1\n", []),
        ("\ufeffCoverage 2027;;\r\n;;\r\n;3;7\r\na;x;\r\nb;;\r\nc;TRUE;1\r\n", []),
        (",test,3,7,Sum\n,a,1,0,1\n,b,0,0,0\n,c,1,1,2\n,Total,2,1,3\n", []),
        ("unit,a,b,c\n3,1,0,1\n7,0,0,1\n", ["--transpose"]),
        ("test\tline\na\t3\nb\t\nc\t7\nc\t3\n", ["--pairs"]),
        ("Lines;;\n;;\nLine;Test;\n3;a;\n;b;\n7;c;\n3;c;\n13;Total;\n", ["--pairs"]),
        ("case,statement\na,3\nb,\nc,7\nc,3\n", ["--pairs"]),
    ],
)
def test_csv(sbstlab, tmp_path, text, options):
    (tmp_path / "m.csv").write_bytes(text.encode())
    sbstlab("import", "csv", "m.csv", "--out", "s", *options)
    assert content(tmp_path / "s") == {"line.txt": b"3\n\n3 7\n", "tests.tsv": b"a\nb\nc\n"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("test,mean,total\na,1,0\nsum,0,1\n", []),
        ("unit,a,sum\nmean,1,0\ntotal,0,1\n", ["--transpose"]),
        ("test,function\na,mean\nsum,total\n", ["--pairs"]),
    ],
)
def test_a_test_or_unit_may_be_named_like_totals(sbstlab, tmp_path, text, options):
    (tmp_path / "m.csv").write_text(text)
    sbstlab("import", "csv", "m.csv", "--out", "s", *options)
    assert units_by_test(tmp_path / "s", "line", "name") == {"a": "mean", "sum": "total"}


def test_csv_faults_join_by_name_or_position(sbstlab, tmp_path):
    (tmp_path / "lines.csv").write_text('name,x,y\n"a,""1""",1,0\nb,0,1\n')
    (tmp_path / "faults.csv").write_text('name,bug\nnew,1\nb,1\n"a,""1""",0\n')
    (tmp_path / "bare.csv").write_text("0,1\n1,1\n0,0\n")
    sbstlab("import", "csv", "lines.csv", "--out", "s")
    sbstlab("import", "csv", "faults.csv", "--as", "faults", "--out", "s")
    sbstlab("import", "csv", "bare.csv", "--as", "mutant", "--out", "s")
    files = content(tmp_path / "s")
    assert (files["line.txt"], files["faults.txt"], files["mutant.txt"]) == (
        b"1\n2\n\n",
        b"\n1\n1\n",
        b"2\n1 2\n\n",
    )
    assert (
        sbstlab("prioritize", "s", "--method=additional", "--set=ties=first").stdout
        == 'a,"1"\nb\nnew\n'
    )


def test_sir_follows_labels_not_order(sbstlab, tmp_path):
    blocks = [
        f"unitest{test}:\nv1:\n   {int(test == 10)}\nv10:\n   {int(test == 2)}\n"
        for test in sorted(range(11), key=str)
    ]
    inputs = "".join(f" -n {test}\n" for test in range(11))
    (tmp_path / "matrix").write_text(
        "  2 listversions\n  11 listtests\n" + inputs + "".join(blocks)
    )
    sbstlab("import", "sir", "matrix", "--out", "s")
    assert content(tmp_path / "s") == {
        "faults.txt": b"\n\n10" + b"\n" * 8 + b"1\n",
        "inputs.txt": inputs.encode(),
    }


@pytest.mark.parametrize(
    ("name", "faults"),
    [
        ("fault_matrix_key_tc.pickle", {2: [5, 6], 1: [6]}),
        ("fault_matrix.pickle", {5: [2], 6: [1, 2]}),
    ],
)
def test_fast(sbstlab, tmp_path, name, faults):
    (tmp_path / "p_v1").mkdir()
    (tmp_path / "p_v1/p-line.txt").write_text("2 1 1 \n3 \n")
    (tmp_path / "p_v1/p-bbox.txt").write_text("a\\n\nb\n")
    (tmp_path / "p_v1" / name).write_bytes(pickle.dumps(faults, protocol=0))
    sbstlab("import", "fast", "p_v1", "--out", "s")
    assert content(tmp_path / "s") == {
        "line.txt": b"1 2\n3\n",
        "inputs.txt": b"a\\\\n\nb\n",
        "faults.txt": b"6\n5 6\n",
    }


@pytest.mark.parametrize(
    ("tool", "text", "complaint"),
    [
        ("lcov", "TN:\nSF:a.c\nDA:x,1\n", "bad:3: expected a whole number"),
        ("lcov", "TN:\nSF:a.c\nDA:1,1\n", "bad:3: the file ends before"),
        ("gcov", '{"files": [', "bad: this is not what gcov"),
        ("jacoco", "<report>\n<package>\n</report>", "bad:3:"),
        ("jacoco", "\n<coverage/>", "bad:2: expected <report>"),
        ("junit", '<testsuite>\n<testcase name="a" time="soon"/></testsuite>', "bad:2: 'soon'"),
        ("coverage.py", "words " * 50, "bad: cannot read it as a data file"),
        ("csv", "test,a,b\nt,1,0\nu,1\n", "bad:3: this row has 2 cells"),
        ("csv", "test,a,b\nt,1,0\nu,1,?\n", "bad:3: '?' in column 3"),
        ("csv", "0,1\n1,1\n1,0\no,1\n", "bad:4: 'o' in column 1"),
        ("csv", "test,unit\nt,17\n", "use --pairs"),
        ("csv", "t,5,0\nu,1,2\n", "bad:1: this row could be a header or counts"),
        ("sir", "1 listversions\n2000000000 listtests\na\n", "bad:3: the matrix ends early"),
    ],
)
def test_bad_files_are_named_and_write_nothing(sbstlab, tmp_path, tool, text, complaint):
    (tmp_path / "bad").write_text(text)
    assert complaint in sbstlab("import", tool, "bad", "--out", "s", expect=2).stderr
    assert not (tmp_path / "s").exists()


def test_an_import_loses_nothing_unasked(sbstlab, tmp_path):
    shutil.copytree(REPORTS / "lcov", tmp_path / "lcov")
    again = ["import", "lcov", "lcov", "--out", "s", *ROOT]
    sbstlab(*again)
    before = content(tmp_path / "s")
    assert "--replace" in sbstlab(*again, expect=2).stderr
    strangers = sbstlab("import", "junit", REPORTS / "junit/pytest.xml", "--out", "s", expect=2)
    assert "no imported test" in strangers.stderr
    sbstlab(*again, "--replace")
    assert content(tmp_path / "s") == before
    (tmp_path / "s/changed.txt").write_text("1\n")
    assert "changed.txt" in sbstlab(*again, "--replace", expect=2).stderr
