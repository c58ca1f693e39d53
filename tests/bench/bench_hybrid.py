"""`hybrid` beside libFuzzer and AFL++: coverage, and the executions and time to reach theirs."""

import csv
import hashlib
import io
import itertools
import os
import statistics
from dataclasses import dataclass

from fuzzers import PEERS, Fuzzers, Race
from harness import SOURCE, Bench

SEEDS = range(1, 31)
# For the figures without a target. AFL++ takes two seconds a seed.
FEWER_SEEDS = range(1, 11)
BUDGET = 100_000
PAPER_SUBJECTS = ["triangle", "time-difference", "twenty-four", "magic-square"]
OWN_SUBJECTS = {
    "calendars": ["market-hours", "next-date"],
    "collision avoidance": ["closest-approach", "collision-advisory"],
    "parsers": ["cidr", "expression", "glob", "iban", "json", "packet", "request-line"],
    "sorting and searching": ["bookings", "interpolation-search", "introsort"],
    "numeric routines": ["cubic", "kepler"],
    "state machines": ["tcp-states", "vending-machine"],
}


def split_subjects() -> tuple[list[str], list[str]]:
    """Those for tuning, and the third of our own whose C files have the lowest SHA-256."""

    def content_hash(subject: str) -> str:
        (source,) = (SOURCE / "subjects" / subject).glob("*.c")
        return hashlib.sha256(source.read_bytes()).hexdigest()

    ranked = sorted(itertools.chain(*OWN_SUBJECTS.values()), key=content_hash)
    third = len(ranked) // 3
    return PAPER_SUBJECTS + sorted(ranked[third:]), sorted(ranked[:third])


@dataclass(frozen=True)
class Standard:
    """The peers' best median coverage, and their best medians to reach it."""

    branches: int
    executions: float
    seconds: float
    # Otherwise the time is AFL++'s, and libFuzzer might have needed less with more executions.
    is_reached_by_libfuzzer: bool


@dataclass(frozen=True)
class Lead:
    """How many times fewer executions and less time `hybrid` takes to reach a standard."""

    executions: float
    seconds: float
    is_over_libfuzzer: bool


def median_coverage(races: list[Race]) -> int:
    return statistics.median_low(len(race.covered_at) for race in races)


def median_executions(races: list[Race], branches: int) -> float:
    return statistics.median(race.executions_to(branches) for race in races)


def standard_of(bench: Bench, subject: str, afl_seeds: range) -> Standard:
    fuzzers = Fuzzers(bench, subject)
    peers = [fuzzers.results(peer, afl_seeds if "AFL" in peer else SEEDS, BUDGET) for peer in PEERS]
    branches = max(median_coverage(peer.races) for peer in peers)
    needed = [median_executions(peer.races, branches) for peer in peers]
    seconds = (n * peer.seconds_per_execution for n, peer in zip(needed, peers, strict=True))
    by_libfuzzer = min(n for n, peer in zip(needed, PEERS, strict=True) if "AFL" not in peer)
    return Standard(branches, min(needed), min(seconds), by_libfuzzer <= BUDGET)


def race_method(bench: Bench, subject: str, method: str, seeds: list[str]) -> list[Race]:
    helper = (bench.helper("fuzzer_race"), "method", SOURCE / "subjects" / subject, BUDGET, method)
    return [Race.parse(line) for line in bench.time(*helper, *seeds).output.splitlines()]


def median_seconds(bench: Bench, subject: str, needed: list[float]) -> float:
    """Each seed runs again, up to the execution that it needs. A first run loads the subject."""
    budgets = [f"{seed}:{n}" for seed, n in zip(SEEDS, needed, strict=True) if n <= BUDGET]
    seconds = [race.seconds for race in race_method(bench, subject, "hybrid", ["0:100", *budgets])]
    return statistics.median(seconds[1:] + [float("inf")] * (len(needed) - len(budgets)))


def compare(bench: Bench, subject: str, has_targets: bool) -> Lead | None:
    """None unless it reaches their coverage."""
    standard = standard_of(bench, subject, SEEDS if has_targets else FEWER_SEEDS)
    races = race_method(bench, subject, "hybrid", [str(seed) for seed in SEEDS])
    executions = median_executions(races, standard.branches)
    seconds = median_seconds(bench, subject, [r.executions_to(standard.branches) for r in races])
    bench.figure(f"{subject}: branches, peers", standard.branches, "")
    least = standard.branches if has_targets else None
    bench.figure(f"{subject}: branches, hybrid", median_coverage(races), "", least)
    bench.figure(f"{subject}: executions to theirs, peers", standard.executions, "")
    bench.figure(f"{subject}: executions to theirs, hybrid", executions, "")
    bench.figure(f"{subject}: time to theirs, peers", standard.seconds * 1e3, "ms")
    bench.figure(f"{subject}: time to theirs, hybrid", seconds * 1e3, "ms")
    if executions > BUDGET:
        return None
    return Lead(
        standard.executions / executions,
        standard.seconds / seconds,
        standard.is_reached_by_libfuzzer,
    )


def compare_all(bench: Bench, name: str, subjects: list[str], has_targets: bool) -> None:
    leads = [lead for subject in subjects if (lead := compare(bench, subject, has_targets))]
    over_libfuzzer = [lead for lead in leads if lead.is_over_libfuzzer]
    for some, which in ((leads, "reached"), (over_libfuzzer, "that libFuzzer reached too")):
        label = f"{name}, on the {len(some)} of {len(subjects)} {which}"
        executions = statistics.geometric_mean(lead.executions for lead in some)
        seconds = statistics.geometric_mean(lead.seconds for lead in some)
        bench.figure(f"{label}: fewer executions", executions, "x", 2 if has_targets else None)
        bench.figure(f"{label}: less time", seconds, "x", 10 if has_targets else None)


def compare_methods(bench: Bench, subjects: list[str]) -> None:
    """With the default budget. The time is the subject's and the method's together."""
    seeds = [f"{seed}:20000" for seed in FEWER_SEEDS]
    for method in ("random", "ga", "avm", "dynamosa", "hybrid"):
        by_subject = [
            race_method(bench, subject, method, ["0:100", *seeds])[1:] for subject in subjects
        ]
        branches = sum(statistics.mean(len(r.covered_at) for r in races) for races in by_subject)
        seconds = statistics.geometric_mean(
            sum(r.seconds for r in races) / sum(r.executions for r in races) for races in by_subject
        )
        bench.figure(f"{method}: branches on all tuning subjects", branches, "")
        bench.figure(f"{method}: one execution", seconds * 1e9, "ns")


def solve_magic_square(bench: Bench) -> None:
    """All feasible paths, without the old version's tests."""
    (bench.scratch / "spec.yaml").write_text(
        "study: generation\nsubjects: [magic-square]\nseeds: 100\n"
        "budget: {evaluations: 2000000}\nmethods: [{method: hybrid, reuse: false}]\n"
    )
    bench.time(bench.sbstlab, "run", "spec.yaml", "--out", "out", "--no-report")
    rows = list(csv.DictReader(io.StringIO(bench.time(bench.sbstlab, "export", "out").output)))
    solved = statistics.mean(float(row["solved"]) for row in rows)
    evaluations = [int(row["evaluations"]) for row in rows]
    bench.figure("magic square: seeds solved", 100 * solved, "%", at_least=95)
    bench.figure("magic square: median evaluations", statistics.median(evaluations), "")
    bench.figure("magic square: most evaluations", max(evaluations), "")


def run(bench: Bench) -> None:
    os.environ["SBSTLAB_CACHE"] = str(bench.scratch / "cache")
    tuning, held_out = split_subjects()
    solve_magic_square(bench)
    compare_methods(bench, tuning)
    compare_all(bench, "tuning", tuning, has_targets=True)
    compare_all(bench, "held out", held_out, has_targets=False)
