"""Whole programs: building, confinement, test files, input models and runs."""

import glob
import hashlib
import os
import random
import re
import shutil
import socket
import subprocess
import tarfile
import time

import pytest
from c_subjects import generate
from conftest import SOURCE

TALLY = SOURCE / "subjects" / "tally"

# One program does whatever its arguments say, so that it is built only once.
ACTOR = r"""
#include <arpa/inet.h>
#include <fcntl.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

static int counter = 5, started;
__attribute__((constructor)) static void start(void) { ++started; }
static void say(void) { puts("at exit"); }
static void handle(int signal) { puts("handled"); }
static int deeper(int depth) { return depth < 0 ? 0 : 1 + deeper(depth + 1); }
static void fall(void) { *(volatile int*)8 = 1; }
static void report(long result) { puts(result < 0 ? "refused" : "done"); }

static void show_state(void) {
    struct sigaction action;
    sigset_t blocked;
    struct stat here;
    sigaction(SIGUSR2, NULL, &action);
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    stat(".", &here);
    char* const block = malloc(3 << 20);
    printf("%d %d %d %p %d %d", counter, started, rand(), block, block[100], block[5 << 19]);
    printf(" %d %d", action.sa_handler == handle, sigismember(&blocked, SIGHUP));
    printf(" %o %o %d %d", umask(0), here.st_mode, dup(0), getchar());
    printf(" %d %d %d\n", getenv("NEW") != NULL, access("made", F_OK), fegetround());
}

static void change_state(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGHUP);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGUSR2, handle);
    counter += rand();
    memset(malloc(4 << 20), 7, 4 << 20);
    memset(mmap(NULL, 9000, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 9000);
    setenv("NEW", "1", 1);
    atexit(say);
    fesetround(FE_UPWARD);
    mkdir("made", 0700);
    fputs("kept", fopen("made/file", "w"));
    umask(077);
    chmod(".", 0750);
    getchar();
    close(0);
}

int main(int count, char** words) {
    for (int i = 1; i + 1 < count; i += 2) {
        const char* const what = words[i + 1];
#define ON(verb) if (strcmp(words[i], verb) == 0)
        ON("show") show_state();
        ON("change") change_state();
        ON("copy") for (int c; (c = getchar()) != EOF;) putchar(c);
        ON("enter") report(chdir(what));
        ON("raise") raise(atoi(what));
        ON("fall") fall();
        ON("abort") abort();
        ON("loop") for (;;) ++counter;
        ON("recurse") deeper(0);
        ON("allocate") for (;;) counter += malloc(1 << 20) != NULL;
        ON("print") for (;;) printf("%4000d", 1);
        ON("litter") for (char name[16];; close(creat(name, 0600))) sprintf(name, "%d", ++counter);
        ON("temporary") report(fputs(what, tmpfile()));
        ON("assume") count > 9 ? (void)0 : __builtin_unreachable();
        ON("sleep") sleep(60);
        ON("write") report(open(what, O_WRONLY | O_CREAT, 0600));
        ON("empty") report(open(what, O_RDONLY | O_TRUNC));
        ON("read") report(open(what, O_RDONLY));
        ON("remove") report(unlink(what));
        ON("truncate") report(truncate(what, 0));
        ON("chmod") report(chmod(what, 0));
        ON("fchmod") report(fchmod(open(what, O_RDONLY), 0));
        ON("fchdir") report(fchdir(open(what, O_RDONLY)));
        ON("fchown") report(fchown(open(what, O_RDONLY), 1, 1));
        ON("label") report(setxattr(what, "user.a", "b", 1, 0));
        ON("streams") report(fchmod(1, 0600));
        ON("local") report(socket(AF_UNIX, SOCK_STREAM, 0));
        ON("touch") report(utime(what, NULL));
        ON("rename") report(rename(what, "taken"));
        ON("link") report(link(what, "linked"));
        ON("symlink") report(symlink(what, "linked"));
        ON("system") report(system(what));
        ON("exec") report(execl("/bin/sh", "sh", "-c", what, NULL));
        ON("connect") {
            struct sockaddr_in to = {AF_INET, htons(atoi(what)), {htonl(INADDR_LOOPBACK)}};
            report(connect(socket(AF_INET, SOCK_STREAM, 0), (void*)&to, sizeof to));
        }
    }
    return 0;
}
"""
ECHO = r"""#include <stdio.h>
int main(int count, char** words) {
    for (int i = 1; i < count; ++i) printf("[%s]", words[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    return count;
}
"""


def write_program(folder, manifest="", **files):
    for name, text in (files | {"subject_yaml": "kind: program\n" + manifest}).items():
        path = folder / ".".join(name.rsplit("_", 1))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder


def record(sbstlab, subject, tests=None, *options):
    """What each test did: its remark, and its lines from `stdout` on."""
    if tests is not None:
        (sbstlab.folder / "given.txt").write_text(tests)
    printed = sbstlab("record", subject, *["given.txt"] * (tests is not None), *options).stdout
    return [
        (
            text.split("\n")[0].partition("steps")[2].strip(", "),
            text.partition("\nstdout\n")[2].strip(),
        )
        for text in printed.split("\n\n")
    ]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def as_tests(lines):
    return "".join(f"test {i}\nargs {line}\nstdin\n| x\n" for i, line in enumerate(lines))


@pytest.fixture(scope="module")
def actor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("actor")
    (folder / "readable").mkdir()
    limits = "step_limit: 1e6\nheap_megabytes: 16\noutput_megabytes: 1\nseconds: 1\n"
    manifest = f"sources: actor.c\nreadable: {folder / 'readable'}\n{limits}"
    return write_program(folder, manifest, actor_c=ACTOR)


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    return write_program(tmp_path_factory.mktemp("echo"), "sources: echo.c\n", echo_c=ECHO)


def test_an_execution_leaves_nothing_to_the_next(sbstlab, actor):
    endings = ["", "fall -", "abort -", "loop -", "raise 12", "raise 15", "enter made", "print -"]
    lines = ["show -"]
    for ending in endings:
        lines += [f"change - {ending}", "show -"]
    restored = record(sbstlab, actor, as_tests(lines))
    assert restored == record(sbstlab, actor, as_tests(lines), "--fork")
    assert len(set(restored[::2])) == 1
    assert restored[0][1].startswith("| 5 1 ")
    assert restored[1][1] == "| at exit\nstatus 0\nleaves made/file\n'kept'"
    assert restored[9][1].startswith("| handled\n| at exit")


def test_limits_and_crashes_end_only_their_execution(sbstlab, actor):
    endings = {
        "fall -": "crash in fall",
        "abort -": "abort in main",
        "loop -": "step limit in main",
        "recurse -": "stack limit in deeper",
        "allocate -": "heap limit in main",
        "print -": "output limit in main",
        "litter -": "output limit in main",
        "sleep -": "time limit",
        "temporary -": "",
        "assume - abort -": "abort in main",
    }
    done = record(sbstlab, actor, as_tests(endings))
    assert [remark for remark, _ in done] == list(endings.values())


def test_files_outside_the_scratch_folder_are_safe(sbstlab, actor, tmp_path):
    victims = [tmp_path / "victim", actor / "readable" / "victim"]
    for victim in victims:
        victim.write_text("precious")
        os.utime(victim, (1, 1))
    before = [victim.stat() for victim in victims]
    verbs = ["write", "empty", "remove", "truncate", "chmod", "touch", "rename", "link", "symlink"]
    lines = [f"{verb} {victim}" for verb in verbs for victim in victims]
    lines += [f"write {tmp_path}/new", "write ../new", f"enter {tmp_path}", f"read {victims[0]}"]
    lines += [
        f"fchmod {victims[1]}",
        f"fchdir {victims[1].parent}",
        f"label {victims[0]}",
        "local -",
    ]
    done = record(sbstlab, actor, as_tests(lines))
    assert set(done) == {("tried to leave its folder", "| refused\nstatus 0")}

    enter = f"enter {victims[1].parent}"
    done = record(sbstlab, actor, as_tests(f"{enter} {verb} victim" for verb in verbs))
    assert set(done) == {("tried to leave its folder", "| done\n| refused\nstatus 0")}
    lines = [f"read {victims[1]}", f"{enter} read victim", "streams -", f"fchown {victims[1]}"]
    assert record(sbstlab, actor, as_tests(lines)) == [
        ("", "| done\nstatus 0"),
        ("", "| done\n| done\nstatus 0"),
        ("", "| refused\nstatus 0"),
        ("tried to leave its folder", "| done\nstatus 0"),
    ]
    for victim, was in zip(victims, before, strict=True):
        now = victim.stat()
        assert (now.st_mode, now.st_mtime, now.st_nlink) == (was.st_mode, 1, 1)
        assert victim.read_text() == "precious"
    assert not (tmp_path / "new").exists()
    inside = " ".join(f"{verb} own" for verb in ["write", "truncate", "touch", "chmod", "remove"])
    assert record(sbstlab, actor, as_tests([inside])) == [("", "| done\n" * 5 + "status 0")]


def test_no_program_starts_and_no_connection_opens(sbstlab, actor, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        lines = [f"{verb} 'touch {tmp_path}/new'" for verb in ["system", "exec"]]
        done = record(sbstlab, actor, as_tests([*lines, f"connect {listener.getsockname()[1]}"]))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert all(remark.startswith("forbidden system call in main") for remark, _ in done)
    assert not (tmp_path / "new").exists()


def test_an_input_that_leaves_its_folder_gives_way_to_one_that_does_not(sbstlab, tmp_path):
    code = "int main(int count, char** words) { return remove(words[1]) && count > 2 ? 1 : 0; }"
    names = ", ".join(f"{tmp_path}/{number}" for number in range(9))
    grammar = f"inputs: {{arguments: [{{one_of: [{names}, own]}}, {{optional: x}}]}}\n"
    write_program(tmp_path / "p", grammar, main_c=code)
    done = sbstlab("generate", "p", "--method", "random", "--evaluations", 300)
    runs = re.findall(r"^    run (.*)", done.stdout, re.M)
    assert sorted(runs) == ["own", "own x"]


def test_without_landlock_nothing_runs(sbstlab, echo, tmp_path):
    (tmp_path / "old.c").write_text("""#include <errno.h>
#include <seccomp.h>
#include <unistd.h>
int main(int count, char** words) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), 444, 0);
    return seccomp_load(filter) || execv(words[1], words + 1);
}""")
    subprocess.run(["cc", "old.c", "-lseccomp", "-o", "old-kernel"], cwd=tmp_path, check=True)
    (tmp_path / "given.txt").write_text("test one\n")
    old = type(sbstlab)(tmp_path / "old-kernel", tmp_path, sbstlab.environment)
    done = old(sbstlab.path, "record", echo, "given.txt", expect=2)
    assert "offers no Landlock" in done.stderr
    assert done.stdout == ""


def test_scratch_folders_are_removed(sbstlab, actor, tmp_path):
    (tmp_path / "temporary").mkdir()
    (tmp_path / "given.txt").write_text(as_tests(["change - chmod made", "litter -"]))
    sbstlab("record", actor, "given.txt", env={"TMPDIR": str(tmp_path / "temporary")})
    assert list((tmp_path / "temporary").iterdir()) == []


def test_a_folder_is_listed_by_name_on_any_file_system(sbstlab, tmp_path):
    code = r"""
        #include <dirent.h>
        #include <stdio.h>
        int main(void) {
            DIR* const folder = opendir(".");
            for (int i = 0; i < 3; ++i) puts(readdir(folder)->d_name);
            const long place = telldir(folder);
            for (struct dirent* entry; (entry = readdir(folder));) puts(entry->d_name);
            seekdir(folder, place);
            for (struct dirent* entry; (entry = readdir(folder));) puts(entry->d_name);
        }"""
    subject = write_program(tmp_path / "lister", main_c=code)
    names = [f"n{number}" for number in random.Random(1).sample(range(1000), 40)]
    (tmp_path / "given.txt").write_text("test a\n" + "".join(f"file {n}\n| x\n" for n in names))
    for place in [tmp_path, "/dev/shm"]:
        printed = sbstlab("record", subject, "given.txt", env={"TMPDIR": str(place)}).stdout
        listed = re.findall(r"^\| (.*)", printed.partition("\nstdout\n")[2], re.M)
        assert listed == [".", "..", *sorted(names), *sorted(names)[1:]]


def test_a_killed_sbstlab_leaves_no_scratch_folder(sbstlab, actor, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    (tmp_path / "given.txt").write_text(as_tests(["write mark sleep -"] * 20))
    with sbstlab.start("record", actor, "given.txt", env={"TMPDIR": str(temporary)}) as process:
        wait_until(lambda: glob.glob(f"{temporary}/.*/work/mark"))
        process.kill()
    wait_until(lambda: not list(temporary.iterdir()))


def test_a_test_file_is_read_as_typed_and_written_so_that_it_reads_back(sbstlab, echo, tmp_path):
    (tmp_path / "data").write_bytes(bytes(range(256)) + b"ends in a blank \n\n")
    typed = (
        "# note\nTest first one\n  ARGS a\\ b 'c\"' \"d\\\"\" $'\\t\\x41' '' # why\n"
        "  stdin\n  | x\n  |\n  'y'\n\ntest second\nargs < data\nfile a/b < data\n"
    )
    (tmp_path / "a.txt").write_text(typed)
    (tmp_path / "b.txt").write_bytes(b"\xef\xbb\xbf" + typed.replace("\n", "\r\n").encode())
    first = sbstlab("record", echo, "a.txt").stdout
    assert "stdout\n| [a b][c\"][d\"][\tA][]x\n|\n'y'\nstatus 6\n" in first
    assert sbstlab("record", echo, "b.txt").stdout == first
    (tmp_path / "c.txt").write_text(first)
    assert sbstlab("record", echo, "c.txt").stdout == first
    words = re.findall(r"^\$?'.*", first.rpartition("stdout\n")[2], re.MULTILINE)
    by_bash = subprocess.run(
        ["bash", "-c", "printf %s " + " ".join(words[1:])], capture_output=True
    )
    assert by_bash.stdout == bytes(range(11, 256)) + b"ends in a blank \n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("args a\n", ":1: a test starts with"),
        ("test a\nstdot\n", ":2: unknown keyword 'stdot'; did you mean 'stdout'"),
        ("test a\nargs 'open\n", ":2: the line ends inside a quote"),
        ("test a\nargs a | b\n", ":2: no shell reads this line"),
        ("test a\n| text\n", ":2: content must follow"),
        ("test a\nfile ../up\n", ":2: file takes the name of one file"),
        ("test a\nstdin\nstdin\n", ":3: stdin stands twice"),
        ("test a\nstdin < lost\n", ":2: there is no file"),
        ("test a\nleaves b\nremoves b\n", ":3: b takes only one of leaves, keeps and removes"),
        ("test a\nkeeps b\nfile b\n", ":2: no `file` line above gives b"),
        ("test a\nremoves b\n| text\n", ":3: content must follow"),
        ("test a\nfile b/c\nfile b-\nfile b\n", ":4: b/c and b cannot both be files"),
        ("test a\nfile b\nfile b/c/d\n", ":3: b and b/c/d cannot both be files"),
        ("test a\nstatus 256\n", ":2: status takes a number"),
    ],
)
def test_a_bad_test_file_is_refused_with_its_line(sbstlab, echo, tmp_path, text, message):
    (tmp_path / "bad.txt").write_text(text)
    assert "bad.txt" + message in sbstlab("record", echo, "bad.txt", expect=2).stderr


def test_the_instrumented_program_does_what_a_gcc_build_does(sbstlab, tmp_path):
    subprocess.run(["gcc", *(TALLY / "v1").glob("*.c"), "-o", tmp_path / "plain"], check=True)
    built = dict(
        line.split(None, 1)
        for line in sbstlab("build", "tally", "--of", "previous").stdout.splitlines()
    )
    for executable in [tmp_path / "plain", built["Instrumented"]]:
        done = subprocess.run([executable, "-s"], input=b"a,1\nb,5\na,-3\n", capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"b 5\na -2\n")
    # The header's inline function counts once, and the archive's members count.
    assert built["Functions"] == "11"
    before, now = (record(sbstlab, "tally", None, "--of", age) for age in ["previous", "current"])
    assert [i for i, test in enumerate(now) if test != before[i]] == [5]
    faulty = record(sbstlab, "tally", None, "--of", "loses-the-sign")
    assert [i for i, test in enumerate(now) if test != faulty[i]] == [1]


def test_cmake_builds_with_a_library_and_a_second_executable(sbstlab, tmp_path):
    shutil.copytree(TALLY / "v2", tmp_path / "p", ignore=shutil.ignore_patterns("Makefile"))
    lists = """cmake_minimum_required(VERSION 3.16)
project(tally C)
add_library(parts STATIC fields.c totals.c)
add_executable(tally main.c)
target_link_libraries(tally parts)
add_executable(other other.c)
"""
    write_program(
        tmp_path / "p",
        f"executable: build/tally\ntests: {TALLY}/tests.txt\n",
        CMakeLists_txt=lists,
        other_c=ECHO,
    )
    assert record(sbstlab, "p") == record(sbstlab, "tally")


def test_a_tarball_is_configured_patched_and_found_by_its_hash(sbstlab, tmp_path):
    configure = """echo 'int main(void) { return 0; }' > conftest.c
$CC conftest.c -o conftest && ./conftest && rm conftest*
printf 'echo: made.o\\n\\tgcc made.o -s -o echo\\n%%.c: %%.in\\n\\tcp $< $@\\n' > Makefile
"""
    write_program(tmp_path / "echo-1.0", configure=configure, made_in=ECHO)
    (tmp_path / "offline").mkdir()
    with tarfile.open(tmp_path / "offline" / "echo_1.0.orig.tar.gz", "w:gz") as tarball:
        tarball.add(tmp_path / "echo-1.0", "echo-1.0")
    digest = hashlib.sha256(
        (tmp_path / "offline" / "echo_1.0.orig.tar.gz").read_bytes()
    ).hexdigest()
    patch = "--- a/made.in\n+++ b/made.in\n@@ -5 +5 @@\n-    return count;\n+    return 9;\n"
    manifest = f"url: file://{tmp_path}/absent.tar.gz\nsha256: {digest}\npatches: nine.diff\n"
    write_program(tmp_path / "p", manifest, nine_diff=patch)
    assert "SBSTLAB_TARBALLS" in sbstlab("build", "p", expect=2).stderr
    (tmp_path / "absent.tar.gz").write_text("something else")
    assert f"not {digest}" in sbstlab("build", "p", expect=2).stderr
    sbstlab("build", "p", env={"SBSTLAB_TARBALLS": str(tmp_path / "offline")})
    assert record(sbstlab, "p", "test a\nargs x\n") == [("", "'[x]'\nstatus 9")]


def test_a_failed_build_shows_the_message_and_the_log(sbstlab, tmp_path):
    write_program(
        tmp_path / "p", Makefile="p: p.c\n", p_c="int main(void) {\n  return missing;\n}\n"
    )
    message = sbstlab("build", "p", expect=2).stderr
    assert "p.c:2:10: error: use of undeclared identifier 'missing'" in message
    with open(message.rpartition("The whole log is ")[2].strip()) as log:
        assert "make: ***" in log.read()
    write_program(tmp_path / "p", p_c=ECHO)
    assert record(sbstlab, "p", "test a\n") == [("", "status 1")]


def test_a_folder_in_sirs_layout_is_a_subject(sbstlab, tmp_path):
    old_style = """#include <stdio.h>
main(n, w) char **w; { FILE *f = n > 1 ? fopen(w[1], "r") : stdin; exit(f ? getc(f) : 1); }
"""
    files = {
        "source.alt/source.orig/first.c": old_style,
        "versions.alt/versions.orig/v1/first.c": old_style.replace(": 1", ": 2"),
        "inputs/in/a": "A",
        "testplans.alt/universe": " < in/a\n../inputs/in/a\n\n"
        "'no such'\\''file'<in/a\n-P[in/a] -I[in/a]\n",
    }
    for name, text in files.items():
        (tmp_path / "sir" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "sir" / name).write_text(text)
    assert [result for _, result in record(sbstlab, "sir")] == [
        f"status {rest}" for rest in [65, "65\nkeeps in/a", 1, "65\nkeeps in/a"]
    ]
    assert record(sbstlab, "sir", None, "--of", "v1")[2][1] == "status 2"
    (found,) = generate(sbstlab, "./sir", "[{method: ga, reuse: replay}]")
    assert (found["coverage_after_reuse"], found["old_tests"]) == (1, 4)


METHODS = (
    "[random, ga, function-influence, negative-selection, bacterial-foraging, node-probability, "
    "surrogate, iaga, abc, iag-abc, avm, dynamosa, hybrid]"
)


def test_every_method_runs_on_a_program_and_threads_do_not_show(sbstlab, tmp_path):
    alone = generate(sbstlab, "tally", METHODS, "budget: {evaluations: 400}", threads=1)
    shutil.rmtree(tmp_path / "out")
    assert generate(sbstlab, "tally", METHODS, "budget: {evaluations: 400}") == alone
    assert all(found.row["status"] == "ok" and found["coverage"] > 0.4 for found in alone)
    assert alone[2]["old_tests"] == 10


def test_queued_executions_equal_single_ones(sbstlab, tmp_path):
    """`measure` queues its tests, and `record` runs one at a time."""
    rng = random.Random(1)
    sizes = [0, 0, 1, 5, 5000, 200_000, 300_000]
    for size in sizes:
        (tmp_path / f"in{size}").write_bytes(rng.randbytes(size // 2).hex().encode() + b"\n")
    verbs = ["show -", "show -", "change -", "fall -", "remove a", "read a", "enter .", "copy -"]
    (tmp_path / "given.txt").write_text(
        "".join(
            f"test {i}\nargs {rng.choice(verbs)} < in{rng.choice(sizes)}\n"
            + "file a\n" * (i % 40 < 20)
            for i in range(200)
        )
    )
    # The address of a block is another in each placement.
    write_program(
        tmp_path / "p", "sources: p.c\n", p_c=ACTOR.replace("rand(), block,", "rand(), NULL,")
    )
    (tmp_path / "recorded.txt").write_text(sbstlab("record", "p", "given.txt").stdout)
    options = ["--tests", "recorded.txt", "--mutants", 0, "--threads", 1]
    remarks = sbstlab("measure", "p", "--out", "suite", *options).stderr
    assert "do not give" not in remarks
    assert "vary" not in remarks
    steps = re.findall(r"^# (\d+) steps", (tmp_path / "recorded.txt").read_text(), re.M)
    costs = (tmp_path / "suite/costs.txt").read_text().split()
    assert [float(cost) - 1 for cost in costs] == list(map(int, steps))


def test_a_time_limit_ends_only_its_own_test_in_a_queue(sbstlab, actor, tmp_path):
    (tmp_path / "given.txt").write_text(as_tests(["copy -"] * 41 + ["sleep -"] + ["copy -"] * 40))
    options = ["--tests", "given.txt", "--mutants", 0, "--threads", 1]
    sbstlab("measure", actor, "--out", "suite", *options)
    assert (tmp_path / "suite/flagged.tsv").read_text() == "test\treason\n41\ttime limit\n"
    assert len(set((tmp_path / "suite/line.txt").read_text().splitlines())) == 2


def test_a_frozen_program_replays_without_sources_or_cache(sbstlab, tmp_path):
    shutil.copytree(TALLY, tmp_path / "whole")
    write_program(tmp_path / "part", "like: ../whole\nfunctions: [changed, read_amount]\n")
    targets = sbstlab("analyze", "part", "--targets").stdout
    assert set(re.findall(r":\d+ (\w+):", targets)) == {
        *["read_options", "read_table", "print_totals", "main", "split_fields", "larger_first"],
        "read_amount",
    }
    (tmp_path / "spec.yaml").write_text(
        "study: generation\nsubjects: [./part]\nmethods: [function-influence]\n"
        "budget: {evaluations: 300}\n"
    )
    sbstlab("submit", "spec.yaml", "--out", "out", "--dry-run")
    shutil.rmtree(tmp_path / "whole")
    shutil.rmtree(tmp_path / "part")
    (frozen,) = (tmp_path / "out").glob("jobs/*/spec.yaml")
    nothing = {"SBSTLAB_CACHE": str(tmp_path / "empty")}
    sbstlab("run", frozen, "--out", "out", "--no-report", env=nothing)
    (row,) = sbstlab.export("out")
    assert int(row["targets"]) == len(targets.splitlines())
    sbstlab("replay", "out", row["id"], env=nothing)
    assert not (tmp_path / "empty").exists()


def test_distances_lead_to_a_number_and_a_word_and_a_crash_is_a_finding(sbstlab, tmp_path):
    code = """#include <stdlib.h>
#include <string.h>
static void fall(void) { abort(); }
int main(int count, char** words) {
    if (atol(words[1] + 2) == 7654321 && strcmp(words[2], "secret") == 0) fall();
}"""
    inputs = "inputs:\n  arguments: [{join: [-n, {number: [0, 1e9]}]}, {string: [0, 8]}]\n"
    write_program(tmp_path / "p", inputs, p_c=code)
    blind, guided = generate(sbstlab, "./p", "[random, hybrid]", "budget: {evaluations: 2000}")
    assert (blind["coverage"], guided["coverage"]) == (0.25, 1)
    (finding,) = guided.findings
    assert (finding["kind"], finding["place"]) == ("abort", "p.c:3")
    assert finding["input"] == {"arguments": ["-n7654321", "secret"], "stdin": "", "files": {}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("functions: [mian]", "did you mean 'main'"),
        ("functions: changed", "needs a `previous` version"),
        ("inputs: {stdin: {numbr: [1, 2]}}", "did you mean 'number'"),
        ("inputs: {stdin: {repeat: {bytes: 1000}, length: 1000}}", "shorten some"),
        ("inputs: {files: {../up: a}}", "must lie in the program's folder"),
        ("previous: lost", "there is no folder"),
        ("previous: {edits: {file: echo.c, find: int, replace: long}}", "must stand once"),
        ("previous: {url: a.tar, sha256: abc}", "64 hexadecimal digits"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_line(sbstlab, echo, tmp_path, text, message):
    write_program(tmp_path / "p", f"folder: {echo}\nsources: echo.c\n{text}\n")
    errors = sbstlab("analyze", "p", expect=2).stderr
    assert "subject.yaml:4: " in errors
    assert message in errors
