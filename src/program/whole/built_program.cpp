#include "program/whole/built_program.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/process.hpp"
#include "probe/server/shared.h"
#include "program/whole/project.hpp"
#include "release/release.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

void check_program(const ProgramCode& code, const Description& description) {
    if (!description.missing_function.empty()) {
        throw InputError(code.where, fmt::format("the version '{}' has no `main` in the C that is "
                                                 "linked into its executable",
                                                 code.name));
    }
    const std::size_t keywords = 64 * description.feature_words();
    if (std::max({description.conditions.size(), description.lines.size(),
                  description.mutants.size(), keywords}) >= SBST_MOST_UNITS) {
        throw InputError(code.where,
                         fmt::format("a program may have {} conditions, keywords, lines or mutants",
                                     +SBST_MOST_UNITS));
    }
}

void instrument_project(const ProgramCode& code, const Project& project, InstrumentRequest request,
                        const Environment& environment) {
    const fs::path folder = request.output;
    const auto run = [&](std::vector<std::string> words, const fs::path& where,
                         const char* failure) {
        const CommandResult result = run_command(std::move(words), where);
        if (result.exit_code == 0) return;
        write_file(folder / "build.log", result.output);
        throw InputError(
            code.where,
            fmt::format("the version '{}' builds, but {}:\n{}The whole log is {}", code.name,
                        failure, result.output.substr(0, 2000), (folder / "build.log").string()));
    };
    Recipe recipe = read_recipe(project.wrapper_folder, project.executable);
    request.compilations = std::move(recipe.compilations);
    request.root = project.sources;
    // Outputs must not show where the cache is.
    request.flags = {"-fmacro-prefix-map=" + request.root + "/="};
    write_file(folder / "request.json", to_json_text(request));
    run({fs::absolute(environment.tools / "sbstlab-instrument"), folder / "request.json"}, folder,
        "cannot be instrumented");
    check_program(code, parse_description(read_file(folder / "description.json")));

    // The bitcode has had its passes. The server comes second, so that its code follows all other.
    std::vector<std::string> words{SBSTLAB_CLANG, folder / "program.bc", folder / "server.o"};
    words.insert(words.end(), recipe.link_arguments.begin(), recipe.link_arguments.end());
    words.insert(words.end(),
                 {"-w", "-O1", "-Xclang", "-disable-llvm-passes", "-ffp-contract=off", "-fno-pic",
                  "-no-pie", "-Wl,-z,now", "-Wl,--gc-sections", "-o", folder / "executable"});
    run(std::move(words), recipe.link_folder, "does not link with its probes");
    fs::remove(folder / "program.bc");
    fs::remove(folder / "server.o");
}

}  // namespace

BuiltProgram BuiltProgram::load(const fs::path& folder) {
    return {read_file(folder / "digest"), parse_description(read_file(folder / "description.json")),
            read_file(folder / "executable")};
}

void BuiltProgram::save(const fs::path& folder) const {
    write_file(folder / "executable", executable);
    write_file(folder / "description.json", to_json_text(description));
    write_file(folder / "digest", digest);
}

BuiltProgram build_program(const ProgramCode& code, Flavour flavour, const Environment& environment,
                           const MutantSample& mutants) {
    const Project project = build_project(code, environment);
    InstrumentRequest request{.function = "main", .flavour = flavour, .mutants = mutants};
    const std::string digest =
        Digest(project.digest).add(instrumenter_digest).add(to_json_text(request)).hex();
    const fs::path folder = fs::absolute(environment.cache) / "programs" / digest;
    request.output = folder;
    fill_once(folder, [&] {
        instrument_project(code, project, request, environment);
        write_file(folder / "digest", digest);
    });
    BuiltProgram built = BuiltProgram::load(folder);
    built.sources = project.sources;
    built.plain_executable = launcher_of(project.executable);
    built.instrumented_executable = folder / "executable";
    return built;
}

}  // namespace sbstlab
