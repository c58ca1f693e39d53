"""Every importer on a small and a large input, beside the tool's own reader where it has one."""

import json
import pickle
import random
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from coverage import CoverageData
from harness import Bench

FUNCTION_LINES = 10
FILE_LINES = 500
FAULTS = 30
READ_CONTEXTS = """import coverage, sys
data = coverage.CoverageData(sys.argv[1])
data.read()
for file in data.measured_files():
    data.contexts_by_lineno(file)
"""


@dataclass(frozen=True)
class Project:
    """Each test runs a tenth of the functions, to their ends."""

    tests: int
    files: int

    def entered(self, test: int, file: int) -> dict[int, int]:
        """By the first line of each function, 1 or 0."""
        draw = random.Random(test * self.files + file)
        return {line: int(draw.random() < 0.1) for line in range(1, FILE_LINES, FUNCTION_LINES)}

    def hits(self, test: int, file: int) -> dict[int, int]:
        entered = self.entered(test, file)
        return {first + i: hit for first, hit in entered.items() for i in range(1, FUNCTION_LINES)}

    def row(self, test: int) -> list[int]:
        return [hit for file in range(self.files) for hit in self.hits(test, file).values()]


def write_lcov(project: Project, folder: Path) -> Path:
    for test in range(project.tests):
        lines = ["TN:"]
        for file in range(project.files):
            lines.append(f"SF:/src/f{file}.c")
            for first, hit in project.entered(test, file).items():
                lines += [f"FN:{first},f{first}", f"FNDA:{hit},f{first}"]
            lines += [f"DA:{line},{hit}" for line, hit in project.hits(test, file).items()]
            lines.append("end_of_record")
        (folder / f"t{test}.info").write_text("\n".join(lines) + "\n")
    return folder


def write_gcov(project: Project, folder: Path) -> Path:
    def source(test: int, file: int) -> dict[str, object]:
        functions = [
            {"demangled_name": f"f{at}", "start_line": at, "end_line": at + 9, "execution_count": n}
            for at, n in project.entered(test, file).items()
        ]
        hits = project.hits(test, file).items()
        lines = [{"branches": [], "count": n, "line_number": at} for at, n in hits]
        return {"file": f"/src/f{file}.c", "functions": functions, "lines": lines}

    for test in range(project.tests):
        files = [source(test, file) for file in range(project.files)]
        (folder / f"t{test}.json").write_text(json.dumps({"files": files}))
    return folder


def write_jacoco(project: Project, folder: Path) -> Path:
    def counter(kind: str, count: int) -> str:
        return f'<counter type="{kind}" missed="0" covered="{count}"/>'

    for test in range(project.tests):
        parts = ['<report><package name="p">']
        for file in range(project.files):
            parts.append(f'<class name="p/C{file}" sourcefilename="C{file}.java">')
            for at, hit in project.entered(test, file).items():
                counters = counter("INSTRUCTION", hit) + counter("LINE", FUNCTION_LINES - 1)
                parts.append(f'<method name="m{at}" desc="()V" line="{at + 1}">{counters}</method>')
            parts.append(f'{counter("INSTRUCTION", 1)}</class><sourcefile name="C{file}.java">')
            parts += [f'<line nr="{at}" ci="{n}"/>' for at, n in project.hits(test, file).items()]
            parts.append("</sourcefile>")
        (folder / f"t{test}.xml").write_text("".join(parts) + "</package></report>")
    return folder


def write_coverage_py(project: Project, folder: Path) -> Path:
    function = "def f():\n" + "    pass\n" * (FUNCTION_LINES - 1)
    sources = [folder / f"f{file}.py" for file in range(project.files)]
    for source in sources:
        source.write_text(function * (FILE_LINES // FUNCTION_LINES))
    data = CoverageData(str(folder / ".coverage"))
    for test in range(project.tests):
        data.set_context(f"t{test}|run")
        data.add_lines(
            {
                str(source): [line for line, hit in project.hits(test, file).items() if hit]
                for file, source in enumerate(sources)
            }
        )
    return folder / ".coverage"


def write_junit(project: Project, folder: Path) -> Path:
    for file in range(project.files * 10):
        case = f'<testcase classname="p.C{file}" name="t{{}}" time="0.01"/>'
        cases = "\n".join(map(case.format, range(project.tests)))
        (folder / f"TEST-{file}.xml").write_text(f"<testsuite>{cases}</testsuite>")
    return folder


def write_csv(project: Project, folder: Path) -> Path:
    rows = [["test", *range(len(project.row(0)))]]
    rows += [[f"t{test}", *project.row(test)] for test in range(project.tests)]
    (folder / "m.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return folder / "m.csv"


def write_sir(project: Project, folder: Path) -> Path:
    tests = range(project.tests * project.files)
    lines = [f"{FAULTS} listversions", f"{len(tests)} listtests", *(f"-n {t}" for t in tests)]
    for test in tests:
        lines += [f"unitest{test}:", *(f"v{v}:\n  {int(test % 97 == v)}" for v in range(FAULTS))]
    (folder / "fault-matrix").write_text("\n".join(lines) + "\n")
    return folder / "fault-matrix"


def write_fast(project: Project, folder: Path) -> Path:
    tests = range(project.tests)
    rows = (" ".join(str(i) for i, hit in enumerate(project.row(t)) if hit) for t in tests)
    (folder / "p-line.txt").write_text("\n".join(rows) + "\n")
    faults = {test + 1: [test % FAULTS] for test in tests}
    (folder / "fault_matrix_key_tc.pickle").write_bytes(pickle.dumps(faults, protocol=0))
    return folder


WRITERS: dict[str, Callable[[Project, Path], Path]] = {
    "lcov": write_lcov,
    "gcov": write_gcov,
    "jacoco": write_jacoco,
    "coverage.py": write_coverage_py,
    "junit": write_junit,
    "csv": write_csv,
    "sir": write_sir,
    "fast": write_fast,
}


def peers_of(tool: str, path: Path) -> dict[str, list[str | Path]]:
    """coverage.py's report parses the sources, as `import` does. Its API alone does not."""
    if tool == "lcov":
        added = [f"--add={file}" for file in path.iterdir()]
        return {"lcov --add": ["lcov", "-q", *added, "-o", "sum.info"]}
    if tool == "coverage.py":
        report = ["-m", "coverage", "json", "--show-contexts", f"--data-file={path}"]
        return {
            "coverage json": [sys.executable, *report],
            "its API alone": [sys.executable, "-c", READ_CONTEXTS, path],
        }
    return {}


def run(bench: Bench) -> None:
    for size, project in [("small", Project(20, 2)), ("large", Project(500, 10))]:
        for tool, write in WRITERS.items():
            folder = bench.scratch / "input"
            folder.mkdir()
            path = write(project, folder)
            megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
            label = f"{tool}, {size} ({megabytes:.3g} MB)"
            ours = bench.time(bench.sbstlab, "import", tool, path, "--out", folder / "suite")
            bench.figure(label, ours.cpu_seconds, "CPU s")
            shutil.rmtree(folder / "suite")
            for name, peer in peers_of(tool, path).items():
                lead = bench.time(*peer).cpu_seconds / ours.cpu_seconds
                bench.figure(f"{label}: against {name}", lead, "x", at_least=2)
            shutil.rmtree(folder)
