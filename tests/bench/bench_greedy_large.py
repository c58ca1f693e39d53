"""Additional greedy on 100,000 tests and 50,000 units."""

from bench_greedy import compare
from harness import Bench


def run(bench: Bench) -> None:
    # The scan and the heap would take many minutes at full size; this shows that they trail.
    bench.time(bench.helper("make_suite"), "medium", "random", 10_000, 20_000, 1)
    output = bench.time(bench.helper("greedy_peers"), "medium", 1, "bitset", "heap", "index").output
    for name, _, seconds, _ in map(str.split, output.splitlines()):
        bench.figure(f"10,000 x 20,000 at 1%: {name}", 1000 * float(seconds), "ms")

    label = "100,000 x 50,000 at 1%"
    bench.time(bench.helper("make_suite"), "large", "random", 100_000, 50_000, 1)
    compare(bench, label, bench.scratch / "large", 1, "sbstlab", "index")
    default = bench.time(bench.sbstlab, "prioritize", "large", keep_output=False)
    bench.figure("100,000 x 50,000: `prioritize` by hybrid", default.seconds, "s")
    whole = bench.time(
        bench.sbstlab, "prioritize", "large", "--method=additional", keep_output=False
    )
    bench.figure(f"{label}: the whole command", whole.seconds, "s")
    bench.figure(f"{label}: its memory", whole.peak_megabytes, "MB", at_most=2000)
