"""The limits of docs/limits.md, under a cap on memory."""

import gzip
import hashlib
import io
import os
import resource
import sqlite3
import tarfile
import zipfile

import pytest
from conftest import BUILD, SOURCE

MB, GB = 1 << 20, 1 << 30
CAP = 512 * MB
MANY = 100_000


def each(text, count):
    return "".join(text.replace("#", str(i)) for i in range(count))


def spec(text, subjects="sphere"):
    return {"a.yaml": f"study: optimization\nsubjects: [{subjects}]\n{text}"}, ["plan", "a.yaml"]


def function(code="int f(int *a) { return *a > 1; }", more="", **files):
    manifest = f"function: f\nsources: a.c\n{more}"
    return {"subject.yaml": manifest, "a.c": code, **files}, ["analyze", "."]


def program(more, **files):
    manifest = f"kind: program\n{more}"
    return {"subject.yaml": manifest, "a.c": "int main() {}", **files}, ["analyze", "."]


def change(diff):
    return {"line.txt": "1\n", "d": diff}, ["select", ".", "--diff", "d"]


def imported(kind, content, name="report"):
    return {name: content}, ["import", kind, name, "--out", "out"]


def tarball_of_3_gb():
    entry = tarfile.TarInfo("big")
    entry.size = 3 * GB
    packed = gzip.compress(entry.tobuf()) + gzip.compress(bytes(MB)) * 3073
    return program(f"url: tgz\nsha256: {hashlib.sha256(packed).hexdigest()}", tgz=packed)


def jar_of_17_mb():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("A.class", bytes(17 * MB))
    return imported("classes", packed.getvalue(), "a.jar")


def python_of_16_million_lines():
    data = sqlite3.connect(":memory:")
    data.deserialize((SOURCE / "tests/cli/reports/python/lines.coverage").read_bytes())
    data.execute("UPDATE line_bits SET numbits = ?", [b"\xff" * 2 * MB])
    data.commit()
    return imported("coverage.py", data.serialize())


DOUBLING = "- &a0 [x]\n" + "".join(f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
AXIS = "{method: ga, label: l#, mutation_rate: {from: 0, to: 1, count: 1000000}},"
HUNK = "--- a\n+++ a\n@@ -1,4000000000 +1,4000000000 @@\n"

# By what the refusal says. A number stands for a sparse file of that size.
PAST = {
    "a.yaml: it is larger than 16 MB": lambda: ({"a.yaml": 17 * MB}, ["plan", "a.yaml"]),
    "a.yaml:3: nested deeper than 64": lambda: spec("a: " + "[" * MANY),
    "a.yaml: more than 1000000 commas": lambda: spec("a: [" + "1," * 7 * MB),
    "more than 1000000 values, counting": lambda: spec("a:\n" + DOUBLING),
    "a.yaml:3: with aliases it is larger": lambda: spec(f"a: [&t {'x' * MANY}{', *t' * 9000}]"),
    "a.yaml:3: seeds: 'xxx": lambda: spec("seeds: " + "x" * MANY),
    "on one axis": lambda: spec(
        "methods: {method: ga, mutation_rate: {from: 0, to: 1, step: 1e-9}}"
    ),
    "over 1e+15 runs": lambda: spec("seeds: 1e15\nmethods: [ga, random]"),
    "a.c: it is larger than 256 MB": lambda: function(GB),
    "bracket nesting level exceeded": lambda: function("int a = " + "(" * MANY),
    "nested thousands of levels": lambda: function("int f(int a) { return a" + "&&a" * MANY + ";}"),
    "more than 10000 parts": lambda: function("void f(int a[999][999][999]) {}"),
    "from 0 to 1048576": lambda: function(more="inputs: {a: {length: 1e12}}"),
    "20000 in all": lambda: function(
        "void f(int a) {" + each("if (a > #) a--;", 60) + "}", "targets: paths"
    ),
    "old: it is larger than 256 MB": lambda: function(
        more="previous: a.c\nprevious_tests: old", old=GB
    ),
    "2000 parts": lambda: program("inputs: {stdin: {repeat: {bytes: 16000}, length: 16000}}"),
    "tests: it is larger than 256 MB": lambda: program("tests: tests", tests=GB),
    "sir: it is larger than 256 MB": lambda: program("universe: {file: sir}", sir=GB),
    "tests:2: the tests' files together": lambda: program(
        "tests: tests", tests="test a\nstdin < big", big=3 * GB
    ),
    "tgz is larger than 2 GB": tarball_of_3_gb,
    "line.txt: it is larger than 8 GB": lambda: ({"line.txt": 9 * GB}, ["prioritize", "."]),
    "line.txt:1: '18446744073709551616'": lambda: ({"line.txt": str(1 << 64)}, ["prioritize", "."]),
    "d: it is larger than 256 MB": lambda: change(GB),
    "d:4: the diff ends inside a hunk": lambda: change(HUNK + "-x\n"),
    "report: it is larger than 1 GB": lambda: imported("junit", 2 * GB),
    "report: nested deeper than 64": lambda: imported("gcov", "[" * 20 * MB),
    "report:3: the matrix ends early": lambda: imported(
        "sir", "2000000000 listversions\n2000000000 listtests\na\n"
    ),
    "report: a source file has more than a million": python_of_16_million_lines,
    "a.jar!/A.class: a class file may have 16 MB": jar_of_17_mb,
}
# These take a second to count up to their limit.
FAR_PAST = {
    "pairs of a subject and an entry": lambda: spec(
        f"methods: [{each('{method: random, label: l#},', 1001)}]",
        each("{path: sphere, name: s#},", 1000),
    ),
    "on all axes together": lambda: spec(f"methods: [{each(AXIS, 200)}]"),
    "list more than 2560000 values": lambda: function(
        more=f"inputs: {{a: {{length: 9000, values: [{each('#,', 20_000)}]}}}}"
    ),
    "/dev/zero: it is larger": lambda: ({"line.txt": "1"}, ["select", ".", "--diff", "/dev/zero"]),
    "d: the context of its edits": lambda: change(f"{HUNK} {'x' * MB}\n" + "+y\n \n" * MANY),
    "report: unpacked, it is larger": lambda: imported("gcov", gzip.compress(bytes(MB)) * 9000),
}
WITHIN = {
    "large ids": lambda: ({"line.txt": f"{(1 << 64) - 1}\n{1 << 32} 7\n"}, ["prioritize", "."]),
    "a long line": lambda: ({"line.txt": each("#7919 ", 3 * MANY)}, ["prioritize", "."]),
    "large line numbers": lambda: imported(
        "lcov", "TN:t\nSF:a.c\nFN:1,2147483647,f\nFNDA:1,f\nDA:2147483647,1\nend_of_record\n"
    ),
    "deep XML": lambda: imported(
        "junit", "<testsuite>" * 5 * MANY + '<testcase name="a"/>' + "</testsuite>" * 5 * MANY
    ),
    "a wide table": lambda: imported("csv", f"test{each(',u#', MANY)}\na{',1' * MANY}\n"),
    "many files in a test": lambda: program("tests: t", t="test a\n" + each("leaves #\n", MANY)),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    # The stack of each thread counts.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def run_capped(sbstlab, case, expect):
    files, words = case()
    for name, content in files.items():
        with open(sbstlab.folder / name, "wb") as file:
            if isinstance(content, int):
                file.write(b"1\n" * 100)
                file.truncate(content)
            else:
                file.write(content.encode() if isinstance(content, str) else content)
    if "SBSTLAB_SANITIZE:STRING=\n" in (BUILD / "CMakeCache.txt").read_text():
        return sbstlab(*words, expect=expect, preexec_fn=cap_memory).stderr
    # A sanitizer reserves terabytes, so it has to watch the memory itself.
    watched = {"ASAN_OPTIONS": f"hard_rss_limit_mb={4 * CAP // MB}"}
    return sbstlab(*words, expect=expect, env=watched).stderr


@pytest.mark.parametrize(
    "cause", [*PAST, *(pytest.param(cause, marks=pytest.mark.slow) for cause in FAR_PAST)]
)
def test_input_past_a_limit_is_refused(sbstlab, cause):
    message = run_capped(sbstlab, (PAST | FAR_PAST)[cause], expect=2)
    assert cause in message
    assert len(message) < 10_000


@pytest.mark.parametrize("case", WITHIN)
def test_input_within_the_limits_is_read(sbstlab, case):
    run_capped(sbstlab, WITHIN[case], expect=0)
