"""Every command from start to exit, on a small and a large input, with an empty cache at first."""

import random
from pathlib import Path

from harness import Bench


def write_c(folder: Path, functions: int, version: int) -> str:
    """Functions of ten conditions each, of which version 2 changes every tenth."""
    rng = random.Random(1)
    code = ""
    for number in range(functions):
        code += f"static int f{number}(int a, int b) {{\n"
        for _ in range(5):
            bound = rng.randrange(1000) + (version if number % 10 == 0 else 0)
            code += f"    if (a > {bound} && b % 7 == {rng.randrange(7)}) a -= b / 3;\n"
        code += "    return a;\n}\n"
    cases = "".join(f"    case {n}: return f{n}(a, b);\n" for n in range(functions))
    code += f"int f(int n, int a, int b) {{\n    switch (n) {{\n{cases}    }}\n    return 0;\n}}\n"
    code += "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **w) {\n"
    code += '    if (n == 4) printf("%d\\n", f(atoi(w[1]), atoi(w[2]), atoi(w[3])));\n}\n'
    folder.mkdir(exist_ok=True)
    (folder / f"v{version}.c").write_text(code)
    return f"v{version}.c"


def write_inputs(scratch: Path, functions: int, tests: int, seeds: int) -> None:
    rng = random.Random(2)
    old, new = (write_c(scratch / "function", functions, version) for version in (1, 2))
    (scratch / "function/subject.yaml").write_text(
        f"kind: function\nfunction: f\nsources: {new}\nprevious: {old}\n"
    )
    old, new = (write_c(scratch / "program", functions, version) for version in (1, 2))
    (scratch / "program/subject.yaml").write_text(
        f"kind: program\nsources: {new}\nprevious: {{sources: {old}}}\ntests: all.tests\n"
    )
    (scratch / "program/all.tests").write_text(
        "".join(
            f"test t{n}\nargs {n % functions} {rng.randrange(1000)} {rng.randrange(99)}\n"
            for n in range(tests)
        )
    )
    (scratch / "all.info").write_text(
        "".join(
            f"TN:t{n}\nSF:a.c\n"
            + "".join(f"DA:{line},1\n" for line in rng.sample(range(1, 20 * functions), functions))
            + "end_of_record\n"
            for n in range(tests)
        )
    )
    (scratch / "spec.yaml").write_text(
        f"study: optimization\nsubjects: [sphere, rastrigin]\nseeds: {seeds}\n"
        "budget: {evaluations: 200}\n"
        "methods: [random, {method: ga, population: [10, 20, 40, 80]}]\n"
    )


COMMANDS = """
    list
    schema
    init generation
    plan spec.yaml
    run spec.yaml --out out --no-report
    status out
    export out
    replay out ID
    report out
    submit spec.yaml --out job --dry-run
    analyze function
    feasible function --evaluations 1e6
    generate function
    measure function --out function-suite
    regress function --out function-review
    build program
    record program
    generate program
    measure program --out program-suite
    regress program --out program-review
    import lcov all.info --out suite
    prioritize suite
    select suite --changed 1,2,3
    reduce suite
"""


def run(bench: Bench) -> None:
    for size, functions, tests, seeds in [("small", 3, 10, 10), ("large", 300, 5000, 10_000)]:
        sized = Bench(bench.build, bench.scratch / size, bench.missed)
        sized.scratch.mkdir()
        launch = ["env", f"SBSTLAB_CACHE={sized.scratch / 'cache'}", str(bench.sbstlab)]
        first_id = ""
        for line in map(str.strip, COMMANDS.strip().splitlines()):
            timing = sized.time(*launch, *line.replace("ID", first_id).split())
            if line.startswith("init"):
                write_inputs(sized.scratch, functions, tests, seeds)
            if line.startswith("export"):
                first_id = timing.output.splitlines()[1].split(",")[0]
            name = f"{size}: {line.split(' --')[0]}"
            bench.figure(name, timing.seconds, "s")
