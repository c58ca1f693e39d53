"""libFuzzer and AFL++ on a shipped subject, measured by sbstlab's own branches."""

import hashlib
import json
import os
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import SOURCE, Bench

PEERS = ("libFuzzer", "libFuzzer with value profile", "AFL++ with CmpLog")
AFL_SETTINGS = (
    # Trimmed inputs leave CmpLog no bytes to replace.
    "AFL_DISABLE_TRIM=1",
    "AFL_NO_UI=1",
    "AFL_NO_AFFINITY=1",
    "AFL_SKIP_CPUFREQ=1",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
)


@dataclass(frozen=True)
class Race:
    executions: int
    seconds: float
    covered_at: list[int]

    @staticmethod
    def parse(line: str) -> "Race":
        executions, seconds, *covered_at = line.split()
        return Race(int(executions), float(seconds), [int(number) for number in covered_at])

    def executions_to(self, branches: int) -> float:
        return self.covered_at[branches - 1] if len(self.covered_at) >= branches else float("inf")


@dataclass(frozen=True)
class PeerResult:
    races: list[Race]
    seconds_per_execution: float


class Fuzzers:
    def __init__(self, bench: Bench, subject: str) -> None:
        self.bench = bench
        self.folder = SOURCE / "subjects" / subject
        self.harness = bench.time(bench.helper("fuzzer_race"), "harness", self.folder).output
        _, longest, self.source = self.harness.splitlines()[0].split(maxsplit=2)
        self.longest = int(longest)

    def compile(self, peer: str) -> None:
        time = self.bench.time
        (self.bench.scratch / "harness.c").write_text(self.harness)
        time(
            "clang-19", "-O2", "-w", "-fPIC", "-c", "harness.c", f"-I{Path(__file__).parent}/peers"
        )
        flags = ("-O2", "-fwrapv", "-ffp-contract=off", "-fsanitize=fuzzer")
        inputs = (*flags, self.source, "harness.o", "-lm", "-o")
        if peer.startswith("AFL"):
            time("env", "AFL_LLVM_CMPLOG=1", "afl-clang-fast", *inputs, "fuzzer")
        else:
            time("clang-19", *inputs, "fuzzer")

    def command(self, peer: str, seed: int) -> tuple[str | int, ...]:
        if peer.startswith("AFL"):
            options = ("-i", "corpus", "-o", "queue", "-s", seed, "-G", self.longest)
            # It is twice as fast on one core. With a second binary for CmpLog in place of `-c 0`,
            # version 4.04c solves no comparison.
            pinned = ("taskset", "-c", max(os.sched_getaffinity(0)), "env", *AFL_SETTINGS)
            return (*pinned, "afl-fuzz", *options, "-c", 0, "--", "./fuzzer")
        return (
            "./fuzzer",
            f"-seed={seed}",
            f"-max_len={self.longest}",
            "-len_control=0",
            f"-use_value_profile={int('value' in peer)}",
            "-verbosity=0",
            "-seed_inputs=corpus/first",
        )

    def race(self, peer: str, seed: int, budget: int, stop: str) -> Race:
        """Each starts from one random input of full length."""
        shutil.rmtree(self.bench.scratch / "queue", ignore_errors=True)
        (self.bench.scratch / "corpus").mkdir(exist_ok=True)
        first = random.Random(seed).randbytes(self.longest)
        (self.bench.scratch / "corpus" / "first").write_bytes(first)
        helper = (self.bench.helper("fuzzer_race"), "fuzzer", self.folder, budget, stop)
        return Race.parse(self.bench.time(*helper, *self.command(peer, seed)).output)

    def seconds_per_execution(self, peer: str, budget: int) -> float:
        """The difference of two runs leaves out start-up. This is the median of three seeds."""

        def once(seed: int) -> float:
            short, long = (self.race(peer, seed, length, "budget") for length in (1, budget))
            return (long.seconds - short.seconds) / (long.executions - short.executions)

        return sorted(once(seed) for seed in (1, 2, 3))[1]

    def results(self, peer: str, seeds: range, budget: int) -> PeerResult:
        """Kept in the folder that SBSTLAB_PEER_RESULTS names, if it is set."""
        code = self.harness.split("\n", 3)[3] + Path(self.source).read_text()
        key = hashlib.sha256(repr((code, peer, seeds, budget)).encode()).hexdigest()[:16]
        folder = Path(os.environ.get("SBSTLAB_PEER_RESULTS", self.bench.scratch))
        kept = folder / f"{self.folder.name}-{key}.json"
        if not kept.exists():
            self.compile(peer)
            races = [vars(self.race(peer, seed, budget, "feasible")) for seed in seeds]
            folder.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps([races, self.seconds_per_execution(peer, budget)]))
        races, seconds = json.loads(kept.read_text())
        return PeerResult([Race(**race) for race in races], seconds)
