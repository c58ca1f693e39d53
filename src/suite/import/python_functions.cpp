#include "suite/import/python_functions.hpp"

#include <sstream>

#include "core/files.hpp"
#include "core/process.hpp"

namespace sbstlab::suites {
namespace {

constexpr const char* function_lister = R"python(
import ast, sys

for number, path in enumerate(open(sys.argv[1], "rb").read().split(b"\0")):
    try:
        with open(path, "rb") as file:
            source = file.read()
        tree = ast.parse(source)
    except Exception:
        continue
    lines = source.splitlines()
    # ast.walk would visit every expression too, which takes longer than parsing.
    nodes = [tree]
    for node in nodes:
        for part in ("body", "orelse", "handlers", "finalbody", "cases"):
            nodes += getattr(node, part, [])
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        documented = ast.get_docstring(node, False) is not None
        body = node.body[documented:]
        if not body or lines[body[0].lineno - 1][: body[0].col_offset].strip():
            continue
        first = min(part.lineno for part in [body[0], *getattr(body[0], "decorator_list", [])])
        head = first - 1
        least = node.body[0].end_lineno if documented else node.lineno
        while head > least and lines[head - 1].strip()[:1] in (b"", b"#"):
            head -= 1
        print(number, head, first, node.end_lineno, body[0].col_offset, node.name)
)python";

}  // namespace

std::vector<PythonFunction> python_functions(const std::vector<std::filesystem::path>& files) {
    std::vector<PythonFunction> functions;
    if (files.empty()) return functions;
    std::string list;
    for (const auto& file : files) list.append(file).push_back('\0');
    const ScratchFolder folder;
    write_file(folder.path() / "files", list);
    // With -I, no module of the project takes the place of Python's own.
    std::istringstream lines(run_command({"python3", "-IS", "-Xutf8", "-Wignore", "-c",
                                          function_lister, folder.path() / "files"})
                                 .output);
    for (PythonFunction next; lines >> next.file >> next.head >> next.first_statement >>
                              next.last_line >> next.indent >> next.name;) {
        functions.push_back(next);
    }
    return functions;
}

}  // namespace sbstlab::suites
