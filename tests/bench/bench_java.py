"""From the jars of a project of 5,000 classes, 250 of them in one cycle, to the order of tests."""

import random
import shutil
from pathlib import Path

from harness import Bench

CLASSES = 5000
CYCLIC = 250
METHODS = 8
CHANGED = range(7, CLASSES, 50)


def class_source(number: int, version: int) -> str:
    """It uses six classes, mostly early ones. Those of the cycle use each other."""
    draw = random.Random(number)
    used = [int(max(number, CYCLIC) * draw.random() ** 2) for _ in range(6)]
    if number < CYCLIC:
        used[0] = (number + 1) % CYCLIC
    methods = [
        f"static int m{m}(int depth) {{\n if (depth <= 0) return f{m % 4} + {version};\n"
        f" int sum = C{used[m % 6]}.m{draw.randrange(METHODS)}(depth - 1);\n"
        f" for (int i = 0; i < depth; i++) sum += i * C{draw.choice(used)}.f{m % 4};\n"
        f" return sum + m{draw.randrange(METHODS)}(depth - 1);\n}}\n"
        for m in range(METHODS)
    ]
    return f"class C{number} {{\nstatic int f0, f1, f2, f3;\n{''.join(methods)}}}\n"


def junit_source(number: int) -> str:
    draw = random.Random(-number)
    tests = "".join(
        f"@org.junit.jupiter.api.Test void t{t}() {{ C{draw.randrange(CLASSES)}.m0(5); }}\n"
        for t in range(10)
    )
    return f"class T{number} {{\n{tests}}}\n"


def make_jar(bench: Bench, name: str, sources: list[str], base: str | None = None) -> None:
    """The sources' classes are laid over those of the jar `base`."""
    text, classes = bench.scratch / f"{name}.java", bench.scratch / name
    text.write_text("".join(sources))
    if base:
        shutil.copytree(bench.scratch / base, classes)
    path = "new:/usr/share/java/junit-jupiter-api.jar"
    bench.time("javac", "-nowarn", "-cp", path, "-d", classes, text)
    Path(shutil.make_archive(str(classes), "zip", classes)).rename(classes.with_suffix(".jar"))


def make_project(bench: Bench) -> None:
    make_jar(bench, "new", [class_source(number, 2) for number in range(CLASSES)])
    make_jar(bench, "old", [class_source(number, 1) for number in CHANGED], "new")
    make_jar(bench, "tests", [junit_source(number) for number in range(50)])
    (bench.scratch / "subject.yaml").write_text(
        "kind: java\nclasses: new.jar\nprevious: old.jar\ntests: tests.jar\n"
    )


def time_orders(bench: Bench) -> None:
    measured = bench.time(bench.sbstlab, "measure", ".", "--out", "suite", "--mutants", 0)
    assert f"{len(CHANGED)} of {CLASSES} classes have changed" in measured.errors
    words = ["import", "classes", "new.jar", "--previous", "old.jar", "--out", "suite", "--replace"]
    imported = bench.time(bench.sbstlab, *words)
    ordered = bench.time(bench.sbstlab, "prioritize", "suite", "--method", "bpn")
    for name, first in [("running 500 tests", measured), ("with coverage at hand", imported)]:
        label = f"jars to bpn's order, {name}"
        bench.figure(label, first.seconds + ordered.seconds, "s", at_most=10)
        bench.figure(f"{label}: CPU", first.cpu_seconds + ordered.cpu_seconds, "s")
        peak = max(first.peak_megabytes, ordered.peak_megabytes)
        bench.figure(f"{label}: largest process", peak, "MB", at_most=1024)
    bench.figure("bpn alone", ordered.seconds, "s")
    bench.figure("hybrid alone", bench.time(bench.sbstlab, "prioritize", "suite").seconds, "s")


def run(bench: Bench) -> None:
    make_project(bench)
    time_orders(bench)
