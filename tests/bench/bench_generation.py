"""Executions per second beside libFuzzer and pagmo; threads in a run; the quickstart."""

import csv
import io
import os
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

from harness import SOURCE, Bench

# Runs of 200 generations that keep the peers busy for about half a second.
PEER_RUNS = {"triangle": 60, "time-difference": 60, "twenty-four": 4, "magic-square": 40}
EVALUATIONS_PER_RUN = 20_100
REPEATS = 3

SLOW_SUBJECT = """
int slow(int a, int b) {
    unsigned state = a;
    for (int i = 0; i < 75000; i++) state = (state ^ state >> 7) * 1664525u + b;
    if (state == 12345u) return 1;
    return 0;
}
"""


def best_of(measure: Callable[[], float]) -> float:
    return max(measure() for _ in range(REPEATS))


def libfuzzer_rate(bench: Bench, subject: str) -> float:
    compile_subject(bench, subject, "fuzzer", "-fsanitize=fuzzer", "-DFUZZING")
    runs = PEER_RUNS[subject] * EVALUATIONS_PER_RUN
    command = ("./fuzzer", f"-runs={runs}", "-seed=1", "-max_len=18", "-len_control=0")
    return best_of(lambda: runs / bench.time(*command).seconds)


def pagmo_rate(bench: Bench, subject: str) -> float:
    compile_subject(bench, subject, "plain.so", "-shared", "-fPIC", "-fno-semantic-interposition")

    def once() -> float:
        timing = bench.time(bench.helper("pagmo_sga"), "./plain.so", PEER_RUNS[subject])
        return int(timing.output) / timing.seconds

    return best_of(once)


def compile_subject(bench: Bench, subject: str, output: str, *flags: str) -> None:
    name = subject.replace("-", "_")
    source = SOURCE / "subjects" / subject / "v2" / f"{name}.c"
    caller = Path(__file__).parent / "peers" / "call_subject.c"
    defines = (f'-DSUBJECT_FILE="{source}"', f"-D{name.upper()}")
    bench.time("clang-19", "-O2", *defines, *flags, caller, "-o", output)


def own_rate(bench: Bench, subject: str, method: str, seeds: int, threads: int = 1) -> float:
    """Through `run`, from its start to its end, with the subject already in the cache."""
    (bench.scratch / "spec.yaml").write_text(
        f"study: generation\nsubjects: [{subject}]\nseeds: {seeds}\nstop: budget\n"
        f"budget: {{generations: 200}}\nmethods: [{method}]\n"
    )
    bench.time(bench.sbstlab, "plan", "spec.yaml")

    def once() -> float:
        shutil.rmtree(bench.scratch / "out", ignore_errors=True)
        options = ("--out", "out", "--threads", str(threads), "--no-report")
        seconds = bench.time(bench.sbstlab, "run", "spec.yaml", *options).seconds
        rows = csv.DictReader(io.StringIO(bench.time(bench.sbstlab, "export", "out").output))
        return sum(int(row["evaluations"]) for row in rows) / seconds

    return best_of(once)


def compare_with_peers(bench: Bench) -> None:
    ratios: dict[str, list[float]] = {"ga": [], "function-influence": [], "random": []}
    for subject, runs in PEER_RUNS.items():
        peers = {"libFuzzer": libfuzzer_rate(bench, subject), "pagmo": pagmo_rate(bench, subject)}
        for peer, rate in peers.items():
            bench.figure(f"{subject}: {peer}", rate / 1e6, "M/s")
        for method, found in ratios.items():
            rate = own_rate(bench, subject, method, runs * (2 if runs < 10 else 15))
            found.append(rate / max(peers.values()))
            target = 4 if (subject, method) == ("triangle", "ga") else None
            bench.figure(f"{subject}: {method}", rate / 1e6, "M/s")
            bench.figure(f"{subject}: {method} over the faster peer", found[-1], "x", target)
    for method, found in ratios.items():
        mean = statistics.geometric_mean(found)
        bench.figure(f"{method}: geometric mean", mean, "x", 3 if method == "ga" else None)


def compare_with_plain(bench: Bench) -> None:
    """Each search settles on other hands, so only uniform ones show what observing them costs."""
    subject, runs = "twenty-four", 20
    compile_subject(bench, subject, "plain", "-DUNIFORM")
    calls = runs * EVALUATIONS_PER_RUN
    plain = best_of(lambda: calls / bench.time("./plain", calls).seconds)
    observed = own_rate(bench, subject, "random", runs)
    bench.figure(f"{subject}: time on uniform inputs, observed over plain", plain / observed, "x")


def share_one_run(bench: Bench) -> None:
    folder = bench.scratch / "slow"
    folder.mkdir()
    (folder / "slow.c").write_text(SLOW_SUBJECT)
    (folder / "subject.yaml").write_text("kind: function\nfunction: slow\nsources: [slow.c]\n")
    one, two = (own_rate(bench, "./slow", "ga", 1, threads) for threads in (1, 2))
    bench.figure("slow subject: one evaluation", 1e6 / one, "us")
    bench.figure("slow subject: one run on 2 threads over 1", two / one, "x", at_least=1.8)


def time_quickstart(bench: Bench) -> None:
    """With an empty cache, so that compiling the subjects counts."""
    cache = f"SBSTLAB_CACHE={bench.scratch / 'empty-cache'}"
    timing = bench.time("env", cache, bench.sbstlab, "run", SOURCE / "configs" / "quickstart.yaml")
    bench.figure("quickstart: time", timing.seconds, "s", at_most=10)
    bench.figure("quickstart: memory", timing.peak_megabytes, "MB", at_most=200)


def run(bench: Bench) -> None:
    os.environ["SBSTLAB_CACHE"] = str(bench.scratch / "cache")
    compare_with_peers(bench)
    compare_with_plain(bench)
    share_one_run(bench)
    time_quickstart(bench)
