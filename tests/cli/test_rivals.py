"""What makes each of the papers' generation methods that method. See also tests/search."""

import itertools
import statistics

import pytest
from c_subjects import generate, write_subject
from conftest import SOURCE

# Every input is the first to cover its own case, so the archive shows all that was executed.
CASES = "".join(f"case {x}: return {x * x};" for x in range(256))
SWITCH = f"int f(unsigned char x) {{ switch (x) {{ {CASES} }} return -1; }}"


def least_hamming_distance(run):
    values = [test["x"] for test in run.inputs]
    return min((a ^ b).bit_count() for a, b in itertools.combinations(values, 2))


def test_negative_selection_keeps_inputs_apart(sbstlab, tmp_path):
    subject = write_subject(tmp_path / "s", SWITCH)
    strict = "method: negative-selection, retries: 1000, population: 4, elitism: 0"
    methods = f"[{{{strict}, self: generation, radius: [1, 2]}}, {{method: ga, population: 4}}]"
    runs = generate(sbstlab, subject, methods, "seeds: 3\nbudget: {evaluations: 10}")
    assert [run["tests"] for run in runs[:6]] == [10] * 6
    assert min(map(least_hamming_distance, runs[:3])) == 2
    assert min(map(least_hamming_distance, runs[3:6])) == 3
    assert max(run["tests"] for run in runs[6:]) < 10


def test_the_surrogate_executes_a_fifth_and_its_training_pays(sbstlab, tmp_path):
    code = "int f(int a, int b, int c, int d) { return a + 2 * b - c - d > 2960 ? 1 : 0; }"
    ranges = ", ".join(f"{name}: [0, 1023]" for name in "abcd")
    subject = write_subject(tmp_path / "s", code, f"inputs: {{{ranges}}}")
    methods = "[{method: surrogate, epochs: [50, 0], patience: 1000}]"
    runs = generate(sbstlab, subject, methods, "seeds: 21\nbudget: {generations: 300}")
    for run in runs:
        assert run["evaluations"] <= 200 + 20 * max(run["generations"] - 1, 0)
    trained, untrained = ([run["evaluations"] for run in half] for half in (runs[:21], runs[21:]))
    assert statistics.median(trained) < statistics.median(untrained) / 2


def test_node_probability_gains_from_nodes_passed_out_of_order(sbstlab, tmp_path):
    """The GA gets nothing for a later condition until all before it hold."""
    parameters = ", ".join(f"int {name}" for name in "abcde")
    conditions = " ".join(f"if ({name} > 60) ++r;" for name in "abcde")
    ranges = ", ".join(f"{name}: [0, 63]" for name in "abcde")
    subject = write_subject(
        tmp_path / "s",
        f"int f({parameters}) {{ int r = 0; {conditions} return r; }}",
        f"inputs: {{{ranges}}}\ntargets: paths\nfeasible: feasible.csv",
    )
    (subject / "feasible.csv").write_text("a,b,c,d,e\n63,63,63,63,63\n")
    runs = generate(sbstlab, subject, "[node-probability, ga]", "seeds: 100")
    own, plain = ([run["evaluations"] for run in half] for half in (runs[:100], runs[100:]))
    assert statistics.mean(own) < 0.8 * statistics.mean(plain)


@pytest.fixture
def three_ifs(tmp_path):
    """The first feasible path is true, true, false. Both infeasible ones have a == 5, a < 3."""
    code = """int f(int a, int b) {
        int r = 0;
        if (a == 5) r += 1;
        if (b > 7) r += 2;
        if (a < 3) r += 4;
        return r;
    }"""
    more = "inputs: {a: [0, 15], b: [0, 15]}\ntargets: paths\nfeasible: feasible.csv"
    folder = write_subject(tmp_path / "s", code, more)
    (folder / "feasible.csv").write_text("a,b\n5,9\n5,0\n0,9\n0,0\n9,9\n9,0\n")
    return folder


def test_zhangs_cost_and_the_traversal_degree_on_a_worked_example(sbstlab, tmp_path, three_ifs):
    expected = {
        "a: 9, b: 2": (4 + 6, 0),
        "a: 1, b: 9": (4 + 2, 1 / 3),
        "a: 5, b: 0": (8, 2 / 3),
        "a: 5, b: 8": (0, 1),
        "a: 9, b: 2, approach: suffix": (3 + 4 + 6, 0),
        "a: 9, b: 2, distances: first, penalty: 100": (4 + 200, 0),
        "a: 9, b: 2, distances: first, penalty: 100, approach: suffix": (3 + 4 + 200, 0),
        "a: 9, b: 2, normalise: ratio": (4 / 5 + 6 / 7, 0),
    }
    methods = ", ".join(f"{{method: measure, {keys}}}" for keys in expected)
    plugin = SOURCE / "tests" / "cli" / "measuring_plugin.cpp"
    (tmp_path / "s.yaml").write_text(
        f"study: generation\nplugins: ['{plugin}']\nsubjects: [s]\nmethods: [{methods}]\n"
    )
    sbstlab("run", "s.yaml", "--out", "out", "--no-report", expect=3)
    for row, wanted in zip(sbstlab.export("out"), expected.values(), strict=True):
        assert [float(word) for word in row["status"].split()] == pytest.approx(wanted), row


def test_real_coded_methods_home_in_on_one_value_of_a_wide_range(sbstlab, tmp_path):
    code = "int f(long a) { return a == -123456789 ? 1 : 0; }"
    methods = "[abc, iag-abc, {method: bacterial-foraging, reproductions: 12}, random]"
    runs = generate(sbstlab, write_subject(tmp_path / "s", code), methods, "seeds: 1")
    assert [run["solved"] for run in runs] == [1, 1, 1, 0]
