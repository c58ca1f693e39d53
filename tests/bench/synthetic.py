"""Runs the engine on the synthetic study, whose runs take as long as they are told to."""

import json
import os
import shutil
from pathlib import Path

from harness import Bench, Timing

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")


def program(bench: Bench) -> Path:
    return bench.build / "bin" / "sbstlab-synthetic"


def write_spec(bench: Bench, methods: list[object], seeds: int) -> None:
    """Also removes the results of the spec before."""
    spec = {"study": "synthetic", "subjects": ["plain"], "seeds": seeds, "methods": methods}
    (bench.scratch / "spec.yaml").write_text(json.dumps(spec))
    shutil.rmtree(bench.scratch / "out", ignore_errors=True)


def run_words(bench: Bench, ranks: int = 1, threads: int = 2) -> list[str]:
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks > 1 else []
    options = ["--out", "out", "--no-report", "--threads", str(threads)]
    return [*launcher, str(program(bench)), "run", "spec.yaml", *options]


def run_spec(bench: Bench, *options: str, ranks: int = 1, threads: int = 2) -> Timing:
    return bench.time(*run_words(bench, ranks, threads), *options)
