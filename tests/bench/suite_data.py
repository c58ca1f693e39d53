"""Where the benchmarks of the suite methods find real suites."""

import os
from pathlib import Path

from harness import SOURCE


def real_suite(name: str) -> Path:
    """That folder of SBSTLAB_DATA, such as siemens/replace; without it, the shipped suite."""
    data = os.environ.get("SBSTLAB_DATA")
    return Path(data).resolve() / name if data else SOURCE / "subjects" / "cron"
