"""The folders of src against the architecture page."""

import re

from conftest import SOURCE

PAGE = (SOURCE / "docs/architecture.md").read_text()
# The page lists the folders from the lowest, each with the side that it is on.
SIDES = dict(re.findall(r"^\| `(\w+)` \| (base|engine|science|top) \|", PAGE, re.M))


def test_the_page_lists_every_folder():
    assert set(SIDES) == {folder.name for folder in (SOURCE / "src").iterdir()}


def test_includes_point_downward_and_stay_on_their_side():
    order = list(SIDES)
    wrong = []
    for file in (SOURCE / "src").rglob("*.[ch]*"):
        layer = file.relative_to(SOURCE / "src").parts[0]
        for used in re.findall(r'^#include "(\w+)/', file.read_text(), re.M):
            crosses = {SIDES[layer], SIDES[used]} == {"engine", "science"}
            if crosses or order.index(used) > order.index(layer):
                wrong.append(f"{file} includes {used}")
    assert len(order) > 10
    assert wrong == []
