"""Recomputes a report's statistics from results.h5 with SciPy, and exits 1 if any differs.

It covers the summary of every setting, every comparison with the baseline, the ranks across
subjects and the F test of each sweep. The report must be unfiltered, with the default `test`,
`adjust` and `family`.
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from load_results import load_runs
from scipy import stats

Numbers = Any
MOST_EXACT_PAIRS = 400
MOST_ENUMERATED = 20_000


@dataclass
class Audit:
    checked: int = 0
    differences: list[str] = field(default_factory=list)

    def same(self, what: str, reported: Numbers, recomputed: Numbers) -> None:
        agree = np.isclose(reported, recomputed, rtol=1e-7, atol=1e-12, equal_nan=True)
        self.checked += agree.size
        if not agree.all():
            self.differences.append(f"{what}: the report has {reported}, SciPy gives {recomputed}")


@dataclass(frozen=True)
class Sample:
    values: Numbers
    capped: Numbers

    def cap(self) -> float:
        return float(self.values[self.capped].min(initial=math.inf))

    def capped_at(self, cap: float) -> Numbers:
        """What lies beyond the cap is unknown, so it is tied."""
        return np.where(self.capped | (self.values > cap), np.nextafter(cap, math.inf), self.values)


def read_csv(path: Path) -> pd.DataFrame:
    text = ["subject", "method", "label", "setting", "other", "metric", "factor", "best setting"]
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(text, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
    # The apostrophe that keeps a spreadsheet from running a formula.
    return table.replace(r"^'(?=\s*[=+@-])", "", regex=True)


def holm(p: Numbers) -> Numbers:
    ascending = pd.Series(p, dtype=float).dropna().sort_values()
    adjusted = (ascending * np.arange(len(ascending), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(range(len(p))).to_numpy()


def mann_whitney_p(x: Numbers, y: Numbers) -> float | None:
    """None where the exact test has ties, and too many permutations for SciPy to list."""
    both = np.concatenate([x, y])
    if np.ptp(both) == 0:
        return 1.0
    if len(x) * len(y) > MOST_EXACT_PAIRS:
        return float(stats.mannwhitneyu(x, y, method="asymptotic").pvalue)
    if len(np.unique(both)) == len(both):
        return float(stats.mannwhitneyu(x, y, method="exact").pvalue)
    if math.comb(len(both), len(x)) > MOST_ENUMERATED:
        return None
    ranks = np.split(stats.rankdata(both), [len(x)])
    result = stats.permutation_test(
        ranks, lambda a, _, axis: a.sum(axis), vectorized=True, n_resamples=math.inf
    )
    return float(result.pvalue)


def log_rank_p(x: Sample, y: Sample) -> float:
    times = np.unique(np.concatenate([x.values[~x.capped], y.values[~y.capped]]))

    def counts(sample: Sample) -> tuple[Numbers, Numbers]:
        done = np.sort(sample.values[~sample.capped])
        at_risk = len(sample.values) - np.searchsorted(np.sort(sample.values), times)
        return at_risk, np.searchsorted(done, times, "right") - np.searchsorted(done, times)

    (n1, d1), (n2, d2) = counts(x), counts(y)
    n, d = n1 + n2, d1 + d2
    variance = (d * (n1 / n) * (n2 / n) * (n - d) / np.maximum(n - 1, 1)).sum()
    excess = (d1 - d * n1 / n).sum()
    return float(stats.chi2.sf(excess**2 / variance, 1)) if variance else math.nan


def repeated_measures_p(grid: Numbers) -> float:
    """Of settings (rows) by seeds (columns), with Huynh and Feldt's correction."""
    settings, seeds = grid.shape
    rest = grid - grid.mean(axis=0)
    means = rest.mean(axis=1, keepdims=True)
    signal, spectrum = seeds * (means**2).sum(), np.linalg.svd(rest - means, compute_uv=False) ** 2
    if signal + spectrum.sum() <= 1e-26 * (grid**2).sum():
        return 1.0
    if spectrum.sum() <= 1e-26 * signal:
        return float(2.0 ** (1 - seeds))
    box = spectrum.sum() ** 2 / (spectrum**2).sum()
    degrees = np.clip((seeds * box - 2) / max(seeds - 1 - box, 1e-12), 1, settings - 1)
    return float(stats.f.sf(signal * (seeds - 1) / spectrum.sum(), degrees, degrees * (seeds - 1)))


class Report:
    def __init__(self, folder: Path, report: Path) -> None:
        self.audit = Audit()
        self.tables = report / "tables"
        with h5py.File(folder / "results.h5", "r") as file:
            self.metrics = {
                m["name"]: m for m in json.loads(file["plan"][()])["outline"]["metrics"]
            }
            self.signs = {
                name: {"higher": -1, "lower": 1}.get(file["runs"][name].attrs["better"], 0)
                for name in self.metrics
            }
        runs = load_runs(folder)
        self.settings = read_csv(report / "settings.csv")
        keys = ["subject", "method", "label"]
        keys += [name for name in runs if name.startswith(("param.", "budget."))]
        # A design can repeat a setting, whose runs count once.
        runs = runs.drop_duplicates([*keys, "seed"])
        # settings.csv lists the settings in the order of their first runs.
        cell = runs.groupby(keys, sort=False, dropna=False).ngroup()
        runs["cell"] = pd.factorize(cell)[0]
        self.runs = runs[runs["status"] == "ok"].sort_values(["cell", "seed"])
        self.rows = self.runs.groupby("cell").indices
        self.cell_of = {
            (row.subject, name): row.Index
            for row in self.settings[["subject", "label", "setting"]].itertuples()
            for name in (row.label, row.setting)
        }
        self.means = read_csv(self.tables / "means.csv")
        self.best = self.sweep_tables("best")

    def sweep_tables(self, kind: str) -> dict[str, pd.DataFrame]:
        tables = [read_csv(path) for path in self.tables.glob(f"{kind}-*.csv")]
        return {table["label"][0]: table for table in tables}

    def sweep(self, subject: str, label: str) -> pd.DataFrame:
        """Its runs on the seeds that all of its settings have."""
        cells = self.settings.query("subject == @subject and label == @label").index
        runs = self.runs.iloc[np.concatenate([self.rows.get(cell, []) for cell in cells])]
        return runs[runs.groupby("seed")["cell"].transform("size") == runs["cell"].nunique()]

    def sample(self, subject: str, method: str, metric: str) -> Sample:
        if (subject, method) in self.cell_of:
            runs = self.runs.iloc[self.rows.get(self.cell_of[subject, method], [])]
        else:
            label = method.removesuffix(" (tuned)")
            runs = self.sweep(subject, label)
            if runs["cell"].nunique() > 1:
                best = self.best[label].query("subject == @subject")["best setting"].iloc[0]
                runs = runs[runs["cell"] == self.cell_of[subject, f"{label} {best}"]]
                runs = runs.iloc[(len(runs) + 1) // 2 :]
        values = runs[metric].to_numpy()
        flag = self.metrics[metric]["censored_unless"]
        capped = runs[flag].to_numpy() == 0 if flag else np.zeros(len(runs), bool)
        return Sample(values[~np.isnan(values)], capped[~np.isnan(values)])

    def shown_metrics(self) -> Iterator[str]:
        return (name for name in self.means.columns[5:] if name in self.metrics)

    def check_settings(self) -> None:
        groups = self.runs.groupby("cell")[list(self.metrics)]
        for name, summary in ("mean", groups.mean), ("sd", groups.std), ("median", groups.median):
            for metric, values in summary().reindex(self.settings.index).items():
                self.audit.same(f"{metric} {name}", self.settings[f"{metric} {name}"], values)

    def check_pair(self, what: str, row: pd.Series, x: Sample, y: Sample) -> None:
        self.audit.same(f"{what}: mean", row["mean"], x.values.mean())
        cap = min(x.cap(), y.cap())
        own, other = x.capped_at(cap), y.capped_at(cap)
        u = stats.mannwhitneyu(own, other, method="asymptotic").statistic
        self.audit.same(f"{what}: A12", row["A12"], u / len(own) / len(other))
        if (p := mann_whitney_p(own, other)) is not None:
            self.audit.same(f"{what}: Mann-Whitney p", row["Mann-Whitney p"], p)
        self.audit.same(f"{what}: log-rank p", row["log-rank p"], log_rank_p(x, y))
        lower, higher = (x, y) if x.values.mean() < y.values.mean() else (y, x)
        cut = lower.values.mean() < higher.values.mean() and lower.cap() < higher.values.max()
        pair = (own, other) if cut else (x.values, y.values)
        if min(own.min(), other.min()) > cap:
            self.audit.same(f"{what}: no Z beyond the cap", row["Z"], math.nan)
        elif any(np.ptp(v) > 0 for v in pair):
            moments = [m for v in pair for m in (v.mean(), v.std(ddof=1), len(v))]
            welch = stats.ttest_ind_from_stats(*moments, equal_var=False)
            self.audit.same(f"{what}: Z and Welch p", [row["Z"], row["Welch p"]], list(welch))

    def check_tests(self, metric: str, samples: dict[tuple[str, str], Sample]) -> None:
        tests = read_csv(self.tables / f"tests-{metric.replace('_', '-')}.csv")
        (baseline,) = set(self.means["method"]) - set(tests["method"])
        for _, row in tests.dropna(subset="p").iterrows():
            x, y = samples[row["subject"], row["method"]], samples[row["subject"], baseline]
            self.check_pair(f"{metric}, {row['subject']}, {row['method']}", row, x, y)
        self.audit.same(f"{metric}: Holm p", tests["Holm p"], holm(tests["p"]))
        success = self.tables / "success.csv"
        if success.exists() and f"median {metric}" in (table := read_csv(success)):
            for _, row in table.dropna(subset="Fisher p").iterrows():
                pair = [samples[row["subject"], name].capped for name in (row["method"], baseline)]
                p = stats.fisher_exact([[(~c).sum(), c.sum()] for c in pair])[1]
                self.audit.same(f"{row['subject']}, {row['method']}: Fisher p", row["Fisher p"], p)

    def check_ranks(self, metric: str, samples: dict[tuple[str, str], Sample]) -> None:
        caps = pd.Series({key: sample.cap() for key, sample in samples.items()}).groupby(level=0)
        cap = caps.min()
        costs = {
            key: self.signs[metric] * sample.capped_at(cap[key[0]]).mean()
            for key, sample in samples.items()
            if len(sample.values)
        }
        # Sums in another order differ in their last digits, which must not break ties.
        blocks = pd.Series(costs).map(lambda cost: float(f"{cost:.12g}")).unstack().dropna()
        standings = read_csv(self.tables / "standings.csv").query("metric == @metric")
        ranks = blocks.rank(axis=1).mean()
        self.audit.same(f"{metric}: mean ranks", standings["mean rank"], ranks[standings["method"]])
        if blocks.shape[1] > 2 and ranks.nunique() > 1:
            friedman = read_csv(self.tables / "friedman.csv").query("metric == @metric")
            p = stats.friedmanchisquare(*blocks.to_numpy().T).pvalue
            self.audit.same(f"{metric}: Friedman p", friedman["chi-squared p"], p)
        if not (self.tables / "pairs.csv").exists():
            return
        pairs = read_csv(self.tables / "pairs.csv").query("metric == @metric")
        self.audit.same(f"{metric}: pairs' Holm p", pairs["Holm p"], holm(pairs["p"].to_numpy()))
        for row in pairs.itertuples():
            changes = blocks[row.method] - blocks[row.other]
            # SciPy's exact test knows neither ties nor zeros.
            if changes.abs().round(9).is_unique and changes.all() and len(changes) <= 50:
                p = stats.wilcoxon(changes, method="exact").pvalue
                self.audit.same(f"{metric}, {row.method}, {row.other}: signed-rank p", row.p, p)

    def check_sweeps(self) -> None:
        for label, table in self.sweep_tables("sensitivity").items():
            wholes = table.drop_duplicates(["subject", "metric"]).dropna(subset="p")
            for subject, rows in wholes.groupby("subject"):
                runs = self.sweep(subject, label)
                shape = runs["cell"].nunique(), -1
                for row in rows[rows["metric"].isin(self.metrics)].itertuples():
                    grid = runs[row.metric].to_numpy().reshape(shape)
                    if flag := self.metrics[row.metric]["censored_unless"]:
                        grid = np.where(
                            runs[flag].to_numpy().reshape(shape), grid, grid.max(axis=0)
                        )
                    if self.metrics[row.metric]["kind"] == "count":
                        grid = np.sign(grid) * np.log1p(np.abs(grid))
                    what = f"{label}, {subject}, {row.metric}: F test p"
                    self.audit.same(what, row.p, repeated_measures_p(grid))

    def check(self) -> Audit:
        self.check_settings()
        cells = list(zip(self.means["subject"], self.means["method"], strict=True))
        for metric in self.shown_metrics() if self.means["method"].nunique() > 1 else ():
            samples = {cell: self.sample(*cell, metric) for cell in cells}
            self.check_tests(metric, samples)
            if self.signs[metric] and self.means["subject"].nunique() > 1:
                self.check_ranks(metric, samples)
        self.check_sweeps()
        return self.audit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a result folder")
    parser.add_argument("--report", type=Path, help="its report, if not FOLDER/report")
    arguments = parser.parse_args()
    audit = Report(arguments.folder, arguments.report or arguments.folder / "report").check()
    print(*audit.differences, sep="\n")
    print(f"{audit.checked:,} numbers checked, {len(audit.differences)} checks differ")
    return 1 if audit.differences else 0


if __name__ == "__main__":
    sys.exit(main())
