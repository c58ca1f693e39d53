#include "java/dependencies.hpp"
#include "java/manifest.hpp"
#include "java/mutants.hpp"
#include "parsers.hpp"
#include "program/input_table.hpp"
#include "program/input_text.hpp"
#include "program/manifest.hpp"
#include "program/whole/program_inputs.hpp"
#include "program/whole/program_manifest.hpp"
#include "spec/document.hpp"

namespace sbstlab::fuzz {
namespace {

const std::string function_manifest = R"(kind: function
function: f
sources: [a.c]
previous: old.c
cflags: -DA "-DB=x y"
libs: [z]
targets: paths
step_limit: 1e4
inputs:
  a: {values: [-3, 0x1f, "'x'"]}
  name: {length: [0, 12], nullable: true}
  x: [-1e3, 2.5]
  cells: {length: [0, 3], element: {range: [1, 9]}}
  n: {length_of: cells}
  list: {colour: {constant: red}, tag: {alphabet: abc}, next: null}
)";

/// f(int a, char *name, double x, int *cells, int n, struct node *list)
Signature signature_of_f() {
    using enum CType::Kind;
    return {.parameters = {{"a", 0}, {"name", 2}, {"x", 3}, {"cells", 4}, {"n", 0}, {"list", 8}},
            .types = {{.kind = integer, .spelling = "int", .bits = 32, .is_signed = true},
                      {.kind = integer, .bits = 8, .is_signed = true, .is_character = true},
                      {.kind = pointer, .element = 1},
                      {.kind = real, .bits = 64},
                      {.kind = pointer, .element = 0},
                      {.kind = integer, .bits = 32, .enumerators = {{"red", 0}, {"blue", 4}}},
                      {.kind = array, .element = 1, .length = 4},
                      {.kind = record, .fields = {{"colour", 5}, {"tag", 6}, {"next", 8}}},
                      {.kind = pointer, .element = 7}}};
}

void read_function_manifest(const std::string& text, const Path& folder) {
    saved(folder / manifest_name, text);
    const Manifest manifest = read_manifest(folder, environment());
    const InputModel model = read_inputs(signature_of_f(), manifest.current.inputs, false);
    for (std::size_t i = 0; i < model.parameters.size(); ++i) describe_input(model.parameters, i);
    std::vector<Word> genome;
    append_genomes(model, std::vector<InputCells>(1), genome);
    to_json(model, genome.data());
}

void read_table(const std::string& text, const Path& folder) {
    static const InputModel model =
        read_inputs(signature_of_f(), parse_document(function_manifest, "").at("inputs"), false);
    const auto tests = read_tests(model, saved(folder / "tests.csv", text));
    ensure(read_tests(model, saved(folder / "tests.csv", write_tests(model, tests))).size() ==
           tests.size());
}

const std::string program_tests =
    "test one\nargs -n 'a b' $'\\x41\\n' \"c\\\"\" < data\nfile in/put\n| line\n$'\\x00'\n"
    "stdout\n|\nstatus 2\nleaves out < data\n\n# Comment\ntest two\nargs -v 12\nstdin\n'raw'\n";

/// Each test has a genome that gives it back.
void encode_tests(const std::optional<Value>& grammar, const std::vector<ProgramTest>& tests) {
    const ProgramInputs inputs(grammar, tests);
    inputs.describe();
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const ProgramTest test =
            inputs.test_of(&inputs.genomes()[i * inputs.model().layout.width()]);
        ensure(test.arguments == tests[i].arguments);
        ensure(test.input == tests[i].input && test.files == tests[i].files);
    }
}

void read_tests_of_program(const std::string& text, const Path& folder) {
    saved(folder / "data", "x");
    const auto tests = read_program_tests(saved(folder / "tests.txt", text));
    const std::string written = write_program_tests(tests);
    ensure(write_program_tests(read_program_tests(saved(folder / "tests.txt", written))) ==
           written);
    encode_tests({}, tests);
}

void read_sir_universe(const std::string& text, const Path& folder) {
    saved(folder / "data", "x");
    encode_tests({}, read_universe(saved(folder / "universe", text), folder));
}

const std::string program_manifest = R"(kind: program
build: [./configure, make]
executable: src/tool
environment: {LANG: C}
readable: /usr/share
tests: tests.txt
previous: {edits: {file: a.c, find: x, replace: y}, patches: data, sources: a.c}
faults: {one: ., two: {overlay: ., cflags: -DFAULT}}
inputs:
  arguments:
    - options: [-v, [-n, {seen: words}], {join: [-w, {number: [-5, 80]}]}]
    - {repeat: {one_of: [{string: [1, 4], alphabet: ab}, {number: [0, 20]}]}, length: [0, 2]}
  stdin: {tokens: [raw, if], length: 3, separator: " "}
  files: {in/put: {optional: {bytes: 8}}}
)";

void read_manifest_of_program(const std::string& text, const Path& folder) {
    saved(folder / "data", "x");
    saved(folder / "tests.txt", program_tests);
    saved(folder / manifest_name, text);
    const ProgramManifest manifest = read_program_manifest(folder, environment());
    encode_tests(manifest.inputs, manifest.read_tests());
}

void read_manifest_of_java(const std::string& text, const Path& folder) {
    saved(folder / "a.jar", "");
    java::read_java_manifest(document_without("release", text), folder, environment())
        .excludes("a.B#c");
}

void read_class_file(const std::string& bytes, const Path&) {
    static const java::Classes before{java::parse_class(shipped("tests/fuzz/Sample.class"), "")};
    const java::Classes classes{java::parse_class(bytes, "Sample.class")};
    ensure(network_of(classes, true).features.size() == classes[0].members.size());
    ensure(changes_between(classes, classes).classes.empty());
    ensure(changes_between(before, classes).classes.size() <= 1);
    for (std::uint32_t member = 0; member < classes[0].members.size(); ++member) {
        for (const java::Mutant& mutant : mutants_of(classes, 0, member))
            ensure(mutant.offset < bytes.size());
    }
}

}  // namespace

std::vector<Parser> subject_parsers() {
    return {{"function_manifest",
             {function_manifest,
              "{function: f, sources: a.c, inputs: {name: text, cells: output, n: [1, 4]}}"},
             read_function_manifest},
            {"test_table",
             {"Old tests\na;name;X;cells[0];list.tag;expected\n-3;\"two\\x20words\";0,5;1;ab;1\n"
              "0x1f;\\e;1e-3;;;2\n",
              "# No header\n'x',,2,1,2,3,red,c\n"},
             read_table},
            {"program_manifest", {program_manifest}, read_manifest_of_program},
            {"program_tests", {program_tests}, read_tests_of_program},
            {"universe", {"'a' b\\ c < data\n-P[-x \"y\"] -I[data]\ndata 3\n"}, read_sir_universe},
            {"java_manifest",
             {"kind: java\nclasses: '*.jar'\ntests: [a.jar]\nprevious: {classes: .}\nfiles: a.jar\n"
              "faulty: ['?.jar', [a.jar]]\nexclude: a.*\njvm: -Xmx1g \"-Da=b c\"\nby: class\n"
              "timeout: 1.5\n"},
             read_manifest_of_java},
            {"class_file", {shipped("tests/fuzz/Sample.class")}, read_class_file}};
}

}  // namespace sbstlab::fuzz
