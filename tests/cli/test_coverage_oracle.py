"""Reported branch coverage against llvm-cov replaying the generated tests on the plain program."""

import json
import random
import re
import subprocess

import pytest
from c_subjects import generate, write_subject
from conftest import SOURCE

CONSTRUCTS = r"""
#include <string.h>
#define BETWEEN(x, low, high) ((x) >= (low) && (x) <= (high))
enum colour { RED, GREEN = 5, BLUE };
static int depth(unsigned n) { return n == 0 ? 0 : 1 + depth(n / 2); }
int f(int a, unsigned char b, double x, enum colour c, const char *s) {
    int r = BETWEEN(a, -3, 4) || !(b < 7 && x > 0.5);
    switch (a) {
    case 1: r++;
    case -2: r += 2; break;
    default: r--; break;
    case 9:
    case 400: return depth(b);
    }
    switch (c) { case BLUE: r = 3; }
    do { r += 3; } while (r < a && b != 200);
again:
    if (!strcmp(s, "ab")) r = -r;
    else if (s[0] ? s[1] == 'c' : x < -9.9) { x = 0; s = "ab"; goto again; }
    for (;;) { if (++r > 5) break; }
    while (1) { if (a * 1000000000 < 0) return 1; break; }
    return r;
}
"""
CONSTRUCT_INPUTS = """inputs:
  a: [-10, 12]
  x: [-10, 10]
  s: {length: [0, 2], alphabet: abc}
"""


def c_argument(value):
    if isinstance(value, dict):
        return "(struct time){" + ", ".join(map(str, value.values())) + "}"
    if isinstance(value, list):
        return "(int[]){" + ", ".join(map(str, value)) + "}"
    return json.dumps(value)


class PlainProgram:
    """Replays the first so many tests under llvm-cov."""

    def __init__(self, folder, function, suites):
        self.folder = folder
        output = ["&(struct time){0}"] if function == "time_difference" else []
        calls = "".join(
            f"if (suite == {s} && count > {i}) "
            f"{function}({', '.join([*map(c_argument, test.values()), *output])});\n"
            for s, suite in enumerate(suites)
            for i, test in enumerate(suite)
        )
        (folder / "replay.c").write_text(
            '#include "code.c"\n#include <stdlib.h>\nint main(int n, char **words) {\n'
            f"int suite = atoi(words[1]), count = atoi(words[2]);\n{calls}}}\n"
        )
        flags = "-w -fwrapv -fprofile-instr-generate -fcoverage-mapping"
        self.shell(f"clang-19 {flags} replay.c -o replay")

    def shell(self, line):
        return subprocess.check_output(line, shell=True, cwd=self.folder, text=True)

    def branches(self, suite, count):
        """Whether each branch was taken."""
        exported = self.shell(
            f"./replay {suite} {count} && llvm-profdata-19 merge default.profraw -o profile && "
            "llvm-cov-19 export replay -instr-profile=profile"
        )
        lines = (self.folder / "code.c").read_text().splitlines()
        taken = []
        for function in json.loads(exported)["data"][0]["functions"]:
            if function["name"] == "main":
                continue
            for line, column, _, _, true, false, *_ in function["branches"]:
                before, after = lines[line - 1][: column - 1], lines[line - 1][column - 1 :]
                # A label, or the default that a switch lacks, has one outcome.
                is_label = after.startswith(("case", "default")) or before.endswith("switch (")
                if not after.startswith("1)"):
                    taken += [true > 0] if is_label else [true > 0, false > 0]
        return taken


def assert_agrees(sbstlab, folder, function):
    runs = generate(sbstlab, folder, "[random, ga]", "budget: {evaluations: 1500}")
    plain = PlainProgram(folder, function, [run.inputs for run in runs])
    for suite, run in enumerate(runs):
        assert run.tests[-1]["coverage"] == run["coverage"]
        for count in {1, len(run.tests) // 2 + 1, len(run.tests)}:
            taken = plain.branches(suite, count)
            assert len(taken) == run["targets"]
            assert sum(taken) / len(taken) == run.tests[count - 1]["coverage"]


@pytest.mark.parametrize("name", ["triangle", "time-difference", "twenty-four", "magic-square"])
def test_shipped_subjects(sbstlab, tmp_path, name):
    shipped = SOURCE / "subjects" / name
    manifest = (shipped / "subject.yaml").read_text()
    function = re.search(r"^function: (\w+)", manifest, re.M)[1]
    inputs = re.search(r"^inputs:\n(  .*\n)+", manifest, re.M)[0]
    code = next((shipped / "v2").glob("*.c")).read_text()
    assert_agrees(sbstlab, write_subject(tmp_path / "s", code, inputs, function), function)


def test_every_kind_of_condition(sbstlab, tmp_path):
    assert_agrees(sbstlab, write_subject(tmp_path / "s", CONSTRUCTS, CONSTRUCT_INPUTS), "f")


def random_condition(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        operator = rng.choice(["<", "<=", "==", "!=", ">", ">="])
        return f"{rng.choice('abc')} {operator} {rng.choice(['a + b', 'c * 2', '7', '20'])}"
    left, right = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
    return rng.choice([f"({left} && {right})", f"({left} || {right})", f"!({left} || {right})"])


def random_statement(rng, depth):
    condition = random_condition(rng, 2)
    if depth == 0:
        return rng.choice([f"a += {condition} ? 2 : 3;", "b ^= c;", f"if ({condition}) return 2;"])
    one, two = random_statement(rng, depth - 1), random_statement(rng, depth - 1)
    return rng.choice(
        [
            f"if ({condition}) {{\n{one}\n}} else {{\n{two}\n}}",
            f"for (int i = 0; i < 3 && {condition}; i++) {{\n{one}\n{two}\n}}",
            f"{one}\n{two}",
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_programs(sbstlab, tmp_path, seed):
    code = f"int f(int a, int b, int c) {{\n{random_statement(random.Random(seed), 3)}\nreturn a;}}"
    inputs = "inputs: {a: [0, 30], b: [0, 30], c: [0, 30]}"
    assert_agrees(sbstlab, write_subject(tmp_path / "s", code, inputs), "f")
