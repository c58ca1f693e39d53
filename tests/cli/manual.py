"""Hands out the examples of a page of the manual, and runs its commands as they are printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

from conftest import SOURCE

PAGES = {page.stem.lower(): page for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]}


def examples(name):
    return re.findall(r"^```\w*\n(.*?)^```", PAGES[name].read_text(), re.S | re.M)


class Page:
    """An example is named by a text that only it holds. `untried` has those that none asked for."""

    def __init__(self, name, sbstlab):
        self.examples = examples(name)
        self.untried = set(self.examples)
        self.folder = sbstlab.folder
        path = [sbstlab.path.parent, Path(sys.executable).parent, os.environ["PATH"]]
        self.environment = sbstlab.environment | {"PATH": os.pathsep.join(map(str, path))}
        (self.folder / "lab").symlink_to(sbstlab.path)

    def __getitem__(self, text):
        (example,) = [example for example in self.examples if text in example]
        self.untried.discard(example)
        return example

    def leave_out(self, *texts):
        self.untried -= {self[text] for text in texts}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def shell(self, script, expect=0):
        """The standard output of a script that ends at its first error."""
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == expect, done.stderr
        return done.stdout
