"""Claims about gains, correlations and single faults, against SciPy on the stored runs."""

import itertools
import json
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import SOURCE
from scipy import stats

sys.path.insert(0, str(SOURCE / "analysis"))
from load_results import load_details, load_runs

SIZES = [30, 40, 60, 90, 140]
ON_ONE = {"metric": "position", "where": {"subject": "cron"}}
PAIR = {"order": ["additional", "random"]}
CLAIMS = {
    "excess": {"metric": "apfd", "by": "all", "of": "additional", "over": "total"}
    | {"exceeds": {"of": "total", "over": "random"}},
    "pearson": {"metric": "last_fault", "of": "random", "rises_with": "apsc"}
    | {"coefficient": "pearson"},
    "rare": ON_ONE | {"by": "fault", "of": "random", "falls_with": "exposing_tests"},
    "hardest": ON_ONE | PAIR | {"by": "fault", "faults": {"rarest": 2}},
    "steady": ON_ONE | PAIR | {"statistic": "sd", "faults": {"except_rarest": 2}},
    "absent": ON_ONE | PAIR | {"faults": [1, 99999]},
}


def write_spec(folder, claims):
    samples = [{"path": "cron", "name": f"cron-{size}", "sample": size} for size in SIZES]
    spec = {
        "study": "prioritization",
        "subjects": ["cron", *samples],
        "seeds": 25,
        "methods": ["random", "total", "additional"],
        "analysis": {"claims": [{"name": name} | claim for name, claim in claims.items()]},
    }
    (folder / "spec.yaml").write_text(json.dumps(spec))
    return "spec.yaml"


def amount(check):
    return [check["amount"], check["amount low"], check["amount high"]]


def test_verdicts_rest_on_what_scipy_computes(sbstlab, tmp_path):
    sbstlab("run", write_spec(tmp_path, CLAIMS), "--out", "out", "--no-report")
    sbstlab("report", "out", "--no-figures")
    checks = pd.read_csv(tmp_path / "out/report/tables/claim-checks.csv", index_col="claim")
    runs = load_runs(tmp_path / "out")

    apfd = runs.pivot_table("apfd", "seed", "label")
    excess = apfd["additional"] - 2 * apfd["total"] + apfd["random"]
    interval = stats.ttest_1samp(excess, 0).confidence_interval()
    assert amount(checks.loc["excess"]) == pytest.approx([excess.mean(), *interval])

    means = runs[runs["label"] == "random"].groupby("subject")[["apsc", "last_fault"]].mean()
    found = stats.pearsonr(means["apsc"], means["last_fault"])
    assert amount(checks.loc["pearson"]) == pytest.approx([found[0], *found.confidence_interval()])
    assert checks.loc["pearson", "Holm p"] == pytest.approx(found.pvalue)

    faults = load_details(tmp_path / "out", "detections").join(runs, on="run")
    faults = faults[faults["subject"] == "cron"]
    exposing = faults.groupby("fault", sort=False)["exposing_tests"].first()
    exposing = exposing.sort_values(kind="stable")
    positions = faults.pivot_table("position", ["label", "seed"], "fault")[exposing.index]
    own, random = positions.loc["additional"], positions.loc["random"]

    found = stats.spearmanr(exposing, random.mean())
    assert checks.loc["rare", "amount"] == pytest.approx(found[0])
    # SciPy approximates this p, so all orders of the nine faults are counted here.
    x, y = stats.zscore(stats.rankdata([exposing, random.mean()], axis=1), axis=1)
    others = np.array(list(itertools.permutations(y))) @ x
    assert checks.loc["rare", "Holm p"] == pytest.approx(np.mean(abs(others) > abs(x @ y) - 1e-9))
    assert checks.loc["rare", "verdict"] == "reproduced"

    hardest = exposing.index[:2]
    assert list(checks.loc["hardest", "subject"]) == [f"cron fault {one}" for one in hardest]
    found = stats.mannwhitneyu(random[hardest], own[hardest])
    assert list(checks.loc["hardest", "A12"]) == pytest.approx(found.statistic / 25**2)
    assert checks.loc["hardest", "Holm p"].min() == pytest.approx(min(1, 2 * np.min(found.pvalue)))

    found = stats.mannwhitneyu(random.iloc[:, 2:].std(axis=1), own.iloc[:, 2:].std(axis=1))
    assert checks.loc["steady", "A12"] == pytest.approx(found.statistic / 25**2)
    assert checks.loc["steady", "Holm p"] == pytest.approx(found.pvalue)

    assert list(checks.loc["absent", ["verdict", "remark"]]) == ["inconclusive", "no such faults"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (PAIR | {"metric": "apfd", "faults": [1]}, "unknown key 'faults'"),
        (PAIR | {"metric": "apfd", "by": "fault"}, "unknown value 'fault'"),
        (CLAIMS["hardest"] | {"statistic": "sd"}, "nothing to sum up"),
        (CLAIMS["rare"] | {"falls_with": "apfd"}, "Allowed: exposing_tests"),
        (CLAIMS["pearson"] | {"by": "all"}, "several points"),
        (CLAIMS["excess"] | {"exceeds": {"of": "totl", "over": "random"}}, "did you mean 'total'"),
    ],
)
def test_a_claim_without_meaning_is_refused(sbstlab, tmp_path, claim, message):
    assert message in sbstlab("plan", write_spec(tmp_path, {"c": claim}), expect=2).stderr
