"""Whole programs: executions per second against AFL++'s fork server, on the same fixed inputs.

The tarballs come from $SBSTLAB_TARBALLS, or else from upstream.
"""

import os
import shutil
import statistics
from pathlib import Path

from harness import Bench

SECONDS = 1
ROUNDS = 3
TEXTS = ["one two\nthree\n", "pears and plums, and plums and pears\n" * 4, "1\n22\n333\n4444\n"]
ARGUMENTS = {"gzip": "-c", "sed": r"'s/\([a-z]*\) /\1-/g;2d'"}
EXECUTABLES = {"gzip": "gzip", "sed": "sed/sed", "flex": "src/flex"}


def built_files(bench: Bench, subject: str) -> dict[str, Path]:
    lines = bench.time(bench.sbstlab, "build", subject).output.splitlines()
    return {name: Path(value) for name, value in (line.split(None, 1) for line in lines)}


def rebuild(bench: Bench, subject: str, compiler: str) -> Path:
    """A copy of the subject's configured sources, built by this compiler at -O2."""
    tree = bench.scratch / f"{subject}-{compiler}"
    shutil.copytree(built_files(bench, subject)["Sources"], tree, symlinks=True)
    for stale in tree.rglob("*.o"):
        stale.unlink()
    where: list[str | Path] = ["-C", tree / "src", "flex"] if subject == "flex" else ["-C", tree]
    only_sed = ["SUBDIRS=."] if subject == "sed" else []
    # configure has seen the headers of Clang 19, and AFL++'s may be older.
    resources = bench.time("clang-19", "-print-resource-dir").output.strip()
    flags = f"CFLAGS=-O2 -w -D_GNU_SOURCE -idirafter {resources}/include"
    bench.time("make", f"-j{os.cpu_count()}", *where, *only_sed, f"CC={compiler}", flags)
    return tree


def run(bench: Bench) -> None:
    core = min(os.sched_getaffinity(0))
    for subject, arguments in ARGUMENTS.items():
        tests = bench.scratch / "tests.txt"
        tests.write_text(
            "".join(
                f"test {i}\nargs {arguments}\nstdin\n"
                + "".join(f"| {line}\n" for line in text.splitlines())
                for i, text in enumerate(TEXTS)
            )
        )
        ours = built_files(bench, subject)["Instrumented"].parent
        theirs = rebuild(bench, subject, "afl-clang-fast") / EXECUTABLES[subject]
        rates: dict[str, list[float]] = {"restore": [], "fork": [], "afl": []}
        for _ in range(ROUNDS):
            for way, seen in rates.items():
                program = theirs if way == "afl" else ours
                helper = bench.helper("program_rate")
                done = bench.time("taskset", "-c", core, helper, way, program, tests, SECONDS)
                seen.append(float(done.output))
        restore, fork, afl = (statistics.median(seen) for seen in rates.values())
        bench.figure(f"{subject}: sbstlab", restore, "/s")
        bench.figure(f"{subject}: sbstlab with a fork for each execution", fork, "/s")
        bench.figure(f"{subject}: AFL++'s fork server", afl, "/s")
        bench.figure(f"{subject}: sbstlab over AFL++", restore / afl, "x", at_least=2)
