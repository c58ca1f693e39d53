"""What makes avm, dynamosa and hybrid the methods that they are."""

import statistics

import pytest
from c_subjects import generate, write_subject

NO_HINTS = "constants: false, operands: false, secants: false"

KEYS = """
#include <string.h>
int f(unsigned long key, double real, const char *word, const unsigned char data[6]) {
    if (key != 0xfedcba9876543210) return 0;
    if (real != -1234.56789) return 1;
    if (strcmp(word, "open sesame") != 0) return 2;
    switch (data[2] << 24 | data[3] << 16 | data[4] << 8 | data[5]) {
        case 0x11223344: return 3;
        default: return 4;
    }
}
"""
LINE = "int f(int x, int y) { if (3L * x + 7 == 2999999998L) return y; return 0; }"


def runs(sbstlab, subject, methods, evaluations, seeds=5):
    """One list of runs for each method."""
    more = f"seeds: {seeds}\nbudget: {{evaluations: {evaluations}}}"
    entries = ", ".join(f"{{label: m{i}, method: {method}}}" for i, method in enumerate(methods))
    found = generate(sbstlab, subject, f"[{entries}]", more)
    return [[run for run in found if run.row["label"] == f"m{i}"] for i in range(len(methods))]


def solved(found):
    return sum(run["solved"] for run in found)


def median(found, metric="evaluations"):
    return statistics.median(run[metric] for run in found)


@pytest.mark.parametrize("targets", ["branches", "paths"])
def test_hybrid_puts_compared_values_into_the_input(sbstlab, tmp_path, targets):
    subject = write_subject(tmp_path / "keys", KEYS, f"targets: {targets}")
    methods = ["hybrid, constants: false, secants: false", f"hybrid, {NO_HINTS}"]
    with_operands, blind = runs(sbstlab, subject, methods, 300)
    assert (solved(with_operands), solved(blind)) == (5, 0)
    for run in with_operands:
        (deepest,) = [
            test
            for test in run.inputs
            if test["data"][2:] == [0x11, 0x22, 0x33, 0x44] and test["word"] == "open sesame"
        ]
        assert (deepest["key"], deepest["real"]) == (0xFEDCBA9876543210, -1234.56789)


@pytest.mark.parametrize("test", ["strcmp(text, LONG)", "memcmp(text + 9, LONG, sizeof LONG - 1)"])
def test_hybrid_spells_a_literal_longer_than_a_survey_keeps(sbstlab, tmp_path, test):
    literal = "application/vnd.openxmlformats-officedocument.wordprocessingml.document; q=1"
    code = f"""#include <string.h>
    #define LONG "{literal}"
    int f(const char *text) {{ if (strlen(text) > 75 && {test} == 0) return 1; return 0; }}"""
    subject = write_subject(tmp_path / "s", code, "inputs: {text: {length: [0, 120]}}")
    (found,) = runs(sbstlab, subject, ["hybrid"], 500)
    assert all(any(literal in test["text"] for test in run.inputs) for run in found)


def test_the_sandbox_surveys_as_the_process_does(sbstlab, tmp_path):
    code = KEYS.replace("return 4;", "return *(volatile int *)(long)data[0];")
    foreign = "#include <unistd.h>\n" + code.replace("return 3;", "return getpid();")
    for name in ("plain", "foreign"):
        (tmp_path / name).mkdir()
    found = [
        runs(
            sbstlab,
            write_subject(tmp_path / name / "keys", text),
            ["hybrid", "avm", "dynamosa"],
            150,
            1,
        )
        for name, text in [("plain", code), ("foreign", foreign)]
    ]
    plain, sandboxed = ([run.tests for (run,) in each] for each in found)
    assert plain == sandboxed
    assert found[1][0][0]["solved"] == 1


def test_hybrid_solves_a_line_by_a_secant_step(sbstlab, tmp_path):
    subject = write_subject(tmp_path / "line", LINE)
    with_secants, without = runs(sbstlab, subject, ["hybrid", "hybrid, secants: false"], 30)
    assert (solved(with_secants), solved(without)) == (5, 0)
    assert all(run.inputs[-1]["x"] == 999_999_997 for run in with_secants)


def test_hybrid_repairs_an_earlier_condition_that_a_change_turns(sbstlab, tmp_path):
    code = """
    int f(int x, int y, int z) {
        if (x * 3L - y != 17 || y + 5L * x - z != -400) return 0;
        return x == 1234567 ? 1 : 2;
    }"""
    methods = ["hybrid", "hybrid, repair: false, steering: false"]
    repaired, without = runs(sbstlab, write_subject(tmp_path / "tied", code), methods, 1500)
    assert (solved(repaired), solved(without)) == (5, 0)


def test_hybrid_steers_a_loop_through_one_round_after_another(sbstlab, tmp_path):
    code = """
    struct step { int number, check; };
    int f(const struct step *steps, int count) {
        int good = 0;
        for (int i = 0; i < count; i++) {
            if (steps[i].number + 5 != 1000003 * (i + 1)) break;
            if (steps[i].check - 9 != 700001 * (i + 2)) break;
            good++;
        }
        return good == 10 ? 1 : 0;
    }"""
    methods = ["hybrid", "hybrid, steering: false"]
    steered, without = runs(sbstlab, write_subject(tmp_path / "steps", code), methods, 20000)
    assert solved(steered) == 5
    assert median(steered) < median(without) / 2


def test_hybrid_spells_with_a_programs_tokens(sbstlab, tmp_path):
    folder = tmp_path / "spelling"
    folder.mkdir()
    checks = "".join(f"if (getchar() != '{letter}') return 1;" for letter in "qzjxkvbw")
    (folder / "main.c").write_text(f"#include <stdio.h>\nint main(void) {{ {checks} return 0; }}")
    tokens = list("abcdefghijklmnopqrstuvwxyz")
    inputs = {"stdin": {"tokens": tokens, "length": [0, 9]}}
    (folder / "subject.yaml").write_text(f"kind: program\nsources: [main.c]\ninputs: {inputs}\n")
    methods = ["hybrid, secants: false", "hybrid, secants: false, operands: false"]
    with_operands, without = runs(sbstlab, folder, methods, 100, 3)
    assert (solved(with_operands), solved(without)) == (3, 0)


def test_a_programs_hot_loop_is_surveyed_while_it_gets_closer(sbstlab, tmp_path):
    folder = tmp_path / "counting"
    folder.mkdir()
    (folder / "main.c").write_text("""
    #include <stdlib.h>
    int main(int count, char **words) {
        const long n = atol(words[1]);
        for (long i = 0; i < 1000; i++) {
            if (i == 0 || i == 999) continue;
            if (n - 1930000000 == 1000000 * i) return 1;
        }
        return 0;
    }""")
    inputs = {"arguments": [{"number": [2_927_512_345, 3_900_000_000]}]}
    (folder / "subject.yaml").write_text(f"kind: program\nsources: [main.c]\ninputs: {inputs}\n")
    # Only the last round can meet the condition, and only its operands tell the solver how.
    (found,) = runs(sbstlab, folder, ["hybrid, constants: false"], 100, 3)
    assert solved(found) == 3


def test_hybrid_solves_the_magic_square_without_old_tests(sbstlab):
    (found,) = runs(sbstlab, "magic-square", ["hybrid, reuse: false"], 2_000_000, 10)
    assert solved(found) == 10


def test_each_method_can_start_from_old_tests(sbstlab, tmp_path):
    code = """
    int f(unsigned key, int n) {
        for (int i = 0; i < 8; i++) key = (key ^ key >> 15) * 2654435761u;
        if (key != %du) return 0;
        return n == 40 ? 1 : 2;
    }"""
    key = 987654321
    for _ in range(8):
        key = (key ^ key >> 15) * 2654435761 % 2**32
    subject = write_subject(tmp_path / "hashed", code % key, "previous_tests: old.csv")
    (subject / "old.csv").write_text("key,n\n987654321,3\n")
    names = ["hybrid", "avm", "dynamosa"]
    methods = [f"{name}, reuse: {reuse}" for name in names for reuse in ("true", "false")]
    found = runs(sbstlab, subject, methods, 5000, 3)
    assert [solved(each) for each in found] == [3, 0] * 3
    assert all(run["reused"] == 1 for each in found[::2] for run in each)


def test_avm_moves_one_variable_in_logarithmic_time(sbstlab, tmp_path):
    methods = [
        f"avm, start: zero, local_search: {kind}" for kind in ("pattern", "geometric", "lattice")
    ]
    pattern, geometric, lattice = runs(
        sbstlab, write_subject(tmp_path / "line", LINE), methods, 999, 1
    )
    for (run,) in (pattern, geometric, lattice):
        assert run.inputs == [{"x": 0, "y": 0}, {"x": 999_999_997, "y": 0}]
    assert median(lattice) < median(geometric) < 3 * 32 + 5


def test_avm_restarts_at_a_local_optimum(sbstlab, tmp_path):
    code = """
    int f(int x) {
        const long a = x < 0 ? -(long)x : x, b = x - 1500000000L;
        return (a + 5) * (b < 0 ? -b : b) == 0 ? 1 : 0;
    }"""
    (found,) = runs(sbstlab, write_subject(tmp_path / "valleys", code), ["avm, start: zero"], 20000)
    assert solved(found) == 5


@pytest.mark.slow
def test_dynamosa_works_on_all_targets_at_once(sbstlab, tmp_path):
    """Most targets cannot be met, and a search for one at a time spends its budget on them."""
    impossible = "".join(f"if (x[{i % 6}] * 2 == {2 * i + 1}) hits++;" for i in range(30))
    possible = "".join(f"if (x[{i}] * 2 == {300 * i + 222}) hits++;" for i in range(6))
    code = f"int f(const int x[6]) {{ int hits = 0; {impossible} {possible} return hits; }}"
    subject = write_subject(tmp_path / "many", code, "inputs: {x: {range: [0, 100000]}}")
    methods = ["dynamosa, constant_rate: 0, step: 200, population: 100", "ga"]
    together, in_turn = runs(sbstlab, subject, methods, 60000, 3)
    assert median(together, "coverage") == pytest.approx(42 / 72)
    assert median(in_turn, "coverage") < 40 / 72


def test_dynamosa_seeds_literals_and_operands(sbstlab, tmp_path):
    code = "int f(int x, int y) { if (x == 987654321 && y == x / 3 + 1) return 1; return 0; }"
    methods = [
        f"dynamosa, {rates}" for rates in ("step: 20", "operand_rate: 0", "constant_rate: 0")
    ]
    both, literals, none = runs(sbstlab, write_subject(tmp_path / "seeds", code), methods, 5000)
    assert [median(each, "coverage") for each in (both, literals, none)] == [1, 0.75, 0.25]


@pytest.mark.parametrize(
    "code", ["int f(void) { return 1; }", "int f(_Bool b) { return b ? 1 : 2; }"]
)
def test_they_spend_a_budget_of_generations_with_nothing_left_to_find(sbstlab, tmp_path, code):
    subject = write_subject(tmp_path / "plain", code)
    more = "stop: budget\nbudget: {generations: 4}"
    found = generate(sbstlab, subject, "[hybrid, avm, dynamosa]", more)
    counts = [(run["generations"], run["evaluations"]) for run in found]
    assert counts == [(4, 500), (4, 500), (4, 250)]
