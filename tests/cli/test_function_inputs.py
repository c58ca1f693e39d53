"""Inputs come from the signature and the manifest, and the search is guided to them."""

import subprocess

import pytest
from c_subjects import generate, write_subject

GUIDED = "[{method: ga, selection: tournament, mutation_rate: 0.8, patience: 100}]"

EVERY_TYPE = r"""
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
typedef enum { LOW = -4, HIGH = 9 } level;
struct node { short value; struct node *next; };
typedef struct { const int id; char name[4]; unsigned bits : 3;
                 union { float real; int whole; }; } item;
static int f(bool flag, level at, int8_t tiny, uint64_t huge, const int *values, size_t count,
             item one, const struct node *list, char *out, double grid[2][2], const char *text) {
    int r = 0;
    if (flag && at == LOW && tiny < -100) r++;
    if (huge > 0xf000000000000000) r++;
    if (count > 2 && values[count - 1] == 3) r++;
    if (one.bits == 7 && strlen(one.name) == 3 && one.real < -1 && one.id == 42) r++;
    if (list && list->next && list->next->value < 0) r++;
    if (grid[1][1] > 0.75 && text[0] == 0) r++;
    out[7] = 1;
    return r;
}"""


def test_every_type_of_input(sbstlab, tmp_path):
    manifest = """inputs:
      values: {range: [1, 3], length: [0, 4]}
      one: {id: [41, 42]}
      list: {nullable: true}
      out: {output: true, length: 8}
      grid: [0, 1]
    """
    (run,) = generate(sbstlab, write_subject(tmp_path / "s", EVERY_TYPE, manifest))
    assert run["coverage"] == 1 and run.findings == []
    for test in run.inputs:
        assert test["at"] in (-4, 9) and test["count"] == len(test["values"]) <= 4
        assert len(test["one"]["name"]) < 4 and "out" not in test
        assert all(0 <= cell <= 1 for row in test["grid"] for cell in row)


@pytest.mark.parametrize(
    "parameter, inputs, condition, solution",
    [
        ("int x", "", "x == -123456789", -123456789),
        ("unsigned long long x", "", "x == 0x8000000000000003", 0x8000000000000003),
        ("long x", "", "x < -0x7fffffffffffffff", -(2**63)),
        ("double x", "x: [-1000, 1000]", "x > 3.2499999 && x < 3.2500001", pytest.approx(3.25)),
        ("const char *x", "x: {length: [0, 8]}", '!strcmp(x, "needle")', "needle"),
        ("int x", "", "({ switch (x) { case 7654321: return 1; } x == 7654321; })", 7654321),
    ],
)
def test_distances_lead_to_needles(sbstlab, tmp_path, parameter, inputs, condition, solution):
    code = f"#include <string.h>\nint f({parameter}) {{ if ({condition}) return 1; return 0; }}"
    subject = write_subject(tmp_path / "s", code, f"inputs: {{{inputs}}}")
    methods = GUIDED.replace("0.8", "0.04, mutation_per: bit")
    runs = generate(sbstlab, subject, methods, "seeds: 8\nbudget: {generations: 1500}")
    assert any({"x": solution} in run.inputs for run in runs)


@pytest.mark.parametrize("targets", ["branches", "paths"])
def test_approach_levels_lead_through_calls(sbstlab, tmp_path, targets):
    code = """
    static int inner(int c, int d) { if (c == 77) { if (d == 200) return 1; } return 0; }
    static int middle(int b, int c, int d) { return b == 13 ? inner(c, d) : 0; }
    int f(unsigned char a, unsigned char b, unsigned char c, unsigned char d) {
        if (a != 99) return 0;
        return middle(b, c, d);
    }"""
    subject = write_subject(tmp_path / "s", code, f"targets: {targets}")
    methods = GUIDED.replace("ga,", "ga, encoding: value,")
    for run in generate(sbstlab, subject, methods, "seeds: 5\nbudget: {generations: 500}"):
        assert run["solved"] and run.inputs[-1] == {"a": 99, "b": 13, "c": 77, "d": 200}


@pytest.mark.parametrize(
    "body, bound, paths, feasible",
    [
        ("if (a > 1) r++; if (b > 1) r++; if (a + b > 3) r++;", 2, 8, 6),
        ("while (a > 0) a--;", 1, 2, 2),
        ("while (a > 0) a--;", 3, 4, 4),
        ("while (!(a == 0 || b == 0)) a--, b--;", 1, 4, 4),
        ("do { if (a == b) return 1; } while (a-- > 0);", 1, 4, 4),
        ("top: if (a-- > 0) goto top;", 2, 3, 3),
        ("for (; a > 0; a--) for (int j = b; j > 0; j--) r++;", 1, 3, 3),
        ("switch (a) { case 0: case 1: r++; break; case 7: r--; }", 2, 4, 3),
        ("if (a > 0) { int v[a]; v[0] = b; if (v[0]) return 1; } if (b > 1) r++;", 2, 5, 4),
    ],
)
def test_paths_match_a_count_by_hand(sbstlab, tmp_path, body, bound, paths, feasible):
    manifest = f"inputs: {{a: [0, 3], b: [0, 3]}}\ntargets: paths\nloop_bound: {bound}"
    code = f"int f(int a, int b) {{ int r = 0; {body} return r; }}"
    (run,) = generate(sbstlab, write_subject(tmp_path / "s", code, manifest))
    assert (run["targets"], run["coverage"]) == (paths, feasible / paths)


def test_several_files_headers_flags_and_setup(sbstlab, tmp_path):
    manifest = "cflags: -DOFFSET=2 -Iinclude\nsetup: prepare\ninputs: {x: [0, 20]}"
    code = '#include "limit.h"\nint over(int);\nint f(int x) { return over(x + OFFSET + LIMIT); }'
    subject = write_subject(tmp_path / "s", code, manifest)
    (subject / "subject.yaml").write_text(
        (subject / "subject.yaml").read_text().replace("[code.c]", "[code.c, other.c]")
    )
    (subject / "other.c").write_text(
        "static int goal; void prepare(void) { goal = 12; }\n"
        "int over(int x) { if (x == goal) return 1; return 0; }"
    )
    (subject / "include").mkdir()
    for limit in (1, 4):
        (subject / "include" / "limit.h").write_text(f"#define LIMIT {limit}\n")
        (run,) = generate(sbstlab, subject)
        assert {"x": 10 - limit} in run.inputs and run["coverage"] == 1


@pytest.mark.parametrize(
    "code, manifest, expected",
    [
        ("int f(int a) {\nreturn a +; }", "", ["code.c:2", "expected expression"]),
        ("int g(void);\nint f(int a) {\nreturn g(); }", "", ["code.c:3", "g is not defined"]),
        ("int ff(int a) { return a; }", "", ["subject.yaml:2", "did you mean 'ff'"]),
        ("int f(int side) { return 0; }", "inputs: {sid: 1}", ["yaml:4", "did you mean 'side'"]),
        ("int f(char a) { return 0; }", "inputs:\n  a: [0, 300]", ["yaml:5", "-128 to 127"]),
        ("int f(int a) { return 0; }", "inputs: {a: [5, 1]}", ["yaml:4", "lowest value"]),
        ("int f(int a) { return 0; }", "targets: path", ["yaml:4", "did you mean 'paths'"]),
        ("int f(int a) { return 0; }", "previous: [cod.c]", ["yaml:4", "did you mean 'code.c'"]),
        ("int f(int g(int)) { return 0; }", "", ["subject.yaml", "g: null"]),
        ("int f(int *a) { return 0; }", "inputs: {a: {length: 1e6}}", ["yaml:4", "10000 parts"]),
        ("int f(int a) {" + "if (a) a--;" * 30 + "}", "targets: paths", ["yaml:4", "more paths"]),
    ],
)
def test_a_wrong_subject_exits_2(sbstlab, tmp_path, code, manifest, expected):
    write_subject(tmp_path / "s", code, manifest)
    (tmp_path / "spec.yaml").write_text("study: generation\nsubjects: [./s]\nmethods: [ga]\n")
    message = sbstlab("run", "spec.yaml", "--out", "out", expect=2).stderr
    assert all(part in message for part in expected), message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "code, kinds",
    [
        (
            "struct p { int x; }; int f(const struct p *at, int n) { return n ? at[n - 1].x : 0; }",
            [],
        ),
        ("int f(const int *a, const int *b, int n) { return n ? a[n - 1] * b[n - 1] : 0; }", []),
        ("void f(int n, long *result) { *result = n > 1000 ? 1 : 2; }", []),
        ("int f(int n, int row[]) { return n ? row[n - 1] : 0; }", []),
        (
            "struct v { int *at, capacity, size; };"
            "void f(struct v *v) { if (v->size) v->at[v->size - 1]++; }",
            [],
        ),
        ("void free(void *); void f(int *owned) { if (*owned > 0) free(owned); }", []),
        ("int abs(int x) { return x < 0 ? -x : x; } int f(int a) { return abs(a); }", []),
        ("void f(char *text, unsigned size) { if (size > 3) text[size - 1] = 0; }", []),
        ("void f(char *text, unsigned size) { if (size > 3) text[size] = 0; }", ["bad write"]),
    ],
)
def test_default_inputs_suit_common_signatures(sbstlab, tmp_path, code, kinds):
    (run,) = generate(sbstlab, write_subject(tmp_path / "s", code))
    assert (run["targets"], run["coverage"]) == (2, 1)
    assert [finding["kind"] for finding in run.findings] == kinds


def test_libraries_and_files_beside_the_subject(sbstlab, tmp_path):
    code = """#include <stdio.h>
    int key(void);
    int f(int a) { if (a == key() + fgetc(fopen("table", "r"))) return 1; return 0; }"""
    subject = write_subject(tmp_path / "s", code, "libs: [-Llib, key]\ninputs: {a: [60, 70]}")
    (subject / "table").write_text("A")
    (subject / "lib").mkdir()
    compiler = ["clang-19", "-shared", "-xc", "-", "-o", subject / "lib" / "libkey.so"]
    subprocess.run(compiler, input=b"int key(void) { return 2; }", check=True)
    assert {"a": 67} in generate(sbstlab, subject)[0].inputs


def test_long_inputs_arrive_whole_and_cost_no_steps(sbstlab, tmp_path):
    code = """
    int f(char bit, const char *text, const short *items, int count) {
        if (count > 290 && items[count - 1] == -7 && items[200] == items[3] + 1) return 1;
        if (text[0] == '-' && text[250] == '+') return 2;
        return items[count];
    }"""
    inputs = 'text: {length: [0, 300], alphabet: "0+-"}, items: {length: [0, 300], range: [-9, 9]}'
    subject = write_subject(tmp_path / "s", code, f"inputs: {{{inputs}}}\nstep_limit: 40")
    (run,) = generate(sbstlab, subject, more="budget: {evaluations: 100000}")
    assert run["coverage"] == 1 and {found["kind"] for found in run.findings} == {"bad read"}
    assert any(test["text"][:1] + test["text"][250:251] == "-+" for test in run.inputs)
    long = [test["items"] for test in run.inputs if test["count"] > 290]
    assert any(items[-1] == -7 and items[200] == items[3] + 1 for items in long)
