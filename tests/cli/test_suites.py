"""The suite studies and their one-shot commands, on the shipped suite."""

import difflib
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD, SOURCE, Program

CRON = SOURCE / "subjects" / "cron"
MEASURE = CRON / "program" / "measure.py"


def rows_of(name):
    return [set(line.split()) for line in (CRON / name).read_text().splitlines()]


def numbers(done):
    return [int(name.removeprefix("t")) for name in done.stdout.split()]


def apfd(order):
    faults = rows_of("faults.txt")
    first = {f: position for position, t in reversed([*enumerate(order, 1)]) for f in faults[t - 1]}
    return 1 - sum(first.values()) / (len(order) * len(first)) + 1 / (2 * len(order))


@pytest.mark.parametrize("name", ["prioritization", "selection", "reduction"])
def test_example_specs_run_and_report(sbstlab, tmp_path, name):
    sbstlab("run", SOURCE / "configs" / f"{name}.yaml", "--out", "out", "--set", "seeds=3")
    assert {row["status"] for row in sbstlab.export("out")} == {"ok"}
    assert (tmp_path / "out/report/index.html").exists()


def test_one_shot_gives_the_studys_answer_at_any_thread_count(sbstlab, tmp_path):
    (tmp_path / "s.yaml").write_text(
        "name: s\nstudy: prioritization\nsubjects: [cron]\nseeds: [7, 8]\n"
        "methods: [additional, art, fast, {method: cluster, algorithm: k-means}]\n"
    )
    for threads in [1, 4]:
        sbstlab("run", "s.yaml", "--out", threads, "--threads", threads, "--no-report")
    assert sbstlab.export("1") == sbstlab.export("4")
    for row in sbstlab.export("1"):
        extra = ["--set", "algorithm=k-means"] if row["method"] == "cluster" else []
        done = sbstlab(
            "prioritize", "cron", "--method", row["method"], "--seed", row["seed"], *extra
        )
        assert sorted(numbers(done)) == list(range(1, 201))
        assert apfd(numbers(done)) == pytest.approx(float(row["apfd"]), abs=1e-12)


def test_an_order_is_stored_with_the_size_of_its_suite(sbstlab, tmp_path):
    for name, text in [("line", "1 2\n2 5\n\n\n"), ("faults", "7\n8\n\n\n"), ("changed", "9 9\n")]:
        (tmp_path / f"{name}.txt").write_text(text)
    (tmp_path / "s.yaml").write_text("{study: prioritization, subjects: [.], methods: [total]}")
    sbstlab("run", "s.yaml", "--out", "out", "--no-report")
    row = sbstlab.export("out")[0]
    sizes = ["suite_tests", "suite_units", "suite_faults", "changed_units"]
    assert [row[size] for size in sizes] == ["4", "3", "2", "1"]


def test_select_by_ids(sbstlab):
    expected = [i for i, row in enumerate(rows_of("branch.txt"), 1) if row & {"1", "17"}]
    done = sbstlab("select", "cron", "--set", "unit=branch", "--changed", "1,17,9999")
    assert 0 < len(expected) < 200
    assert numbers(done) == expected
    assert "no test covers 1 of the 3" in done.stderr


def test_selection_keeps_every_test_whose_output_changes(sbstlab):
    measure = runpy.run_path(str(MEASURE))
    source = measure["SOURCE"]
    sizes = []
    for name, versions in {
        "faults.txt": [measure["edited"](source, edit) for edit in measure["FAULTS"]],
        "history.txt": [measure["edited"](source, edit) for edit in measure["EARLIER_FAULTS"]],
        "mutant.txt": measure["mutants"](),
    }.items():
        for number, version in enumerate(versions, 1):
            diff = difflib.unified_diff(
                source.splitlines(True), version.splitlines(True), "a/cron.c", "b/cron.c"
            )
            kept = set(numbers(sbstlab("select", "cron", "--diff", "-", input="".join(diff))))
            assert kept >= {i for i, row in enumerate(rows_of(name), 1) if str(number) in row}
            sizes.append(len(kept))
    assert min(sizes) < 10


def test_ignored_files_and_an_empty_diff_select_nothing(sbstlab):
    diff = "--- a/docs/a.md\n+++ b/docs/a.md\n@@ -1 +1 @@\n-a\n+b\n"
    assert len(numbers(sbstlab("select", "cron", "--diff", "-", input=diff))) == 200
    assert sbstlab("select", "cron", "--diff", "-", "--ignore", "*.md", input=diff).stdout == ""
    assert sbstlab("select", "cron", "--diff", "-", input="").stdout == ""


def test_reductions_keep_coverage_and_exact_keeps_fewest(sbstlab):
    rows = rows_of("line.txt")
    kept = {
        m: numbers(sbstlab("reduce", "cron", "--method", m))
        for m in ["greedy", "hgs", "exact", "random"]
    }
    for tests in kept.values():
        assert set().union(*(rows[test - 1] for test in tests)) == set().union(*rows)
        assert len(kept["exact"]) <= len(tests)


def test_optimal_says_when_it_is_only_greedy(sbstlab):
    assert "not proven" not in sbstlab("prioritize", "cron", "--method", "optimal").stderr
    assert (
        "not proven"
        in sbstlab("prioritize", "cron", "--method", "optimal", "--set", "steps=0").stderr
    )


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["prioritize", "cron", "--set", "tie=first"], "did you mean 'ties'"),
        (["prioritize", "cron", "--set", "unit=lines"], "did you mean 'line'"),
        (["prioritize", "cron", "--method", "hgs"], "unknown method"),
        (["prioritize", "./bad"], "line.txt:2: 'x'"),
        (["select", "cron", "--changed", "1,x"], "--changed: 'x'"),
        (["select", "cron", "--diff", "absent"], "absent: cannot read"),
        (["select", "cron", "--set", "unit=branch"], "not by branch"),
    ],
)
def test_bad_input_exits_2(sbstlab, tmp_path, arguments, complaint):
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/line.txt").write_text("1\n2 x\n")
    done = sbstlab(*arguments, expect=2)
    assert complaint in done.stderr
    assert done.stdout == ""


def test_a_submitted_job_brings_its_own_solver(sbstlab, tmp_path, export):
    (tmp_path / "spec.yaml").write_text(
        "{name: r, study: reduction, subjects: [cron], seeds: 1, methods: [exact]}"
    )
    sbstlab("submit", "spec.yaml", "--out", "out", "--dry-run")
    [job] = (tmp_path / "out/jobs").iterdir()
    frozen = Program(job / "bin/sbstlab", tmp_path, sbstlab.environment)
    frozen("run", job / "spec.yaml", "--out", "out", "--no-report")
    assert [row["status"] for row in export("out")] == ["ok"]


@pytest.mark.slow
def test_measuring_the_shipped_suite_again_gives_the_same_files(tmp_path):
    if subprocess.check_output(["gcc", "-dumpversion"], text=True).strip() != "12":
        pytest.skip("other releases of GCC count lines differently")
    subprocess.run([sys.executable, MEASURE, BUILD / "bin/sbstlab", tmp_path], check=True)
    for path in tmp_path.iterdir():
        assert path.read_text() == (CRON / path.name).read_text(), path.name


def recipe(start):
    """The shell block of docs/suites.md whose first line is that comment."""
    text = (SOURCE / "docs/suites.md").read_text()
    return re.search(rf"```sh\n(# {start}\n.*?)```", text, re.DOTALL)[1]


@pytest.mark.slow
def test_the_recipes_of_the_manual_run_tests_in_our_order(tmp_path):
    shutil.copytree(Path(__file__).parent / "reports/project", tmp_path, dirs_exist_ok=True)
    (tmp_path / "check_grade.py").rename(tmp_path / "test_grade.py")
    path = os.pathsep.join(
        [str(BUILD / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )

    def shell(script):
        return subprocess.run(
            ["bash", "-c", script],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        ).stdout

    shell("cmake -B build && cmake --build build\n" + recipe("Measure GoogleTest"))
    order = shell("sbstlab prioritize suite").splitlines()
    assert len(order) == 3
    assert re.findall(r"RUN +\] (.*)", shell(recipe("GoogleTest"))) == order
    assert re.findall(r"Start +\d+: (.*)", shell(recipe("CTest"))) == order

    shutil.copy(SOURCE / "examples/runners/suite_order.py", tmp_path)
    shell("rm -r suite\n" + recipe("Measure pytest").replace("mypackage", "grade"))
    order = shell("sbstlab prioritize suite").splitlines()
    assert len(order) == 5
    assert re.findall(r"^(.*) (?:PASSED|FAILED)", shell(recipe("pytest")), re.MULTILINE) == order
