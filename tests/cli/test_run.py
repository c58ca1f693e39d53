"""Running, resuming and reading back."""

import os
import pty
import shutil

import h5py
import pytest
from specs import status_of, wait_for_runs, write_spec, write_subject

MIXED = ("trivial", {"rows": 2, "x": [0, 0.5], "note": 'é,"', "weights": {"simplex": 0.5}})


def run(program, spec, *options, out="out", **how):
    return program("run", spec, "--out", out, "--no-report", *options, **how).stderr


def details(path):
    with h5py.File(path / "results.h5") as file:
        return {name: list(column[:]) for name, column in file["details/steps"].items()}


def superseded_ids(path):
    with h5py.File(path / "results.h5") as file:
        return {one for part in file["superseded"].values() for one in part["runs/id"].asstr()[:]}


def test_results_are_the_same_on_any_threads_ranks_and_shards(synthetic, tmp_path):
    spec = write_spec(tmp_path, *MIXED, seeds=300)
    run(synthetic, spec, "--threads", 1, out="one")
    run(synthetic, spec, "--threads", 8, out="eight")
    assert "on 3 ranks" in run(synthetic, spec, out="ranks", ranks=3)
    for shard in (2, 3, 1):
        assert not (tmp_path / "shards/results.h5").exists()
        run(synthetic, spec, "--shard", f"{shard}/3", out="shards")
    rows = synthetic.export("one")
    assert len({row["id"] for row in rows}) == len(rows) == 13 * 300
    for other in ("eight", "ranks", "shards"):
        assert synthetic.export(other) == rows
        assert details(tmp_path / other) == details(tmp_path / "one")


def test_hdf5_holds_what_export_prints_and_stands_alone(synthetic, sbstlab, tmp_path):
    spec = write_spec(tmp_path, *MIXED, seeds=30)
    run(synthetic, spec, "--set", "offset=2")
    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "out/results.h5", tmp_path / "copy")
    rows = sbstlab.export("copy", times=True)
    with h5py.File(tmp_path / "out/results.h5") as file:
        assert list(file["runs"]) == list(rows[0])
        for name, column in file["runs"].items():
            printed = [row[name] for row in rows]
            if column.dtype.kind == "S":
                assert list(column.asstr()[:]) == printed
            else:
                numbers = [float(cell or "nan") for cell in printed]
                assert list(column[:]) == pytest.approx(numbers, rel=0, abs=0, nan_ok=True)
        assert file.attrs["format_version"] == 1
        assert file["spec/typed"].asstr()[()] == (tmp_path / spec).read_text()
        assert "offset: 2" in file["spec/resolved"].asstr()[()]
        assert "--set offset=2" in file["provenance/command"].asstr()[file["origin/process"][0]]
        steps = file["details/steps"]
        assert list(steps["note"].asstr()[:][steps["run"][:] == 30]) == ['é,"0', 'é,"1', 'é,"2']
    sbstlab("report", "copy")
    assert any((tmp_path / "copy/report").iterdir())


def test_running_again_does_only_what_is_missing(synthetic, tmp_path):
    run(synthetic, write_spec(tmp_path, {"x": 0.3}))
    first = synthetic.export("out", times=True)
    written = (tmp_path / "out/results.h5").stat().st_mtime_ns
    assert "0 runs to do, 4 stored" in run(synthetic, "spec.yaml")
    assert (tmp_path / "out/results.h5").stat().st_mtime_ns == written

    spec = write_spec(tmp_path, "trivial", {"x": {"from": 0.1, "to": 0.3, "step": 0.1}}, seeds=5)
    assert "16 runs to do, 4 stored" in run(synthetic, spec)
    assert synthetic.export("out", times=True)[15:19] == first
    run(synthetic, spec, out="fresh")
    assert synthetic.export("out") == synthetic.export("fresh")


def test_labels_groups_and_places_are_no_part_of_an_id(synthetic, tmp_path):
    write_subject(tmp_path / "mine", "abc")
    write_subject(tmp_path / "moved/mine", "abc")
    run(synthetic, write_spec(tmp_path, "work", subjects=["mine"]))
    spec = write_spec(tmp_path, {"label": "new"}, subjects=[{"path": "moved/mine", "group": "g"}])
    assert "0 runs to do" in run(synthetic, spec)
    assert {(row["label"], row["group"]) for row in synthetic.export("out")} == {("new", "g")}


@pytest.mark.parametrize(
    "change",
    ["content", "x=1", "offset=1", "budget.evaluations=2", "subjects={path: mine, unit: a}"],
)
def test_an_edit_neither_reuses_nor_deletes_rows(synthetic, tmp_path, change):
    write_subject(tmp_path / "mine", "abc")
    spec = write_spec(tmp_path, {"rows": 1}, subjects=["mine"])
    run(synthetic, spec)
    before = synthetic.export("out", times=True), details(tmp_path / "out")
    if change == "content":
        write_subject(tmp_path / "mine", "abd")
    assert "4 runs to do" in run(synthetic, spec, *(["--set", change] if "=" in change else []))
    assert superseded_ids(tmp_path / "out") == {row["id"] for row in before[0]}

    write_subject(tmp_path / "mine", "abc")
    assert "0 runs to do" in run(synthetic, spec)
    assert (synthetic.export("out", times=True), details(tmp_path / "out")) == before
    assert len(superseded_ids(tmp_path / "out")) == 4


def test_failed_runs_are_kept_explained_and_retried_on_request(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"fault": "unless-repaired"})
    run(synthetic, spec, expect=3, ranks=2)
    reason = 'it broke, "badly" on two lines'
    rows = synthetic.export("out")
    assert [(row["status"], row["odd"]) for row in rows] == [("ok", "1"), (reason, "")] * 2
    assert f"2 x {reason}\n      such as run {rows[1]['id']}" in synthetic("status", "out").stdout

    repaired = {"SYNTHETIC_REPAIRED": "1"}
    assert "0 runs to do" in run(synthetic, spec, expect=3, env=repaired)
    assert "2 runs to do" in run(synthetic, spec, "--retry-failed", env=repaired)
    assert status_of(synthetic, "out") == {
        "spec": "4 of 4 runs (100%)",
        "state": "complete",
        "done": 4,
        "failed": 0,
        "pending": 0,
    }


def test_a_time_limit_or_a_faulty_method_fails_only_its_own_runs(synthetic, tmp_path):
    slow = {"milliseconds": [600_000, 0], "manner": "sleep"}
    spec = write_spec(tmp_path, slow, {"fault": "wrong-shape"}, seeds=[2], limits={"time": "50ms"})
    run(synthetic, spec, expect=3)
    assert [row["status"] for row in synthetic.export("out")] == [
        "time limit",
        "ok",
        "the method's details do not fit the study's tables",
    ]


def test_idle_threads_help_in_a_single_run(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"milliseconds": 300, "manner": "sleep", "parts": 60}, seeds=1)
    run(synthetic, spec, "--threads", 2, env={"SYNTHETIC_TRACE": "trace"})
    assert len({line.split()[2] for line in (tmp_path / "trace").read_text().splitlines()}) == 2


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_rank_is_not_left_bound_to_one_core(synthetic, tmp_path):
    cores = len(os.sched_getaffinity(0))
    assert f"{cores} threads on 1 rank" in run(synthetic, write_spec(tmp_path, "work"), ranks=1)


def test_ranks_report_a_wrong_spec_once(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"x": 5000})
    assert run(synthetic, spec, ranks=3, expect=2).count("out of range") == 1


def test_a_task_that_lost_its_cores_is_refused(synthetic, tmp_path):
    task = {"SLURM_CPUS_PER_TASK": "8", "SLURM_CPUS_ON_NODE": "8", "SLURM_STEP_NUM_TASKS": "1"}
    bound = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}
    errors = run(synthetic, write_spec(tmp_path, "work"), env=task, expect=2, **bound)
    assert "srun --cpus-per-task=8" in errors


def test_replay_shows_a_run_and_notices_a_change(synthetic, tmp_path):
    write_subject(tmp_path / "mine", "abc")
    run(synthetic, write_spec(tmp_path, {"rows": 1, "note": "n"}, subjects=["plain", "mine"]))
    row = synthetic.export("out")[5]
    output = synthetic("replay", tmp_path / "out", row["id"][:8], cwd="/").stdout
    assert f"value   {row['value']}\n" in output
    assert "n2\n\nThe replay matches" in output

    write_subject(tmp_path / "mine", "abcd")
    changed = synthetic("replay", "out", row["id"], expect=1)
    assert "has changed" in changed.stderr
    assert changed.stdout.endswith("The replay differs. Stored:\n  count  3\n")
    assert "no stored run" in synthetic("replay", "out", "xyz", expect=2).stderr


def test_a_terminal_gets_a_bar_and_a_log_does_not(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"milliseconds": 10, "manner": "sleep"}, seeds=30)
    assert "\033" not in run(synthetic, spec, "--threads", 1)
    screen, terminal = pty.openpty()
    synthetic.start("run", spec, "--threads", 1, "--no-report", stderr=terminal).communicate()
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "\r[" in shown
    assert "ETA" in shown


def test_a_killed_job_is_over_before_anyone_waits_for_it(synthetic, tmp_path):
    spec = write_spec(tmp_path, {"milliseconds": 20, "manner": "sleep"}, seeds=10_000)
    job = synthetic.start("run", spec, "--out", "out", "--threads", 1)
    wait_for_runs(synthetic, "out")
    job.kill()
    os.waitid(os.P_PID, job.pid, os.WEXITED | os.WNOWAIT)
    assert status_of(synthetic, "out")["state"] == "not running"
    job.communicate()
