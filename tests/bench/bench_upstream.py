"""Instrumented gzip, sed and flex against plain builds: their own test suites, and heavy work."""

import os
import random
import re
import shutil
import subprocess
import time
from pathlib import Path

from bench_programs import EXECUTABLES, built_files, rebuild
from harness import Bench

# gzip's list-big writes 4 GiB. sed's other folder tests the library that it ships.
CHECKS = {
    "gzip": "cd tests && sed -i '/^ *list-big\\s/d' Makefile && make check",
    "sed": "make check SUBDIRS=.",
    "flex": "make -C tests clean && make -C tests -k check CFLAGS='-O0 -w' CXXFLAGS='-O0 -w'",
}
WORK = {
    "gzip": "{0} -c text | {0} -d",
    "sed": r"{0} -E 's/([a-z]+) ([a-z]+)/\2 \1/;y/abc/xyz/;/^q/d' text",
    "flex": "{0} --preproc=0 -t -Cem words.l",
}


def write_inputs(folder: Path) -> None:
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(1500)]
    lines = (" ".join(chance.choices(words, k=8)) + "\n" for _ in range(80_000))
    (folder / "text").write_text("".join(lines))
    rules = "".join(f"{word}[0-9]* return {i};\n" for i, word in enumerate(words))
    (folder / "words.l").write_text(f"%%\n{rules}[a-z]+ ;\n")


def check(tree: Path, subject: str) -> tuple[set[str], float]:
    """The verdict lines of `make check`, and its time."""
    start = time.perf_counter()
    done = subprocess.run(
        CHECKS[subject],
        shell=True,
        cwd=tree,
        env=os.environ | {"MAKEFLAGS": f"-j{os.cpu_count()}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    verdicts = re.findall(r"^(?:PASS|FAIL|SKIP|XFAIL|XPASS|ERROR): \S+", done.stdout, re.MULTILINE)
    return set(verdicts), time.perf_counter() - start


def run(bench: Bench) -> None:
    write_inputs(bench.scratch)
    for subject, name in EXECUTABLES.items():
        tree = rebuild(bench, subject, "clang-19")
        instrumented = built_files(bench, subject)["Instrumented"]
        plain_work, our_work = (
            min(
                bench.time("sh", "-c", WORK[subject].format(path), keep_output=False).cpu_seconds
                for _ in range(3)
            )
            for path in [tree / name, instrumented]
        )
        bench.figure(
            f"{subject}: heavy work, instrumented over plain", our_work / plain_work, "x", at_most=3
        )

        plain, plain_time = check(tree, subject)
        shutil.copy(instrumented, tree / name)
        ours, our_time = check(tree, subject)
        if (tree / name).read_bytes() != instrumented.read_bytes():
            raise RuntimeError(f"make replaced the instrumented {subject}")
        passed = sum(verdict.startswith("PASS") for verdict in ours)
        bench.figure(f"{subject}: own tests passed, of {len(plain)}", passed, "", at_least=1)
        bench.figure(
            f"{subject}: tests with another verdict {sorted(ours - plain)}",
            len(plain ^ ours),
            "",
            at_most=0,
        )
        bench.figure(
            f"{subject}: time of its tests, instrumented over plain",
            our_time / plain_time,
            "x",
            at_most=3,
        )
