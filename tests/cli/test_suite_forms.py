"""The files of suites and of importers give the same result however they were saved."""

import gzip
import pickle
import shutil
from pathlib import Path

import pytest

REPORTS = Path(__file__).parent / "reports"
FORMS = {
    "notepad": lambda text: text.rstrip("\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
}
SUITE = {
    "class.txt": "1\n2\n3\n1 2\n",
    "faults.txt": "\n7\n\n8\n",
    "history.txt": "\n\n1 2\n1\n",
    "costs.txt": "0.5\n2\n1.25\n9\n",
    "inputs.txt": "größe\nabcdef\n\nabcdeg\n",
    "tests.tsv": "größe\nb\nc\nd\n",
    "changed.txt": "3\n",
    "weights.txt": "1 0.25\n2 4\n3 0.5\n",
    "change.diff": "--- a/ü.c\n+++ b/ü.c\n@@ -5,0 +6 @@\n+x();\n",
    "locations.tsv": "id\tfile\tline\tlast_line\tunit\n2\tü.c\t4\t\tclass\n9\tü.c\t4\t8\tmethod\n",
    "classes.tsv": "class_id\tname\n1\tA\n2\tB\n3\tC\n",
    "features.tsv": "feature_id\tclass_id\tkind\n1\t1\tmethod\n2\t2\tmethod\n3\t3\tfield\n",
    "edges.tsv": "from\tto\n1\t3\n2\t3\n",
}
QUESTIONS = [
    "select",
    "prioritize",
    "prioritize --method bpn",
    "prioritize --method history",
    "prioritize --method art --set distance=edit",
    "prioritize --method total --set weight=supplied --set per_cost=true",
]
WRITTEN = {
    "csv": {"m": "test,größe,b\nü,1,0\nv,0,1\n"},
    "sir": {"m": "1 listversions\n1 listtests\n-ü\nunitest0:\nv1:\n 1\n"},
    "fast": {
        "p-line.txt": "1 2\n3\n",
        "p-bbox.txt": "ü\nb\n",
        "fault_matrix.pickle": pickle.dumps({5: [2]}, protocol=0).decode(),
    },
}


def save(folder, files, form=str.encode):
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(form(text))


def answers(sbstlab, files, form=str.encode):
    save(sbstlab.folder / "s", files, form)
    runs = [sbstlab(*question.split(), "./s") for question in QUESTIONS]
    return [(run.stdout, run.stderr) for run in runs]


def test_a_suite(sbstlab):
    clean = answers(sbstlab, SUITE)
    assert clean[0][0] == "b\nc\nd\n"
    for name, form in FORMS.items():
        assert answers(sbstlab, SUITE, form) == clean, name
    assert answers(sbstlab, {f"{name}.TXT": text for name, text in SUITE.items()}) == clean
    from_a_spreadsheet = {
        "class.txt": "Classes;\n1;\n2;\n3;\n1;2\n;\n",
        "costs.txt": "Seconds\n0,5\n2\n1,25\n9\n",
        "weights.txt": "Id;Weight\n1;0,25\n2;4\n3;0,5\n",
        "tests.tsv": "Our tests\t\n\t\nTest name\tOwner\ngröße\tx\nb\t\nc\t\nd\t\n\t\n",
        "locations.tsv": ";Unit;Last line;Line;File;ID\n;Class;;4;ü.c;2\n;Method;8;4;ü.c;9\n",
        "features.tsv": 'Class ID,Feature ID\n"1","1"\n,\n2,2\n3,3\n',
        "edges.tsv": "Calls;\nTo;From\n3;1\n3;2\n",
    }
    assert answers(sbstlab, SUITE | from_a_spreadsheet) == clean


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("faults.txt", b"bug1\n\nbug2\nbug1 bug2\n", "faults.txt:1: 'bug1' is not an id"),
        ("faults.txt", "\n7\n\n8\n".encode("utf-16-le"), "byte order mark"),
        ("tests.tsv", "a\nb\nc\nd".encode("utf-16-le"), "byte order mark"),
        ("tests.tsv", b"PK\3\4\24\0\6\0", "not text"),
        ("class.txt", "1\n2\n3\n1\u00a0234\n".encode(), "class.txt:4: '1\u00a0234' is not an id"),
        ("locations.tsv", b"id\tfile\tline\nx\ta.c\t4\n", "locations.tsv:2: 'x' is not an id"),
        ("costs.txt.txt", b"1\n1\n1\n1\n", "stands for the same as"),
    ],
)
def test_a_suite_that_cannot_be_read_says_why(sbstlab, name, content, complaint):
    save(sbstlab.folder / "s", SUITE)
    (sbstlab.folder / "s" / name).write_bytes(content)
    assert complaint in sbstlab("select", "./s", expect=2).stderr


@pytest.mark.parametrize("costs", [{}, {"costs.txt": "Seconds\n1\n2\n"}])
def test_a_header_above_names_alone_is_no_test(sbstlab, costs):
    save(sbstlab.folder / "s", {"tests.txt": "Test\na\nb\n"} | costs)
    assert sbstlab("reduce", "./s").stdout == "a\nb\n"


def reports_of(tool):
    files = [path for path in (REPORTS / tool).rglob("*") if path.is_file()]
    return WRITTEN.get(tool) or {
        str(path.relative_to(REPORTS / tool)).removesuffix(".gz"): (
            gzip.decompress(path.read_bytes()).decode() if tool == "gcov" else path.read_text()
        )
        for path in files
    }


@pytest.mark.parametrize("tool", ["lcov", "gcov", "jacoco", "junit", "csv", "sir", "fast"])
def test_what_is_imported(sbstlab, tmp_path, tool):
    files = reports_of(tool)

    def imported(form):
        save(tmp_path / "in", files, form)
        sbstlab("import", tool, "in/m" if "m" in files else "in", "--out", "s")
        written = {path.name: path.read_bytes() for path in (tmp_path / "s").iterdir()}
        shutil.rmtree(tmp_path / "s")
        return written

    clean = imported(str.encode)
    for name, form in FORMS.items():
        assert imported(form) == clean, name


def test_coverage_from_windows_meets_its_diff(sbstlab, tmp_path):
    (tmp_path / "all.info").write_text(
        "TN:f\nSF:C:\\work\\build\\..\\src\\a.c\nFN:1,4,f\nDA:2,1\nend_of_record\n"
        "TN:g\nSF:C:\\work\\src\\a.c\nFN:6,9,g\nDA:7,1\nend_of_record\n"
    )
    sbstlab("import", "lcov", "all.info", "--out", "s")
    diff = "--- a/src/a.c\n+++ b/src/a.c\n@@ -2,0 +3 @@\n+x();\n"
    assert sbstlab("select", "s", "--diff", "-", input=diff).stdout == "f\n"
