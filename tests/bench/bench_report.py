"""A report on a million runs, and its statistics beside analysis/recompute.py."""

import json
import sys

from harness import SOURCE, Bench

# 20 subjects x 500 settings x 100 seeds. The runs are tiny, since only their number matters.
SPEC = {
    "study": "generation",
    "subjects": [{"path": "triangle", "name": f"subject-{i}"} for i in range(20)],
    "seeds": 100,
    "budget": {"evaluations": 16},
    "methods": [
        *({"method": "ga", "label": f"ga-{size}", "population": size} for size in range(2, 12)),
        {
            "method": "ga",
            "label": "sweep",
            "population": list(range(2, 12)),
            "mutation_rate": [i / 10 for i in range(1, 8)],
            "crossover_rate": [i / 10 for i in range(1, 8)],
        },
    ],
}


def run(bench: Bench) -> None:
    (bench.scratch / "million.yaml").write_text(json.dumps(SPEC))
    bench.time(bench.sbstlab, "run", "million.yaml", "--out", "million", "--no-report")
    whole = bench.time(bench.sbstlab, "report", "million")
    bench.figure("report on a million runs, with figures", whole.seconds, "s", at_most=10)
    bench.figure("its peak memory", whole.peak_megabytes, "MB", at_most=1000)
    ours = bench.time(bench.sbstlab, "report", "million", "--no-figures")
    scipy = bench.time(sys.executable, SOURCE / "analysis/recompute.py", "million")
    bench.figure("without figures", ours.seconds, "s")
    bench.figure("recompute.py, which covers a part of them", scipy.seconds, "s")
    bench.figure("statistics against SciPy", scipy.seconds / ours.seconds, "x", at_least=5)
