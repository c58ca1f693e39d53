"""Large plans: time and memory of plan, run, resume and export."""

from harness import Bench, Timing
from synthetic import program, run_spec, write_spec


def sweep(runs: int, seeds: int) -> list[object]:
    xs = {"from": 0, "to": 1, "count": 1000}
    return [{"method": "work", "x": xs, "n": {"from": 1, "to": runs // seeds // 1000, "step": 1}}]


def life_of_a_folder(bench: Bench, runs: int) -> dict[str, Timing]:
    write_spec(bench, sweep(runs, 10), 10)
    return {
        "run": run_spec(bench),
        "resume with nothing to do": run_spec(bench),
        "export": bench.time(program(bench), "export", "out", keep_output=False),
        "resume with one more seed": run_spec(bench, "--set", "seeds=11"),
    }


def run(bench: Bench) -> None:
    write_spec(bench, sweep(10**9, 1000), 1000)
    seconds = bench.time(program(bench), "plan", "spec.yaml").seconds
    bench.figure("plan of 10^9 runs", seconds, "s", at_most=1)

    small = life_of_a_folder(bench, 10**6)
    for name, timing in life_of_a_folder(bench, 10**7).items():
        bench.figure(f"10^7 runs of 13 parameters: {name}", timing.seconds, "s")
        bench.figure("  memory", timing.peak_megabytes, "MB", at_most=1000)
        bench.figure(
            "  time against 10^6 runs", timing.seconds / small[name].seconds, "x", at_most=13
        )
    size = (bench.scratch / "out" / "results.h5").stat().st_size
    bench.figure("results.h5", size / 1.1e7, "B/run")
