"""The links of the manual, and the commands that the README shows."""

import re

from c_subjects import write_subject
from conftest import SOURCE


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page, path, anchor)
        for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text())
    ]
    assert len(links) > 100
    for page, path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), (page.name, path)
        assert not anchor or anchor in anchors(target), (page.name, path, anchor)


def test_the_specs_of_the_manual_plan(sbstlab, tmp_path):
    write_subject(tmp_path / "my-subject", "int f(int a) { return a > 0 ? a : 0; }")
    pages = ["c-subjects", "hybrid", "optimization", "spec"]
    for page in pages:
        blocks = re.findall(r"```yaml\n(.*?)```", (SOURCE / f"docs/{page}.md").read_text(), re.S)
        (tmp_path / "spec.yaml").write_text(next(block for block in blocks if "study:" in block))
        assert " runs" in sbstlab("plan", "spec.yaml").stdout


def test_the_readme_on_a_function_of_ones_own(sbstlab, tmp_path):
    section = (SOURCE / "README.md").read_text().split("## Your own code")[1].split("\n## ")[0]
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/date.c").write_text(
        "int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }\n"
    )
    outputs = [
        sbstlab(*line.split()).stdout for line in re.findall(r"^\./lab ([^#]*)", section, re.M)
    ]
    assert len(outputs[-1].split()) == (tmp_path / "tests.cpp").read_text().count("TEST(") == 4
    (tmp_path / "spec.yaml").write_text(re.search(r"```yaml\n(.*?)```", section, re.S)[1])
    assert "hybrid" in sbstlab("run", "spec.yaml").stdout
