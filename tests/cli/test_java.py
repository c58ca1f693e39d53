"""`measure` and `import classes` on Java projects, against what their sources say."""

import csv
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from conftest import BUILD, SOURCE, Program

pytestmark = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
LEDGER = SOURCE / "subjects" / "ledger"
DATA = Path(os.environ.get("SBSTLAB_DATA", ""))


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def by_test(suite, stem, names=None):
    """For each test, without its package, the names or else the ids in STEM.txt."""
    tests = (suite / "tests.tsv").read_text().splitlines()
    rows = (suite / f"{stem}.txt").read_text().splitlines()
    return {
        test.rpartition(".")[2]: {names[unit] if names else unit for unit in row.split()}
        for test, row in zip(tests, rows, strict=True)
    }


def class_names(suite):
    return {row["class_id"]: row["name"].split("/")[-1] for row in table(suite / "classes.tsv")}


def feature_names(suite):
    classes = class_names(suite)
    return {
        row["feature_id"]: f"{classes[row['class_id']]}.{row['name'].split('(')[0]}"
        for row in table(suite / "features.tsv")
    }


def edges(suite):
    names = feature_names(suite)
    return {(names[row["from"]], names[row["to"]]) for row in table(suite / "edges.tsv")}


def changed(suite, file):
    names = class_names(suite)
    return {names[unit] for unit in (suite / file).read_text().split()}


def javac(out, sources, *options):
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    subprocess.run(["javac", *quick, "-d", out, *options, *sources], check=True)


def write_project(folder, code, tests, keys=""):
    imports = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;"
    for name, text in [("code/Code.java", code), ("tests/Tests.java", imports + tests)]:
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    (folder / "subject.yaml").write_text(f"kind: java\nclasses: code\ntests: tests\n{keys}")


@pytest.fixture(scope="module")
def ledger(tmp_path_factory, environment):
    folder = tmp_path_factory.mktemp("ledger")
    Program(BUILD / "bin" / "sbstlab", folder, environment)(
        "measure", "ledger", "--out", "suite", "--mutants", 99
    )
    return folder / "suite"


@pytest.fixture(scope="module")
def ledger_jar(tmp_path_factory):
    """The same sources with other debug data, in a jar."""
    folder = tmp_path_factory.mktemp("jar")
    javac(folder / "classes", LEDGER.glob("v2/*/*.java"), "-g:none")
    return Path(shutil.make_archive(folder / "ledger", "zip", folder / "classes"))


def test_coverage_is_by_test_for_both_junits(ledger):
    classes = by_test(ledger, "class", class_names(ledger))
    assert len(classes) == 8
    assert classes["MoneyTest#adds"] == {"Money"}
    assert classes["BankTest#roundsFees"] == {"Money", "RateFee"}
    assert classes["BankTest$Overdraft#canBeUsed"] == {"Account", "Bank", "Fee", "Money"}
    methods = by_test(ledger, "method", feature_names(ledger))
    of_money = ["<clinit>", "<init>", "negated", "toString"]
    assert methods["MoneyTest#negates"] == {f"Money.{name}" for name in of_money}
    places = {
        row["id"]: f"{row['file']}:{row['line']}"
        for row in table(ledger / "locations.tsv")
        if row["unit"] == "line"
    }
    # Only one test gets to the `throw`.
    lines = by_test(ledger, "line", places)
    throwing = [test for test in lines if "ledger/Account.java:20" in lines[test]]
    assert throwing == ["BankTest$Overdraft#cannotBeExceeded"]


def test_network_and_changes_are_those_of_the_source(ledger):
    assert changed(ledger, "class.changed.txt") == {"Account", "RateFee", "Statement"}
    assert edges(ledger) >= {
        ("Bank.transfer", "Fee.on"),
        ("Account.balance", "Money.plus"),
        ("Account.balance", "Money.ZERO"),
        ("Fee.<clinit>", "Fee.lambda$static$0"),
    }
    assert ("Bank.transfer", "RateFee.on") not in edges(ledger)


def test_faults_are_found_by_the_tests_that_should(ledger):
    faults = by_test(ledger, "faults")
    versions = {row["version"]: row["fault_id"] for row in table(ledger / "faulty.tsv")}
    rounding = [test for test in faults if versions["faulty/rounding"] in faults[test]]
    assert rounding == ["BankTest#roundsFees"]
    assert versions["faulty/overdraft"] in faults["BankTest$Overdraft#canBeUsed"]
    names = class_names(ledger)
    mutants = table(ledger / "mutants.tsv")
    of_statement = {row["fault_id"] for row in mutants if names[row["class_id"]] == "Statement"}
    assert [test for test in faults if faults[test] & of_statement] == [
        "BankTest#listsTheLatestEntries"
    ]


def test_the_report_draws_the_network_and_correlates_its_shape(sbstlab, ledger):
    (sbstlab.folder / "spec.yaml").write_text(
        f"name: n\nstudy: prioritization\nsubjects: [{ledger}]\nseeds: 2\n"
        "methods: [hybrid, bpn]\nanalysis: {correlations: [{x: [diameter], y: aor}]}\n"
    )
    sbstlab("run", "spec.yaml", "--out", "out")
    assert {row["network_size"] for row in sbstlab.export("out")} == {"6"}
    figures = sbstlab.folder / "out" / "report" / "figures"
    assert "RateFee" in (figures / "network-suite.svg").read_text()
    assert "diameter" in (figures.parent / "tables" / "correlations.csv").read_text()


def test_a_diff_selects_tests(sbstlab, ledger):
    diff = (
        "--- a/v2/ledger/RateFee.java\n+++ b/v2/ledger/RateFee.java\n"
        "@@ -12 +12 @@\n-        return one;\n+        return other;\n"
    )
    for unit in ["line", "class"]:
        kept = sbstlab("select", ledger, "--diff", "-", "--set", f"unit={unit}", input=diff)
        assert kept.stdout.split() == [
            "ledger.BankTest#chargesThePayer",
            "ledger.BankTest#roundsFees",
        ]


def test_an_order_heeds_the_part_of_a_diff_that_can_be_placed(sbstlab, ledger):
    diff = (
        "--- a/README\n+++ b/README\n@@ -1 +1 @@\n-one\n+other\n"
        "--- a/v2/ledger/RateFee.java\n+++ b/v2/ledger/RateFee.java\n"
        "@@ -12 +12 @@\n-        return one;\n+        return other;\n"
    )
    order = sbstlab("prioritize", ledger, "--diff", "-", input=diff).stdout.split()
    assert set(order[:2]) == {"ledger.BankTest#chargesThePayer", "ledger.BankTest#roundsFees"}


def test_classes_are_imported_without_a_jdk(sbstlab, ledger, ledger_jar):
    suite = shutil.copytree(ledger, sbstlab.folder / "s")
    words = ["import", "classes", ledger_jar, "--out", suite, "--virtual"]
    assert "--replace" in sbstlab(*words, expect=2).stderr
    compiled = Path(sbstlab.environment["SBSTLAB_CACHE"]).glob("java/*/ledger/Statement.class")
    sbstlab(*words, "--replace", "--previous", next(compiled).parents[1], env={"PATH": ""})
    assert changed(suite, "class.changed.txt") == set()
    assert edges(suite) - edges(ledger) == {("Bank.transfer", "RateFee.on")}


def test_bad_archives_are_refused(sbstlab, ledger, ledger_jar):
    whole = ledger_jar.read_bytes()
    with zipfile.ZipFile(ledger_jar) as jar:
        entry = jar.getinfo("ledger/Money.class")
        money = jar.read(entry)
    at = entry.header_offset + 200
    (sbstlab.folder / "cut.jar").write_bytes(whole[: len(whole) // 2])
    (sbstlab.folder / "damaged.jar").write_bytes(whole[:at] + b"oops" + whole[at + 4 :])
    for name, content in [("short.jar", money[:-9]), ("large.jar", bytes(17 << 20))]:
        with zipfile.ZipFile(sbstlab.folder / name, "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("Größe.class", content)
    for name, message in [
        ("cut.jar", "cut.jar: not a whole jar"),
        ("damaged.jar", "damaged.jar: not a whole jar"),
        ("short.jar", "short.jar!/Größe.class: not a valid class file: it is cut short"),
        ("large.jar", "may have 16 MB"),
    ]:
        assert message in sbstlab("import", "classes", name, "--out", ledger, expect=2).stderr


def test_what_is_missing_or_in_the_way_is_named(sbstlab):
    words = ["measure", "ledger", "--out", "s"]
    assert "needs a JDK" in sbstlab(*words, env={"PATH": "", "JAVA_HOME": ""}, expect=2).stderr
    assert "no.jar" in sbstlab(*words, "--set", "libraries=no.jar", expect=2).stderr
    (sbstlab.folder / "bad.jar").write_text("<html>Not found</html>")
    library = f"libraries={sbstlab.folder}/bad.jar"
    assert "bad.jar: not a whole jar" in sbstlab(*words, "--set", library, expect=2).stderr
    (sbstlab.folder / "s").mkdir()
    (sbstlab.folder / "s" / "faults.txt").write_text("1\n")
    assert "faults.txt" in sbstlab(*words, expect=2).stderr


def test_the_shipped_projects_are_listed(sbstlab):
    listing = sbstlab("list", "subjects").stdout.partition("Java projects")[2]
    names = [line.split()[0] for line in listing.splitlines()[2:]]
    assert names == ["commons-cli", "commons-codec", "gson", "ledger"]


STATIC_CODE = """public class Code {
    static int twice() { return 2 * Rates.limit; }
    static int one() { return 1; }
}
class Rates { static int limit = Seed.of(4); }
class Seed { static int of(int n) { return n + %d; } }
class Counter { static int start %s; static int get() { return start; } }
class Box extends java.util.ArrayList<String> { %s }"""
STATIC_TESTS = """
@TestMethodOrder(MethodOrderer.MethodName.class)
class Five {
    @Test void aFirst() { assertEquals(5, Rates.limit); }
    @Test void byCode() { assertEquals(10, Code.twice()); }
    @Test void byField() { assertEquals(5, Rates.limit); }
    @Test void byLambda() { assertAll(() -> assertEquals(5, Helper.limit())); }
    @Test void lostInitialiser() { assertEquals(0, Counter.get()); }
    @Test void lostOverride() { assertTrue(new Box().isEmpty()); }
    @Test void unrelated() {
        assertNotNull(ClassLoader.getSystemResource("Tests.java"));
        assertEquals(1, Code.one());
    }
}
class Helper { static int limit() { return Rates.limit; } }
public class Tests {
    static final int FIXTURE = Seed.of(1);
    @org.junit.Test public void first() { assertEquals(2, FIXTURE); }
    @org.junit.Test public void second() { assertEquals(2, FIXTURE); }
}"""


def test_selection_keeps_tests_that_meet_a_change_without_calling_it(sbstlab):
    keys = "previous: .\\old\nrepeats: 1\n"
    write_project(sbstlab.folder, STATIC_CODE % (1, "", ""), STATIC_TESTS, keys)
    manifest = sbstlab.folder / "subject.yaml"
    manifest.write_text(manifest.read_text(), encoding="utf-16", newline="\r\n")
    (sbstlab.folder / "old").mkdir()
    (sbstlab.folder / "old" / "Code.java").write_text(
        STATIC_CODE % (2, "= 7", "public boolean isEmpty() { return false; }")
    )
    sbstlab("measure", ".", "--out", "s", "--mutants", 0)
    tests = set(by_test(sbstlab.folder / "s", "line"))
    assert len(tests) == 9
    assert not (sbstlab.folder / "s" / "problems.tsv").exists()
    for unit in ["line", "method", "class"]:
        kept = sbstlab("select", "s", "--set", f"unit={unit}").stdout.split()
        assert tests - set(kept) == {"Five#unrelated"}


UNRULY_CODE = """public class Code {
    static int half(int n) { int h = 0; while (n != 0) { n -= 2; h++; } return h; }
    static int length(String text) { return text.length(); }
}"""
UNRULY_TESTS = """
class Unruly {
    @Test void halves() { assertEquals(2, Code.half(4)); }
    @Test void throwsAtOnce() { assertThrows(Exception.class, () -> Code.length(null)); }
    @Test void fails() { assertEquals(3, Code.half(4)); }
    @Test void hangs() throws Exception { Thread.sleep(1000000); }
    @Test void exits() { System.exit(0); }
    @Test @Disabled void isSkipped() {}
    @Test void flakes() throws Exception {
        Code.half(2);
        java.io.File mark = new java.io.File(System.getProperty("mark"));
        assertTrue(mark.createNewFile() || !mark.delete());
    }
}
public class Tests {
    @org.junit.runner.RunWith(org.junit.runners.Parameterized.class)
    public static class Early {
        @org.junit.runners.Parameterized.Parameter public int n;
        @org.junit.runners.Parameterized.Parameters public static Object[] of() {
            assertEquals(1, Code.half(2));
            return new Object[] {1, 2};
        }
        @org.junit.Test public void any() {}
    }
}
class BadSetUp {
    @BeforeAll static void setUp() { throw new IllegalStateException("no database"); }
    @Test void any() {}
}"""


@pytest.mark.slow
def test_unruly_tests_are_reported_and_spoil_nothing(sbstlab):
    keys = f"timeout: 5\njvm: ['-Dmark={sbstlab.folder}/mark']\n"
    write_project(sbstlab.folder, UNRULY_CODE, UNRULY_TESTS, keys)
    assert "no database" in sbstlab("measure", ".", "--out", "s", "--threads", 2).stderr
    suite = sbstlab.folder / "s"
    assert {row["test"]: row["problem"] for row in table(suite / "problems.tsv")} == {
        "BadSetUp#any": "failed",
        "Unruly#exits": "exited",
        "Unruly#fails": "failed",
        "Unruly#flakes": "flaky",
        "Unruly#hangs": "hung",
    }
    faults = by_test(suite, "faults")
    assert len(faults) == 8
    # One of the four loops for ever.
    assert {test: len(ids) for test, ids in faults.items() if ids} == {
        "Unruly#halves": 4,
        "Tests$Early#any": 4,
    }
    assert by_test(suite, "method", feature_names(suite))["Unruly#throwsAtOnce"] == {"Code.length"}


@pytest.mark.slow
def test_the_orderer_makes_junit_follow_a_file(tmp_path):
    tests = " ".join(
        f'@org.junit.jupiter.api.Test void {name}() {{ System.out.println("ran {name}" + this); }}'
        for name in "abc"
    )
    (tmp_path / "Tests.java").write_text(f"class ATest {{ {tests} }} class BTest {{ {tests} }}")
    (tmp_path / "order.txt").write_text("BTest#c\nATest#b\nBTest#a\nBTest#b\nATest#a\n")
    jars = ["junit-jupiter-engine", "junit-platform-console", "junit-platform-reporting", "picocli"]
    jars += ["junit-jupiter-api", "junit-platform-launcher", "junit-platform-engine", "opentest4j"]
    jars += ["junit-platform-commons", "apiguardian-api"]
    path = ":".join([str(tmp_path), *(f"/usr/share/java/{jar}.jar" for jar in jars)])
    sources = [tmp_path / "Tests.java", SOURCE / "examples/runners/SuiteOrder.java"]
    javac(tmp_path, sources, "-cp", path)
    options = re.findall(r"-D(?:junit|suite)\S*", (SOURCE / "docs/java.md").read_text())
    launcher = ["org.junit.platform.console.ConsoleLauncher", "-c", "ATest", "-c", "BTest"]
    output = subprocess.check_output(["java", *options, "-cp", path, *launcher], cwd=tmp_path)
    assert re.findall(r"ran (..)", output.decode()) == ["cB", "aB", "bB", "cA", "bA", "aA"]


@pytest.mark.slow
def test_measuring_by_class_replaces_an_earlier_measurement(sbstlab, ledger):
    suite = shutil.copytree(ledger, sbstlab.folder / "s")
    sbstlab("measure", "ledger", "--out", suite, "--set", "by=class", "--set", "lines=false")
    assert by_test(suite, "class", class_names(suite))["MoneyTest"] == {"Money"}
    assert changed(suite, "changed.txt") == {"Account", "RateFee", "Statement"}
    assert not (suite / "mutants.tsv").exists()


@pytest.mark.slow
@pytest.mark.skipif(
    not (DATA / "java").is_dir() or "SBSTLAB_TARBALLS" not in os.environ,
    reason="needs SBSTLAB_DATA, and the releases in SBSTLAB_TARBALLS",
)
def test_commons_cli_gives_the_reference_network(sbstlab):
    sbstlab("measure", "commons-cli", "--out", "s", "--mutants", 0, "--set", "repeats=1")
    ours, theirs = sbstlab.folder / "s", DATA / "java" / "cli-1.6"
    for name in ["classes.tsv", "features.tsv", "edges.tsv"]:
        assert (ours / name).read_text() == (theirs / name).read_text()
    # The reference compares with a jar that was compiled for Java 7.
    assert changed(ours, "class.changed.txt") == changed(theirs, "changed.txt") - {"PosixParser"}
