"""Where a program's code comes from: downloads, and the project's own shared libraries."""

import functools
import hashlib
import http.server
import subprocess
import tarfile
import threading

import pytest
from test_programs import ECHO, record, write_program

# `limit` is private to each by a version script or an attribute, and `hook` is the executable's.
# `own` is protected.
LIBRARIES = {
    "main_c": """#include <stdio.h>
extern int order;
int outer(int), limit = 1;
int hook(void) { return 100; }
int own(void) { return 10; }
__attribute__((constructor)) static void start(void) { order = 10 * order + 2; }
int main(int count, char** words) { printf("%d %d %d\\n", outer(count), limit, order); }
""",
    "lib/outer_c": """int inner(int), limit = 2;
int outer(int n) { return n > limit ? inner(n) : 0; }
""",
    "lib/inner_c": """#include <math.h>
__attribute__((visibility("hidden"))) int limit = 3;
int order;
int hook(void) { return 200; }
__attribute__((visibility("protected"))) int own(void) { return 20; }
__attribute__((constructor)) static void start(void) { order = 10 * order + 1; }
int inner(int n) { return n > limit ? hook() + own() : cbrt(9 * n + 1); }
""",
    "lib/outer_map": "{ global: outer; local: *; };",
    "Makefile": """p: main.c lib/libouter.so
\t$(CC) -rdynamic main.c -L lib -louter lib/libinner.so.1 -o p
lib/libouter.so: lib/outer.c lib/libinner.so.1
\tcd lib && $(CC) -fPIC -c outer.c
\tcd lib && $(LINK) -shared outer.o libinner.so.1 -Wl,--version-script=outer.map -o libouter.so
lib/libinner.so.1: lib/inner.c
\tcd lib && $(CC) -fPIC -shared inner.c -lm -Wl,-soname,libinner.so.1 -o libinner.so.1
LINK = $(CC)
""",
}


def test_shared_libraries_are_probed_and_bind_as_the_loader_does(sbstlab, tmp_path):
    folder = write_program(tmp_path / "p", "executable: p\n", **LIBRARIES)
    # What this leaves looks up to date, and has no probes.
    subprocess.run(["make", "-s", "CC=gcc"], cwd=folder, check=True)
    lines = ["", "a b", "a b c"]
    done = record(sbstlab, "p", "".join(f"test t{len(line)}\nargs {line}\n" for line in lines))
    targets = sbstlab("analyze", "p", "--targets").stdout
    assert (targets.count("lib/outer.c"), targets.count("lib/inner.c")) == (2, 2)

    for line, (_, result) in zip(lines, done, strict=True):
        plain = subprocess.check_output(
            ["./p", *line.split()], cwd=folder, env={"LD_LIBRARY_PATH": "lib"}, text=True
        )
        assert result == f"| {plain}status 0"


def test_a_shared_library_that_could_get_no_probes_is_refused(sbstlab, tmp_path):
    write_program(tmp_path / "p", "build: make LINK=g++\n", **LIBRARIES)
    assert "libouter.so: this shared library" in sbstlab("build", "p", expect=2).stderr


@pytest.mark.slow
def test_a_tree_with_only_configure_ac_is_bootstrapped_in_a_copy(sbstlab, tmp_path):
    folder = write_program(
        tmp_path / "p",
        configure_ac="AC_INIT([p], [7])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        Makefile_in="p: p.c\n\t@CC@ @DEFS@ p.c -o p\n",
        p_c="#include <stdio.h>\nint main(void) { puts(PACKAGE_STRING); }",
    )
    before = sorted(folder.iterdir())
    assert record(sbstlab, "p", "test a\n") == [("", "| p 7\nstatus 0")]
    assert sorted(folder.iterdir()) == before


class Mirror(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/moved/"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
            self.end_headers()
        elif self.path == "/cut":
            self.send_response(200)
            self.send_header("Content-Length", "1000")
            self.end_headers()
        else:
            super().do_GET()


@pytest.fixture
def mirror(tmp_path):
    handler = functools.partial(Mirror, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_tarball_is_downloaded_once_and_a_failure_leaves_nothing(sbstlab, tmp_path, mirror):
    name = "echo[1].tar.xz"
    write_program(tmp_path / "echo-1", echo_c=ECHO)
    with tarfile.open(tmp_path / name, "w:xz") as tarball:
        tarball.add(tmp_path / "echo-1", "echo-1")
    digest = hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
    (tmp_path / "login").write_text("<html>")

    def build(path, more="", expect=2):
        write_program(tmp_path / "p", f"url: {mirror}/{path}\nsha256: {digest}\n{more}")
        return sbstlab("build", "p", expect=expect, env={"no_proxy": "*"}).stderr

    assert f"subject.yaml:2: cannot download {mirror}/lost" in build("lost")
    assert "cannot download" in build("cut")
    assert f"not {digest}" in build("login")
    build(f"moved/{name}", expect=0)
    build("lost", "cflags: -DAGAIN", expect=0)
    assert record(sbstlab, "p", "test a\nargs x\n") == [("", "'[x]'\nstatus 2")]
