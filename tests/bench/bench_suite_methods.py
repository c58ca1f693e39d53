"""Every suite method through `run`: 50 seeds on a real suite, and one on ten times its size."""

import json
import random
import shutil
import sys
from pathlib import Path

from harness import Bench
from suite_data import real_suite

METHODS = {
    "prioritization": [
        "random",
        "total",
        "hybrid",
        "bpn",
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
        "cluster algorithm=complete",
        "cluster algorithm=single",
        "cluster algorithm=k-means",
        "fast",
        "fast variant=one",
    ],
    "selection": ["safe", "random"],
    "reduction": ["greedy", "hgs", "exact", "random"],
}


def add_history_and_change(folder: Path) -> None:
    """Twenty versions, each with one of the faults, and the first test's last unit as changed."""
    faults = [set(line.split()) for line in (folder / "faults.txt").read_text().splitlines()]
    versions = random.Random(1).choices(sorted(set().union(*faults)), k=20)
    lines = [" ".join(str(i) for i, fault in enumerate(versions) if fault in row) for row in faults]
    (folder / "history.txt").write_text("\n".join(lines) + "\n")
    with (folder / "line.txt").open() as coverage:
        (folder / "changed.txt").write_text(coverage.readline().split()[-1])


def add_network(folder: Path, copies: int) -> None:
    """Lines stand for classes, with more that no test covers. Each uses three, mostly earlier."""
    shutil.copyfile(folder / "line.txt", folder / "class.txt")
    shutil.copyfile(folder / "changed.txt", folder / "class.changed.txt")
    count = copies * (1 + max(map(int, (folder / "line.txt").read_text().split())))
    draw = random.Random(1)
    edges = [(i, int(max(i, 12) * draw.random() ** 2)) for i in range(count) for _ in range(3)]
    (folder / "classes.tsv").write_text("".join(f"{i}\tC{i}\n" for i in range(count)))
    (folder / "edges.tsv").write_text("".join(f"{i}\t{j}\t0.3\n" for i, j in edges))


def seconds_for(bench: Bench, study: str, method: str, suite: str, seeds: int) -> float:
    name, *settings = method.split()
    entry = {"method": name} | dict(setting.split("=") for setting in settings)
    spec = {"name": "b", "study": study, "subjects": [suite], "seeds": seeds, "methods": [entry]}
    (bench.scratch / "spec.yaml").write_text(json.dumps(spec))
    shutil.rmtree(bench.scratch / "out", ignore_errors=True)
    words = ["run", "spec.yaml", "--out", "out", "--no-report", "--threads", "1"]
    return bench.time(bench.sbstlab, *words).cpu_seconds


def compare_with_scipy(bench: Bench, suite: str) -> None:
    """Our whole command against one call of SciPy, on the distinct rows."""
    peer = Path(__file__).with_name("scipy_suite_peer.py")
    for job, command, method in [
        ("linkage", "prioritize", "cluster"),
        ("cover", "reduce", "exact"),
    ]:
        ours = bench.time(bench.sbstlab, command, suite, "--method", method)
        seconds, result = bench.time(sys.executable, peer, job, suite).output.split()
        if job == "cover" and int(result) != len(ours.output.split()):
            raise RuntimeError(f"SciPy covers {suite} with {result} tests:\n{ours.output}")
        lead = float(seconds) / ours.cpu_seconds
        bench.figure(f"{method} on {suite}: against SciPy's {job}", lead, "x", at_least=2)


def run(bench: Bench) -> None:
    base = real_suite("siemens/replace")
    shutil.copytree(base, bench.scratch / "real", copy_function=shutil.copyfile)
    (bench.scratch / "real").chmod(0o755)
    bench.time(bench.helper("make_suite"), "grown", "grown", base, 10)
    for suite, copies in [("real", 1), ("grown", 10)]:
        add_history_and_change(bench.scratch / suite)
        shutil.copytree(bench.scratch / suite, bench.scratch / f"{suite}-network")
        add_network(bench.scratch / f"{suite}-network", copies)
    for study, methods in METHODS.items():
        for method in methods:
            kind = "-network" if method == "bpn" else ""
            label = f"{study} by {method}"
            seconds = seconds_for(bench, study, method, f"./real{kind}", 50)
            bench.figure(f"{label}: 50 seeds", seconds, "CPU s", at_most=30)
            seconds = seconds_for(bench, study, method, f"./grown{kind}", 1)
            bench.figure(f"{label}: ten times", seconds, "CPU s")
    bench.time(bench.helper("make_suite"), "thrice", "grown", base, 3)
    for suite in ["real", "thrice"]:
        compare_with_scipy(bench, f"./{suite}")
