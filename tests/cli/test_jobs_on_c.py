"""What the engine promises, tried on C subjects rather than the synthetic study."""

import contextlib
import os
import shutil
import signal
from pathlib import Path

from specs import wait_for, write_spec

# Calling strtol makes it run in a process of its own.
PARSE = """
#include <stdlib.h>
int f(int n) {
    char text[2] = {(char)('0' + n % 10), 0};
    return strtol(text, 0, 10) > 4 && n > 90;
}"""
NAP = """
#include <unistd.h>
int f(int n) { return usleep(2000) == 0 && n > 90; }"""
GREEDY = """
#include <stdlib.h>
int f(int n) {
    char *block = calloc(32 << 20, 1);
    int large = block && n > 50;
    free(block);
    return large;
}"""


def write_function(folder, code):
    folder.mkdir()
    (folder / "f.c").write_text(code)
    manifest = "kind: function\nfunction: f\nsources: [f.c]\ninputs: {n: [0, 99]}\n"
    (folder / "subject.yaml").write_text(manifest)


def generation_spec(folder, **keys):
    budget = {"evaluations": 200}
    return write_spec(folder, "random", "ga", study="generation", budget=budget, **keys)


def test_a_frozen_job_needs_no_source_cache_or_compiler(sbstlab, tmp_path):
    write_function(tmp_path / "parse", PARSE)
    spec = generation_spec(tmp_path, subjects=["triangle", "parse"])
    sbstlab("run", spec, "--out", "local", "--no-report", "--threads", 1)
    sbstlab("submit", spec, "--out", "out", "--dry-run")
    shutil.rmtree(tmp_path / "parse")

    (job,) = (tmp_path / "out/jobs").iterdir()
    assert not (job / "bin/sbstlab-instrument").exists()
    sbstlab.path = job / "bin/sbstlab"
    empty_cache = {"SBSTLAB_CACHE": str(tmp_path / "cache")}
    sbstlab("run", job / "spec.yaml", "--out", "out", "--no-report", ranks=3, env=empty_cache)
    assert sbstlab.export("out") == sbstlab.export("local")
    assert not (tmp_path / "cache").exists()


def test_a_memory_limit_fails_only_the_runs_that_pass_it(sbstlab, tmp_path):
    write_function(tmp_path / "greedy", GREEDY)
    spec = generation_spec(tmp_path, subjects=["greedy", "triangle"], limits={"memory": "8M"})
    sbstlab("run", spec, "--out", "out", "--no-report", expect=3)
    assert {(row["subject"], row["status"]) for row in sbstlab.export("out")} == {
        ("greedy", "memory limit"),
        ("triangle", "ok"),
    }


def test_a_killed_sandbox_changes_no_result(sbstlab, tmp_path):
    write_function(tmp_path / "nap", NAP)
    keys = {"study": "generation", "subjects": ["nap"], "seeds": 1, "stop": "budget"}
    spec = write_spec(tmp_path, "random", budget={"evaluations": 200}, **keys)
    sbstlab("run", spec, "--out", "local", "--no-report", "--threads", 1)
    job = sbstlab.start("run", spec, "--out", "out", "--no-report", "--threads", 1)

    def sandboxes():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            lists = Path(f"/proc/{job.pid}/task").glob("*/children")
            children = [child for file in lists for child in file.read_text().split()]
            return [one for one in children if "sandbox" in Path(f"/proc/{one}/comm").read_text()]

    wait_for(lambda: any(tmp_path.glob("out/journal/*")))
    os.kill(int(wait_for(sandboxes)[0]), signal.SIGKILL)
    errors = job.communicate(timeout=60)[1]
    assert job.returncode == 0, errors
    assert sbstlab.export("out") == sbstlab.export("local")
