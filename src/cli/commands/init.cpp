#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "core/files.hpp"
#include "core/process.hpp"
#include "core/registry.hpp"
#include "program/builder.hpp"
#include "program/inputs.hpp"
#include "runner/log.hpp"
#include "runner/shell.hpp"
#include "spec/document.hpp"
#include "spec/schema.hpp"

namespace sbstlab::cli {
namespace {

constexpr const char* schema_file = "sbstlab.schema.json";

void require_free(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (exists(symlink_status(path, unreadable))) {
        throw InputError({path}, "it exists already, and init replaces nothing");
    }
}

int write_starter_spec(const Arguments& arguments) {
    for (const char* option : {"function", "cflags"}) {
        if (arguments.has(option)) throw InputError(fmt::format("--{} needs a C file", option));
    }
    if (arguments.operands.size() > 1) throw InputError("name one study, or only C files");
    const std::string typed = arguments.operands.empty() ? "generation" : arguments.operands[0];
    if (typed.find_first_of("./") != std::string::npos) {
        throw InputError(fmt::format("'{}' is neither a study nor a .c file", typed));
    }
    const Study& study = find_study(Value::scalar({}, "", typed));
    const auto out = arguments.find("out");
    const std::filesystem::path path = out ? out->text() : "spec.yaml";
    if (!path.has_filename()) out->fail("names no file");
    require_free(path);
    const std::string starter =
        read_file(shared_files() / "configs" / "starters" / (study.name + ".yaml"));
    write_file(absolute(path).replace_filename(schema_file), spec_schema(environment()));
    write_file(absolute(path),
               fmt::format("# yaml-language-server: $schema={}\n{}", schema_file, starter));
    log_line("wrote {}, and {} for editors; try `{}`", path.string(), schema_file,
             shell_line({"sbstlab", "run", path}));
    return exit_done;
}

/// The one besides main. Asked for none, the instrumenter says which functions there are.
std::string only_function(const Manifest& manifest) {
    const ScratchFolder scratch(environment().cache);
    const auto request = scratch.path() / "request.json";
    write_file(request,
               to_json_text(InstrumentRequest{.sources = read_words(manifest.current.sources),
                                              .flags = manifest.current.cflags,
                                              .output = scratch.path()}));
    const auto result =
        run_command({environment().tools / "sbstlab-instrument", request}, manifest.folder);
    if (result.exit_code != 0) throw InputError("the C does not compile:\n" + result.output);
    auto names =
        parse_description(read_file(scratch.path() / "description.json")).defined_functions;
    std::erase(names, "main");
    if (names.size() == 1) return names[0];
    throw InputError(names.empty() ? "the sources define no function to test"
                                   : fmt::format("choose the function to test with --function: {}",
                                                 fmt::join(names, ", ")));
}

/// As a manifest would give it, if it is a number or an array of them.
std::string describe_input(const Input& input) {
    const auto range = [](const Input& of) {
        return fmt::format("[{}, {}]", show_number(of.number.domain().low, *of.type),
                           show_number(of.number.domain().high, *of.type));
    };
    if (input.kind == Input::Kind::scalar && input.number.domain().listed.empty())
        return range(input);
    if (input.kind != Input::Kind::pointer || input.is_output || input.is_single) return "";
    return fmt::format("{{length: [{:.0f}, {:.0f}]}}", input.number.domain().low,
                       input.number.domain().high);
}

std::string input_comments(const Manifest& manifest) {
    const Builder builder(manifest, manifest.current, environment());
    std::string lines;
    try {
        const InputModel model =
            read_inputs(builder.outline().signature, manifest.current.inputs, false);
        for (const Input& input : model.parameters) {
            const std::string text = describe_input(input);
            if (!text.empty()) lines += fmt::format("#   {}: {}\n", input.name, text);
        }
    } catch (const InputError& error) {
        log_line("warning: the manifest needs `inputs` before it can run: {}", error.what());
    }
    return lines.empty()
               ? ""
               : "# inputs:   # the defaults; narrower ones make a search quicker\n" + lines;
}

int write_manifest(const Arguments& arguments) {
    if (arguments.has("out")) throw InputError("a manifest is written beside the first C file");
    const auto shown = std::filesystem::path(arguments.operands[0]).parent_path();
    const auto folder = std::filesystem::current_path() / shown;
    require_free(shown / manifest_name);
    std::vector<Value> sources;
    for (const std::filesystem::path source : arguments.operands) {
        if (!is_regular_file(source)) throw InputError("there is no file " + source.string());
        const auto name = relative(absolute(source).parent_path(), folder) / source.filename();
        sources.push_back(Value::scalar({}, "sources", name.lexically_normal()));
    }
    const auto cflags = arguments.find("cflags");
    Manifest manifest{folder, folder};
    Manifest::Code& code = manifest.current;
    code = {{}, Value::list({}, "sources", sources), read_words(cflags)};
    const auto chosen = arguments.find("function");
    code.function = chosen ? *chosen : Value::scalar({}, "function", only_function(manifest));

    Value document = with_text(Value::map({}, "", {}), "kind", "function");
    document = with_entry(with_entry(document, "function", code.function), "sources", code.sources);
    if (cflags) document = with_entry(document, "cflags", *cflags);
    write_file(folder / manifest_name, to_yaml(document) + input_comments(manifest));
    log_line("wrote {}; `{}` shows its inputs and targets", (shown / manifest_name).string(),
             shell_line({"sbstlab", "analyze", shown.is_absolute() ? shown : "." / shown}));
    return exit_done;
}

int initialise(const Arguments& arguments) {
    const auto is_c = [](const std::string& operand) { return operand.ends_with(".c"); };
    const bool has_c = !arguments.operands.empty() && std::ranges::all_of(arguments.operands, is_c);
    return has_c ? write_manifest(arguments) : write_starter_spec(arguments);
}

const CommandRegistration init_registration(
    {"init",
     "[STUDY|FILE.c...]",
     "Writes a starter spec for a study, or a subject.yaml beside C files.",
     {{"out", "FILE", "The spec's path. Default: spec.yaml."},
      {"function", "NAME", "The C function to test, if there are several."},
      {"cflags", "FLAGS", "For the compiler, as from the folder of the first C file."}},
     initialise});

}  // namespace
}  // namespace sbstlab::cli
