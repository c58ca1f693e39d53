"""The benchmark functions as textbooks write them, and reading back an optimization run."""

import json

import h5py
import numpy as np


def levy(x):
    w = 1 + (x - 1) / 4
    middle = (w[:-1] - 1) ** 2 * (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2)
    last = (w[-1] - 1) ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)
    return np.sin(np.pi * w[0]) ** 2 + middle.sum() + last


def ackley(x):
    funnel = -20 * np.exp(-0.2 * np.sqrt(np.mean(x**2)))
    return funnel - np.exp(np.mean(np.cos(2 * np.pi * x))) + 20 + np.e


def griewank(x):
    return np.sum(x**2) / 4000 - np.prod(np.cos(x / np.sqrt(np.arange(1, len(x) + 1)))) + 1


# With the bound of each coordinate.
FUNCTIONS = {
    "sphere": (lambda x: np.sum(x**2), 100),
    "schwefel-2-22": (lambda x: np.sum(abs(x)) + np.prod(abs(x)), 10),
    "rastrigin": (lambda x: np.sum(x**2 - 10 * np.cos(2 * np.pi * x) + 10), 5.12),
    "griewank": (griewank, 600),
    "ackley": (ackley, 32),
    "rosenbrock": (lambda x: np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (x[:-1] - 1) ** 2), 30),
}


def run_spec(sbstlab, out="out", threads=2, **spec):
    """The rows of `export`. Each also holds its detail tables, as columns by name."""
    (sbstlab.folder / "spec.yaml").write_text(json.dumps({"study": "optimization", **spec}))
    sbstlab("run", "spec.yaml", "--out", out, "--no-report", "--threads", threads)
    rows = sbstlab.export(out)
    with h5py.File(sbstlab.folder / out / "results.h5") as file:
        for table, group in file["details"].items():
            columns = {name: group[name][:] for name in group if name != "run"}
            ends = [0, *file["detail_ends"][table][:]]
            for run, row in enumerate(rows):
                rows_of_run = slice(ends[run], ends[run + 1])
                row[f"{table} table"] = {k: v[rows_of_run].tolist() for k, v in columns.items()}
    return rows


def solution(row):
    return np.array(row["solution table"]["value"])
