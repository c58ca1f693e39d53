"""Fixtures that run the built programs. SBSTLAB_BUILD names the build folder."""

import csv
import io
import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SBSTLAB_BUILD", SOURCE / "build")).resolve()


class Program:
    """Runs an executable in the test's own folder."""

    def __init__(self, path, folder, environment):
        self.path = path
        self.folder = folder
        self.environment = environment

    def words(self, arguments, ranks=None):
        # Open MPI leaks from plugins that it has unloaded, which no suppression can name.
        mpirun = ["env", "ASAN_OPTIONS=detect_leaks=0", "mpirun", "--oversubscribe", "-n", ranks]
        launcher = mpirun if ranks else []
        return [str(word) for word in [*launcher, self.path, *arguments]]

    def __call__(self, *arguments, expect=0, ranks=None, env=None, **options):
        """Runs to the end, and checks the exit code unless `expect` is None."""
        done = subprocess.run(
            self.words(arguments, ranks),
            env=self.environment | (env or {}),
            capture_output=True,
            encoding="utf-8",
            **{"cwd": self.folder, "timeout": 300, **options},
        )
        assert expect in (None, done.returncode), f"exit {done.returncode}: {done.stderr}"
        return done

    def start(self, *arguments, ranks=None, env=None, **options):
        return subprocess.Popen(
            self.words(arguments, ranks),
            cwd=self.folder,
            env=self.environment | (env or {}),
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def export(self, folder, times=False):
        """The rows of `export` as dictionaries of text, by default without `seconds`."""
        rows = list(csv.DictReader(io.StringIO(self("export", folder).stdout)))
        return [{key: row[key] for key in row if times or key != "seconds"} for row in rows]


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    return os.environ | {
        "SBSTLAB_CACHE": str(tmp_path_factory.mktemp("cache")),
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    }


@pytest.fixture
def sbstlab(tmp_path, environment):
    """sbstlab("run", spec, "--out", "out", expect=0, ranks=None), working in tmp_path."""
    return Program(BUILD / "bin" / "sbstlab", tmp_path, environment)


@pytest.fixture
def synthetic(tmp_path, environment):
    """The same with the study `synthetic` added."""
    return Program(BUILD / "bin" / "sbstlab-synthetic", tmp_path, environment)


@pytest.fixture
def export(sbstlab):
    """export("out", times=False) gives the rows of a result folder."""
    return sbstlab.export
