"""Additional greedy beside a bitset scan, a lazy heap and an inverted index, on one core."""

from pathlib import Path

from harness import Bench
from suite_data import real_suite


def compare(bench: Bench, label: str, suite: Path, repeats: int, *names: str) -> None:
    output = bench.time(bench.helper("greedy_peers"), suite, repeats, *names).output
    rows = [line.split() for line in output.splitlines()]
    if len({order for name, *_, order in rows if name != "random-ties"}) != 1:
        raise RuntimeError(f"the orders differ:\n{output}")
    seconds = {name: float(ordering) for name, _, ordering, _ in rows}
    for name, time in seconds.items():
        bench.figure(f"{label}: {name}", 1000 * time, "ms")
    best = min(seconds[name] for name in ("bitset", "heap", "index") if name in seconds)
    bench.figure(f"{label}: against the fastest peer", best / seconds["sbstlab"], "x", at_least=2)


def run(bench: Bench) -> None:
    names = ["sbstlab", "random-ties", "bitset", "heap", "index"]
    for suite in dict.fromkeys(map(real_suite, ["fast/grep", "siemens/replace"])):
        compare(bench, suite.name, suite, 10, *names)
        compare(bench, f"{suite.name}, AVX2 only", suite, 10, "avx2", *names)
        whole = min(
            bench.time(bench.sbstlab, "prioritize", suite, "--method=additional").seconds
            for _ in range(5)
        )
        bench.figure(f"{suite.name}: the whole command", 1000 * whole, "ms")
