"""The specs of configs/papers."""

import os
import re
from pathlib import Path

import pytest
import yaml
from conftest import SOURCE

PAPERS = SOURCE / "configs/papers"
NAMES = sorted(path.name.removesuffix("-quick.yaml") for path in PAPERS.glob("*-quick.yaml"))
ON_RELEASES = {"qian-programs", "qian-program-weights", "qian-go"}


def claims(name):
    spec = yaml.safe_load((PAPERS / f"{name}.yaml").read_text())
    return {claim["name"]: claim for claim in spec["analysis"].get("claims", [])}


def test_each_spec_has_both_forms_and_stands_in_the_manual():
    assert {path.stem for path in PAPERS.glob("*.yaml")} == {
        name + form for name in NAMES for form in ("", "-quick")
    }
    listed = re.findall(r"^\| `([\w-]+)` \|", (SOURCE / "docs/papers.md").read_text(), re.M)
    assert sorted(listed) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_both_forms_make_the_same_claims(name):
    quick, full = claims(f"{name}-quick"), claims(name)
    if name == "qian-programs":  # Its quick form has fewer programs.
        assert set(quick) < set(full)
    else:
        assert quick == full


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(NAMES) - ON_RELEASES))
def test_the_full_form_plans_and_the_quick_one_is_judged(sbstlab, name):
    needs_data = "SBSTLAB_DATA" in (PAPERS / f"{name}.yaml").read_text()
    if needs_data and not os.environ.get("SBSTLAB_DATA"):
        pytest.skip("SBSTLAB_DATA names no published matrices")
    sbstlab("plan", f"papers/{name}")
    sbstlab("run", f"papers/{name}-quick", "--out", "out", "--set", "seeds=2", "--no-report")
    sbstlab("report", "out", "--no-figures")
    report = Path(sbstlab.folder, "out/report/report.md").read_text()
    assert all(claim in report for claim in claims(name))
