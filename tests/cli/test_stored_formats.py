"""A result folder of each format version, with the export that its own version gave."""

import csv
import shutil
from pathlib import Path

import h5py
import pytest

FOLDERS = sorted(Path(__file__).parent.glob("stored/format-*"))


def test_the_current_format_has_a_folder(sbstlab, tmp_path):
    (tmp_path / "spec.yaml").write_text("study: optimization\nsubjects: sphere\nmethods: random\n")
    sbstlab("run", "spec.yaml", "--out", "out", "--no-report")
    with h5py.File(tmp_path / "out/results.h5") as file:
        assert f"format-{file.attrs['format_version']}" in [folder.name for folder in FOLDERS]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_it_opens_whole(sbstlab, tmp_path, folder):
    shutil.copytree(folder, tmp_path / "old")
    rows = list(csv.DictReader((folder / "export.csv").open()))
    assert sbstlab.export("old", times=True) == rows
    assert f"{len(rows)} runs" in sbstlab("report", "old").stdout
    assert (tmp_path / "old/report/figures/curve-coverage.svg").exists()

    # Newer code runs the spec again, and must keep the rows that it replaces.
    sbstlab("run", "old/spec.yaml", "--out", "old", "--no-report")
    with h5py.File(tmp_path / "old/results.h5") as file:
        groups = [plan["runs"] for plan in [file, *file.get("superseded", {}).values()]]
        kept = {text.decode() for group in groups for text in group["id"]}
    assert {row["id"] for row in rows} <= kept
