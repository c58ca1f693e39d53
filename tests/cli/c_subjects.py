"""Writes C subjects and reads back what a run found."""

import json
from dataclasses import dataclass

import h5py


def write_subject(folder, code, manifest="", function="f"):
    folder.mkdir(exist_ok=True)
    (folder / "code.c").write_text(code)
    (folder / "subject.yaml").write_text(
        f"kind: function\nfunction: {function}\nsources: [code.c]\n{manifest}"
    )
    return folder


@dataclass
class Found:
    row: dict
    tests: list
    findings: list

    def __getitem__(self, metric):
        return float(self.row[metric])

    @property
    def inputs(self):
        return [test["input"] for test in self.tests]


def detail_rows(file, table, run):
    group = file["details"][table]
    columns = {name: group[name][:] for name in group}
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    rows = [{k: v.decode() if isinstance(v, bytes) else v for k, v in row.items()} for row in rows]
    return [row | {"input": json.loads(row["input"])} for row in rows if row["run"] == run]


def generate(sbstlab, subject, methods="[random]", more="budget: {evaluations: 3000}", threads=2):
    """One Found for each run of a spec on this subject."""
    (sbstlab.folder / "spec.yaml").write_text(
        f"study: generation\nsubjects: [{subject}]\nmethods: {methods}\n{more}\n"
    )
    sbstlab("run", "spec.yaml", "--out", "out", "--no-report", "--threads", threads)
    with h5py.File(sbstlab.folder / "out" / "results.h5") as file:
        return [
            Found(row, detail_rows(file, "tests", run), detail_rows(file, "findings", run))
            for run, row in enumerate(sbstlab.export("out"))
        ]
