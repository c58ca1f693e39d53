"""init, the schema for editors, and the specs of Zhang et al."""

import json

import jsonschema
import pytest
import yaml
from conftest import SOURCE

STUDIES = ["generation", "optimization", "prioritization", "selection", "reduction"]
CODE = """
int helper(int n) { return n > LIMIT; }
int count(short year, const char *text) { return helper(year) && text[0] == 'x' ? 1 : 0; }
int main(void) { return 0; }"""


@pytest.mark.parametrize("study", STUDIES)
def test_a_starter_spec_runs_and_is_never_replaced(sbstlab, tmp_path, study):
    sbstlab("init", study)
    sbstlab("run", "spec.yaml", "--set", "seeds=1", "--no-report")
    (tmp_path / "spec.yaml").write_text("mine")
    assert "exists already" in sbstlab("init", study, expect=2).stderr
    assert (tmp_path / "spec.yaml").read_text() == "mine"


def test_a_manifest_is_written_from_c_and_its_comments_are_valid(sbstlab, tmp_path):
    (tmp_path / "my code").mkdir()
    (tmp_path / "my code/a: b.c").write_text(CODE)
    init = ["init", "my code/a: b.c", "--cflags=-DLIMIT=3 -w"]
    assert "LIMIT" in sbstlab(*init[:2], expect=2).stderr
    assert "--function: helper, count" in sbstlab(*init, expect=2).stderr
    assert "did you mean 'count'" in sbstlab(*init, "--function", "cuont", expect=2).stderr
    sbstlab(*init, "--function", "count")
    before = sbstlab("analyze", "./my code").stdout
    manifest = tmp_path / "my code/subject.yaml"
    assert "#   year: [-32768, 32767]\n#   text: {length: [0, 16]}" in manifest.read_text()
    manifest.write_text(manifest.read_text().replace("\n# ", "\n"))
    assert sbstlab("analyze", "./my code").stdout == before

    assert "neither a study nor a .c file" in sbstlab("init", "one.cpp", expect=2).stderr
    (tmp_path / "one.c").write_text("int only(int x) { return x; } int main(void) { return 0; }")
    sbstlab("init", "one.c")
    assert yaml.safe_load((tmp_path / "subject.yaml").read_text())["function"] == "only"


def test_the_schema_takes_shipped_specs_and_refuses_what_plan_does(sbstlab, tmp_path):
    schema = json.loads(sbstlab("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in [*SOURCE.glob("configs/**/*.yaml"), *SOURCE.glob("examples/**/*.yaml")]:
        if path.name != "subject.yaml":
            validator.validate(yaml.safe_load(path.read_text()))
    for wrong in [
        {"sedes": 3},
        {"stop": "all"},
        {"budget": {"steps": 3}},
        {"subjects": [{"path": "sphere", "unit": "line"}]},
        {"methods": [{"method": "abc", "mutation_rate": 0.1}]},
        {"methods": [{"method": "ga", "mutation_rate": [0.1, 1.5]}]},
        {"methods": [{"method": "iag-abc", "move": "sideways"}]},
        {"methods": [{"method": "ga", "population": {"from": 2, "too": 9}}]},
    ]:
        spec = {"study": "optimization", "subjects": ["sphere"], "methods": ["ga"]}
        assert validator.is_valid(spec) and not validator.is_valid(spec | wrong), wrong
        (tmp_path / "s.yaml").write_text(json.dumps(spec | wrong))
        sbstlab("plan", "s.yaml", expect=2)


def test_a_claim_about_spread_ignores_the_mean(sbstlab, tmp_path):
    """With one evaluation, `best` is a uniform draw squared: 0 to 1, or 10,000 to 10,000.02."""
    subjects = {
        label: {"path": "sphere", "name": label, "dimensions": 1, "range": bounds}
        for label, bounds in [("low", [0, 1]), ("steady", [100, 100.0001])]
    }
    claim = {"name": "c", "metric": "best", "by": "all", "better": "steady", "than": "low"}
    spec = {
        "study": "optimization",
        "seeds": 30,
        "budget": {"evaluations": 1},
        "methods": [{"method": "random", "label": k, "subjects": [v]} for k, v in subjects.items()],
        "analysis": {"claims": [claim | {"spread": True}, claim | {"expect": "contradicted"}]},
    }
    spec["analysis"]["claims"][1]["name"] = "d"
    (tmp_path / "s.yaml").write_text(json.dumps(spec))
    sbstlab("run", "s.yaml", "--out", "out", "--no-report")
    sbstlab("report", "out", "--check", "--no-figures")
