"""Every variant of `fast` on a million tests, from the file to the printed order."""

from harness import Bench
from suite_data import real_suite


def run(bench: Bench) -> None:
    base = real_suite("siemens/replace")
    copies = -(-1_000_000 // len((base / "faults.txt").read_text().splitlines()))
    bench.time(bench.helper("make_suite"), "random", "random", 1_000_000, 10_000, "0.5")
    bench.time(bench.helper("make_suite"), "grown", "grown", base, copies)
    for suite in ["random", "grown"]:
        for variant in ["pw", "one", "log", "sqrt", "all"]:
            words = ["prioritize", suite, "--method", "fast", "--set", f"variant={variant}"]
            seconds = bench.time(bench.sbstlab, *words, keep_output=False).seconds
            bench.figure(f"a million {suite} tests: {variant}", seconds, "s", at_most=60)
