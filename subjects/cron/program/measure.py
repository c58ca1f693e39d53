"""Measures cron.c again: measure.py SBSTLAB NEW_FOLDER. It needs gcc and gcov.

The tests are drawn from a grammar with a fixed seed. Faults, mutants and earlier failures are
small edits of cron.c, and a test detects one if its output changes.
"""

import difflib
import functools
import json
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = (Path(__file__).parent / "cron.c").read_text()
TESTS = 200
FIELDS = [(0, 59), (0, 23), (1, 31), (1, 12), (0, 7)]
NAMES = {3: ["jan", "Feb", "JUN", "nov", "dec"], 4: ["sun", "mon", "Wed", "FRI", "sat"]}

# The faults of the next version. All of them together are change.diff.
FAULTS = [
    ("return year % 400 == 0;", "return year % 4 == 0;"),
    ("return 30;", "return 31;"),
    ("year = year - 1;", "year = year - 0;"),
    ("return at / 3 + lowest[field];", "return at / 3;"),
    ("last = last + span;", "last = first;"),
    ('return "0 0 * * 0";', 'return "0 0 * * 1";'),
    ("by_day = 1;", "by_day = !by_day;"),
    ("return by_day || by_weekday;", "return by_day != by_weekday;"),
    ("++at->year;", "at->year += 2;"),
    ('fail("a step of zero");', "step = 1;"),
]
# One fault for each earlier version, the oldest first.
EARLIER_FAULTS = [
    ("value > highest[field]", "value >= highest[field]"),
    ("*text += 3;", "*text += 2;"),
    ("value <= last;", "value < last;"),
    ("month == 9 || month == 11", "month == 9"),
    ("schedule->on_last_day = 1;", "schedule->on_last_day = 0;"),
    ("month = month + 12;", "month = month + 11;"),
    ("strncasecmp(", "strncmp("),
    ("? 29 : 28", "? 28 : 29"),
]
# Each operator of these kinds gives one mutant.
MUTATIONS = {" == ": " != ", " < ": " <= ", " > ": " >= ", " && ": " || "}

Test = tuple[str, str]


class Grammar:
    """Uses only random(), whose sequence is the same in every version of Python."""

    def __init__(self) -> None:
        self.chance = random.Random(1).random

    def between(self, low: int, high: int) -> int:
        return low + int(self.chance() * (high - low + 1))

    def one_of(self, *choices: str) -> str:
        return choices[self.between(0, len(choices) - 1)]

    def value(self, field: int) -> str:
        if field in NAMES and self.chance() < 0.3:
            return self.one_of(*NAMES[field])
        return str(self.between(*FIELDS[field]))

    def field(self, field: int) -> str:
        if self.chance() < 0.03:
            return self.one_of("99", "*/0", "xyz", "", "1-", "1 1")
        if self.chance() < 0.55:
            return "*"
        a, b, step = self.value(field), self.value(field), self.between(2, 9)
        last = "L" if field == 2 else a
        return self.one_of(a, last, f"{a}-{b}", f"{b},{last}", f"*/{step}", f"{a}/{step}")

    def test(self) -> Test:
        expression = " ".join(self.field(field) for field in range(len(FIELDS)))
        if self.chance() < 0.06:
            expression = self.one_of("@hourly", "@weekly", "@yearly", "@often")
        year = self.one_of("2023", "2024", "2026", "2027", "2099", "2100")
        parts = [self.between(*limits) for limits in [(1, 12), (1, 31), (0, 23), (0, 59)]]
        return expression, "{}-{:02}-{:02} {:02}:{:02}".format(year, *parts)


def edited(source: str, edit: tuple[str, str]) -> str:
    if source.count(edit[0]) != 1:
        sys.exit(f"{edit[0]} must stand once in cron.c")
    return source.replace(*edit)


def mutants() -> list[str]:
    """Only in the calendar and the search, where none reads past an array."""
    spans = [("static int is_leap", "static int read_name"), ("static int fires_on", "int main")]
    return [
        SOURCE[: found.start()] + MUTATIONS[found[0]] + SOURCE[found.end() :]
        for start, end in spans
        for found in re.compile("|".join(MUTATIONS)).finditer(
            SOURCE, SOURCE.index(start), SOURCE.index(end)
        )
    ]


def build(source: str, folder: Path, *flags: str) -> Path:
    (folder / "cron.c").write_text(source)
    subprocess.run(["gcc", *flags, "cron.c", "-o", "cron"], cwd=folder, check=True)
    return folder / "cron"


def output(program: Path, test: Test) -> bytes:
    return subprocess.run([program, *test], capture_output=True, timeout=60, check=False).stdout


def detections(versions: list[str], tests: list[Test], expected: list[bytes]) -> list[str]:
    def failures(source: str) -> list[bool]:
        with tempfile.TemporaryDirectory() as folder:
            program = build(source, Path(folder), "-O1")
            return [output(program, t) != right for t, right in zip(tests, expected, strict=True)]

    with ThreadPoolExecutor(2) as pool:
        columns = list(pool.map(failures, versions))
    rows = zip(*columns, strict=True)
    return [" ".join(str(i) for i, failed in enumerate(row, 1) if failed) for row in rows]


def measure_coverage(sbstlab: str, out: Path, tests: list[Test]) -> tuple[list[bytes], list[str]]:
    """Imports each test's coverage. Returns its output, and as its cost the lines it executes."""
    expected, costs = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        program = build(SOURCE, folder, "--coverage", "-O0")
        (folder / "reports").mkdir()
        for number, test in enumerate(tests, 1):
            expected.append(output(program, test))
            gcov = ["gcov", "--json-format", "--stdout", "--branch-probabilities", "cron.gcda"]
            report = subprocess.check_output(gcov, cwd=folder, text=True)
            (folder / "cron.gcda").unlink()
            (folder / "reports" / f"t{number}.json").write_text(report)
            lines = json.loads(report)["files"][0]["lines"]
            costs.append(str(sum(line["count"] for line in lines)))
        command = [sbstlab, "import", "gcov", f"{folder}/reports", "--root", str(folder)]
        subprocess.run([*command, "--out", str(out)], check=True)
    return expected, costs


def main(sbstlab: str, out: Path) -> None:
    grammar = Grammar()
    tests = [grammar.test() for _ in range(TESTS)]
    expected, costs = measure_coverage(sbstlab, out, tests)
    files = {"costs.txt": costs, "inputs.txt": ["\\t".join(test) for test in tests]}
    for name, versions in {
        "faults.txt": [edited(SOURCE, fault) for fault in FAULTS],
        "history.txt": [edited(SOURCE, fault) for fault in EARLIER_FAULTS],
        "mutant.txt": mutants(),
    }.items():
        files[name] = detections(versions, tests, expected)
    changed = functools.reduce(edited, FAULTS, SOURCE).splitlines()
    diff = difflib.unified_diff(SOURCE.splitlines(), changed, "a/cron.c", "b/cron.c", lineterm="")
    files["change.diff"] = list(diff)
    for name, lines in files.items():
        (out / name).write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
