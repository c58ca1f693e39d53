#include "measure/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "core/table.hpp"
#include "program/driver.hpp"

namespace sbstlab::measure {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view results_mark = "-- sbstlab: the call returned --";
constexpr int deepest_pointer = 4;

constexpr const char* printing_prototypes = R"(
#define sbst_word sbst_input_word
long sbst_room(const volatile void *, unsigned long, long);
int sbst_name(int, const char *, long);
void tested_setup(void);
void sbst_begin_results(void);
void sbst_begin(char);
void sbst_put(const char *, ...);
int sbst_put_text(const volatile void *, long, int);
)";

/// Writes C that prints a value. In it, `sbst_at` is the size of the value's name. Each struct
/// gets a function, since it may point to its own kind.
class ValuePrinter {
public:
    explicit ValuePrinter(const std::vector<CType>& types) : types_(types) {}

    /// `like` is an expression of the same type that is valid outside functions.
    std::string named(const std::string& suffix, int type, const std::string& value,
                      const std::string& like, const std::string& index = "0") {
        return fmt::format(
            "{{ int sbst_was = sbst_at; {{ int sbst_at = sbst_name(sbst_was, \"{}\", {});\n{}}} "
            "}}\n",
            suffix, index, print(type, value, like));
    }

    std::string functions() const { return declarations_ + definitions_; }

private:
    static bool is_number(const CType& type) {
        return type.kind == CType::Kind::integer || type.kind == CType::Kind::real;
    }

    static std::string put_number(const CType& type, const std::string& value) {
        if (type.kind == CType::Kind::real) {
            return fmt::format("sbst_put(\"%.{}g\", (double){});\n", type.bits == 32 ? 9 : 17,
                               value);
        }
        std::string text;
        for (const auto& [name, number] : type.enumerators)
            text +=
                fmt::format("if ((long){} == {}) sbst_put(\"{}\"); else\n", value, number, name);
        return text +
               fmt::format("sbst_put(\"%l{}\", (long){});\n", type.is_signed ? 'd' : 'u', value);
    }

    static char kind_of(const CType& type) {
        using enum Result::Kind;
        if (type.kind == CType::Kind::real)
            return static_cast<char>(type.bits == 32 ? single : real);
        return static_cast<char>(integer);
    }

    std::string print(int index, const std::string& value, const std::string& like) {
        const CType& type = types_[index];
        if (is_number(type))
            return fmt::format("sbst_begin('{}');\n{}", kind_of(type), put_number(type, value));
        if (type.kind == CType::Kind::record) return record(index, "&" + value, like, ".");
        if (type.kind == CType::Kind::array)
            return elements(type.element, value, like, std::to_string(type.length));
        if (type.kind != CType::Kind::pointer) return "";
        const CType& element = types_[type.element];
        std::string presence =
            fmt::format("sbst_begin('p'); sbst_put({} ? \"not null\" : \"null\");\n", value);
        if (element.kind == CType::Kind::opaque || element.kind == CType::Kind::nothing)
            return presence;
        // Without a block to tell, a string ends by itself, and a struct stands alone.
        const int unknown = element.is_character ? -1 : element.kind == CType::Kind::record ? 1 : 0;
        return fmt::format(
            "{{ long sbst_count = sbst_depth < {} ? sbst_room({}, sizeof *{}, {}) : 0;\n"
            "if (sbst_count == 0 || {:d}) {{ {} }}\nif (sbst_count != 0) {{ {} }} }}\n",
            deepest_pointer, value, value, unknown, !is_number(element), presence,
            elements(type.element, value, like, "sbst_count"));
    }

    std::string elements(int index, const std::string& array, const std::string& like,
                         const std::string& count) {
        const CType& type = types_[index];
        const std::string counter = fmt::format("sbst_i{}", counters_++);
        const std::string loop =
            fmt::format("for (long {0} = 0, {0}n = {1}; {0} < {0}n; ++{0})\n", counter, count);
        const std::string element = fmt::format("{}[{}]", array, counter);
        if (is_number(type)) {
            const std::string text =
                type.is_character ? fmt::format("if (!sbst_put_text({}, {}, 0))\n", array, count)
                                  : "";
            return fmt::format("{}{{ sbst_begin('{}');\n{}{{ if ({}) sbst_put(\" \");\n{}}} }}\n",
                               text, static_cast<char>(std::toupper(kind_of(type))), loop, counter,
                               put_number(type, element));
        }
        std::string text = loop + named("[%ld]", index, element, like + "[0]", counter);
        if (type.kind != CType::Kind::record || count != "sbst_count") return text;
        return fmt::format("if (sbst_count == 1) {{ {} }} else {}",
                           record(index, array, like + "[0]", "->"), text);
    }

    std::string record(int index, const std::string& address, const std::string& like,
                       const char* separator) {
        if (written_.insert(index).second) {
            const std::string head = fmt::format(
                "static void sbst_print{0}(const volatile sbst_type{0} *sbst_it, int sbst_at, int "
                "sbst_depth)",
                index);
            declarations_ +=
                fmt::format("typedef __typeof__({}) sbst_type{};\n{};\n", like, index, head);
            std::string body;
            for (const CType::Field& field : types_[index].fields) {
                body += named(field.name, field.type, "sbst_it->" + field.name,
                              fmt::format("((sbst_type{} *)0)->{}", index, field.name));
            }
            definitions_ += fmt::format("{} {{\n{}}}\n", head, body);
        }
        return fmt::format("sbst_print{}({}, sbst_name(sbst_at, \"{}\", 0), sbst_depth + 1);\n",
                           index, address, separator);
    }

    const std::vector<CType>& types_;
    std::set<int> written_;
    std::string declarations_;
    std::string definitions_;
    int counters_ = 0;
};

std::string write_caller(const Version& version, const Manifest& manifest,
                         const Manifest::Code& code) {
    const Signature& signature = version.description().signature;
    ValuePrinter printer(signature.types);
    std::string printing = "int sbst_at = 0, sbst_depth = 0;\nsbst_begin_results();\n";
    const auto print = [&](const std::string& name, int type, const std::string& variable) {
        printing +=
            printer.named(name, type, variable,
                          fmt::format("(*(__typeof__({}) *)0)", signature.types[type].spelling));
    };
    print(result_name(signature), signature.result, "sbst_result");
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
        const auto& [name, type] = signature.parameters[i];
        const CType& pointer = signature.types[type];
        if (pointer.kind == CType::Kind::pointer && !signature.types[pointer.element].is_constant)
            print(name, type, fmt::format("sbst_{}", i));
    }
    const std::string setup = manifest.setup ? "tested_setup();\n" : "";
    const std::string folder = working_folder(version, manifest);
    const std::vector<int> letters(folder.c_str(), folder.c_str() + folder.size() + 1);
    return fmt::format(
        "{}{}const char sbst_folder[] = {{{}}};\nunsigned long sbst_input[{}];\n"
        "const unsigned long sbst_input_bytes = sizeof sbst_input;\n{}",
        printing_prototypes, printer.functions(), fmt::join(letters, ", "),
        version.genome_width() + 1,
        write_driver(version.inputs(), code.function.text(), true, {setup, printing}));
}

}  // namespace

std::vector<std::string> with_paths_from(const fs::path& folder, std::vector<std::string> words) {
    bool is_path = false;
    for (std::string& word : words) {
        const bool is_joined =
            word.size() > 2 && (word.starts_with("-I") || word.starts_with("-L"));
        if (is_joined) word = word.substr(0, 2) + (folder / word.substr(2)).string();
        if (is_path || (!word.starts_with('-') && exists(folder / word))) word = folder / word;
        is_path = word == "-I" || word == "-L";
    }
    return words;
}

std::string setup_caller(const Manifest& manifest) {
    if (!manifest.setup) return "";
    return fmt::format("void tested_setup(void) {{ {}(); }}", manifest.setup->text());
}

std::string working_folder(const Version& version, const Manifest& manifest) {
    if (version.description().foreign.empty() || manifest.has_scratch) return "";
    return canonical(manifest.folder).string();
}

ProgramCode harness_code(const Version& version, const Manifest& manifest,
                         const Manifest::Code& code, const Environment& environment) {
    const fs::path home = canonical(manifest.folder);
    // The sources stay where they are, so the digest stands in for them in the build's cache key.
    std::vector<std::string> texts{fmt::format("/* {} */\n#define SBST_RESULTS_MARK \"{}\"\n{}",
                                               version.built().digest, results_mark, harness_main)};
    for (const Value& source : code.sources.one_or_many())
        texts.push_back(fmt::format("#include \"{}\"\n", (home / source.text()).string()));
    const Signature& signature = version.description().signature;
    texts[1 + signature.source] += write_caller(version, manifest, code);
    texts[1 + signature.setup_source] += setup_caller(manifest);

    Digest digest;
    for (const std::string& text : texts) digest.add(text);
    ProgramCode program{.name = code.function.text(),
                        .where = code.sources.location(),
                        .folders = {environment.cache / "harnesses" / digest.hex()},
                        .cflags = with_paths_from(home, code.cflags),
                        .libs = with_paths_from(home, manifest.libs)};
    for (const std::string& text : texts) {
        program.sources.push_back(fmt::format("{}_{}.c", harness_prefix, program.sources.size()));
        write_file(program.folders[0] / program.sources.back(), text);
    }
    program.cflags.insert(program.cflags.end(), function_flags.begin(), function_flags.end());
    for (const char* name : {"malloc", "calloc", "realloc", "free"})
        program.cflags.push_back(fmt::format("-D{0}=sbst_{0}", name));
    program.libs.emplace_back("-lm");
    return program;
}

Surroundings harness_surroundings(const Manifest& manifest) {
    // Printing takes steps and memory too. What passes the subject's own limits is found before.
    return {.name = manifest.current.function.text(),
            .readable = {canonical(manifest.folder)},
            .step_limit = 2 * manifest.step_limit + 10'000'000,
            .heap_megabytes = 2 * manifest.heap_megabytes + 16};
}

std::string harness_input(std::span<const Word> genome) {
    return std::string(sizeof(Word), '\0')
        .append(reinterpret_cast<const char*>(genome.data()), genome.size_bytes());
}

void change_filler(std::string& input) { input[0] = '\xA5'; }

bool take_printed_values(std::string& output, Results& values) {
    const std::size_t mark = output.rfind(results_mark);
    if (mark == std::string::npos || mark == 0) return false;
    for (const std::string_view line : split_lines(std::string_view(output).substr(mark))) {
        const std::size_t tab = line.find('\t');
        if (tab == std::string_view::npos || tab == 0) continue;
        values[std::string(line.substr(1, tab - 1))] = {static_cast<Result::Kind>(line[0]),
                                                        std::string(line.substr(tab + 1))};
    }
    output.resize(mark - 1);
    return true;
}

std::string result_name(const Signature& signature) {
    std::string name = "result";
    while (std::ranges::count(signature.parameters, name, &CType::Field::name) > 0)
        name.insert(0, "returned_");
    return name;
}

}  // namespace sbstlab::measure
