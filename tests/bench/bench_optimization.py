"""`ga` and `abc` against pagmo's `sga` and `bee_colony`: the same quality, and how much faster."""

import json
import shutil

import h5py
import numpy as np
from harness import Bench
from scipy import stats

SEEDS = 200
# As in pagmo_optimize.cpp. Both take 50,050 evaluations, and a few more for scouts.
PAIRS = {
    "sga": (
        1000,
        {
            "method": "ga",
            "selection": "tournament",
            "crossover": "single-point",
            "mutation_per": "gene",
            "mutation_rate": 0.02,
            "survival": "best",
        },
    ),
    # The limit is sources x dimensions. At a low one pagmo does worse, because its scouts keep the
    # cost of the source that they left.
    "bee_colony": (500, {"method": "abc", "limit": 1500}),
}
LEADS = {"sphere": 8, "rastrigin": 2.5, "griewank": 2, "rosenbrock": 2}
# Three standard errors of A12 between two samples of 200 from one distribution.
A12_TOLERANCE = 0.087


def run_own(
    bench: Bench, function: str, method: object, generations: int
) -> tuple[float, list[float]]:
    """Evaluations a second of CPU time from start to exit, and the best values."""
    # pagmo's Rosenbrock has bounds of its own.
    subject = {"path": function, "range": [-5, 10]} if function == "rosenbrock" else function
    spec = {
        "study": "optimization",
        "subjects": [subject],
        "methods": [method],
        "seeds": SEEDS,
        "budget": {"generations": generations},
    }
    (bench.scratch / "spec.yaml").write_text(json.dumps(spec))
    shutil.rmtree(bench.scratch / "out", ignore_errors=True)
    timing = bench.time(
        bench.sbstlab, "run", "spec.yaml", "--out", "out", "--threads", 1, "--no-report"
    )
    with h5py.File(bench.scratch / "out" / "results.h5") as file:
        rate = float(np.sum(file["runs/evaluations"])) / timing.cpu_seconds
        return rate, list(file["runs/best"][:])


def run(bench: Bench) -> None:
    for peer, (generations, method) in PAIRS.items():
        for function, lead in LEADS.items():
            timing = bench.time(bench.helper("pagmo_optimize"), peer, function, SEEDS, generations)
            evaluations, peer_best = np.loadtxt(timing.output.splitlines(), unpack=True)
            peer_rate = evaluations.sum() / timing.cpu_seconds
            rate, best = run_own(bench, function, method, generations)
            a12 = stats.mannwhitneyu(best, peer_best).statistic / SEEDS**2

            name = f"{method['method']} on {function}"
            bench.figure(f"{name}: evaluations", rate / 1e6, "M/s")
            bench.figure(f"{name}: those of {peer}", peer_rate / 1e6, "M/s")
            bench.figure(f"{name}: lead", rate / peer_rate, "x", at_least=lead)
            bench.figure(
                f"{name}: median best over that of {peer}",
                float(np.median(best) / np.median(peer_best)),
                "x",
            )
            bench.figure(
                f"{name}: A12 of the best values",
                a12,
                "",
                at_least=0.5 - A12_TOLERANCE,
                at_most=0.5 + A12_TOLERANCE,
            )
