"""The suite methods against outside results. SBSTLAB_DATA names the folder that holds them."""

import csv
import json
import math
import os
import statistics
from collections import defaultdict
from pathlib import Path

import pytest

DATA = Path(os.environ.get("SBSTLAB_DATA", ""))
pytestmark = pytest.mark.skipif(not (DATA / "reference").is_dir(), reason="needs SBSTLAB_DATA")

SEEDS = 30
INDEPENDENT = {name: {"method": name} for name in ["random", "total", "additional", "art"]} | {
    "lexicographic": {"method": "lexicographic"},
    "optimal": {"method": "optimal", "search": "greedy"},
}
PUBLISHED = {
    "GT": {"method": "total"},
    "GA": {"method": "additional", "ties": "total", "reset": "full"},
    "FAST-pw": {"method": "fast", "variant": "pw", "ties": "first"},
    "FAST-pw-shuffled": {"method": "fast", "variant": "pw"},
} | {f"FAST-{v}": {"method": "fast", "variant": v} for v in ["one", "log", "sqrt", "all"]}


def reference(name, methods):
    with (DATA / "reference" / name).open() as file:
        return [row for row in csv.DictReader(file) if row["method"] in methods]


def measured_apfd(sbstlab, rows, methods):
    """Our values for each (subject, unit, method) of `rows`."""
    subjects = defaultdict(list)
    for row in rows:
        entry = {"path": str(DATA / row["subject"]), "name": row["subject"]}
        subjects[row["unit"], row["method"]].append(entry)
    entries = [
        methods[name] | {"unit": unit, "label": f"{unit} {name}", "subjects": own}
        for (unit, name), own in subjects.items()
    ]
    spec = {"name": "check", "study": "prioritization", "seeds": SEEDS, "methods": entries}
    (sbstlab.folder / "spec.yaml").write_text(json.dumps(spec))
    sbstlab("run", "spec.yaml", "--out", "out", "--no-report")
    values = defaultdict(list)
    for run in sbstlab.export("out"):
        values[run["subject"], *run["label"].split()].append(float(run["apfd"]))
    return values


def disagreements(rows, values, mean_column, their_error):
    """Rows whose means lie over four standard errors apart, beyond rounding."""
    for row in rows:
        ours = values[row["subject"], row["unit"], row["method"]]
        spread = statistics.stdev(ours)
        error = math.hypot(spread / math.sqrt(SEEDS), their_error(row, spread))
        mean = statistics.mean(ours)
        if abs(mean - float(row[mean_column])) > 4 * error + 1e-5:
            yield row["subject"], row["unit"], row["method"], mean, row[mean_column], error


@pytest.mark.parametrize("suite", ["fast/gzip", "fast/grep", "siemens/tcas", "siemens/replace"])
def test_additional_gives_the_reference_order(sbstlab, suite):
    order = sbstlab("prioritize", DATA / suite, "--method", "additional", "--set", "ties=first")
    expected = DATA / "reference" / "orders" / f"{Path(suite).name}.txt"
    assert order.stdout == expected.read_text()


@pytest.mark.slow
def test_means_agree_with_an_independent_implementation(sbstlab):
    rows = reference("apfd.csv", INDEPENDENT)
    values = measured_apfd(sbstlab, rows, INDEPENDENT)

    def their_error(row, _):
        return float(row["sd"]) / math.sqrt(int(row["runs"]))

    assert list(disagreements(rows, values, "mean", their_error)) == []


@pytest.mark.slow
def test_means_agree_with_the_fast_paper(sbstlab):
    rows = reference("fast-published.csv", PUBLISHED)
    # These two are explained in docs/regression.md.
    for row in rows:
        if (row["subject"], row["method"]) == ("fast/make", "FAST-pw"):
            row["method"] = "FAST-pw-shuffled"
    values = measured_apfd(sbstlab, rows, PUBLISHED)

    def their_error(row, our_spread):
        # The paper made 50 runs. For Java its deviation is between faults, so ours stands in.
        return (float(row["sd"]) if row["values"] == "50" else our_spread) / math.sqrt(50)

    assert list(disagreements(rows, values, "mean_apfd", their_error)) == []


@pytest.mark.slow
def test_bpn_agrees_with_an_independent_implementation(sbstlab):
    means = {"java/cli-1.6": 0.882, "java/codec-1.18": 0.649, "java/gson-2.10.1": 0.824}
    rows = [{"subject": s, "unit": "class", "method": "bpn", "mean": m} for s, m in means.items()]
    values = measured_apfd(sbstlab, rows, {"bpn": {"method": "bpn"}})
    # The reference has three digits.
    assert list(disagreements(rows, values, "mean", lambda _, __: 0.0005)) == []
