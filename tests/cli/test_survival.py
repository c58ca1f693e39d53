"""Kills, signals, full disks, damage and rival jobs. SBSTLAB_KILLS=200 gives the full version."""

import collections
import contextlib
import os
import random
import resource
import signal
import subprocess
import sys
import time

import h5py
import pytest
from specs import children_of, status_of, wait_for, wait_for_runs, write_spec

RUN = ["run", "spec.yaml", "--out", "out", "--no-report"]
SLEEPY = {"milliseconds": 5, "manner": "sleep", "rows": 2}


def assert_finishes_right(program, *options):
    program(*RUN, *options)
    program("run", "spec.yaml", "--out", "calm", "--no-report", "--threads", 64, *options)
    assert program.export("out") == program.export("calm")
    assert not any((program.folder / "out/journal").iterdir())


def seeds_in_hdf5(path):
    """Reads every column, which checks its checksums."""
    with h5py.File(path) as file:
        assert len({len(column[:]) for column in file["runs"].values()}) == 1
        return set(file["runs/seed"][:])


@pytest.mark.parametrize(
    ("number", "ranks"), [(signal.SIGINT, None), (signal.SIGTERM, None), (signal.SIGUSR1, 2)]
)
def test_a_signal_stops_the_job_and_keeps_its_runs(synthetic, tmp_path, number, ranks):
    write_spec(tmp_path, SLEEPY, seeds=1000)
    job = synthetic.start(*RUN, "--threads", 1, ranks=ranks)
    wait_for_runs(synthetic, "out")
    assert "ETA" in status_of(synthetic, "out")["state"]
    job.send_signal(number)
    assert "the same command carries on" in job.communicate()[1]
    assert job.returncode == 4
    status = status_of(synthetic, "out")
    assert status["state"] == "not running"
    assert 0 < status["done"] == len(synthetic.export("out")) < 1000
    synthetic("report", "out")
    assert f" {status['done']} stored already" in synthetic(*RUN, "--threads", 64).stderr
    assert_finishes_right(synthetic)


@pytest.mark.slow
def test_a_run_that_ignores_the_signal_does_not_hold_the_job(synthetic, tmp_path):
    write_spec(tmp_path, "trivial", {"milliseconds": 600_000, "manner": "ignore-limits"})
    job = synthetic.start(*RUN)
    wait_for_runs(synthetic, "out", 4)
    job.terminate()
    job.communicate(timeout=30)
    assert job.returncode == 4
    assert len(synthetic.export("out")) == 4


@pytest.mark.parametrize("failing", ["journal", "results.h5"])
def test_a_write_that_fails_loses_nothing(synthetic, tmp_path, failing):
    write_spec(tmp_path, "trivial", seeds=3000)
    synthetic(*RUN)
    before = (tmp_path / "out/results.h5").read_bytes()
    more = ["--set", "seeds=6000" if failing == "journal" else "seeds=3010"]

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    errors = synthetic(*RUN, *more, expect=4, preexec_fn=limit_files).stderr
    assert f"error: cannot write out/{failing}" in errors
    assert (tmp_path / "out/results.h5").read_bytes() == before
    assert status_of(synthetic, "out")["done"] >= 3010
    assert_finishes_right(synthetic, *more)


@pytest.mark.slow
def test_a_disk_that_fills_at_any_point_loses_nothing(synthetic, tmp_path):
    write_spec(tmp_path, {"rows": 1}, seeds=2000)
    private = ["unshare", "--mount", "--map-root-user"]
    if subprocess.run([*private, "mount", "-t", "tmpfs", "none", tmp_path]).returncode != 0:
        pytest.skip("cannot mount a small disk")
    script = """
        mkdir disk && mount -t tmpfs -o size=4k none disk
        for size in $(seq 4 60 3000); do
            mount -o remount,size=${size}k disk
            "$0" run spec.yaml --out disk/out --no-report && break
            [ $? = 4 ] || exit 1
        done
        cp -r disk/out out"""
    done = subprocess.run(
        [*private, "bash", "-ec", script, synthetic.path],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert ".journal: No space left" in done.stderr
    assert "results.h5: No space left" in done.stderr
    assert len(seeds_in_hdf5(tmp_path / "out/results.h5")) == 2000
    assert_finishes_right(synthetic)


def test_a_damaged_journal_costs_only_the_runs_that_it_lost(synthetic, tmp_path):
    write_spec(tmp_path, {"rows": 2}, seeds=200)
    synthetic(*RUN, "--shard", "1/2")
    (journal,) = (tmp_path / "out/journal").iterdir()
    damaged = bytearray(journal.read_bytes()[:-40])
    damaged[len(damaged) // 2] ^= 4
    journal.write_bytes(damaged)
    errors = synthetic(*RUN).stderr
    assert "102 runs to do" in errors
    assert "a journal is damaged" in errors
    assert_finishes_right(synthetic)


def test_a_damaged_results_file_is_neither_trusted_nor_replaced(synthetic, tmp_path):
    write_spec(tmp_path, "trivial")
    synthetic(*RUN)
    path = tmp_path / "out/results.h5"
    with h5py.File(path) as file:
        offset = file["runs/value"].id.get_chunk_info(0).byte_offset
    damaged = bytearray(path.read_bytes())
    damaged[offset] ^= 1
    path.write_bytes(damaged)
    assert "results.h5: damaged" in synthetic("export", "out", expect=2).stderr
    assert "results.h5: damaged" in synthetic(*RUN, "--set", "seeds=5", expect=2).stderr
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_reader_may_hold_the_results_open(synthetic, tmp_path, mode):
    write_spec(tmp_path, "trivial")
    synthetic(*RUN)
    with h5py.File(tmp_path / "out/results.h5", mode) as held:
        assert_finishes_right(synthetic, "--set", "seeds=9")
        assert list(held["runs/seed"]) == [1, 2, 3, 4]
    assert len(seeds_in_hdf5(tmp_path / "out/results.h5")) == 9


def test_rival_jobs_corrupt_nothing(synthetic, tmp_path):
    write_spec(tmp_path, {"rows": 1}, seeds=3000)
    variants = [[], [], ["--set", "x=1"], ["--set", "seeds=4000"]]
    for job in [synthetic.start(*RUN, *options) for options in variants]:
        errors = job.communicate()[1]
        assert job.returncode == 0, errors
    everything = ["--set", "x=[0, 1]"]
    assert "0 runs to do" in synthetic(*RUN, "--set", "seeds=4000").stderr
    assert "0 runs to do" in synthetic(*RUN, *everything).stderr
    assert_finishes_right(synthetic, *everything)


class Killer:
    """Starts jobs on one folder and kills them, checking the folder after each kill."""

    def __init__(self, program):
        self.program = program
        self.random = random.Random(1)
        self.folder = program.folder / "out"
        self.trace = program.folder / "trace"
        self.seeds = 0
        self.stored = {}

    def start(self, more_seeds, ranks=None):
        self.trace.write_text("")
        self.seeds = max(map(int, self.stored), default=0) + more_seeds
        options = ["--set", f"seeds={self.seeds}", "--threads", 4]
        trace = {"SYNTHETIC_TRACE": str(self.trace)}
        return self.program.start(*RUN, *options, ranks=ranks, env=trace, start_new_session=True)

    def kill_while_running(self, rank):
        job = self.start(100_000, ranks=None if rank is None else 3)

        def victim():
            ranks = children_of(job.pid).items()
            return [pid for pid, env in ranks if env.get("OMPI_COMM_WORLD_RANK") == str(rank)]

        (pid,) = [job.pid] if rank is None else wait_for(victim)
        if self.random.random() < 0.8:
            wait_for(lambda: self.trace.stat().st_size > 0)
        time.sleep(self.random.choice([0.02, 0.3, 1.6]) * self.random.random())
        os.kill(pid, signal.SIGKILL)
        return self.check(job)

    def kill_while_writing(self):
        self.program(*RUN, "--set", f"seeds={max(map(int, self.stored)) + 1}", "--threads", 64)
        self.stored = {row["seed"]: row for row in self.program.export("out")}
        job = self.start(20)
        wait_for(lambda: any(self.folder.glob(".draft-*")) or job.poll() is not None)
        time.sleep(self.random.random() * len(self.stored) * 2e-6)
        job.kill()
        self.check(job)
        return any(self.folder.glob(".draft-*"))

    def check(self, job):
        moment = time.time()
        with contextlib.suppress(subprocess.TimeoutExpired):
            job.communicate(timeout=10)
        if job.returncode is None:
            # mpirun can hang if a rank dies while MPI starts.
            for pid in [*children_of(job.pid), job.pid]:
                os.kill(pid, signal.SIGKILL)
            job.communicate()
        rows = self.program.export("out")
        stored = {row["seed"]: row for row in rows}
        assert len(stored) == len(rows)
        assert self.stored.items() <= stored.items()
        for line in self.trace.read_text().splitlines():
            seed, finished, _ = line.split()
            assert seed not in self.stored
            assert seed in stored or float(finished) > moment - 1
        assert seeds_in_hdf5(self.folder / "results.h5") <= set(map(int, stored))
        self.stored = stored
        return job.returncode != 0


@pytest.mark.slow
def test_kills_at_random_moments(synthetic, tmp_path):
    write_spec(tmp_path, {"milliseconds": 20, "manner": "sleep", "rows": 20}, seeds=1000)
    synthetic(*RUN, "--threads", 64)
    killer = Killer(synthetic)
    killer.stored = {row["seed"]: row for row in synthetic.export("out")}
    attempts = {
        "alone": lambda: killer.kill_while_running(None),
        "rank 0": lambda: killer.kill_while_running(0),
        "a worker": lambda: killer.kill_while_running(2),
        "the HDF5 write": killer.kill_while_writing,
    }
    hits = collections.Counter()
    each = int(os.environ.get("SBSTLAB_KILLS", 8)) // len(attempts)
    for _ in range(5 * each + 10):
        for name, attempt in attempts.items():
            if hits[name] < each:
                hits[name] += attempt()
    print(dict(hits), len(killer.stored), "runs", file=sys.stderr)
    assert hits == dict.fromkeys(attempts, each)
    assert_finishes_right(synthetic, "--set", f"seeds={max(map(int, killer.stored)) + 1}")
