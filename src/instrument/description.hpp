#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace sbstlab {

/// A C type, as far as it matters for making inputs. Types refer to each other by index.
struct CType {
    enum class Kind { opaque, nothing, integer, real, array, pointer, record };
    struct Field {
        std::string name;
        int type = 0;
    };

    Kind kind = Kind::opaque;
    std::string spelling;
    int bits = 0;
    bool is_signed = false;
    /// Plain `char`, of which strings are made.
    bool is_character = false;
    bool is_constant = false;
    /// A pointer parameter declared with brackets.
    bool is_written_as_array = false;
    std::map<std::string, std::int64_t> enumerators;
    /// Of an array or a pointer.
    int element = 0;
    /// Of an array, or of a parameter declared as one. Otherwise 0.
    std::int64_t length = 0;
    /// Of a struct; a union has its first member only.
    std::vector<Field> fields;
    /// Its name in Signature::mirror.
    std::string mirror;
};

struct Signature {
    /// The source that defines the function.
    int source = 0;
    /// The same for the manifest's `setup`, which may be static too.
    int setup_source = 0;
    int result = 0;
    std::vector<CType::Field> parameters;
    std::vector<CType> types;
    /// C++ that declares the function and its types. A static one is the pointer `tested_NAME`.
    std::string mirror;
    bool is_static = false;
};

/// An operand of `&&`, `||` or `?:`, the test of a branch or loop, or a label of a switch.
/// Condition c has the outcomes 2c (false) and 2c + 1 (true).
struct Condition {
    int function = 0;
    int line = 0;
    int column = 0;
    std::string text;
    /// A switch is a chain of conditions. Missing a label is a branch only at the last: `default`.
    bool false_is_branch = true;
};

/// A step of a function's control flow: its entry (node 0), a condition or a call.
struct FlowNode {
    static constexpr int leaves = -1;

    int condition = -1;
    /// The functions that a call may enter.
    std::vector<int> callees;
    /// For each outcome, or for the one way on, the nodes that can come next. There are several
    /// only after a computed goto, and none before an endless loop without conditions.
    std::vector<std::vector<int>> next;
};

struct Function {
    std::string name;
    std::string file;
    int line = 0;
    /// As they stand in the source, signature included; those inside macros do not count.
    std::vector<std::string> keywords;
    /// A hash of the compiled code and of the initial values that it uses.
    std::string fingerprint;
    std::vector<FlowNode> flow;
    int last_line = 0;
    /// Of a whole program: those of Description::globals that it names, and those of them that it
    /// assigns to or takes the address of.
    std::vector<int> globals;
    std::vector<int> written_globals;
};

/// A line that holds code.
struct SourceLine {
    /// In Description::files.
    int file = 0;
    int line = 0;
    int function = 0;
};

/// A small fault that can be switched on at run time.
struct Mutant {
    int function = 0;
    int line = 0;
    int column = 0;
    std::string before;
    /// Empty where an assignment or a call is left out.
    std::string after;
    /// From 1, among all that the program could have, so that it is the same in every sample.
    std::uint32_t id = 0;
};

/// Which mutants a build holds: a random sample of at most `count`.
struct MutantSample {
    std::uint64_t count = UINT64_MAX;
    std::uint64_t seed = 0;
    /// Indices of functions, ascending. Empty for all.
    std::vector<int> functions;
};

/// Something a subject does whose effects cannot be checked.
struct ForeignUse {
    std::string name;
    std::string file;
    int line = 0;
};

/// Literals of the code, sorted, as likely values of inputs.
struct Constants {
    std::vector<std::int64_t> integers;
    std::vector<double> reals;
    std::vector<std::vector<std::uint8_t>> texts;
};

/// What the instrumenter learns about the functions that the tested one can reach.
struct Description {
    Signature signature;
    /// The tested function first, then in source order.
    std::vector<Function> functions;
    /// Those of one function stand together.
    std::vector<Condition> conditions;
    Constants constants;
    /// Every file read, except the system's headers. The sites of findings index this.
    std::vector<std::string> files;
    /// If there is any, the subject runs in the sandbox.
    std::vector<ForeignUse> foreign;
    /// Its inputs must then be blocks of the heap.
    bool frees_memory = false;
    /// Set instead of the above if the sources do not define the function asked for.
    std::string missing_function;
    std::vector<std::string> defined_functions;
    /// Of a whole program, as far as its flavour has them. Lines are sorted by file and number.
    std::vector<std::string> globals;
    std::vector<SourceLine> lines;
    std::vector<Mutant> mutants;

    /// Each function has a feature bit for being entered. Those of the keywords start at the next
    /// word, in the order of the functions.
    std::size_t first_keyword_bit() const { return (functions.size() + 63) / 64 * 64; }
    std::size_t feature_words() const;
};

/// What a whole program records besides outcomes, functions and steps.
enum class Flavour {
    /// Distances, keywords and calls
    search,
    lines,
    /// Mutants and steps alone
    mutants,
};

/// A call of the compiler that a program's own build made.
struct Compilation {
    std::string folder;
    std::string source;
    std::vector<std::string> flags;
    /// The project's shared library that it went into. Empty for the executable.
    std::string library;
};

/// What sbstlab-instrument is asked to do. Without a driver it only describes.
struct InstrumentRequest {
    std::vector<std::string> sources;
    std::vector<std::string> flags;
    std::string function;
    std::string setup;
    /// C that defines sbst_driver, to be appended to the source of the tested function.
    std::string driver;
    int driver_source = 0;
    /// Values of the runtime's constants, by name.
    std::map<std::string, std::uint64_t> constants;
    std::vector<std::uint32_t> path_table;
    /// Per outcome, how far ahead the next row always is. 0 in functions with loops.
    std::vector<std::uint32_t> path_strides;
    /// Each function's first row.
    std::vector<std::uint32_t> path_starts;
    /// Receives description.json and, given a driver, detailed.bc and, if it pays, lean.bc.
    std::string output;

    /// A whole program has these in place of all above but `output`, which then receives
    /// description.json, program.bc and server.o. File names are made relative to `root`.
    std::vector<Compilation> compilations;
    std::string root;
    Flavour flavour = Flavour::search;
    MutantSample mutants;
};

/// Of the instrumenter's and the runtime's sources, and of Clang's version.
extern const char* const instrumenter_digest;

std::string to_json_text(const Description& description);
std::string to_json_text(const InstrumentRequest& request);
Description parse_description(const std::string& json);
InstrumentRequest parse_instrument_request(const std::string& json);

}  // namespace sbstlab
