"""A pytest plugin that runs the tests which `sbstlab prioritize`, `select` or `reduce` printed.

    python3 -m pytest -p suite_order --suite suite --suite-order order.txt

Tests that the suite does not know are new, and run first. Listed tests that are gone are ignored.
"""

import csv
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--suite", type=Path, default="suite", help="sbstlab's suite folder")
    parser.addoption("--suite-order", type=Path, help="the tests to run, one a line")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    order = config.getoption("--suite-order")
    if order is None:
        return
    ranks = {name: i for i, name in enumerate(order.read_text("utf-8-sig").splitlines())}
    with (config.getoption("--suite") / "tests.tsv").open(encoding="utf-8-sig") as file:
        left_out = {row[0] for row in csv.reader(file, delimiter="\t") if row} - ranks.keys()
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid in left_out])
    items[:] = [item for item in items if item.nodeid not in left_out]
    items.sort(key=lambda item: ranks.get(item.nodeid, -1))
