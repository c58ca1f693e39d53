"""The CPU time that each search method takes for an evaluation, on a small and a large genome."""

import csv
import json
import re
from collections import defaultdict

from harness import Bench

# It returns at once, so nearly all of the time is the method's. One branch cannot be covered.
LONG_INPUT = """
int f(const unsigned char *bytes) {
    if (bytes[7] + bytes[1000] + bytes[1999] < 400) return 0;
    return bytes[500] * bytes[1500] == 65000 ? 1 : 2;
}"""


def method_names(bench: Bench, study: str) -> list[str]:
    listing = bench.time(bench.sbstlab, "list", "methods", "--study", study).output
    return re.findall(r"^    ([a-z][\w-]*): ", listing, re.MULTILINE)


def measure(bench: Bench, study: str, name: str, subject: object, evaluations: int) -> None:
    spec = {
        "study": study,
        "subjects": [subject],
        "methods": method_names(bench, study),
        "seeds": 5,
        "stop": "budget",
        "timing": "exclusive",
        "budget": {"evaluations": evaluations},
    }
    (bench.scratch / "spec.yaml").write_text(json.dumps(spec))
    bench.time(bench.sbstlab, "run", "spec.yaml", "--out", name, "--threads", 1, "--no-report")
    costs = defaultdict(list)
    for row in csv.DictReader(bench.time(bench.sbstlab, "export", name).output.splitlines()):
        costs[row["method"]].append(float(row["cpu_seconds"]) / float(row["evaluations"]))
    for method, each in costs.items():
        bench.figure(f"{name}: {method}", 1e9 * sorted(each)[len(each) // 2], "ns")


def run(bench: Bench) -> None:
    (bench.scratch / "long").mkdir()
    (bench.scratch / "long" / "f.c").write_text(LONG_INPUT)
    (bench.scratch / "long" / "subject.yaml").write_text(
        "kind: function\nfunction: f\nsources: [f.c]\ninputs: {bytes: {length: 2000}}\n"
    )
    measure(bench, "optimization", "sphere-30", "sphere", 200_000)
    measure(bench, "optimization", "sphere-2000", {"path": "sphere", "dimensions": 2000}, 20_000)
    measure(bench, "generation", "triangle", "triangle", 100_000)
    measure(bench, "generation", "2000-bytes", "./long", 4000)
