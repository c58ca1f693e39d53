"""`submit`, on a real two-node Slurm where that can be started: as root, with Debian's packages."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import pytest
from specs import status_of, wait_for, wait_for_runs, write_spec, write_subject

LOCAL_SLURM = Path(__file__).with_name("local-slurm")
SLEEPY = {"milliseconds": 20, "manner": "sleep", "rows": 2}
AWKWARD = 'it\'s $a "b" #%j `c`'


@pytest.fixture(scope="module")
def cluster_variables():
    path = os.environ["PATH"] + ":/usr/sbin"
    if os.geteuid() != 0 or not shutil.which("slurmctld", path=path):
        pytest.skip("needs root and Slurm")
    if subprocess.run(["unshare", "--net", "true"]).returncode != 0:
        pytest.skip("cannot make a network namespace")
    # Sockets need a short path.
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="slurm-") as folder:
        subprocess.run([LOCAL_SLURM, "start", folder], check=True, stdout=subprocess.DEVNULL)
        yield {"PATH": f"{folder}/bin:{os.environ['PATH']}", "SLURM_CONF": f"{folder}/slurm.conf"}
        subprocess.run([LOCAL_SLURM, "stop", folder], check=True)


class Cluster:
    def __init__(self, program):
        self.program = program

    def __call__(self, *words):
        options = {"env": self.program.environment, "cwd": self.program.folder, "timeout": 120}
        return subprocess.check_output([str(word) for word in words], text=True, **options).strip()

    def submit(self, *options, out="out"):
        return self.program("submit", "spec.yaml", "--out", out, *options).stdout.split()[-1]

    def state(self, job):
        return self("squeue", "--noheader", "--states=all", "--format=%T", "-j", job)

    def wait_until_empty(self):
        wait_for(lambda: not self("squeue", "--noheader"), seconds=90)

    def release_when_requeued(self, job, seconds=60):
        """Slurm would hold a requeued job for two minutes."""
        wait_for(lambda: self.state(job) == "PENDING", seconds)
        # It refuses to start a job in the second in which it ended it.
        time.sleep(1.5)
        self("scontrol", "update", f"JobId={job}", "StartTime=now")

    def assert_as_local(self, out="out"):
        self.wait_until_empty()
        status = self.program("status", out).stdout
        assert "state: complete" in status, status
        self.program("run", "spec.yaml", "--out", "local", "--threads", 64, "--no-report")
        assert self.program.export(out) == self.program.export("local")

    def provenance(self, column, out="out"):
        with h5py.File(self.program.folder / out / "results.h5") as file:
            return list(file["provenance"][column].asstr()[:])


@pytest.fixture
def cluster(synthetic, cluster_variables):
    synthetic.environment = synthetic.environment | cluster_variables
    cluster = Cluster(synthetic)
    yield cluster
    cluster("scancel", "--partition=main")
    cluster.wait_until_empty()


def test_dry_run_freezes_all_that_the_job_needs(synthetic, tmp_path):
    write_subject(tmp_path / "mine", "abc")
    spec = write_spec(tmp_path, "work", subjects=["mine", "plain"])
    synthetic("run", spec, "--out", "local", "--no-report")
    options = ["--nodes", 16, "--time", "4:00:00", "--dry-run"]
    script = synthetic("submit", spec, "--out", "out", *options).stdout
    (job,) = (tmp_path / "out/jobs").iterdir()
    assert (job / "job.sh").read_text() == script
    assert "#SBATCH --nodes=16\n" in script
    assert "#SBATCH --time=4:00:00\n" in script

    shutil.rmtree(tmp_path / "mine")
    synthetic.path = job / "bin/sbstlab"
    synthetic("run", job / "spec.yaml", "--out", "out", "--no-report")
    assert synthetic.export("out") == synthetic.export("local")


def test_replay_needs_only_its_subject_wherever_the_folder_is(synthetic, tmp_path):
    for name in "mine", "other":
        write_subject(tmp_path / name, name)
    spec = write_spec(tmp_path, "work", subjects=["mine", "other"])
    synthetic("run", spec, "--out", "local", "--no-report")
    synthetic("submit", spec, "--out", "jobs/out", "--dry-run")
    (job,) = (tmp_path / "jobs/out/jobs").iterdir()
    synthetic("run", job / "spec.yaml", "--out", "jobs/out", "--no-report")
    first = synthetic.export("local")[0]["id"]

    shutil.rmtree(tmp_path / "other")
    assert "matches" in synthetic("replay", "local", first).stdout
    shutil.rmtree(tmp_path / "mine")
    (tmp_path / "jobs/out").rename(tmp_path / "moved")
    assert "matches" in synthetic("replay", "moved", first).stdout


@pytest.mark.parametrize(
    "first_start", ['"$@" --no-report; kill -9 $$', "mkdir out"], ids=["killed", "never started"]
)
def test_a_job_whose_launcher_breaks_off_still_writes_its_report(synthetic, tmp_path, first_start):
    spec = write_spec(tmp_path, "work")
    (tmp_path / "squeue").write_text("#!/bin/sh\necho RUNNING\n")
    (tmp_path / "squeue").chmod(0o755)
    launcher = f'[ -d out ] && exec "$@"; {first_start}'
    command = ["sh", "-c", launcher, "sh", synthetic.path, "run", spec, "--out", "out"]
    in_job = {"SLURM_JOB_ID": "1", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    synthetic("supervise", "out", "--", *command, env=in_job)
    assert (tmp_path / "out/report/index.html").exists()


def test_status_names_a_setup_line_that_failed_silently(synthetic, tmp_path):
    (tmp_path / "site.yaml").write_text("setup: [test -d absent]")
    spec = write_spec(tmp_path, "work")
    sbatch = tmp_path / "sbatch"
    sbatch.write_text('#!/bin/sh\nbash "$2" 2>"${2%/*}/slurm-1.log"\necho 1\n')
    (tmp_path / "squeue").write_text("#!/bin/sh\n")
    for tool in sbatch, tmp_path / "squeue":
        tool.chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    synthetic("submit", spec, "--out", "out", "--profile", "site.yaml", env=path)
    assert "failed at: test -d absent" in synthetic("status", "out", env=path).stdout


def test_a_wrong_profile_is_refused(synthetic, tmp_path):
    spec = write_spec(tmp_path, "work")
    (tmp_path / "site.yaml").write_text("nodes: 2\npartiton: long\n")
    errors = synthetic("submit", spec, expect=2, env={"SBSTLAB_PROFILE": "site.yaml"}).stderr
    assert "site.yaml:2: unknown key 'partiton'; did you mean 'partition'?" in errors
    assert "'mpirun'?" in synthetic("submit", spec, "--profile", "mpirn", expect=2).stderr


@pytest.mark.slow
def test_edits_while_the_job_queues_change_nothing(cluster, synthetic, tmp_path):
    write_subject(tmp_path / "mine", "abc")
    spec = tmp_path / write_spec(tmp_path, SLEEPY, subjects=["mine"], seeds=200)
    typed = spec.read_text()
    (tmp_path / "held.yaml").write_text("sbatch: --hold")
    job = cluster.submit("--nodes", 2, "--profile", "held.yaml", out=AWKWARD)
    assert "PENDING (JobHeldUser)" in synthetic("status", AWKWARD).stdout
    spec.write_text("spoilt")
    write_subject(tmp_path / "mine", "broken")
    cluster("scontrol", "release", job)
    cluster.wait_until_empty()

    spec.write_text(typed)
    write_subject(tmp_path / "mine", "abc")
    cluster.assert_as_local(AWKWARD)
    assert sorted(cluster.provenance("host", AWKWARD)) == ["n1", "n2"]
    assert cluster.provenance("threads", AWKWARD) == [str(min(2, len(os.sched_getaffinity(0))))] * 2
    assert any((tmp_path / AWKWARD / "report").iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["default", "mpirun"])
def test_the_time_limit_warning_requeues_the_job(cluster, synthetic, tmp_path, profile):
    write_spec(tmp_path, SLEEPY, seeds=500)
    job = cluster.submit("--nodes", 2, "--profile", profile, "--no-report")
    wait_for_runs(synthetic, "out")
    cluster("scancel", "--batch", "--signal=USR1", job)
    cluster.release_when_requeued(job)
    cluster.assert_as_local()
    assert len(set(cluster.provenance("started"))) > 1


@pytest.mark.slow
def test_the_job_outlives_a_killed_rank(cluster, synthetic, tmp_path):
    write_spec(tmp_path, SLEEPY, seeds=500)
    synthetic.environment["SYNTHETIC_TRACE"] = str(tmp_path / "trace")
    cluster.submit("--nodes", 2, "--no-report")
    wait_for_runs(synthetic, "out")
    thread = (tmp_path / "trace").read_text().split()[2]
    os.kill(int(thread), signal.SIGKILL)
    cluster.assert_as_local()
    assert "warning: srun exited with" in synthetic("status", "out").stdout


@pytest.mark.slow
def test_a_job_that_finishes_no_run_gives_up(cluster, synthetic, tmp_path):
    write_spec(tmp_path, {"milliseconds": 600_000, "manner": "sleep"})
    job = cluster.submit("--nodes", 2)
    wait_for(lambda: status_of(synthetic, "out")["state"] == "running on 2 ranks")
    cluster("scancel", "--batch", "--signal=USR1", job)
    wait_for(lambda: cluster.state(job) == "FAILED")
    assert "giving up: this allocation finished no run" in synthetic("status", "out").stdout


@pytest.mark.slow
def test_a_cancelled_job_stays_cancelled_until_submitted_again(cluster, synthetic, tmp_path):
    write_spec(tmp_path, SLEEPY, seeds=500)
    job = cluster.submit("--nodes", 2, "--no-report")
    wait_for_runs(synthetic, "out")
    cluster("scancel", job)
    cluster.wait_until_empty()
    assert "CANCELLED" in synthetic("status", "out").stdout
    assert 0 < status_of(synthetic, "out")["done"] < 500
    cluster.submit("--nodes", 2, "--ranks-per-node", 2, "--threads", 1, "--no-report")
    cluster.assert_as_local()


@pytest.mark.slow
def test_an_array_needs_no_mpi_and_requeues_single_tasks(cluster, synthetic, tmp_path):
    write_spec(tmp_path, SLEEPY, seeds=400)
    job = cluster.submit("--array", 3, "--threads", 1)
    wait_for(lambda: "running on 3 ranks, " in status_of(synthetic, "out")["state"])
    cluster("scancel", "--batch", "--signal=USR1", f"{job}_3")
    cluster.release_when_requeued(f"{job}_3")
    cluster.assert_as_local()
    assert cluster.provenance("ranks") == ["1"] * 4
    assert any((tmp_path / "out/report").iterdir())


@pytest.mark.slow
def test_srun_without_mpi_does_each_run_once(cluster, synthetic, tmp_path):
    write_spec(tmp_path, SLEEPY, seeds=40)
    synthetic.environment["SYNTHETIC_TRACE"] = str(tmp_path / "trace")
    cluster("srun", "-N2", "-n4", synthetic.path, "run", "spec.yaml", "--out=out", "--no-report")
    assert len((tmp_path / "trace").read_text().splitlines()) == 40
    assert cluster.provenance("threads") == ["1"] * 4
    cluster.assert_as_local()


@pytest.mark.slow
def test_slurms_refusal_reaches_the_user(cluster, synthetic, tmp_path):
    spec = write_spec(tmp_path, "work")
    errors = synthetic("submit", spec, "--out", "out", "--partition", "absent", expect=2).stderr
    assert "invalid partition" in errors
    assert not any((tmp_path / "out/jobs").iterdir())


@pytest.mark.slow
@pytest.mark.skipif("SBSTLAB_KILLS" not in os.environ, reason="waits for Slurm's own clock")
def test_slurm_itself_warns_of_the_time_limit(cluster, synthetic, tmp_path):
    write_spec(tmp_path, {"milliseconds": 200, "manner": "sleep"}, seeds=2500)
    job = cluster.submit("--nodes", 2, "--time", "2", "--no-report")
    wait_for_runs(synthetic, "out")
    while wait_for(lambda: {cluster.state(job)} - {"RUNNING", "COMPLETING"}, 150) == {"PENDING"}:
        cluster.release_when_requeued(job)
        wait_for(lambda: cluster.state(job) != "PENDING")
    cluster.assert_as_local()
    assert len(cluster.provenance("host")) > 2
