"""The generation study: budgets, reuse, function influence, and the same results everywhere."""

import shutil

import pytest
from c_subjects import generate, write_subject
from conftest import SOURCE

ALL_METHODS = "[random, ga, {method: ga, label: reuse, reuse: both}, function-influence]"

# Qian et al.'s Figure 1. Version 2 adds one `if` to func1.
FIGURE_1 = """
void func3(void) {}
void func2(int again);
void func4(void) { func3(); }
void func2(int again) { if (!again) return; func3(); func4(); func2(0); }
void f(int x) { %s func2(1); }
"""


def two_versions(folder, before, after, old_tests, manifest=""):
    write_subject(folder, after, f"previous: [old.c]\nprevious_tests: old.csv\n{manifest}")
    (folder / "old.c").write_text(before)
    (folder / "old.csv").write_bytes(old_tests.encode())
    return folder


def test_analyze_gives_the_papers_example(sbstlab, tmp_path):
    subject = two_versions(tmp_path / "s", FIGURE_1 % "", FIGURE_1 % "if (x) x++;", "x\n1\n")
    lines = [" ".join(line.split()) for line in sbstlab("analyze", subject).stdout.splitlines()]
    # Change, keywords, calls, ML, FCR, FC, FRD, FMR, and FI at FTR = 1.
    assert "f modified 3 1 1 0.1667 0.1667 3 0.7500 0.6625" in lines
    assert "func2 similar 4 2 2 0.3333 0.1667 2 0.0000 0.4000" in lines
    assert "func3 similar 2 2 3 0.3333 0.1111 0 0.0000 0.3833" in lines
    assert "func4 similar 2 1 3 0.1667 0.0556 1 0.0000 0.3667" in lines
    assert "Critical function sequence: func2, func3, f, func4" in lines
    assert "func2 -> func3, func4, func2" in lines


def test_keyword_traversal_guides_function_influence(sbstlab, tmp_path):
    """Each right bit passes one more keyword, and there is no other hint."""
    steps = "".join(f"if (x >> {bit} & 1) " for bit in range(24))
    code = f"int f(int x) {{ {steps} return 1; return 0; }}"
    subject = write_subject(tmp_path / "s", code, f"inputs: {{x: [0, {2**24 - 1}]}}")
    weights = "[{fc: 0, fmr: 0, ftr: 1}, {fc: 1, fmr: 0, ftr: 0}]"
    methods = (
        f"[{{method: function-influence, ftr: function, mutation_rate: 0.5, weights: {weights}}}]"
    )
    runs = generate(sbstlab, subject, methods, "seeds: 3")
    assert [run["solved"] for run in runs] == [1, 1, 1, 0, 0, 0]


OLD = """
static int rare(double x, const char *s) { return x == 0.001 && s[0] == ',' ? 1 : 0; }
int f(int a, double x, const char *s) { if (a == 31337) return rare(x, s); return 0; }
"""
NEW = OLD.replace("if (a == 31337)", "if (a == 5) return 2; if (a == 31337)")
RANGES = "inputs: {x: [-100, 100]}"
OLD_TESTS = 'a,x,s\n31337,0.001,",b"\n31337,1,\n5,0,z\n'


@pytest.mark.parametrize(
    "table",
    [
        OLD_TESTS,
        "\ufeffOld tests\r\n\r\nS;X;A;expected\r\n,b;1e-3;31337;1\r\n;1;31337;0\r\n\r\nz;0;5;0\r\n",
        OLD_TESTS.partition("\n")[2],
    ],
    ids=["clean", "spreadsheet", "no header"],
)
def test_old_tests_are_replayed_exactly(sbstlab, tmp_path, table):
    subject = two_versions(tmp_path / "s", OLD, NEW, table, RANGES)
    methods = "[{method: ga, reuse: replay, reusable: [similar, all]}, random]"
    similar, every, none = generate(sbstlab, subject, methods)
    assert similar.inputs[0] == {"a": 31337, "x": 0.001, "s": ",b"}
    # The third test reaches only the modified function.
    assert (similar["old_tests"], similar["reused"], every["reused"]) == (3, 2, 3)
    assert (similar["coverage_after_reuse"], every["coverage_after_reuse"]) == (5 / 8, 6 / 8)
    assert [test["evaluations"] for test in every.tests[:3]] == [1, 2, 3]
    assert none.row["old_tests"] == ""


@pytest.mark.parametrize(
    "row, expected", [("1,500,a", "-100 to 100"), ("one,1,a", "'one'"), ("1,,a", "no value for x")]
)
def test_a_wrong_old_test_names_its_line(sbstlab, tmp_path, row, expected):
    subject = two_versions(tmp_path / "s", OLD, NEW, f"a,x,s\n1,1,a\n{row}\n", RANGES)
    message = sbstlab("analyze", subject, expect=2).stderr
    assert "old.csv:3" in message and expected in message


def test_mating_spreads_what_old_tests_know(sbstlab, tmp_path):
    before = "static int key(int a) { return a * 40503 == 40503 * 7654321 ? 1 : 0; }\n"
    before += "int f(int a, unsigned char b) { if (key(a)) { %s return 1; } return 0; }"
    subject = two_versions(
        tmp_path / "s", before % "", before % "if (b > 240) return 2;", "a,b\n7654321,0\n"
    )
    runs = generate(sbstlab, subject, "[{method: ga, reuse: [mate, replay]}]", "seeds: 3")
    assert [run["solved"] for run in runs] == [1, 1, 1, 0, 0, 0]


def test_budgets_and_stopping(sbstlab):
    def counts(more):
        return [
            (run["evaluations"], run["generations"], run["solved"], run.tests)
            for run in generate(sbstlab, "twenty-four", "[random]", f"seeds: [2]\n{more}")
        ][0]

    evaluations, generations, solved, tests = counts("budget: {generations: 900}")
    assert solved and evaluations == tests[-1]["evaluations"]
    assert generations == (evaluations - 1) // 100
    last = int(generations) + 3
    assert counts(f"budget: {{generations: {last}}}\nstop: all")[:3] == (100 * last + 100, last, 0)
    assert counts(f"budget: {{generations: {last}}}\nstop: budget")[1:] == (last, 1, tests)
    assert counts("budget: {evaluations: 250}") == (
        250,
        2,
        0,
        [test for test in tests if test["evaluations"] <= 250],
    )


def test_export_is_the_same_on_any_threads_and_ranks(sbstlab, tmp_path):
    (tmp_path / "spec.yaml").write_text(
        "study: generation\nsubjects: [triangle, time-difference, twenty-four, magic-square]\n"
        f"methods: {ALL_METHODS}\nseeds: 3\nbudget: {{evaluations: 1234}}\n"
    )
    sbstlab("run", "spec.yaml", "--no-report", "--out", "one", "--threads", 1)
    sbstlab("run", "spec.yaml", "--no-report", "--out", "eight", "--threads", 8)
    sbstlab("run", "spec.yaml", "--no-report", "--out", "ranks", ranks=3)
    rows = sbstlab.export("one")
    assert rows == sbstlab.export("eight") == sbstlab.export("ranks")
    assert len(rows) == 48 and max(int(row["evaluations"]) for row in rows) == 1234
    sbstlab("replay", "eight", rows[-1]["id"])


def test_feasible_lists_what_an_exhaustive_search_covers(sbstlab, tmp_path):
    subject = shutil.copytree(SOURCE / "subjects" / "twenty-four", tmp_path / "twenty-four")
    shipped = (subject / "feasible.csv").read_text()
    (subject / "feasible.csv").write_text("")
    done = sbstlab("feasible", subject)
    assert done.stdout == shipped and "No input covers another" in done.stderr


def test_feasible_finds_exact_values_among_too_many_inputs(sbstlab, tmp_path):
    code = "int f(long a, double x) { return a == 0x123456789abcdef && x == -0.3 ? 1 : 2; }"
    done = sbstlab("feasible", write_subject(tmp_path / "s", code), "--evaluations", 4000)
    assert f"{0x123456789ABCDEF},-0.3" in done.stdout
    assert "4 of 4 targets are feasible. Not every input was tried" in done.stderr


def test_a_cached_subject_needs_no_instrumenter(sbstlab, tmp_path):
    subject = write_subject(tmp_path / "s", "int f(int a) { return a > 0 ? 1 : 2; }")
    expected = sbstlab("analyze", subject).stdout
    (tmp_path / "bin").mkdir()
    sbstlab.path = shutil.copy(sbstlab.path, tmp_path / "bin")
    assert sbstlab("analyze", subject).stdout == expected


def test_the_quickstart_prints_its_tables(sbstlab):
    quickstart = SOURCE / "configs" / "quickstart.yaml"
    smaller = ("--set", "seeds=4", "--set", "budget.generations=10")
    output = sbstlab("run", quickstart, *smaller).stdout
    for expected in ("magic-square", "A12", "Z passes", "Weight sensitivity", "Best setting"):
        assert expected in output


def test_versions_with_their_own_flags_and_parameters(sbstlab, tmp_path):
    before = "int f(short y, void (*log)(void)) { return y == YEAR ? 1 : 0; }"
    after = "int f(int year) { return year == YEAR + NEW ? 1 : 0; }"
    manifest = "cflags: -DYEAR=4000 -DNEW=242\nprevious_cflags: -DYEAR=7\ninputs: {year: [0, 1e5]}"
    subject = two_versions(tmp_path / "s", before, after, "y\n4242\n7\n", manifest)
    (run,) = generate(sbstlab, subject, "[{method: ga, reuse: replay, reusable: all}]")
    assert run.inputs == [{"year": 4242}, {"year": 7}] and run["coverage_after_reuse"] == 1
