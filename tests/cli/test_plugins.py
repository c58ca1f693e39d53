"""A user's own methods and objectives, and the installed package that they are built against."""

import os
import shutil
import subprocess

import pytest
from conftest import BUILD, SOURCE, Program
from objectives import levy, run_spec, solution

EXAMPLES = SOURCE / "examples" / "plugin"
BOWL = """
#include "optimization/objective.hpp"
#include "my floor.hpp"
static const sbstlab::optimization::ObjectiveRegistration bowl({
    .name = "bowl",
    .value = [](std::span<const double> x) { return x[1] < 0 ? 0.0 / 0 : x[0] * x[0] + floor_of; },
    .bounds = {{2, 3}, {-1, 1}}});
"""


def write_spec(folder, plugins, subjects="sphere", methods="ga"):
    (folder / "s.yaml").write_text(
        f"study: optimization\nplugins: [{plugins}]\nsubjects: [{subjects}]\n"
        f"methods: [{methods}]\nseeds: 3\nbudget: {{evaluations: 2000}}\n"
    )


def test_an_objective_is_built_again_when_it_changes_and_only_its_runs_are(sbstlab, tmp_path):
    (tmp_path / "bowl.cpp").write_text(BOWL)
    write_spec(tmp_path, "bowl.cpp", "bowl, sphere")
    for floor, log in [(-10, "6 runs to do"), (-10, "0 runs to do"), (1, "3 runs to do, 3 stored")]:
        (tmp_path / "my floor.hpp").write_text(f"constexpr double floor_of = {floor};")
        assert log in sbstlab("run", "s.yaml", "--out", "out", "--no-report").stderr
        assert float(sbstlab.export("out")[0]["best"]) == pytest.approx(4 + floor, abs=0.02)


def test_no_edit_of_a_header_leaves_the_old_library_in_use(sbstlab, tmp_path):
    """The header is a system one, and its first edit comes while the compiler runs."""
    (tmp_path / "a.cpp").write_text("#include <mine.hpp>\n")
    header = tmp_path / "headers/mine.hpp"
    header.parent.mkdir()
    header.write_text("int first;\n")
    (tmp_path / "compiler").write_text(
        'c++ "$@" || exit\ncase "$*" in *" -M "*) ;; *) cp edit headers/mine.hpp ;; esac\n'
    )
    (tmp_path / "edit").write_text("int second;\n")
    write_spec(tmp_path, "a.cpp")
    env = {"CXX": "sh compiler", "CPLUS_INCLUDE_PATH": str(header.parent)}
    assert "changed while it was compiled" in sbstlab("plan", "s.yaml", expect=2, env=env).stderr
    sbstlab("plan", "s.yaml", env=env)
    header.write_text("#error third\n")
    assert "#error third" in sbstlab("plan", "s.yaml", expect=2, env=env).stderr


@pytest.mark.parametrize(
    ("study", "subject"), [("generation", "triangle"), ("optimization", "sphere")]
)
def test_a_method_that_gives_up_does_not_pass_for_one_that_hit_the_budget(sbstlab, study, subject):
    plugin = SOURCE / "tests/cli/measuring_plugin.cpp"
    (sbstlab.folder / "s.yaml").write_text(
        f"study: {study}\nplugins: ['{plugin}']\nsubjects: [{subject}]\nmethods: [give-up]\n"
    )
    sbstlab("run", "s.yaml", "--out", "out", "--no-report", expect=3)
    assert "returned before next_generation" in sbstlab.export("out")[0]["status"]


def test_the_example_objective_is_levys_function(sbstlab):
    spec = {"subjects": ["levy", "levy-shifted"], "methods": ["random", "abc"]}
    plain, _, _, shifted = run_spec(sbstlab, plugins=[str(EXAMPLES / "levy.cpp")], **spec)
    assert float(plain["best"]) == pytest.approx(levy(solution(plain)), rel=1e-12)
    assert float(shifted["best"]) < 1e-6


def test_a_frozen_job_takes_its_plugins_to_every_rank(sbstlab, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "mine")
    plugins = "mine/differential_evolution.cpp, mine/levy.cpp"
    write_spec(tmp_path, plugins, "levy-rotated", "differential-evolution")
    sweep = ["--set", "weight=[0.4, 0.6]"]
    assert "weight=0.4" in sbstlab("run", "s.yaml", "--out", "local", *sweep).stdout
    sbstlab("submit", "s.yaml", "--out", "out", "--dry-run", *sweep)
    shutil.rmtree(tmp_path / "mine")

    (job,) = (tmp_path / "out/jobs").iterdir()
    frozen = Program(job / "bin/sbstlab", tmp_path, sbstlab.environment | {"CXX": "false"})
    frozen("run", job / "spec.yaml", "--out", "out", "--no-report", ranks=2)
    rows = sbstlab.export("out")
    assert rows == sbstlab.export("local") and len(rows) == 6
    (tmp_path / "out").rename(tmp_path / "moved")
    assert "matches" in sbstlab("replay", "moved", rows[-1]["id"]).stdout

    # The same library as another version would have built it, and a second with the same names.
    (library,) = tmp_path.glob("moved/jobs/*/plugins/1/*.so")
    stamp = b"sbstlab plugin for "
    (tmp_path / "old.so").write_bytes(library.read_bytes().replace(stamp + b"0", stamp + b"9"))
    (tmp_path / "twin.so").write_bytes(library.read_bytes() + b"\0")
    for plugins, message in [
        ("old.so", "old.so was built for sbstlab 9."),
        (f"{library}, twin.so", "'differential-evolution' needs another name"),
    ]:
        write_spec(tmp_path, plugins)
        assert message in sbstlab("run", "s.yaml", expect=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.cpp", "\nint broken = ;", "a.cpp:2"),
        ("a.cpp", "int missing(int); int x = missing(1);", "missing(int) is not defined"),
        ("a.so", "some text", "is no plugin"),
        ("b.cpp", None, "there is no file"),
    ],
)
def test_a_wrong_plugin_is_refused_with_its_cause(sbstlab, tmp_path, name, text, message):
    if text:
        (tmp_path / name).write_text(text)
    write_spec(tmp_path, name)
    errors = sbstlab("plan", "s.yaml", expect=2).stderr
    assert "s.yaml:2" in errors and message in errors


@pytest.mark.slow
def test_the_installed_package_works_outside_the_checkout(tmp_path, environment):
    def cmake(*words):
        subprocess.run(["cmake", *words], cwd=tmp_path, check=True)

    cmake("--install", BUILD, "--prefix", "staged")
    prefix = (tmp_path / "staged").rename(tmp_path / "a prefix")
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    assert not [path for path in prefix.glob("lib/cmake/*/*") if str(SOURCE) in path.read_text()]
    assert {path.name for path in (BUILD / "bin").iterdir()} - set(os.listdir(prefix / "bin")) <= {
        "sbstlab-synthetic"
    }

    example = prefix / "share/sbstlab/examples/plugin"
    cmake("-S", example, "-B", "built", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    cmake("--build", "built")
    cache = {"SBSTLAB_CACHE": str(tmp_path / "cache")}
    installed = Program(prefix / "bin/sbstlab", tmp_path, environment | cache)
    library = f"plugins={tmp_path}/built/hill_climbing.so"
    assert "hill-climbing" in installed("run", example / "generation.yaml", "--set", library).stdout
    assert "levy-rotated" in installed("run", example / "optimization.yaml").stdout
    assert str(prefix) in installed("plan", "configs/quickstart.yaml").stderr
    installed("submit", "prioritization", "--profile", "array", "--dry-run")
