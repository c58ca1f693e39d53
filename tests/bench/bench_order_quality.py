"""How far each prioritization method stays from the optimal APFD. It needs SBSTLAB_DATA."""

import csv
import io
import json
import os
from collections import defaultdict
from statistics import mean

from harness import Bench
from suite_data import real_suite

# `hybrid` was designed on the first half. Do not tune it on the second.
HALVES = {
    "chosen on": [
        *(f"{s}/{p}" for s in ["sir", "siemens"] for p in ["printtokens", "schedule", "totinfo"]),
        *(f"fast/{p}" for p in ["flex", "gzip", "chart", "time"]),
        *(f"java/{p}" for p in ["cli-1.6", "gson-2.10.1"]),
    ],
    "held out": [
        *(f"{s}/{p}" for s in ["sir", "siemens"] for p in ["replace", "tcas"]),
        *(f"fast/{p}" for p in ["grep", "make", "lang"]),
        *(f"java/{p}" for p in ["codec-1.18", "jmeter-v1_8", "jmeter-v1_8_1"]),
    ],
}
RIVALS = ["random", "total", "additional", "lexicographic", "art", "genetic", "cluster", "fast"]
# Where a suite tells its change, a rival may use it. Elsewhere the method named stands in.
WITH_CHANGE = {
    "bpn": ({"method": "bpn"}, "total"),
    "additional on changes": ({"method": "additional", "scope": "changed"}, "additional"),
    "art on changes": ({"method": "art", "scope": "changed"}, "art"),
}


def distances(bench: Bench, suites: list[str]) -> dict[str, dict[str, float]]:
    """By method and suite, the mean of 30 seeds."""
    entries = [{"path": str(real_suite(suite)), "name": suite} for suite in suites]
    java = [entry for entry in entries if entry["name"].startswith("java")]
    methods: list[object] = ["optimal", "hybrid", *RIVALS]
    methods += [{**own, "label": name, "subjects": java} for name, (own, _) in WITH_CHANGE.items()]
    spec = {"name": "q", "study": "prioritization", "seeds": 30, "subjects": entries}
    (bench.scratch / "spec.yaml").write_text(json.dumps(spec | {"methods": methods}))
    out = suites[0].replace("/", "-")
    bench.time(bench.sbstlab, "run", "spec.yaml", "--out", out, "--no-report", "--threads", 1)
    apfd: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in csv.DictReader(io.StringIO(bench.time(bench.sbstlab, "export", out).output)):
        apfd[row["label"]][row["subject"]].append(float(row["apfd"]))
    for name, (_, stand_in) in WITH_CHANGE.items():
        apfd[name] = apfd[stand_in] | apfd[name]
    optimal = apfd.pop("optimal")
    return {
        name: {s: mean(optimal[s]) - mean(own[s]) for s in suites} for name, own in apfd.items()
    }


def run(bench: Bench) -> None:
    if "SBSTLAB_DATA" not in os.environ:
        print("  skipped: needs SBSTLAB_DATA")
        return
    for half, suites in HALVES.items():
        by_method = distances(bench, suites)
        means = {name: mean(own.values()) for name, own in by_method.items()}
        for name, value in means.items():
            bench.figure(f"{half}: {name}", value, "APFD")
        ours = means.pop("hybrid")
        best = min(means, key=means.__getitem__)
        for suite in suites:
            for name in ["hybrid", best]:
                bench.figure(f"{half}: {suite} by {name}", by_method[name][suite], "APFD")
        target = 0.5 if half == "held out" else None
        bench.figure(f"{half}: hybrid against {best}", ours / means[best], "x", at_most=target)
