"""What every benchmark uses: timed commands and a record of figures against targets."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str
    errors: str


@dataclass
class Bench:
    build: Path
    scratch: Path
    missed: list[str] = field(default_factory=list)

    @property
    def sbstlab(self) -> Path:
        return self.build / "bin" / "sbstlab"

    def helper(self, name: str) -> Path:
        """The executable built from tests/bench/NAME.cpp."""
        return self.build / "bench" / name

    def time(self, *command: str | int | Path, keep_output: bool = True) -> Timing:
        """Runs a command, which must succeed, in the scratch folder."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                [str(word) for word in command],
                cwd=self.scratch,
                stdout=output if keep_output else subprocess.DEVNULL,
                stderr=errors,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            timing = Timing(
                seconds,
                usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss / 1024,
                output.read().decode(errors="replace"),
                errors.read().decode(errors="replace"),
            )
        if process.returncode != 0:
            raise RuntimeError(f"{command} exited {process.returncode}:\n{timing.errors}")
        return timing

    def figure(
        self,
        name: str,
        value: float,
        unit: str,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """Prints one measured figure, and whether it meets its target if it has one."""
        target = ""
        if at_least is not None or at_most is not None:
            met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
            bound = f">= {at_least:g}" if at_least is not None else f"<= {at_most:g}"
            target = f"target {bound}: {'met' if met else 'MISSED'}"
            if not met:
                self.missed.append(name)
        digits = 0 if abs(value) >= 1000 else 3 if abs(value) < 1 else 2
        print(f"  {name:<64} {value:>12,.{digits}f} {unit:<8} {target}".rstrip(), flush=True)
