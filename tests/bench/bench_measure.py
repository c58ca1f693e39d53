"""`measure` on SIR's replace against a loop of the plain program and gcov.

SBSTLAB_SIEMENS names the folder that holds replace.
"""

import os
import shutil
from pathlib import Path

from harness import Bench

# The loop only collects gcov's output, and leaves reading it to a later step that is not timed.
GCOV_LOOP = """
gcc -std=gnu99 -w -fcommon --coverage replace.c -o replace -lm
program=$PWD/replace number=0
cd "$1/inputs"
while IFS= read -r test; do
    eval "\\"$program\\" $test" >/dev/null 2>&1 || true
    gcov -b -t --json-format "$program.gcda" >"$program.$((++number)).json" 2>/dev/null
    rm -f "$program.gcda"
done <"$2"
"""


def run(bench: Bench) -> None:
    if "SBSTLAB_SIEMENS" not in os.environ:
        print("  skipped: SBSTLAB_SIEMENS is not set")
        return
    original = Path(os.environ["SBSTLAB_SIEMENS"]).resolve() / "replace"
    subject = bench.scratch / "subject"
    subject.mkdir()
    for part in ["source.alt", "testplans.alt", "inputs"]:
        (subject / part).symlink_to(original / part)
    source = next((original / "source.alt").rglob("replace.c"))
    shutil.copy(source, bench.scratch)
    loop = bench.time("bash", "-ec", GCOV_LOOP, "-", original, original / "testplans.alt/universe")
    bench.figure("gcov loop, 5,542 tests", loop.seconds, "s")

    def measure(name: str, folder: Path, *more: str) -> float:
        cache = f"SBSTLAB_CACHE={bench.scratch / 'cache'}"
        timing = bench.time("env", cache, bench.sbstlab, "measure", folder, "--out", "out", *more)
        bench.figure(name, timing.seconds, "s")
        return timing.seconds

    first = measure(
        "measure on one thread, with its build", subject, "--threads", "1", "--mutants", "0"
    )
    bench.figure("  against the loop", loop.seconds / first, "x", at_least=10)
    measure("measure again, on all threads", subject, "--mutants", "0")
    measure("with 200 mutants", subject, "--mutants", "200")
    measure("with the 32 faulty versions, and their builds", original)
