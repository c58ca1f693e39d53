"""Specs: what they expand to, and how wrong ones are refused."""

import itertools

import pytest
from specs import write_spec, write_subject

HEAD = "study: synthetic\nsubjects: [plain]\nmethods:\n  - method: work\n"


def column(rows, name):
    return [row[name] for row in rows]


def run_and_export(program, spec, *options):
    program("run", spec, "--out", "out", "--no-report", *options)
    return program.export("out")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEAD + "sedes: 3", ["spec.yaml:5: unknown key 'sedes'; did you mean 'seeds'?", "budget"]),
        (HEAD + "    milisecond: 3", ["spec.yaml:5:", "did you mean 'milliseconds'?", "weights"]),
        (HEAD + "    x: 1\n    x: 2", ["spec.yaml:6: duplicate key 'x', first given on line 5"]),
        (HEAD + "    x:\n    - 1\n    - 2000", ["spec.yaml:7: x: '2000'", "-1000 to 1000"]),
        (HEAD + "    x:\n    n: 1", ["spec.yaml:5: x: has no value", "-1000 to 1000"]),
        (HEAD + "    n: 1.5", ["spec.yaml:5:", "not a whole number"]),
        (HEAD + "    manner: slep", ["spec.yaml:5:", "did you mean 'sleep'?", "compute"]),
        (HEAD + "    x: [1, 1.0]", ["spec.yaml:5: x: 1 is given twice"]),
        (HEAD + "    weights: {a: 1, b: 1, c: 1}", ["spec.yaml:5:", "must sum to 1"]),
        (HEAD + "    weights: [0.2, 0.3, 0.5]", ["spec.yaml:5:", "{simplex: 0.1}"]),
        (HEAD + "    x: [1, 2]\n    n: 1\n    zip: [x, n]", ["spec.yaml:6:", "zipped with x"]),
        (HEAD + "    note: [a, b, unsuitable]", ["spec.yaml:4: this note suits no subject"]),
        (HEAD + "  - wrok", ["spec.yaml:5:", "did you mean 'work'?", "trivial"]),
        (HEAD + "  - {method: work, x: [0, 1]}", ["spec.yaml:5:", "line 4 has the same label"]),
        (HEAD + "  - {method: trivial, label: work}", ["spec.yaml:5:", "another method"]),
        (HEAD + "seeds: 0", ["spec.yaml:5: seeds: '0' is out of range"]),
        (HEAD + "seeds: [1, 2, 1]", ["spec.yaml:5: seeds: 1 is given twice"]),
        (HEAD + "seeds: 1e15\n" + "budget: {evaluations: [1, 2]}", ["over 1e+15 runs"]),
        (HEAD + "budget: 100", ["spec.yaml:5:", "{evaluations: 20000}"]),
        (HEAD + "limits: {time: soon}", ["spec.yaml:5:", "90s"]),
        (HEAD + "analysis: {baseline: wrok}", ["spec.yaml:5:", "work"]),
        (HEAD.replace("plain", "plian"), ["spec.yaml:2:", "did you mean 'plain'?"]),
        (HEAD.replace("plain", "./absent"), ["spec.yaml:2:", "no folder absent"]),
        (HEAD.replace("plain", "./borken/"), ["spec.yaml:2:", "did you mean 'broken'?"]),
        (HEAD.replace("plain", "broken/content.txt"), ["spec.yaml:2:", "a subject is a folder"]),
        (HEAD.replace("plain", "'${NOT_SET}/a'"), ["spec.yaml:2:", "NOT_SET is not set"]),
        (HEAD.replace("plain", "./broken"), ["spec.yaml:2: the subject is broken"]),
        (HEAD.replace("plain", "plain, plain"), ["spec.yaml:2:", "listed twice"]),
        (HEAD.replace("plain", "plain, {path: ./broken, name: plain}"), ["also called 'plain'"]),
        (HEAD + "    subjects: {path: plain, group: g}", ["on line 2 is also called 'plain'"]),
        (HEAD.replace("study", "stdy"), ["spec.yaml:1:", "did you mean 'study'?"]),
        (HEAD.replace("subjects: [plain]\n", ""), ["spec.yaml:1: the key 'subjects' is missing"]),
        ("", ["spec.yaml: a spec is a YAML map"]),
    ],
)
def test_a_wrong_spec_is_refused_before_any_run(synthetic, tmp_path, text, expected):
    write_subject(tmp_path / "broken", "broken")
    (tmp_path / "spec.yaml").write_text(text)
    done = synthetic("run", "spec.yaml", "--out", "out", expect=2)
    for part in expected:
        assert part in done.stderr
    assert done.stdout == ""
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["rnu"], "did you mean 'run'?"),
        (
            ["plan", "spec.yaml", "--set", "subjects=[plain, {path: ., name: plain}]"],
            "another subject in --set subjects=",
        ),
        (["run"], "SPEC is missing"),
        (["plan", "absent.yaml"], "absent.yaml: cannot read the file"),
        (["run", "spec.yaml", "--thread", "2"], "did you mean '--threads'?"),
        (["run", "spec.yaml", "--threads", "0"], "--threads: '0' is out of range"),
        (["run", "spec.yaml", "--shard", "3/2"], "out of range"),
        (["run", "spec.yaml", "--out", "spec.yaml"], "is not a folder"),
        (["plan", "spec.yaml", "--set", "sedes=3"], "--set sedes=3: unknown key 'sedes'; did you"),
        (["plan", "spec.yaml", "--set", "n=-1"], "--set n=-1: n: '-1' is out of range"),
        (["export", "absent"], "absent: no results here"),
        (["export", "spec.yaml"], "name the one that holds results.h5"),
    ],
)
def test_a_wrong_command_line_is_refused(synthetic, tmp_path, words, expected):
    write_spec(tmp_path, "work")
    assert expected in synthetic(*words, expect=2).stderr


def test_axes_multiply_in_the_order_of_their_declaration(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"flip": [False, True], "x": [2, 1]}, seeds=[7, 3])
    rows = run_and_export(synthetic, spec)
    assert [(row["param.x"], row["param.flip"], row["seed"]) for row in rows] == list(
        itertools.product(["2", "1"], ["false", "true"], ["7", "3"])
    )
    value = [float(cell) for cell in column(rows, "value")]
    assert value[0] == -value[2] == pytest.approx(value[4] + 1)


def test_zipped_axes_advance_together(synthetic, tmp_path):
    entry = {"x": [1, 2, 2], "n": {"from": 10, "to": 30, "step": 10}, "zip": ["n", "x"]}
    rows = run_and_export(synthetic, write_spec(tmp_path, entry, seeds=1))
    assert column(rows, "param.x") == ["1", "2", "2"]
    assert column(rows, "count") == ["10", "20", "30"]


def test_an_entry_may_have_its_own_subjects_and_budget(synthetic, tmp_path):
    write_subject(tmp_path / "data" / "mine", "abc")
    own = {"subjects": [{"path": "${DATA}/mine", "group": "g"}], "budget": {"evaluations": [5, 6]}}
    spec = write_spec(tmp_path, "trivial", own, seeds=1, budget={"generations": 9})
    synthetic("run", spec, "--no-report", env={"DATA": "data"})
    keys = ["subject", "group", "budget.generations", "budget.evaluations", "param.n", "count"]
    assert [[row[key] for key in keys] for row in synthetic.export("results/spec")] == [
        ["plain", "", "9", "", "", "0"],
        ["mine", "g", "", "5", "0", "8"],
        ["mine", "g", "", "6", "0", "9"],
    ]


def test_set_reaches_keys_parameters_and_labelled_entries(synthetic, tmp_path):
    spec = write_spec(tmp_path, "trivial", "work", {"label": "B"})
    options = ["--set=seeds=1", "--set=budget.evaluations=3", "--set=n=4", "--set=B.n=[5, 6]"]
    assert column(run_and_export(synthetic, spec, *options), "count") == ["3", "7", "8", "9"]


def test_the_resolved_spec_gives_the_same_runs_from_anywhere(synthetic, tmp_path):
    write_subject(tmp_path / "mine", "abc")
    design = {"kind": "sobol", "points": 2, "vary": {"x": {"from": 0, "to": 1}, "n": [1, 2]}}
    entry = {"design": design, "label": "a: #b", "weights": {"simplex": 0.5}}
    spec = write_spec(tmp_path, entry, subjects=["mine", "plain"], seeds=1)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/a.yaml").write_text(synthetic("plan", spec, "--resolved").stdout)
    synthetic("run", "elsewhere/a.yaml", "--out", "other", "--no-report")
    rows = run_and_export(synthetic, spec)
    assert len(rows) == 2 * 6 * 2 * 4
    assert synthetic.export("other") == rows


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_saved_on_windows_reads_the_same(synthetic, tmp_path, encoding):
    spec = tmp_path / write_spec(tmp_path, {"label": "中文"})
    clean = synthetic("plan", spec).stdout
    spec.write_bytes(spec.read_text().replace("\n", "\r\n").encode(encoding))
    assert synthetic("plan", spec).stdout == clean


def test_plan_counts_a_billion_runs_and_writes_nothing(synthetic, tmp_path):
    entry = {"x": {"from": 0, "to": 1, "count": 1000}, "n": {"from": 1, "to": 1000, "step": 1}}
    output = synthetic("plan", write_spec(tmp_path, entry, seeds=1000)).stdout
    assert output.startswith("spec: 1000000000 runs\n")
    assert "1000 values:  1, 2, 3, ..., 1000" in output
    assert [path.name for path in tmp_path.iterdir()] == ["spec.yaml"]


def test_estimate_marks_runs_that_outlast_it_as_lower_bounds(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"milliseconds": 60_000, "manner": "sleep"}, seeds=10**7)
    options = ["--estimate", "--sample-time", "100ms", "--cores-per-node", "2"]
    output = synthetic("plan", spec, *options).stdout
    assert "work: at least" in output
    assert "with 2 cores a node: --nodes 64 --time" in output


def test_list_shows_parameters_and_the_product_has_no_synthetic_study(synthetic, sbstlab):
    assert "manner: compute  [compute, sleep, ignore-limits]" in synthetic("list", "methods").stdout
    assert "plain" in synthetic("list", "subjects", "--study", "synthetic").stdout
    assert "synthetic:" not in sbstlab("list").stdout


def test_a_folder_is_never_mistaken_for_a_shipped_subject(sbstlab, tmp_path):
    (tmp_path / "triangle").mkdir()
    (tmp_path / "triangle/line.txt").write_text("1\n1 2\n")
    assert sbstlab("prioritize", "triangle").stdout == "2\n1\n"
    assert "classify" in sbstlab("analyze", "triangle").stdout
    (tmp_path / "triangle/subject.yaml").write_text("kind: function\n")
    assert "write ./triangle or" in sbstlab("analyze", "triangle", expect=2).stderr
