"""The loaders and the SciPy script in analysis/."""

import io
import subprocess
import sys

import pandas as pd
import pytest
from conftest import SOURCE

ANALYSIS = SOURCE / "analysis"
SEARCH = """
study: generation
subjects: [triangle, time-difference, {path: triangle, name: again}]
seeds: 24
budget: {generations: 25}
methods:
  - {method: random, label: 随机}
  - {method: ga, population: [20, 60]}
  - {method: function-influence, label: "=FI", population: 30, weights: {simplex: 0.25}}
"""
DRAWS = """
study: synthetic
subjects: [{path: plain, name: a}, {path: plain, name: b}, {path: plain, name: c}]
seeds: 8
methods:
  - {method: trivial, label: 随机}
  - {method: work, x: [-0.9, -0.7], rows: 2, note: é}
analysis: {metrics: [value, count]}
"""


def run(program, spec):
    (program.folder / "spec.yaml").write_text(spec)
    program("run", "spec.yaml", "--out", "out", "--no-report")
    program("report", "out", "--no-figures")
    return program.folder / "out"


def recompute(folder):
    words = [sys.executable, ANALYSIS / "recompute.py", folder]
    return subprocess.run(words, capture_output=True, text=True)


def exported(program):
    return pd.read_csv(io.StringIO(program("export", "out").stdout), dtype={"id": str})


def test_scipy_agrees_on_capped_searches(sbstlab):
    done = recompute(run(sbstlab, SEARCH))
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split()[0].replace(",", "")) > 1000


def test_a_setting_that_a_design_repeats_counts_once(sbstlab):
    design = "{kind: latin-hypercube, points: 8, vary: {encoding: [binary, value]}}"
    folder = run(
        sbstlab,
        "{study: generation, subjects: [triangle], seeds: 4, budget: {generations: 2},"
        f" methods: [random, {{method: ga, design: {design}}}]}}",
    )
    assert list(pd.read_csv(folder / "report/tables/tests-coverage.csv")["n"]) == [4, 4]
    assert "unfinished" not in (folder / "report/report.md").read_text()
    done = recompute(folder)
    assert done.returncode == 0, done.stdout + done.stderr


def test_scipy_agrees_on_exact_tests_and_notices_a_wrong_number(synthetic):
    folder = run(synthetic, DRAWS)
    done = recompute(folder)
    assert done.returncode == 0, done.stdout + done.stderr
    path = folder / "report/tables/tests-value.csv"
    tests = pd.read_csv(path)
    tests.loc[1, "Mann-Whitney p"] *= 1.001
    tests.to_csv(path, index=False)
    done = recompute(folder)
    assert done.returncode == 1
    assert "a, work x=-0.7: Mann-Whitney p" in done.stdout


def test_pandas_loader_equals_export(synthetic, monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS)
    from load_results import load_details, load_runs

    folder = run(synthetic, DRAWS)
    runs = load_runs(folder)
    expected = exported(synthetic).drop(columns="param.flip")
    pd.testing.assert_frame_equal(runs.drop(columns="param.flip"), expected, check_dtype=False)
    steps = load_details(folder, "steps").join(runs, on="run")
    assert set(steps["method"]) == {"work"}
    assert list(steps["note"][:3]) == ["é0", "é1", "é2"]


@pytest.mark.slow
def test_r_loader_equals_export(synthetic):
    run(synthetic, DRAWS)
    script = """
        source(commandArgs(TRUE))
        runs <- load_runs("out")
        steps <- load_details("out", "steps")
        stopifnot(all(runs$method[steps$run] == "work"), steps$note[1] == "\\u00e90")
        write.csv(runs, na = "", row.names = FALSE)"""
    (synthetic.folder / "check.R").write_text(script)
    text = subprocess.check_output(
        ["Rscript", "check.R", ANALYSIS / "load_results.R"],
        cwd=synthetic.folder,
        env=synthetic.environment | {"LC_ALL": "C.UTF-8"},
        encoding="utf-8",
    )
    loaded = pd.read_csv(io.StringIO(text), dtype={"id": str})
    pd.testing.assert_frame_equal(loaded, exported(synthetic), check_like=True)
