"""`sbstlab report`, and what becomes of its files in other programs."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

ODD_LABELS = [
    '<b>&_%$"',
    "`touch broken` @x",
    "=1+1",
    "遗传算法的一个相当长的中文名字用来做标签",
    "it's \\U+0041 &#x41; %s{^}#~|[é]\\",
]
LADDER = """
study: synthetic
subjects: [{path: plain, name: a}, {path: plain, name: b}]
seeds: 12
methods:
  - {method: work, label: low}
  - {method: work, label: high, x: [5, 9]}
"""
CLAIM = "analysis: {claims: [{name: ladder, metric: value, order: [{label: high, x: 5}, low]}]}"


def run(program, spec, out="out", *options):
    (program.folder / "spec.yaml").write_text(spec if isinstance(spec, str) else json.dumps(spec))
    return program("run", "spec.yaml", "--out", out, *options)


def table(program, name, report="out/report"):
    with open(program.folder / report / "tables" / f"{name}.csv", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def svg_texts(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip().replace("\u200b", "") for text in texts]


def test_means_agree_with_export_and_a_second_report_is_the_same(synthetic):
    first = run(synthetic, LADDER).stdout
    values = [float(r["value"]) for r in synthetic.export("out") if r["param.x"] == "9"]
    assert float(table(synthetic, "means")[2]["value"]) == pytest.approx(sum(values[:12]) / 12)
    assert synthetic("report", "out").stdout == first
    assert max(len(line) for line in first.splitlines()) <= 120


def test_filter_regroup_and_change_the_baseline(synthetic):
    run(synthetic, LADDER)
    synthetic("report", "out", "--where", "subject=b", "--baseline", "{label: high, x: 9}")
    found = [(r["subject"], r["method"], r["finding"]) for r in table(synthetic, "tests-value")]
    assert found == [("b", "low", "worse"), ("b", "high x=5", "worse")]
    options = "--rows x --pool subject --where label=high --test welch --out other --no-figures"
    synthetic("report", "out", *options.split())
    assert [row["x"] for row in table(synthetic, "table", "other")] == ["5", "9"]
    assert table(synthetic, "table-tests-value", "other")[0]["n"] == "24"
    assert not (synthetic.folder / "other/figures").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--where subjet=a", "did you mean 'subject'"),
        ("--where subject", "expected KEY=VALUE"),
        ("--baseline high", "add a value for x"),
        ("--metrics valu", "did you mean 'value'"),
        ("--set alpha=2", "out of range"),
        ("--compare nowhere", "no results here"),
        ("--check", "needs claims"),
    ],
)
def test_wrong_options_exit_2(synthetic, options, message):
    run(synthetic, LADDER, "out", "--no-report")
    assert message in synthetic("report", "out", *options.split(), expect=2).stderr


def test_a_wrong_analysis_stops_the_job_before_any_run(synthetic):
    (synthetic.folder / "spec.yaml").write_text(LADDER + "analysis:\n  baseline: lwo\n")
    error = synthetic("run", "spec.yaml", "--out", "out", expect=2).stderr
    assert "spec.yaml:9: unknown label 'lwo'; did you mean 'low'?" in error
    assert not (synthetic.folder / "out").exists()


def test_check_follows_the_verdicts_of_the_stored_or_an_edited_spec(synthetic):
    run(synthetic, LADDER + CLAIM, "out", "--no-report")
    assert "reproduced" in synthetic("report", "out", "--check").stdout
    reversed_claim = CLAIM.replace("[{label: high, x: 5}, low]", "[low, {label: high, x: 5}]")
    (synthetic.folder / "edited.yaml").write_text(LADDER + reversed_claim)
    done = synthetic("report", "out", "--check", "--spec", "edited.yaml", expect=1)
    assert "contradicted" in done.stdout


def test_a_half_finished_job(synthetic):
    slow = "  - {method: work, label: late, milliseconds: 100000, manner: sleep}\n"
    (synthetic.folder / "spec.yaml").write_text(LADDER + slow + CLAIM)
    job = synthetic.start("run", "spec.yaml", "--out", "out", "--threads", "1")
    try:
        for _ in range(500):
            done = synthetic("report", "out", "--check", "--no-figures", expect=None)
            if "36 of 96 runs" in done.stdout:
                break
    finally:
        job.terminate()
        job.communicate()
    assert done.returncode == 4
    assert "The job is unfinished: 36 of 96 runs" in done.stdout
    assert "has no runs yet" in synthetic("report", "out", "--baseline", "late").stdout


def test_two_folders(synthetic):
    run(synthetic, LADDER, "old", "--no-report")
    run(synthetic, LADDER, "out", "--no-report", "--set", "low.x=-2")
    assert (
        "the same values in 4; worse in 2" in synthetic("report", "out", "--compare", "old").stdout
    )


def test_tables_need_no_gnuplot(synthetic):
    run(synthetic, LADDER)
    done = synthetic("report", "out", env={"PATH": str(synthetic.folder)})
    assert "gnuplot did not start" in done.stderr
    assert len(table(synthetic, "means")) == 6
    assert not list(synthetic.folder.glob("out/report/figures/*.svg"))
    assert "<img" not in (synthetic.folder / "out/report/index.html").read_text()


@pytest.mark.parametrize("kind", ["sobol", "latin-hypercube"])
def test_sampled_designs(synthetic, kind):
    # value = x + 2a + noise. The a of a random mixture has variance 1/18, and this x has 1/3.
    vary = {"x": {"from": -1, "to": 1}, "n": {"from": 0, "to": 9}, "weights": "simplex"}
    method = {"method": "work", "design": {"kind": kind, "points": 1024, "vary": vary}}
    run(synthetic, {"study": "synthetic", "subjects": ["plain"], "seeds": 8, "methods": [method]})
    rows = {row["factor"]: row for row in table(synthetic, "indices-work")}
    assert float(rows["x"]["first order"]) == pytest.approx(0.6, abs=0.06)
    assert rows["x"]["finding"] == "matters"
    assert rows["n"]["finding"].startswith("no d")
    assert "first order" in svg_texts(synthetic.folder / "out/report/figures/indices-work.svg")


@pytest.fixture
def odd_report(sbstlab):
    """A report with every kind of table and figure, under labels that mean something elsewhere."""
    methods = [{"method": "random", "label": label} for label in ODD_LABELS[2:]]
    methods += [
        {"method": "ga", "label": ODD_LABELS[0], "population": [4, 8], "mutation_rate": [0.1, 0.5]},
        {"method": "function-influence", "label": ODD_LABELS[1], "weights": {"simplex": 0.25}},
    ]
    claim = {"name": ODD_LABELS[0], "metric": "coverage", "order": ODD_LABELS[2:4]}
    spec = {
        "name": ODD_LABELS[0],
        "study": "generation",
        "subjects": [{"path": "triangle", "name": name} for name in ODD_LABELS[:2]],
        "seeds": 4,
        "budget": {"generations": 3},
        "methods": methods,
        "analysis": {"claims": [claim], "tables": [{"name": "../" + ODD_LABELS[0], "test": "z"}]},
    }
    assert "gnuplot" not in run(sbstlab, json.dumps(spec, ensure_ascii=False)).stderr
    return sbstlab.folder / "out/report"


def test_labels_stay_text(sbstlab, odd_report):
    methods = [row["method"] for row in table(sbstlab, "means")]
    assert methods[:3] == ["'=1+1", *ODD_LABELS[3:]]
    page = (odd_report / "index.html").read_text()
    markdown = (odd_report / "report.md").read_text()
    assert "<b>" not in page + markdown
    drawn = {path.stem: svg_texts(path) for path in odd_report.glob("figures/*.svg")}
    assert {name.split("-")[0] for name in drawn} == {
        *("effects", "boxes", "success", "ranks", "curve", "effect", "heat", "ternary")
    }
    for label in ODD_LABELS:
        assert label in html.unescape(page)
        assert label in html.unescape(re.sub(r"\\(.)", r"\1", markdown))
        assert label in drawn["boxes-coverage"]
    assert all((odd_report / f"figures/{name}.pdf").stat().st_size > 1000 for name in drawn)
    assert not list(sbstlab.folder.rglob("broken"))


def test_detections_are_drawn(sbstlab):
    suite = sbstlab.folder / "suite"
    suite.mkdir()
    (suite / "line.txt").write_text("1 2 3\n1\n2\n4\n")
    (suite / "faults.txt").write_text("71\n71\n71 72\n\n")
    run(sbstlab, "{study: prioritization, subjects: [./suite], seeds: 5, methods: [random, total]}")
    figures = sbstlab.folder / "out/report/figures"
    texts = svg_texts(figures / "first-detection-fault.svg")
    assert texts.index("72") < texts.index("71"), "the rarer fault comes first"
    assert "faults found" in svg_texts(figures / "curve-faults-found.svg")


@pytest.mark.slow
def test_latex_compiles(sbstlab, odd_report):
    mean = float(table(sbstlab, "means")[0]["coverage"])
    source = (odd_report / "report.tex").read_text()
    use = r"Quoted: \sbstlab{means}{b/1-1}{coverage}. \end{document}"
    (odd_report / "paper.tex").write_text(source.replace(r"\end{document}", use))
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(latex, cwd=odd_report, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=odd_report, text=True)
    assert f"Quoted: {mean:.4f}." in text
    assert re.search(r'<b>&.?%\$"', text)
    assert "[U+9057][U+4F20]" in text
    figure = ["pdftotext", "figures/boxes-coverage.pdf", "-"]
    assert ODD_LABELS[3] in subprocess.check_output(figure, cwd=odd_report, encoding="utf-8")


@pytest.mark.slow
def test_long_names_leave_a_table_readable(synthetic):
    notes = [f"a-rather-long-value-{number}" for number in range(3)]
    method = {"method": "work", "note": notes, "x": [0.125, 0.375], "n": [1, 2], "rows": [0, 1]}
    tables = [
        {"name": "across", "rows": "subject", "columns": "label"},
        {"name": "down", "rows": "label", "test": "z"},
        {
            "name": "one",
            "where": {"note": notes[0], "x": 0.125, "n": 1, "rows": 0},
            "rows": "label",
        },
    ]
    spec = {"study": "synthetic", "subjects": ["plain"], "seeds": 4, "methods": [method]}
    run(synthetic, spec | {"analysis": {"metrics": "value", "tables": tables}})
    assert table(synthetic, "one")[0]["method"] == "work"

    folder = synthetic.folder / "out/report"
    assert "4 runs on plain, at note=" in (folder / "tables/one.tex").read_text()
    # In place of scaling a table, this notes its width.
    (folder / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        r"\newcommand\resizebox[3]{\sbox0{#3}\typeout{WIDTH \the\wd0}\usebox0}"
        r"\input{tables/across}\input{tables/down}\input{tables/down-tests-value}\end{document}"
    )
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    log = subprocess.check_output(latex, cwd=folder, errors="replace")
    assert max(map(float, re.findall(r"WIDTH ([\d.]+)pt", log))) < 345 / 0.65
    assert "Float too large" not in log


@pytest.mark.slow
def test_the_page_loads_on_its_own_in_chromium(odd_report, tmp_path):
    page = (odd_report / "index.html").read_text()
    assert not re.search(r'(src|href)="?(https?:)?//', page)
    probe = """<script>onload = () => document.body.textContent = JSON.stringify({
        title: document.title, first: document.querySelector("h2").textContent,
        injected: document.querySelectorAll("b").length,
        images: [...document.images].map(image => image.naturalWidth)})</script>"""
    (tmp_path / "alone.html").write_text(page + probe)
    words = [shutil.which("chromium"), "--headless", "--disable-gpu", "--disable-quic"]
    words += ["--no-first-run", "--disable-background-networking", "--disable-component-update"]
    words += ["--disable-sync", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    words += ["--no-sandbox"] if os.geteuid() == 0 else []
    address = (tmp_path / "alone.html").as_uri()
    dom = subprocess.run([*words, address], capture_output=True, text=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom)[1]))
    assert (seen["title"], seen["first"], seen["injected"]) == (ODD_LABELS[0], "Findings", 0)
    assert len(seen["images"]) == len(list(odd_report.glob("figures/*.svg")))
    assert min(seen["images"]) > 300
