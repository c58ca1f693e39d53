"""`measure`, `generate` and `regress` on programs, against gcov and plain builds by GCC."""

import csv
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

MAIN = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tariff.h"
int main(int count, char **words) {
    if (count != 3 || (strcmp(words[1], "day") != 0 && strcmp(words[1], "night") != 0)) {
        fputs("usage: fare day|night KM\n", stderr);
        return 2;
    }
    int km = atoi(words[2]);
    int stops = 0;
    for (int letter = getchar(); letter != EOF; letter = getchar())
        stops += letter == 's';
    announce(stops);
    printf("%d\n", fare(km, words[1][0] == 'n') + stops % 4);
    return 0;
}
"""
TARIFF = r"""#include <stdio.h>
#include "tariff.h"
void announce(int stops) {
    if (stops < 3)
        return;
    FILE *file = fopen("stops.txt", "w");
    fprintf(file, "%d%%\n", stops - 1);
    fclose(file);
}
static int rate(int km) {
    return km > LONG_TRIP ? 2 : 3;
}
int fare(int km, int at_night) {
    int price = km * rate(km);
    if (at_night)
        price = price + price / 4;
    return price;
}
"""
HEADER = "#define LONG_TRIP 20\nvoid announce(int stops);\nint fare(int km, int at_night);\n"
FILES = {"main.c": MAIN, "tariff.c": TARIFF, "tariff.h": HEADER}
rng = random.Random(1)
CASES = [(["day"], ""), (["day", "20"], "sss"), (["night", "21"], "")] + [
    ([rng.choice(["day", "night"]), str(rng.randrange(40))], "s" * rng.randrange(6))
    for _ in range(9)
]


def write_version(folder, **edits):
    """An edit is a pair of texts, by the name of its file with _ for the dot."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        for old, new in edits.get(name.replace(".", "_"), []):
            assert old in text
            text = text.replace(old, new)
        (folder / name).write_text(text)
    return folder


def write_program(tmp_path, more="", **edits):
    write_version(tmp_path / "p/new", **edits)
    write_version(tmp_path / "p/old")
    tests = [
        f"test t{i}\nargs {' '.join(words)}\nstdin\n'{text}'\n"
        for i, (words, text) in enumerate(CASES)
    ]
    (tmp_path / "p/all.tests").write_text("\n".join(tests))
    (tmp_path / "p/subject.yaml").write_text(
        f"kind: program\nfolder: new\nsources: [main.c, tariff.c]\ntests: all.tests\n{more}"
    )


def compile_plain(folder, *flags):
    subprocess.run(["gcc", "-w", *flags, "main.c", "tariff.c", "-o", "p"], cwd=folder, check=True)


def outcome(folder, case):
    (folder / "stops.txt").unlink(missing_ok=True)
    done = subprocess.run(
        ["./p", *case[0]], cwd=folder, input=case[1].encode(), capture_output=True, timeout=20
    )
    return done.returncode, done.stdout, [file.read_text() for file in folder.glob("stops.txt")]


def id_rows(path):
    return [set(map(int, line.split())) for line in path.read_text().splitlines()]


def table(path):
    return list(csv.DictReader(path.open(), delimiter="\t" if path.suffix == ".tsv" else ","))


def places(suite, unit, ids):
    rows = [row for row in table(suite / "locations.tsv") if row["unit"] == unit]
    return {(row["file"], int(row["line"])) for row in rows if int(row["id"]) in ids}


def gcov_lines(folder):
    lines = set()
    for name in ["main.c", "tariff.c"]:
        text = subprocess.check_output(["gcov", "-t", f"p-{name}"], cwd=folder, text=True)
        lines |= {(name, int(line)) for line in re.findall(r"^ *\d+\*?: *(\d+):", text, re.M)}
    for counts in folder.glob("*.gcda"):
        counts.unlink()
    return lines


def test_lines_changes_and_faulty_versions(sbstlab, tmp_path):
    more = "previous: old\nfaults: {boundary: f1, silent: f2}"
    write_program(tmp_path, more, tariff_h=[("20", "21")], tariff_c=[("/ 4;", "/ 5; /* less */")])
    faulty = [
        write_version(tmp_path / "p/f1", tariff_c=[("/ 4", "/ 5")]),
        write_version(
            tmp_path / "p/f2", tariff_h=[("20", "21")], tariff_c=[("/ 4", "/ 5"), ("- 1", "- 2")]
        ),
    ]
    sbstlab("measure", "p", "--out", "suite")
    suite, plain = tmp_path / "suite", tmp_path / "p/new"
    for folder in [plain, *faulty]:
        compile_plain(folder, "--coverage")
    rows = zip(CASES, id_rows(suite / "line.txt"), id_rows(suite / "faults.txt"), strict=True)
    for case, lines, faults in rows:
        right = outcome(plain, case)
        # gcov gives the last brace of `announce` no code.
        assert places(suite, "line", lines) - {("tariff.c", 9)} == gcov_lines(plain)
        assert faults == {
            i + 1 for i, folder in enumerate(faulty) if outcome(folder, case) != right
        }
    assert set.union(*id_rows(suite / "faults.txt")) == {1, 2}

    # The macro changes `rate`, though none of its lines.
    changed = set.union(*id_rows(suite / "changed.txt"))
    assert places(suite, "line", changed) == {("tariff.c", line) for line in [10, 13, 16]}
    assert sbstlab("select", "suite").stdout.split() == [f"t{i}" for i in range(1, len(CASES))]
    assert len(sbstlab("prioritize", "suite", "--method", "bpn").stdout.split()) == len(CASES)


def edited(line, mutant):
    start, before, after = int(mutant["column"]) - 1, mutant["before"], mutant["after"]
    if before.endswith("(...)"):
        return line[:start] + "if (0) " + line[start:]
    assert line[start:].startswith(before)
    return line[:start] + (after or ",") + line[start + len(before) :]


@pytest.mark.slow
def test_mutants_are_detected_as_when_each_is_compiled(sbstlab, tmp_path):
    write_program(tmp_path)
    sbstlab("measure", "p", "--out", "suite", "--mutants", 1000)
    mutants = table(tmp_path / "suite/mutants.tsv")
    rows = id_rows(tmp_path / "suite/faults.txt")
    assert {"<=", "!=", "-=", "*", "/", "0", "1", "", "+ 1 +"} <= {m["after"] for m in mutants}
    compile_plain(tmp_path / "p/old")
    right = [outcome(tmp_path / "p/old", case) for case in CASES]
    # Those of the loop's condition would never end.
    for mutant in [m for m in mutants if (m["file"], m["line"]) != ("main.c", "12")]:
        line = FILES[mutant["file"]].splitlines()[int(mutant["line"]) - 1]
        edit = {mutant["file"].replace(".", "_"): [(line, edited(line, mutant))]}
        compile_plain(write_version(tmp_path / "m", **edit))
        differs = [outcome(tmp_path / "m", case) != right[i] for i, case in enumerate(CASES)]
        assert [int(mutant["id"]) in row for row in rows] == differs, mutant

    sbstlab("measure", "p", "--out", "suite", "--mutants", 5, "--threads", 1)
    sample = {int(mutant["id"]) for mutant in table(tmp_path / "suite/mutants.tsv")}
    assert len(sample) == 5
    assert id_rows(tmp_path / "suite/faults.txt") == [row & sample for row in rows]


@pytest.mark.parametrize(
    "source", ["localtime(&(long){time(0)})->tm_sec", "(long)malloc(1)", "getpid()"]
)
def test_a_varying_test_detects_nothing(sbstlab, tmp_path, source):
    edits = [
        ("int km =", f"if (words[1][0] == 'n') printf(\"%ld\", (long){source});\n    int km ="),
        ("<string.h>", "<string.h>\n#include <time.h>\n#include <unistd.h>"),
    ]
    write_program(tmp_path, main_c=edits)
    assert "flagged.tsv" in sbstlab("measure", "p", "--out", "suite", "--mutants", 20).stderr
    nights = [words[0] == "night" for words, _ in CASES]
    flagged = [row["test"] for row in table(tmp_path / "suite/flagged.tsv")]
    assert flagged == [f"t{i}" for i, night in enumerate(nights) if night]
    assert [not row for row in id_rows(tmp_path / "suite/faults.txt")][1:] == nights[1:]


def test_the_exported_script_passes_covers_and_stays_in_its_folder(sbstlab, tmp_path):
    outside = tmp_path / "outside"
    escape = f'if (km == 77) fopen("{outside}", "w");\n    int stops'
    write_program(tmp_path, main_c=[("int stops", escape)])
    done = sbstlab("generate", "p", "--out", "t.sh", "--evaluations", 5000)
    assert "reach outside their folder: 1" in done.stderr
    claimed, branches = map(int, re.search(r"cover (\d+) of (\d+) branches", done.stderr).groups())
    assert claimed == branches - 1

    plain = tmp_path / "p/new"
    profiled = "clang-19 -fprofile-instr-generate -fcoverage-mapping main.c tariff.c -o p"
    report = subprocess.check_output(
        f"{profiled} && LLVM_PROFILE_FILE=$PWD/%p.raw ../../t.sh ./p && "
        "llvm-profdata-19 merge *.raw -o all && llvm-cov-19 report p -instr-profile=all",
        shell=True,
        cwd=plain,
        text=True,
    )
    assert report.split()[-3:-1] == [str(branches), "1"]
    assert not outside.exists()
    compile_plain(write_version(tmp_path / "m", tariff_c=[("stops - 1", "stops")]))
    wrong = subprocess.run(["./t.sh", "m/p"], cwd=tmp_path, capture_output=True, text=True)
    assert wrong.returncode == 1
    assert "other stops.txt" in wrong.stdout


def test_existing_tests_run_as_a_script_in_the_order_given(sbstlab, tmp_path):
    write_program(tmp_path)
    odd = "it's $(touch x) ]"
    with (tmp_path / "p/all.tests").open("a") as tests:
        tests.write(f"test {odd}\nargs day 1\nstatus 7\n")
    (tmp_path / "t.sh").write_text(sbstlab("record", "p", "--script").stdout)
    compile_plain(tmp_path / "p/new")

    def run(*names):
        words = ["bash", "t.sh", "p/new/p", *names]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout

    failure = f"not ok 2 - {odd}: exit status 0, not 7"
    assert run("t5", odd, "t1") == (1, f"ok 1 - t5\n{failure}\nok 3 - t1\n1..3\n")
    assert run("t1", "t99") == (2, "")
    assert run()[1].count("not ok") == 1


def test_the_cycle_repairs_reordered_arguments(sbstlab, tmp_path):
    swap = [("words[1]", "words[@]"), ("words[2]", "words[1]"), ("@", "2")]
    tariff = [("    return price;", "    return km == 777 ? 1 : km == 21 ? 50 : price;")]
    write_program(tmp_path, "previous: old", main_c=swap, tariff_c=tariff)
    (tmp_path / "p/all.tests").write_text(sbstlab("record", "p", "--of", "previous").stdout)
    sbstlab("regress", "p", "--out", "out", "--evaluations", 5000)
    verdicts = table(tmp_path / "out/classes.csv")
    assert [row["class"] for row in verdicts] == ["reusable"] + ["broken"] * (len(CASES) - 1)
    assert verdicts[2]["reason"].startswith("arguments: night 21 -> 21 night; standard output")

    subprocess.run("patch --binary -p1 <out/repair.diff", shell=True, cwd=tmp_path, check=True)
    assert "do not give" not in sbstlab("measure", "p", "--out", "suite", "--mutants", 0).stderr
    assert "args 21 night\nstdout\n| 50\n" in (tmp_path / "p/all.tests").read_text()
    assert "777" in (tmp_path / "out/new_tests.tests").read_text()
    inputs = [row["input"] for row in table(tmp_path / "out/differences.csv")]
    assert any("777" in text for text in inputs)


def test_a_repair_keeps_comments_and_the_files_that_a_test_names(sbstlab, tmp_path):
    write_program(tmp_path, "previous: old\n", tariff_c=[("2 : 3", "2 : 4")])
    (tmp_path / "p/stops").write_text("s")
    typed = (
        'test it\'s short\n  ARGS "day" 5 < stops\n# why\nstdout\n| 16\n  file "a b" < stops\n\n'
        "test silent\nargs day 1\n"
    )
    (tmp_path / "p/all.tests").write_text(typed)
    sbstlab("regress", "p", "--out", "out", "--evaluations", 100)
    subprocess.run("patch --binary -p1 <out/repair.diff", shell=True, cwd=tmp_path, check=True)
    repaired = typed.replace("16", "21") + "status 0\nstdout\n| 4\n"
    assert (tmp_path / "p/all.tests").read_text() == repaired


def test_the_cycle_adds_an_argument_and_drops_an_obsolete_test(sbstlab, tmp_path):
    edits = [
        ("count != 3", "count != 4"),
        ("stops % 4", "stops % atoi(words[3])"),
        ("    int stops", "    if (km == 21) return 3;\n    int stops"),
    ]
    write_program(tmp_path, "previous: old", main_c=edits)
    sbstlab("regress", "p", "--out", "out", "--evaluations", 1000)
    verdicts = table(tmp_path / "out/classes.csv")
    assert verdicts[1]["reason"] == "arguments: day 20 -> day 20 4"
    assert verdicts[2]["class"] == "obsolete"
    assert "-test t2\n" in (tmp_path / "out/repair.diff").read_text()


@pytest.mark.skipif("SBSTLAB_SIEMENS" not in os.environ, reason="needs the programs from SIR")
@pytest.mark.parametrize(
    ("name", "unlike"),
    # docs/programs.md says why plain builds too differ from SIR's matrices in these versions.
    [
        ("printtokens", []),
        ("schedule", []),
        ("replace", [6, 13, 24, 26, 27]),
        ("tcas", [13, 14, 36, 37, 38, 40]),
    ],
)
def test_siemens_fault_matrices(sbstlab, tmp_path, name, unlike):
    sbstlab("measure", Path(os.environ["SBSTLAB_SIEMENS"]) / name, "--out", "suite")
    numbers = {int(r["id"]): int(r["name"][1:]) for r in table(tmp_path / "suite/faults.tsv")}
    measured = [{numbers[i] for i in row} for row in id_rows(tmp_path / "suite/faults.txt")]
    reference = id_rows(Path(os.environ["SBSTLAB_DATA"]) / "siemens" / name / "faults.txt")
    pairs = zip(measured, reference, strict=True)
    assert sorted({version for ours, theirs in pairs for version in ours ^ theirs}) == unlike


def test_a_removed_file_is_expected_exported_and_repaired(sbstlab, tmp_path):
    write_program(tmp_path, "previous: old\n")
    write_version(tmp_path / "p/old", main_c=[("int km =", 'remove("ticket");\n    int km =')])
    (tmp_path / "p/all.tests").write_text("test a\nargs day 1\nfile ticket\n| none\n")
    recorded = sbstlab("record", "p", "--of", "previous").stdout
    assert recorded.endswith("status 0\nremoves ticket\n")
    (tmp_path / "p/all.tests").write_text(recorded)
    sbstlab("regress", "p", "--out", "out", "--evaluations", 100)
    assert "-removes ticket\n+keeps ticket\n" in (tmp_path / "out/repair.diff").read_text()
    sbstlab("generate", "p", "--out", "new.sh", "--evaluations", 100)

    manifest = tmp_path / "p/subject.yaml"
    manifest.write_text(manifest.read_text().replace("folder: new", "folder: old"))
    sbstlab("generate", "p", "--out", "old.sh", "--evaluations", 100)
    for version, other, complaint in [("old", "new", "other ticket"), ("new", "old", "is left")]:
        compile_plain(tmp_path / "p" / version)
        for script, status in [(version, 0), (other, 1)]:
            words = [f"./{script}.sh", f"p/{version}/p"]
            done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
            assert (done.returncode, complaint in done.stdout) == (status, status == 1)


def test_a_repair_weakens_no_expectation_of_a_file(sbstlab, tmp_path):
    write_program(tmp_path, "previous: old\n", tariff_c=[("stops < 3", "stops < 4")])
    typed = (
        "test a\nargs day 1\nstdin\n'sss'\nfile b\n| x\nfile c\n"
        "leaves stops.txt\n| 2%\nremoves lock\nleaves b\n| x\nkeeps c\n"
    )
    (tmp_path / "p/all.tests").write_text(typed)
    sbstlab("regress", "p", "--out", "out", "--evaluations", 100)
    subprocess.run("patch --binary -p1 <out/repair.diff", shell=True, cwd=tmp_path, check=True)
    repaired = typed.replace("leaves stops.txt\n| 2%", "removes stops.txt")
    assert (tmp_path / "p/all.tests").read_text() == repaired


# With SLOW, each loop comes back to the same stack many times, and only the last two never end.
# That of `l` stays just within the 100,000 spare steps, or goes just beyond.
LOOPS = r"""#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static int global, *block;
static int counts(int* left) { return ++*left < SLOW; }
int main(int count, char** words) {
    char byte;
    block = calloc(1, sizeof *block);
    switch (words[1][0]) {
        case 'g': while (counts(&global)) {} break;
        case 'h': while (counts(block)) {} break;
        case 'i': while (SLOW && read(0, &byte, 1) == 1) {} break;
        case 'l': while (counts(&global) || global < 9 * SLOW) {} break;
        case 'e': while (SLOW) global = !global; break;
        case 'p': while (SLOW) puts("more");
    }
    puts("done");
}
"""


def test_a_slow_fault_is_not_taken_for_an_endless_one(sbstlab, tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/p.c").write_text(LOOPS)
    (tmp_path / "p/input").write_text("x" * 20_000)
    (tmp_path / "p/tests").write_text("".join(f"test {c}\nargs {c} < input\n" for c in "ghilep"))
    (tmp_path / "p/subject.yaml").write_text(
        "kind: program\nsources: p.c\ncflags: -DSLOW=0\ntests: tests\n"
        "faults: {within: {cflags: -DSLOW=11000}, beyond: {cflags: -DSLOW=11200}}\n"
    )
    sbstlab("measure", "p", "--out", "suite")
    assert id_rows(tmp_path / "suite/faults.txt") == [set()] * 3 + [{2}, {1, 2}, {1, 2}]


def test_a_fault_that_waits_for_the_clock_is_not_taken_for_an_endless_one(sbstlab, tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/p.c").write_text(
        "#include <time.h>\n#include <unistd.h>\n"
        "int main(void) { for (long end = time(0) + WAIT; time(0) < end;) usleep(200); }"
    )
    (tmp_path / "p/tests").write_text("test a\n")
    (tmp_path / "p/subject.yaml").write_text(
        "kind: program\nsources: p.c\ncflags: -DWAIT=0\ntests: tests\n"
        "faults: {waits: {cflags: -DWAIT=2}}\n"
    )
    assert "detected: 0 of 1" in sbstlab("measure", "p", "--out", "suite").stderr


@pytest.mark.slow
def test_a_search_gives_up_unless_it_has_a_budget(sbstlab, tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/p.c").write_text("int main(int n) { return n < 0 ? 1 : n > 1 ? 2 : 3; }")
    (tmp_path / "p/subject.yaml").write_text("kind: program\nsources: p.c\n")
    assert "gave up" in sbstlab("generate", "p").stderr
    done = sbstlab("generate", "p", "--evaluations", 101_000)
    assert "gave up" not in done.stderr
    assert "3 of 4 branches" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("rarely", ["1", "(abort(), 1)"])
def test_a_test_that_varies_only_rarely_is_flagged(sbstlab, tmp_path, rarely):
    """Four runs of the original would expose 12 of these tests. Mutants that change no result give
    dozens more chances, each of which would otherwise be a false detection."""
    code = f"""int main(void) {{
    unsigned char coin, unused = 0;
    {"unused++; " * 80}
    getentropy(&coin, 1);
    return coin / 8 ? 0 : {rarely};
}}"""
    (tmp_path / "p").mkdir()
    (tmp_path / "p/p.c").write_text(code)
    (tmp_path / "p/tests").write_text("".join(f"test t{i}\n" for i in range(100)))
    (tmp_path / "p/subject.yaml").write_text("kind: program\nsources: p.c\ntests: tests\n")
    sbstlab("measure", "p", "--out", "suite")
    assert len(table(tmp_path / "suite/flagged.tsv")) > 60
