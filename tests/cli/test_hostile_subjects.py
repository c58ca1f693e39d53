"""A subject that misbehaves spoils no other evaluation, and its input is a finding."""

import pytest
from c_subjects import generate, write_subject

HEADERS = "assert signal stdio stdlib string unistd"
PRELUDE = """
static int calls;
static char table[8];
static void fill(int *to, int count) { while (count--) *to++ = 1; }
__attribute__((noinline)) static void put(int *to, long at) { to[at] = 1; }
static int descend(int n) { int kept[40]; put(kept, 0); return descend(n + 1) + kept[0]; }
static int by_quotient(const void *a, const void *b) { return *(int *)a / *(int *)b; }
static int spin(int n) { return spin(n + 1) * 3 + spin(n); }
"""

# What the subject does on the input equal to the position, and the finding.
MISDEEDS = [
    ("*(volatile int *)0 = 1;", "bad write"),
    ("r = *(int *)(x * 0x7777777777L);", "bad read"),
    ("r = 100 / (x - 2);", "bad division"),
    ("r = (-2147483647 - 1) % (x - 4);", "bad division"),
    ("for (;;) {}", "step limit"),
    ("again: r++; goto again;", "step limit"),
    ("r = descend(x);", "stack limit"),
    ("r = spin(x);", "stack limit"),
    ("exit(3);", "exit"),
    ("abort();", "abort"),
    ("assert(x < 0);", "abort"),
    ("raise(SIGSEGV);", "crash"),
    ("__builtin_trap();", "crash"),
    ("int a[4]; a[x] = 1;", "bad write"),
    ("int a[4]; fill(a, 5);", "bad write"),
    ("int a[4]; put(a, -1);", "bad write"),
    ("int a[x]; put(a, x);", "bad write"),
    ("table[x] = 1;", "bad write"),
    ('char *s = "text"; s[0] = 0;', "bad write"),
    ("int *p = malloc(8); put(p, 2);", "bad write"),
    ("int *p = malloc(8); free(p); r = *p;", "bad read"),
    ("int *p = malloc(8); free(p); free(p);", "bad free"),
    ("for (;;) malloc(1 << 20);", "heap limit"),
    ('char b[4]; strcpy(b, "overflow");', "bad write"),
    ('char b[4]; sprintf(b, "%d", x * 1000);', "bad write"),
    ("char b[4]; memset(b, 0, x * 1000000L);", "bad write"),
    ("char big[1L << 30]; put((int *)big, 0);", "stack limit"),
    ('char *s = strdup("a"); free(s); printf("%s", s);', "bad read"),
    ('char s[1] = "a", b[9]; snprintf(b, 9, "%s.txt", s);', "bad read"),
    ("int a[400] = {0}; qsort(a, 400, sizeof *a, by_quotient);", "bad division"),
]
HARMLESS = [
    ('printf("noise %d\\n", x); fprintf(stderr, "noise");', "output"),
    ("r = *(char *)malloc(100);", "leak"),
    ("calls++; table[1] = 7;", "global state"),
]


def hostile_code(deeds, extra=""):
    """Each deed is in a function of its own. The last branch is taken only if state leaks."""
    lines = [f"#include <{name}.h>" for name in HEADERS.split()] + PRELUDE.splitlines()
    places = []
    for i, (deed, _) in enumerate(deeds):
        lines.append(
            f"__attribute__((noinline)) int deed{i}(int x) {{ int r = 0; {deed} return r; }}"
        )
        places.append(f"code.c:{len(lines)}")
    lines.append(f"int f(int x) {{ {extra} if (calls + table[1] > 0) return -1;")
    lines += [f"if (x == {i}) return deed{i}(x);" for i in range(len(deeds))]
    return "\n".join([*lines, "return 0; }"]), places


@pytest.mark.parametrize("extra", ["", "getpid();"], ids=["in process", "sandbox"])
def test_every_misdeed_is_a_finding(sbstlab, tmp_path, extra):
    deeds = MISDEEDS + HARMLESS
    code, places = hostile_code(deeds, extra)
    subject = write_subject(tmp_path / "s", code, f"inputs: {{x: [0, {len(deeds)}]}}")
    assert ("sandbox" in sbstlab("analyze", subject).stdout) == bool(extra)

    (run,) = generate(sbstlab, subject, more="budget: {evaluations: 300}", threads=8)
    found = {}
    for finding in run.findings:
        found[finding["input"]["x"]] = finding["kind"]
    if extra:
        deeds[1] = (deeds[1][0], "crash")  # the sandbox leaves addresses far outside to the kernel
    # Of those that print, or overrun in `put`, only the first is kept.
    for i, (deed, kind) in enumerate(deeds):
        is_repeat = kind == "output" or ("put(" in deed and kind == "bad write")
        assert found.get(i) == kind or is_repeat, deed
    assert {kind for _, kind in deeds} == {finding["kind"] for finding in run.findings}
    assert {places[2], places[13], places[23]} <= {finding["place"] for finding in run.findings}
    assert sorted(test["x"] for test in run.inputs) == list(range(len(deeds) + 1))

    # Uncovered: leaked state, the passing assertion, and the end of the overrunning loop.
    assert round(run["targets"] * (1 - run["coverage"])) == 3

    (sbstlab.folder / "out").rename(sbstlab.folder / "eight")
    assert generate(sbstlab, subject, more="budget: {evaluations: 300}", threads=1) == [run]


@pytest.mark.parametrize("deed", [d for d, kind in MISDEEDS if "put(" in d and kind == "bad write"])
def test_overruns_through_pointers(sbstlab, tmp_path, deed):
    subject = write_subject(tmp_path / "s", hostile_code([(deed, "")])[0], "inputs: {x: 0}")
    (run,) = generate(sbstlab, subject, more="budget: {evaluations: 1}")
    assert [finding["kind"] for finding in run.findings] == ["bad write"]


LOOPS = """
int g(int a, double b) {
    for (int i = 0; i < a % 7; i++) if (b * i > 30.5 && a != 1000) return g(a / 3, b);
    return 0;
}
int both(int x, int a, double b) { return x == 40 ? g(a, b) : f(x); }"""


def test_probes_that_stay_calls_give_the_same_results(sbstlab, tmp_path):
    """The checks in the loops of `start` take all the room for inlining, and are no targets."""
    deeds = [deed for deed in MISDEEDS if "limit" not in deed[1]]
    manifest = "inputs: {x: [0, 45], b: [0, 9]}\nsetup: start\ntargets: paths"
    loops = "".join(f"for (int {i} = 0; {i} < 1; {i}++) " for i in "abcd")
    results = []
    for checks in (0, 650):
        start = (
            f"void start(void) {{ volatile char k = 0, p[2]; {loops}{{ {'p[k]++;' * checks} }} }}"
        )
        code = f"{hostile_code(deeds)[0]}{LOOPS}\n{start}"
        subject = write_subject(tmp_path / "s", code, manifest, "both")
        runs = generate(sbstlab, subject, "[ga, node-probability, hybrid]")
        results.append([(run.tests, run.findings) for run in runs])
        (sbstlab.folder / "out").rename(sbstlab.folder / f"out{checks}")
    assert results[0] == results[1] and all(len(findings) > 10 for _, findings in results[0])


def test_the_sandbox_changes_nothing_outside(sbstlab, tmp_path):
    (tmp_path / "kept").write_text("7")
    deeds = [
        (f'unlink("{tmp_path}/kept");', "forbidden system call"),
        (f'fopen("{tmp_path}/made", "w");', "forbidden system call"),
        ("fork();", "forbidden system call"),
        ('r = atoi(getenv("UNSET"));', "bad read"),
        ("fclose(0);", "crash"),
        (f'fscanf(fopen("{tmp_path}/kept", "r"), "%d", &r); if (r == 7) exit(0);', "exit"),
    ]
    subject = write_subject(tmp_path / "s", hostile_code(deeds)[0], "inputs: {x: [0, 6]}")
    (run,) = generate(sbstlab, subject, more="budget: {evaluations: 60}")
    found = {finding["input"]["x"]: finding["kind"] for finding in run.findings}
    assert found == {i: kind for i, (_, kind) in enumerate(deeds)}
    assert (tmp_path / "kept").exists() and not (tmp_path / "made").exists()


FILES = r"""
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#define REQUIRE(holds) if (!(holds)) abort()
static void write_to(const char *name, const char *mode, int number) {
    FILE *file = fopen(name, mode);
    REQUIRE(fprintf(file, "%d ", number) == 2 && fclose(file) == 0);
}
static int through_a_name(int x) {
    struct stat about;
    int a = -1, b = -1;
    REQUIRE(access("code.c", F_OK) < 0 && fopen("log", "r") == NULL);
    write_to("./draft", "w", 9);
    write_to("draft", "w", x);
    write_to("draft", "a", 7);
    REQUIRE(open("draft", O_WRONLY | O_CREAT | O_EXCL, 0600) < 0);
    write_to("log", "w", 8);
    REQUIRE(rename("draft", "log") == 0 && remove("draft") < 0);
    REQUIRE(lstat("log", &about) == 0 && S_ISREG(about.st_mode) && about.st_size == 4);
    FILE *first = fopen("log", "r"), *second = fopen("log", "r");
    REQUIRE(fgetc(second) == '0' + x && fscanf(first, "%d %d", &a, &b) == 2);
    char name[] = "partXXXXXX";
    REQUIRE(mkstemp(name) >= 0 && unlink(name) == 0 && fopen("no/folder", "w") == NULL);
    return 10 * a + b;
}
int f(int x) {
    static char block[1 << 20];
    if (x == 0) for (FILE *file = tmpfile();;) fwrite(block, 1, sizeof block, file);
    if (x == 1) for (;;) fclose(tmpfile());
    if (x == 2) fopen("../beside", "w");
    if (x == 3) REQUIRE(through_a_name(x) == 37);
    FILE *file = tmpfile();
    fputc(x, file);
    rewind(file);
    REQUIRE(fgetc(file) == x);
    return x;
}"""


@pytest.mark.parametrize("scratch", [False, True])
def test_files_last_for_one_execution(sbstlab, tmp_path, scratch):
    code = FILES if scratch else FILES.replace('access("code.c", F_OK) < 0', "1")
    subject = write_subject(tmp_path / "s", code, f"inputs: {{x: [0, 4]}}\nscratch: {scratch}")
    (run,) = generate(sbstlab, subject, more="budget: {evaluations: 25}")
    found = {(finding["input"]["x"], finding["kind"]) for finding in run.findings}
    limits = {(0, "output limit"), (1, "output limit"), (2, "forbidden system call")}
    assert found == (limits if scratch else limits | {(3, "forbidden system call")})
    assert sorted(test["x"] for test in run.inputs) == [0, 1, 2, 3, 4]
    assert {path.name for path in subject.iterdir()} == {"code.c", "subject.yaml"}
    assert not (tmp_path / "beside").exists()


def test_printing_stays_out_of_the_output(sbstlab, tmp_path):
    code = '#include <stdio.h>\nint f(int x) { puts("noise"); return printf("noise") > x ? 1 : 2; }'
    write_subject(tmp_path / "s", code)
    (tmp_path / "spec.yaml").write_text("study: generation\nsubjects: [./s]\nmethods: [random]\n")
    done = sbstlab("run", "spec.yaml")
    assert "noise" not in done.stdout + done.stderr


def test_correct_code_has_no_findings(sbstlab, tmp_path):
    code = r"""
    #include <ctype.h>
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    struct big { long part[9]; };
    static const char *const words[] = {"one", "three"};
    static int ascending(const void *a, const void *b) { return *(int *)a - *(int *)b; }
    static struct big twice(struct big b) { b.part[8] *= 2; return b; }
    static int sum(int n) { int row[n + 1]; row[n] = n; return n ? row[n] + sum(n - 1) : 0; }
    static int (*const choices[])(int) = {sum, abs};
    int f(unsigned char n) {
        int *numbers = NULL;
        for (int i = 0; i <= n; i++) {
            numbers = realloc(numbers, (i + 1) * sizeof *numbers);
            numbers[i] = rand() % 100;
            free(calloc(100, 100));
        }
        int first = numbers[0];
        qsort(numbers, n + 1, sizeof *numbers, ascending);
        char text[16], *copy = strdup(words[n % 2]);
        snprintf(text, sizeof text, "%s %.1f", copy, sqrt(4));
        int ok = first == 83 && numbers[0] <= numbers[n] && isalpha(text[0])
            && atof(strchr(text, ' ')) == 2
            && twice((struct big){.part[8] = n}).part[8] == 2 * n && choices[n % 2](n) >= n;
        free(copy);
        free(numbers);
        if (!ok) abort();
        return ok;
    }"""
    subject = write_subject(tmp_path / "s", code)
    assert "in process" in sbstlab("analyze", subject).stdout
    (run,) = generate(sbstlab, subject, more="budget: {evaluations: 200}")
    assert run.findings == [] and run["evaluations"] == 200


@pytest.mark.parametrize(
    "code",
    [
        "#include <stdio.h>\nint f(char *s) { char b[9]; return snprintf(b, 9, s); }",
        '#include <stdio.h>\nint f(int a) { char b[9]; return snprintf(b, 9, "%*d", a, a); }',
        "struct s { long a[9]; }; long g(struct s s) { return s.a[8]; }\n"
        "long f(int a) { return ((long (*)(int))g)(a); }",
    ],
)
def test_what_cannot_be_checked_runs_in_the_sandbox(sbstlab, tmp_path, code):
    subject = write_subject(tmp_path / "s", code, "inputs: {a: 5}" if "int a" in code else "")
    assert "in the sandbox" in sbstlab("analyze", subject).stdout
