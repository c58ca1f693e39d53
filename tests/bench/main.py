"""Runs the benchmarks: every bench_TOPIC.py here, or the topics named."""

import argparse
import importlib
import tempfile
from pathlib import Path

from harness import SOURCE, Bench


def main() -> None:
    known = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    parser = argparse.ArgumentParser(prog="lab bench", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(known))
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    arguments = parser.parse_args()
    for topic in set(arguments.topics) - set(known):
        parser.error(f"unknown topic '{topic}'. Allowed: {', '.join(known)}")

    missed: list[str] = []
    for topic in arguments.topics or known:
        print(topic, flush=True)
        with tempfile.TemporaryDirectory(prefix="sbstlab-bench-") as scratch:
            bench = Bench(arguments.build.resolve(), Path(scratch), missed)
            importlib.import_module(f"bench_{topic}").run(bench)
    print(f"Targets missed: {'; '.join(missed) or 'none'}")


if __name__ == "__main__":
    main()
