"""The examples of the manual. test_PAGE fails unless it runs or excuses each one of that page."""

import re
import shutil
import textwrap

import pytest
from c_subjects import write_subject
from conftest import SOURCE
from manual import PAGES, Page, examples

pytestmark = pytest.mark.slow

LEAP = "int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }\n"
ON_TRIANGLE = "study: generation\nsubjects: [triangle]\nseeds: 6\nbudget: {generations: 5}\n"


@pytest.fixture
def page(request, sbstlab):
    page = Page(request.node.name.removeprefix("test_").replace("_", "-"), sbstlab)
    yield page
    assert not page.untried


def copy_subject(page, shipped, name):
    shutil.copytree(SOURCE / "subjects" / shipped, page.folder / name)


def run(page, spec, more=""):
    page.write("spec.yaml", spec)
    return page.shell(f"sbstlab run spec.yaml --set seeds=2 {more}")


def test_each_page_with_examples_has_a_test():
    wanted = {"test_" + name.replace("-", "_") for name in PAGES if examples(name)}
    assert len(wanted) > 15
    assert wanted <= set(globals())


def test_readme(page):
    page.leave_out("./lab test")  # It runs this test.
    page.write("mine/date.c", LEAP)
    order = page.shell(page["./lab init"]).split()
    tests = re.findall(r"^TEST\(", (page.folder / "tests.cpp").read_text(), re.M)
    assert len(order) == len(tests) == 4
    assert "hybrid" in run(page, page["study:"])


def test_c_subjects(page, sbstlab):
    page.write("my-subject/subject.yaml", page["kind: function"])
    page.write("my-subject/triangle.c", "int classify(int a) { return a > 1000 ? 1 : 0; }\n")
    page.write("spec.yaml", page["study:"])
    first_id = "$(sbstlab export results/spec | sed -n '2s/,.*//p')"
    page.shell(page["./lab analyze"].replace("RUN_ID", first_id))
    page.shell(page["sbstlab feasible"])
    assert len((page.folder / "my-subject/feasible.csv").read_text().splitlines()) == 3

    code = """
        enum unit { METRE, FOOT, MILE };
        struct time { int hour, minute; };
        struct point { int length; };
        int f(int year, int mode, enum unit unit, int *cells, char *text, int size, char *key,
              struct time start, struct point *points, char **words, int *context, int *log,
              int *result, char *buffer) {
            return year < 1900 || mode != 3 || unit == FOOT || cells[8] < 1 || key[0] != 's' ||
                   start.hour > 23 || points[0].length > 9 || !words[2][0] || log || buffer[4095];
        }"""
    write_subject(page.folder / "all", code, page["length_of"])
    run(page, "study: generation\nsubjects: [./all]\nmethods: [random]\n", "--out all/out")
    # Ten conditions, and no input within the manifest makes one true.
    assert {row["coverage"] for row in sbstlab.export("all/out")} == {"0.5"}

    code = "int f(int a, int *cells, char *name) { return a < 0 && name[3] == ' '; }"
    inputs = "inputs: {cells: {length: [1, 2]}}\nfeasible: in.csv\n"
    write_subject(page.folder / "listed", code, inputs)
    page.write("listed/in.csv", page["cells[0]"])
    assert re.search(r"\b3\b.*feasible|feasible.*\b3\b", page.shell("sbstlab analyze listed"))


def test_claims(page):
    spec = (SOURCE / "configs/quickstart.yaml").read_text().split("analysis:")[0]
    variants = ", ".join(f"{{method: cluster, label: {name}, variant: {name}}}" for name in "ABC")
    orders = f"study: prioritization\nsubjects: [cron]\nmethods: [{variants}]\n"
    for start, claims, more in [
        (spec, page["Fewer tests than"], "--set budget.generations=2"),
        (orders, page["metric: position"], ""),
    ]:
        output = run(page, start + claims, more)
        assert all(name in output for name in re.findall(r"name: ([^,\n]*)", claims))


def test_cluster(page):
    page.leave_out("micromamba create", "module load")  # They need conda-forge, or a site.
    page.write("spec.yaml", ON_TRIANGLE + "methods: [ga]\n")
    page.write("mock/sbatch", "#!/bin/sh\necho 7\n")  # test_slurm.py has the real one.
    page.shell(
        "chmod +x mock/sbatch; PATH=$PWD/mock:$PATH\n" + page["--estimate"].replace("NAME", "spec")
    )
    page.write("site.yaml", page["partition: long"])
    script = page.shell("sbstlab submit spec.yaml --out other --profile site.yaml --dry-run")
    assert "se-lab" in script and "openmpi/4.1" in script


def test_commands(page, sbstlab):
    page.write("spec.yaml", ON_TRIANGLE + "methods: [ga]\n")
    page.shell("export OMPI_MCA_rmaps_base_oversubscribe=1\n" + page["mpirun"])
    assert len(sbstlab.export("results/first")) == 100


def test_generation(page):
    assert "classify" in page.shell(page["sbstlab analyze"])


def test_hybrid(page):
    write_subject(page.folder / "my-subject", LEAP, function="is_leap")
    assert "dynamosa" in run(page, page["study:"])


def test_install(page):
    page.leave_out("cmake --install")  # test_plugins.py installs, to a prefix of its own.
    page.write("code/date.c", LEAP)
    assert "FI-weights" in page.shell(page["sbstlab run quickstart"])
    assert "is_leap" in page.shell("sbstlab plan spec.yaml >&2; sbstlab analyze ./code")
    shutil.copy(SOURCE / "examples/plugin/hill_climbing.cpp", page.folder / "mine.cpp")
    page.shell(page["sbstlab schema"])
    assert "hill-climbing" in (page.folder / "sbstlab.schema.json").read_text()


def test_java(page):
    order = page.shell(page["measure ledger"].replace("apt-get install", "dpkg -s >&2"))
    assert len(order.splitlines()) == 8
    page.leave_out("mvn test -Dtest", "# Maven, in order")  # test_java.py runs their JUnit part.

    copy_subject(page, "ledger", "ledger-files")
    page.shell("""
        rm -r suite; mkdir -p v1/build v2/build v2/lib old target src/test/resources
        for v in v1 v2; do javac -d $v/build/classes $(find ledger-files/$v -name '*.java'); done
        jar cf old/shop-1.4.jar -C v1/build/classes .
        cp -r ledger-files/tests v2/build/test-classes; cp -r ledger-files/faulty v2/faults
        cp /usr/share/java/junit4.jar v2/lib
        cp -r v2/build/* target; cp -r v2/lib target/dependency
    """)
    for text, tests in ("target/classes", 8), ("by: class", 3):
        page.write("subject.yaml", page[text])
        order = page.shell(
            f"sbstlab measure . --mutants 0 --out {tests}; sbstlab prioritize {tests}"
        )
        assert len(order.splitlines()) == tests

    shutil.copytree(SOURCE / "tests/cli/reports/jacoco", page.folder / "reports")
    shutil.copy(SOURCE / "tests/cli/reports/project/Grade.java", page.folder)
    page.shell("javac -d shop Grade.java; for v in 4 5; do jar cf shop-1.$v.jar -C shop .; done")
    page.shell(page["import jacoco"])
    assert (page.folder / "suite/edges.tsv").exists()


def test_optimization(page):
    assert "ackley-rotated" in run(page, page["study:"])


def test_papers(page):
    page.leave_out("./lab submit")  # It takes hours; test_papers.py runs the quick forms.


def test_plugins(page):
    shutil.copy(SOURCE / "examples/plugin/hill_climbing.cpp", page.folder)
    assert "hill-climbing" in run(page, page["study:"])
    page.write("guess.cpp", page["void guess"])
    assert "guess" in run(page, ON_TRIANGLE + "plugins: [guess.cpp]\nmethods: [guess]\n", "--out a")
    page.write("booth.cpp", page["booth"])
    spec = "study: optimization\nplugins: [booth.cpp]\nsubjects: [booth]\nmethods: [abc]\n"
    assert "booth" in run(page, spec, "--out b")
    page.leave_out("find_package")  # test_plugins.py builds examples/plugin in this way.


def test_programs(page):
    page.leave_out("apt-get source")  # It downloads.
    copy_subject(page, "tally", "my-program")
    page.write("my-program/subject.yaml", page["kind: program"])
    assert "pears" in page.shell(page["./lab build"])
    plain = "cc -o tally my-program/v2/*.c\n"
    # One of its tests still expects what the previous version gave.
    verdicts = page.shell(plain + page["--script"].replace("PROGRAM", "./tally"), expect=123)
    assert re.findall(r"^not ok \d+ - (.*):", verdicts, re.M) == ["equal sums"]
    page.write("tests.txt", page["test sums a file"])
    page.write("data/large.csv", "pears;21\n")
    assert "test sums a file" in page.shell("sbstlab record my-program tests.txt")
    page.write("my-program/subject.yaml", page["kind: program"] + page["one word"])
    assert "stdin" in page.shell("sbstlab analyze my-program")


def test_regression(page):
    copy_subject(page, "cron", "my-suite")
    assert "small" in run(page, page["study:"])


def test_regression_cycle(page):
    copy_subject(page, "triangle", "my-subject")
    page.shell(page["sbstlab generate"])
    assert "TEST(" in (page.folder / "tests.cpp").read_text()
    assert (page.folder / "suite/faults.txt").read_text().split()


def test_report(page):
    page.shell("sbstlab run quickstart --set budget.generations=2 --no-report")
    page.shell("cp -r results/quickstart results/old; cp -r results/old results/new")
    page.shell(page["--compare"])
    sweep = "methods: [random, {method: ga, mutation_rate: [0.05, 0.15]}]\n"
    assert "coverage" in run(page, ON_TRIANGLE + sweep + page["mann-whitney"], "--out a")
    three = "methods: [random, ga, {method: function-influence, label: FI}]\n"
    assert "Cost and coverage" in run(page, ON_TRIANGLE + three + page["table-2"], "--out b")
    paper = page["\\usepackage"].replace("...", "\\begin{document}")
    page.write("b/paper.tex", "\\documentclass{article}\n" + paper + "\\end{document}\n")
    if shutil.which("pdflatex"):
        text = page.shell("cd b; pdflatex -halt-on-error paper >&2; pdftotext paper.pdf -")
        assert re.search(r"The GA needs \d", text)


def test_results(page):
    page.shell("sbstlab run quickstart --set budget.generations=2 --no-report")
    page.write("read.py", page["import h5py"])
    assert '{"a":' in page.shell("python3 read.py")


def test_spec(page, sbstlab):
    write_subject(page.folder / "my-subject", LEAP, function="is_leap")
    assert "FI" in run(page, page["name: weights"])
    copy_subject(page, "cron", "grep/v3")
    copy_subject(page, "cron", "suites/my-subject")
    subjects = page["${DATA}"].replace("triangle", "cron")
    page.write("suites/spec.yaml", "study: prioritization\nmethods: [total]\n" + subjects)
    assert "grep-3" in page.shell("DATA=$PWD sbstlab run suites/spec.yaml --out suites/out")
    for text, settings in ("zip:", 3), ("sobol", 256 * (4 + 2)):
        methods = "methods:\n" + textwrap.indent(page[text], "  ")
        run(page, ON_TRIANGLE + methods, f"--no-report --out {settings}")
        assert len(sbstlab.export(str(settings))) == 2 * settings


def test_suites(page):
    page.leave_out("import FORMAT")  # The command's form
    # test_suites.py runs these.
    page.leave_out(
        "# Measure GoogleTest", "# Measure pytest", "# GoogleTest", "# CTest", "# pytest"
    )
    shutil.copytree(SOURCE / "subjects/triangle", page.folder, dirs_exist_ok=True)
    page.shell("""
        git init -qb main; git add v2; git -c user.name=a -c user.email=a@b.invalid commit -qm first
        sbstlab measure . --out suite --mutants 0; sed -i 's/return/return 0 +/' v2/triangle.c
    """)
    *answers, selection = page["prioritize cron"].splitlines()
    assert len(page.shell("\n".join(answers)).splitlines()) > 200
    assert page.shell(selection)
