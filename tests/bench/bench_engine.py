"""What the engine adds to runs: throughput, balance over ranks, and waiting."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path

from harness import Bench
from synthetic import program, run_spec, run_words, write_spec


def throughput(bench: Bench) -> None:
    runs = 2_000_000
    peer = Path(__file__).with_name("futures_peer.py")
    futures = ["mpirun", "--oversubscribe", "-n", "3", sys.executable, "-m", "mpi4py.futures"]
    peer_rate = float(bench.time(*futures, peer, 20_000).output)
    bench.figure("mpi4py.futures, 2 workers", peer_rate, "runs/s")
    for name, ranks, threads in [("2 threads", 1, 2), ("2 ranks", 2, 1)]:
        write_spec(bench, ["trivial"], runs)
        rate = runs / run_spec(bench, ranks=ranks, threads=threads).seconds
        bench.figure(f"trivial runs into results.h5, {name}", rate, "runs/s", at_least=100_000)
        bench.figure("  against mpi4py.futures", rate / peer_rate, "x", at_least=20)
    write_spec(bench, ["trivial"], 1)
    bench.figure("one run, from start to exit", 1000 * run_spec(bench).seconds, "ms")


def balance(bench: Bench) -> None:
    """The work is the CPU time that runs are told to take, and the time includes mpirun's start."""
    patterns: dict[str, tuple[list[object], int]] = {
        "strewn": ([{"method": "work", "milliseconds": 0.2, "slow_every": 500}], 30_000),
        "last": ([{"method": "work", "milliseconds": [0.2, 200]}], 90),
    }
    for name, (methods, seeds) in patterns.items():
        write_spec(bench, methods, seeds)
        seconds = run_spec(bench, ranks=2, threads=1).seconds
        rows = csv.DictReader(bench.time(program(bench), "export", "out").output.splitlines())
        work = sum(0.2 if float(row["seconds"]) >= 0.2 else 0.0002 for row in rows)
        label = f"efficiency on 2 ranks, runs of 0.2 ms and 200 ms, long ones {name}"
        bench.figure(label, 100 * work / (2 * seconds), "%", at_least=90)


def cpu_seconds(pid: str) -> float:
    threads = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def waiting(bench: Bench) -> None:
    """The only run sleeps on one rank, so each rank does nothing but wait."""
    write_spec(bench, [{"method": "work", "milliseconds": 3500, "manner": "sleep"}], 1)
    words = run_words(bench, ranks=3, threads=1)
    with subprocess.Popen(words, cwd=bench.scratch, stderr=subprocess.DEVNULL) as job:
        time.sleep(1.5)
        ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        before = {rank: cpu_seconds(rank) for rank in ranks}
        time.sleep(1.5)
        busiest = max(cpu_seconds(rank) - start for rank, start in before.items())
    bench.figure("CPU of the busiest waiting rank", 100 * busiest / 1.5, "%", at_most=5)


def simulated(bench: Bench) -> None:
    over_tcp = ["mpirun", "--oversubscribe", "-n", "2", "--mca", "btl", "tcp,self"]
    loopback = ["--mca", "btl_tcp_if_include", "lo"]
    trip = float(bench.time(*over_tcp, *loopback, bench.helper("message_cost")).output)
    bench.figure("round trip of a message over loopback TCP", 1e6 * trip, "µs")
    for threads, runs, shortest, pattern in [
        (1, 2_000_000, 1e-5, "mixed"),
        (1, 300_000, 1e-3, "mixed"),
        (1, 1_000_000, 1e-3, "last"),
        (1, 100_000, 0.1, "mixed"),
        (16, 2_000_000, 1e-3, "mixed"),
    ]:
        # Each message is charged half a round trip on the wire, and as much again on rank 0.
        words = [1024, threads, runs, shortest, pattern, trip / 2, trip / 2]
        output = bench.time(bench.helper("scheduler_simulation"), *map(str, words)).output
        efficiency, seconds, _ = map(float, output.split())
        label = f"simulated, 1,024 x {threads}: {shortest:g}-{1000 * shortest:g} s, {pattern}"
        bench.figure(f"{label}, {seconds:.0f} s job", 100 * efficiency, "%", at_least=90)


def run(bench: Bench) -> None:
    if len(os.sched_getaffinity(0)) < 2:
        raise RuntimeError("this benchmark needs two cores")
    throughput(bench)
    balance(bench)
    waiting(bench)
    simulated(bench)
