"""From pytest and coverage.py to the tests that a diff selects, and back to pytest."""

import difflib
import os
import re
import subprocess
import sys

import pytest
from conftest import BUILD, SOURCE, Program

CODE = '''def logged(function):
    def wrapper(n):
        return function(n)
    return wrapper


def scale(n,
          factor=2):
    """Doubles by default."""
    if n < 0:
        return 0
    return n * factor


class Box:
    @staticmethod
    @logged
    def size(n):
        return n


def unused():
    return 1


def items():
    yield 1


def rate():
    return 3


RATE = rate()
'''
TESTS = """from shop import Box, items, scale
def test_scale(): assert scale(1) == 2
def test_negative(): assert scale(-1) == 0
def test_size(): assert Box.size(1) == 1 and items()
"""
SCALE = {"scale", "negative"}
ALL = {*SCALE, "size"}


def run_pytest(folder, *words):
    path = {"PYTHONPATH": str(SOURCE / "examples/runners"), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "pytest", "-v", *words]
    output = subprocess.check_output(command, cwd=folder, env=os.environ | path, text=True)
    return re.findall(r"::test_(\w+) PASSED", output)


@pytest.fixture(scope="module")
def project(tmp_path_factory, environment):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "shop.py").write_text(CODE)
    (folder / "test_shop.py").write_text(TESTS)
    (folder / "test_absent.py").write_text("import pytest\npytest.importorskip('absent')\n")
    run_pytest(folder, "--cov=shop", "--cov-context=test", "--junitxml=report.xml")
    program = Program(BUILD / "bin" / "sbstlab", folder, environment)
    program("import", "coverage.py", ".coverage", "--out", "suite")
    return program


def selected(project, old, new, suite="suite"):
    lines = [text.splitlines(True) for text in (CODE, CODE.replace(old, new, 1))]
    diff = "".join(difflib.unified_diff(*lines, "a/shop.py", "b/shop.py"))
    output = project("select", suite, "--diff", "-", input=diff).stdout
    return set(re.findall(r"::test_(\w+)", output))


@pytest.mark.parametrize(
    ("old", "new", "tests"),
    [
        ("return 0", "return -1", {"negative"}),
        ("    if n < 0", "    # if it is text\n    n = int(n)\n    if n < 0", SCALE),
        ("n * factor\n", "n * factor\n    factor = 1\n", SCALE),
        ("        return n\n", "        n += 1\n        return n\n", {"size"}),
        ("        return function", "        print(n)\n        return function", {"size"}),
        ("    return 1", "    n = 1\n    return n", set()),
        ("factor=2", "factor=3", ALL),
        ("Doubles", "Triples", ALL),
        ("n * factor\n", "n * factor\nprint = None\n", ALL),
        ("        return n\n", "        return n\n    size = None\n", ALL),
        ("        return 0\n", "        return 0\ndef abs(n):\n", ALL),
        ("    if n < 0", "    global RATE\n    if n < 0", ALL),
        ("    return wrapper", "    print(1)\n    return wrapper", ALL),
        ("    return 3", "    print(1)\n    return 3", ALL),
        ("yield 1", "return []", ALL),
        ("yield 1", "return []  # no yield", ALL),
        ("    return 1", '    r"""Help that a test reads."""\n    return 1', ALL),
    ],
)
def test_an_edit_selects_the_tests_of_its_function(project, old, new, tests):
    assert selected(project, old, new) == tests


def test_functions_are_not_taken_from_a_source_that_has_changed_since(project):
    edit = ("    if n < 0", "    n = int(n)\n    if n < 0")
    words = ["import", "coverage.py", ".coverage", "--out"]
    assert "cannot start python3" in project(*words, "bare", env={"PATH": "/absent"}).stderr
    assert selected(project, *edit, "bare") == ALL
    (project.folder / "shop.py").touch()
    assert "changed since" in project(*words, "stale").stderr
    assert selected(project, *edit, "stale") == ALL
    (project.folder / "shop.py").write_text("import os\n" + CODE)
    (project.folder / ".coverage").touch()
    assert "changed since" in project(*words, "copied").stderr
    assert selected(project, *edit, "copied") == ALL


def test_what_a_test_imports_first_serves_later_tests(sbstlab, tmp_path):
    (tmp_path / "shop.py").write_text(CODE)
    (tmp_path / "test_shop.py").write_text(
        "def test_first(): import shop\n"
        "def test_rate(): import shop; assert shop.scale(shop.RATE) == 6\n"
    )
    run_pytest(tmp_path, "--cov=shop", "--cov-context=test")
    for name in ["ast", "sitecustomize"]:
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')\n")
    sbstlab("import", "coverage.py", ".coverage", "--out", "suite", env={"PYTHONPATH": "."})
    assert not (tmp_path / "ran").exists()
    assert selected(sbstlab, "= rate()", "= 4") == {"first", "rate"}
    assert selected(sbstlab, "return 3", "return 4") == {"first", "rate"}
    assert selected(sbstlab, "n * factor", "n + factor") == {"rate"}


def test_a_skipped_file_is_named_as_pytest_takes_it(project):
    project("import", "junit", "report.xml", "--out", "names")
    assert "test_absent.py" in project("prioritize", "names").stdout.split()


def test_the_plugin_runs_new_tests_and_then_the_listed_ones(project):
    (project.folder / "test_new.py").write_text("def test_new(): pass\n")
    listed = [f"test_shop.py::test_{name}\n" for name in ["size", "gone", "scale"]]
    (project.folder / "order.txt").write_text("".join(listed))
    ran = run_pytest(project.folder, "-p", "suite_order", "--suite-order", "order.txt")
    assert ran == ["new", "size", "scale"]
