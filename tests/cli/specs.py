"""What the tests of the engine share: specs of the synthetic study, and waiting."""

import json
import time
from pathlib import Path


def write_spec(folder, *methods, file="spec.yaml", **keys):
    """Each method is a name, or the parameters of `work`. Returns the file's name."""
    entries = [{"method": "work"} | one if isinstance(one, dict) else one for one in methods]
    spec = {"study": "synthetic", "subjects": ["plain"], "seeds": 4, "methods": entries} | keys
    (folder / file).write_text(json.dumps(spec, indent=1, ensure_ascii=False))
    return file


def write_subject(folder, content):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "content.txt").write_text(content)


def wait_for(condition, seconds=30):
    """Returns the first result of `condition` that is true."""
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "waited in vain"
        time.sleep(0.002 + waited / 20)
    return result


def status_of(program, folder):
    """The `key: value` lines of `status`; none while the folder holds no plan."""
    lines = program("status", folder, expect=None).stdout.splitlines()
    fields = dict(line.split(": ", 1) for line in lines if ": " in line)
    return {key: int(value) if value.isdigit() else value for key, value in fields.items()}


def wait_for_runs(program, folder, count=1):
    wait_for(lambda: status_of(program, folder).get("done", 0) >= count)


def children_of(pid):
    """The processes that `pid` started, with their environments."""
    children = {}
    try:
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                variables = Path(f"/proc/{child}/environ").read_text(errors="replace").split("\0")
                children[int(child)] = dict(one.partition("=")[::2] for one in variables)
    except (FileNotFoundError, ProcessLookupError):
        pass
    return children
