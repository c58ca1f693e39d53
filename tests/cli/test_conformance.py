"""What every registered method of generation and optimization must do, the examples included."""

import json
import re

import pytest
from c_subjects import write_subject
from conftest import SOURCE
from objectives import FUNCTIONS, run_spec, solution

EXAMPLES = SOURCE / "examples" / "plugin"
PLUGINS = {
    "generation": [str(EXAMPLES / "hill_climbing.cpp")],
    "optimization": [str(EXAMPLES / "differential_evolution.cpp")],
}
CONDITIONS = [
    "a > b",
    "a == b + 3",
    "b % 7 == 2",
    "x < -50.5",
    "wide > 4000000000000000000",
    "a == 1000",
    "a > 1000",
]
# The loop makes a generation long enough to be shared among threads.
BRANCHES = f"""
int f(int a, int b, double x, long wide) {{
    volatile int n = 0;
    while (n < 400) ++n;
    {" ".join(f"if ({condition}) ++n;" for condition in CONDITIONS)}
    return n;
}}"""
RANGES = "inputs: {a: [-5, 1000], b: [0, 1000], x: [-100, 100]}"
# A call of strtol puts it in the sandbox.
SANDBOXED = """
#include <stdlib.h>
int f(char digit) { char text[2] = {digit, 0}; return strtol(text, 0, 10) > 4 ? 1 : 0; }"""


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    write_subject(folder / "branches", BRANCHES, RANGES)
    write_subject(folder / "sandboxed", SANDBOXED)
    write_subject(folder / "no-input", "int g; int f(void) { return g ? 1 : 0; }")
    write_subject(folder / "no-branch", "int f(int x) { return x; }")
    return {path.name: str(path) for path in folder.iterdir()}


def run_all(sbstlab, study, **spec):
    plugin = ["--plugin", *PLUGINS[study]]
    listing = sbstlab("list", "methods", "--study", study, *plugin).stdout
    names = re.findall(r"^    ([a-z][\w+-]*): ", listing, re.MULTILINE)
    assert {"random", "ga", "iag-abc"} < set(names)
    rows = run_spec(sbstlab, study=study, plugins=PLUGINS[study], methods=names, **spec)
    assert {row["method"] for row in rows} == set(names)
    return rows


def spec_for(study, subjects, *names):
    chosen = [subjects.get(name, name) for name in names] if study == "generation" else None
    one = {"path": "sphere", "name": "line", "dimensions": 1}
    return {"subjects": chosen or ["rastrigin-rotated", one], "stop": "budget"}


@pytest.mark.parametrize("study", PLUGINS)
def test_a_seed_gives_one_result_at_any_thread_count(sbstlab, subjects, study):
    spec = spec_for(study, subjects, "branches", "triangle") | {"budget": {"evaluations": 3000}}
    alone = run_all(sbstlab, study, out="alone", threads=1, seeds=2, **spec)
    # With more threads than runs, the spare ones join in each run.
    assert run_all(sbstlab, study, out="many", threads=64, seeds=2, **spec) == alone
    for first, second in zip(alone[::2], alone[1::2], strict=True):
        table = "tests table" if study == "generation" else "progress table"
        assert first[table] != second[table], first["method"]


@pytest.mark.parametrize("study", PLUGINS)
def test_the_budget_is_spent_and_never_exceeded(sbstlab, subjects, study):
    spec = spec_for(study, subjects, "branches", "triangle", "no-input", "no-branch")
    for row in run_all(sbstlab, study, budget={"evaluations": [1, 101, 1277]}, **spec):
        assert row["evaluations"] == row["budget.evaluations"], row
    for row in run_all(sbstlab, study, budget={"generations": [0, 1, 25]}, **spec):
        assert row["generations"] == row["budget.generations"], row
        assert int(row["evaluations"]) > int(row["generations"]), row


def test_claimed_coverage_is_that_of_the_archived_inputs(sbstlab, subjects):
    spec = {"subjects": [subjects["branches"]], "budget": {"evaluations": [30, 3000]}}
    for row in run_all(sbstlab, "generation", **spec):
        # The loop's two outcomes come with any input.
        covered = {"goes on", "ends"}
        tests = row["tests table"]
        for text, claimed in zip(tests["input"], tests["coverage"], strict=True):
            values = json.loads(text)
            assert -5 <= values["a"] <= 1000 and 0 <= values["b"] <= 1000, row
            covered |= {(condition, eval(condition, values)) for condition in CONDITIONS}
            assert claimed == len(covered) / (2 + 2 * len(CONDITIONS)), row
        assert float(row["coverage"]) == tests["coverage"][-1]
        assert tests["evaluations"][-1] <= int(row["evaluations"])


def test_every_method_covers_a_sandboxed_subject(sbstlab, subjects):
    spec = {"subjects": [subjects["sandboxed"]], "budget": {"evaluations": 3000}}
    for row in run_all(sbstlab, "generation", **spec):
        digits = [json.loads(text)["digit"] for text in row["tests table"]["input"]]
        assert sorted(chr(digit % 256) in "56789" for digit in digits) == [False, True], row


def test_every_method_runs_on_a_whole_program(sbstlab):
    spec = {"subjects": ["tally"], "stop": "budget", "budget": {"evaluations": 230}}
    rows = run_all(sbstlab, "generation", threads=1, **spec)
    assert run_all(sbstlab, "generation", out="many", threads=24, **spec) == rows
    assert all(row["evaluations"] == "230" and float(row["coverage"]) > 0.3 for row in rows)


def test_the_claimed_best_is_the_value_at_the_stored_point(sbstlab):
    spec = {"subjects": list(FUNCTIONS), "budget": {"evaluations": [1, 3000]}}
    for row in run_all(sbstlab, "optimization", **spec):
        function, bound = FUNCTIONS[row["subject"]]
        assert len(solution(row)) == 30 and max(abs(solution(row))) <= bound
        assert float(row["best"]) == pytest.approx(function(solution(row)), rel=1e-12), row
        assert row["progress table"]["error"][-1] == float(row["best"])
