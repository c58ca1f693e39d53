"""The study optimization: its functions, its measures, timing, and its report."""

import csv
import shutil
import subprocess

import numpy as np
import pytest
from c_subjects import write_subject
from conftest import BUILD
from objectives import FUNCTIONS, run_spec, solution


def sized(name, dimensions, **keys):
    return {"path": name, "name": f"{name}-{dimensions}", "dimensions": dimensions, **keys}


def test_functions_are_right_in_any_number_of_dimensions(sbstlab):
    subjects = [sized(name, size) for name in FUNCTIONS for size in (1, 2, 3, 4, 5, 11)]
    subjects.remove(sized("rosenbrock", 1))
    for row in run_spec(sbstlab, subjects=subjects, methods=["random"], budget={"evaluations": 2}):
        name, _, size = row["subject"].rpartition("-")
        assert len(solution(row)) == int(size)
        assert float(row["best"]) == pytest.approx(FUNCTIONS[name][0](solution(row)), rel=1e-12)


def test_a_name_may_be_typed_as_the_papers_print_it(sbstlab):
    spec = {"methods": ["random"], "budget": {"evaluations": 2}}
    typed = run_spec(sbstlab, out="typed", subjects=["Rastrigin-Shifted"], **spec)
    assert typed == run_spec(sbstlab, subjects=["rastrigin-shifted"], **spec)


def test_moved_forms_share_an_optimum_away_from_the_centre(sbstlab):
    names = ["sphere-shifted", "sphere-rotated", "rastrigin-shifted", "rastrigin-rotated"]
    subjects = [sized(name, 5) for name in names]
    subjects.append(sized("sphere-shifted", 5, instance=2) | {"name": "other"})
    rows = run_spec(sbstlab, subjects=subjects, methods=["abc", "random"])
    sphere, turned, rastrigin, _, other = (solution(row) for row in rows[::2])
    assert 10 < max(abs(sphere)) <= 80
    assert turned == pytest.approx(sphere, abs=1e-6)
    assert max(abs(other - sphere)) > 10

    def as_if_only_shifted(row, name, optimum):
        plain = FUNCTIONS[name][0](solution(row) - optimum)
        return float(row["best"]) == pytest.approx(plain, rel=1e-6)

    # A rotation keeps distances, which are all that the sphere sees.
    assert as_if_only_shifted(rows[3], "sphere", sphere)
    assert as_if_only_shifted(rows[5], "rastrigin", rastrigin)
    assert not as_if_only_shifted(rows[7], "rastrigin", rastrigin)


def test_precision_is_reached_at_the_evaluation_named(sbstlab):
    spec = {"subjects": ["sphere"], "methods": ["iag-abc"], "precision": 0.5}
    (whole,) = run_spec(sbstlab, **spec)
    (stopped,) = run_spec(sbstlab, stop="precision", **spec)
    needed = int(whole["evaluations_to_precision"])
    assert (whole["evaluations"], stopped["evaluations"]) == ("100000", str(needed))
    before, at = run_spec(sbstlab, budget={"evaluations": [needed - 1, needed]}, **spec)
    assert float(before["best"]) > 0.5 >= float(at["best"]) == float(stopped["best"])
    assert (before["solved"], at["solved"]) == ("0", "1")
    assert before["evaluations_to_precision"] == str(needed - 1)


def test_only_exclusive_timing_stores_times(sbstlab):
    spec = {"subjects": ["sphere"], "methods": ["abc"], "seeds": 3}
    plain = run_spec(sbstlab, **spec)
    assert not {"cpu", "cpu_seconds", "seconds_to_precision"} & set(plain[0])
    timed = run_spec(sbstlab, timing="exclusive", **spec)
    assert [row["best"] for row in timed] == [row["best"] for row in plain]
    with open("/proc/cpuinfo") as info:
        assert f": {timed[0]['cpu']}" in info.read()
    for row in sbstlab.export("out", times=True):
        cpu = float(row["cpu_seconds"])
        assert 0 < float(row["seconds_to_precision"]) < cpu < 1.1 * float(row["seconds"])
    assert "matches" in sbstlab("replay", "out", timed[0]["id"]).stdout
    report = sbstlab("report", "out", "--no-figures").stdout
    assert timed[0]["cpu"] in " ".join(report.split())


def test_cpu_time_counts_a_sandboxed_subject_and_not_its_sleep(sbstlab, tmp_path):
    code = """#include <time.h>
    #include <unistd.h>
    int f(int x) { while (clock() < CLOCKS_PER_SEC / 50) {} return usleep(100000); }"""
    write_subject(tmp_path / "s", code, "step_limit: 1e9")
    spec = {"subjects": ["./s"], "methods": ["random"], "budget": {"evaluations": 2}}
    (row,) = run_spec(sbstlab, study="generation", timing="exclusive", stop="budget", **spec)
    assert 0.04 <= float(row["cpu_seconds"]) < 0.2


def test_the_report_leads_with_the_best_value_and_draws_convergence(sbstlab, tmp_path):
    table = {"name": "own", "metrics": ["best"], "statistics": ["mean", "variance"]}
    spec = {"subjects": ["sphere"], "methods": ["ga", "abc"], "seeds": 5}
    rows = run_spec(sbstlab, analysis={"tables": [table]}, **spec)
    assert sbstlab("report", "out").stdout.partition("Findings")[2].split()[1].startswith("best")
    with open(tmp_path / "out/report/tables/own.csv") as file:
        cells = [cell for line in list(csv.reader(file))[1:] for cell in line]
    numbers = [float(cell) for cell in cells if cell[:1].isdigit()]
    best = [float(row["best"]) for row in rows if row["method"] == "abc"]
    for wanted in (np.mean(best), np.var(best, ddof=1)):
        assert pytest.approx(wanted, rel=1e-9, abs=0) in numbers
    script = (tmp_path / "out/report/figures/curve-error.gp").read_text()
    assert "\nset logscale y" in script and "unset logscale x" in script


@pytest.mark.parametrize(
    ("subject", "message"),
    [
        ("spere", "did you mean 'sphere'"),
        ("triangle", "unknown objective 'triangle'"),
        ("{path: sphere, dimensions: 0}", "dimensions"),
        ("{path: rosenbrock, dimensions: 1}", "dimensions"),
        ("{path: sphere-rotated, dimensions: 5000}", "1000"),
        ("{path: sphere, range: [3, 1]}", "range"),
        ("{path: sphere, instance: 2}", "only the shifted and rotated"),
    ],
)
def test_a_wrong_subject_is_refused(sbstlab, tmp_path, subject, message):
    (tmp_path / "s.yaml").write_text(f"study: optimization\nmethods: [ga]\nsubjects: [{subject}]\n")
    errors = sbstlab("plan", "s.yaml", expect=2).stderr
    assert "s.yaml:3" in errors and message in errors


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu-user")
def test_a_cpu_without_avx_or_fma_gives_the_same_bits(sbstlab, tmp_path):
    if "SBSTLAB_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a sanitizer does not run under qemu")
    shared = ["iaga", "iag-abc", "bacterial-foraging", {"method": "abc", "limit": 5}]
    for spec in (
        {
            "subjects": [*FUNCTIONS, "ackley-rotated"],
            "methods": [*shared, {"method": "ga", "mutation_per": ["individual", "gene"]}],
        },
        {"study": "generation", "subjects": ["triangle"], "methods": [*shared, "surrogate"]},
    ):
        shutil.rmtree(tmp_path / "old", ignore_errors=True)
        here = run_spec(sbstlab, budget={"evaluations": 7000}, **spec)
        words = sbstlab.words(["run", "spec.yaml", "--out", "old", "--no-report"])
        old = ["qemu-x86_64", "-cpu", "core2duo", *words]
        subprocess.run(old, cwd=tmp_path, env=sbstlab.environment, check=True)
        assert run_spec(sbstlab, out="old", budget={"evaluations": 7000}, **spec) == here
