"""Reads an sbstlab result folder into pandas. Needs h5py and pandas.

>>> runs = load_runs("results/quickstart")
>>> curves = load_details("results/quickstart", "curve").join(runs, on="run", rsuffix=" of run")
"""

from pathlib import Path
from typing import Any

import h5py
import pandas as pd


def _column(dataset: h5py.Dataset) -> Any:
    if not h5py.check_string_dtype(dataset.dtype):
        return dataset[()]
    # Most text repeats, so each value is decoded once.
    codes, values = pd.factorize(dataset[()].astype(object))
    texts = pd.Series([value.decode(errors="replace") or None for value in values], dtype=object)
    return texts.to_numpy()[codes]


def _table(folder: str | Path, group: str) -> pd.DataFrame:
    with h5py.File(Path(folder) / "results.h5", "r") as file:
        return pd.DataFrame({name: _column(column) for name, column in file[group].items()})


def load_runs(folder: str | Path) -> pd.DataFrame:
    """One row per run, with the columns of `sbstlab export`. An empty cell is missing."""
    return _table(folder, "runs")


def load_details(folder: str | Path, table: str) -> pd.DataFrame:
    """A detail table, such as "curve". Its column `run` is the index of load_runs."""
    return _table(folder, f"details/{table}")
