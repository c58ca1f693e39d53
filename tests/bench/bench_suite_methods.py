"""Every suite method through `run`: 50 seeds on a real suite, and one on ten times its size."""

import json
import random
import shutil
from pathlib import Path

from harness import Bench
from suite_data import real_suite

METHODS = {
    "prioritization": [
        "random",
        "total",
        "hybrid",
        "additional",
        "additional weight=inverse",
        "additional per_cost=true",
        "lexicographic",
        "art",
        "art candidates=0",
        "art unit=inputs distance=hamming",
        "art unit=inputs distance=manhattan",
        "art unit=inputs distance=edit",
        "genetic",
        "optimal",
        "history",
        "cluster",
        "cluster algorithm=k-means",
        "fast",
        "fast variant=one",
    ],
    "selection": ["safe"],
    "reduction": ["greedy", "hgs", "exact"],
}


def add_history_and_change(folder: Path) -> None:
    """Twenty versions, each with one of the faults, and the first test's last unit as changed."""
    faults = [set(line.split()) for line in (folder / "faults.txt").read_text().splitlines()]
    versions = random.Random(1).choices(sorted(set().union(*faults)), k=20)
    lines = [" ".join(str(i) for i, fault in enumerate(versions) if fault in row) for row in faults]
    (folder / "history.txt").write_text("\n".join(lines) + "\n")
    with (folder / "line.txt").open() as coverage:
        (folder / "changed.txt").write_text(coverage.readline().split()[-1])


def seconds_for(bench: Bench, study: str, method: str, suite: str, seeds: int) -> float:
    name, *settings = method.split()
    entry = {"method": name} | dict(setting.split("=") for setting in settings)
    spec = {"name": "b", "study": study, "subjects": [suite], "seeds": seeds, "methods": [entry]}
    (bench.scratch / "spec.yaml").write_text(json.dumps(spec))
    shutil.rmtree(bench.scratch / "out", ignore_errors=True)
    return bench.time(bench.sbstlab, "run", "spec.yaml", "--out", "out", "--no-report").seconds


def run(bench: Bench) -> None:
    base = real_suite("siemens/replace")
    shutil.copytree(base, bench.scratch / "real", copy_function=shutil.copyfile)
    (bench.scratch / "real").chmod(0o755)
    bench.time(bench.helper("make_suite"), "grown", "grown", base, 10)
    for suite in ["real", "grown"]:
        add_history_and_change(bench.scratch / suite)
    for study, methods in METHODS.items():
        for method in methods:
            seconds = seconds_for(bench, study, method, "./real", 50)
            bench.figure(f"{method}: 50 seeds on {base.name}", seconds, "s", at_most=30)
            seconds = seconds_for(bench, study, method, "./grown", 1)
            bench.figure(f"{method}: one at ten times the size", seconds, "s")
