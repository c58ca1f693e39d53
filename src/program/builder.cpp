#include "program/builder.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/size_limit.hpp"
#include "core/table.hpp"

namespace sbstlab {
namespace {

constexpr std::array variant_names{"lean", "detailed"};

}  // namespace

Built Built::load(const std::filesystem::path& folder) {
    Built built{read_file(folder / "digest"),
                parse_description(read_file(folder / "description.json"))};
    for (std::size_t i = 0; i < variant_names.size(); ++i) {
        built.libraries[i] = read_file((folder / variant_names[i]).concat(".so"));
    }
    return built;
}

void Built::save(const std::filesystem::path& folder) const {
    for (std::size_t i = 0; i < variant_names.size(); ++i) {
        write_file((folder / variant_names[i]).concat(".so"), libraries[i]);
    }
    write_file(folder / "description.json", to_json_text(description));
    // Last, because it says that the rest is there.
    write_file(folder / "digest", digest);
}

Builder::Builder(const Manifest& manifest, const Manifest::Code& code,
                 const Environment& environment)
    : manifest_(manifest),
      code_(code),
      tools_(environment.tools),
      cache_(environment.cache / "subjects") {
    basis_.function = code.function.text();
    basis_.setup = manifest.setup ? manifest.setup->text() : "";
    basis_.flags = code.cflags;
    for (const Value& source : code.sources.one_or_many()) {
        within(largest_listing, manifest.file(source));
        basis_.sources.push_back(source.text());
    }
    if (basis_.sources.empty()) code.sources.fail("name at least one C file");

    // Which headers count is known only from an earlier compilation of the same sources.
    const auto file_list = cache_ / (content_digest(basis_.sources).hex() + ".files");
    if (std::filesystem::exists(file_list)) {
        const std::string listed = read_file(file_list);
        const auto lines = split_lines(listed);
        content_ = content_digest({lines.begin(), lines.end()});
        const auto outline = cache_ / (content_.hex() + ".json");
        if (std::filesystem::exists(outline)) outline_ = parse_description(read_file(outline));
    }
    if (outline_.functions.empty()) describe(file_list);
}

Digest Builder::content_digest(const std::vector<std::string>& files) const {
    Digest digest = Digest().add(instrumenter_digest).add(to_json_text(basis_));
    for (const std::string& name : files) {
        const auto path = manifest_.folder / name;
        digest.add(name);
        if (std::filesystem::is_regular_file(path)) digest.add(read_file(path));
    }
    return digest;
}

/// Otherwise the cache would hold one content under the digest of another.
void Builder::require_unchanged(const std::vector<std::string>& files, const Digest& before) const {
    if (content_digest(files) != before)
        code_.sources.fail("they changed while they were compiled; try again");
}

void Builder::describe(const std::filesystem::path& file_list) {
    const ScratchFolder scratch(cache_);
    const Digest sources = content_digest(basis_.sources);
    outline_ = instrument(basis_, scratch.path());
    if (!outline_.missing_function.empty()) {
        const bool is_setup = outline_.missing_function != basis_.function;
        (is_setup ? *manifest_.setup : code_.function)
            .fail(unknown_name(is_setup ? "function without parameters" : "function",
                               outline_.missing_function, outline_.defined_functions));
    }
    content_ = content_digest(outline_.files);
    require_unchanged(basis_.sources, sources);
    write_file(cache_ / (content_.hex() + ".json"), to_json_text(outline_));
    write_file(file_list, fmt::format("{}\n", fmt::join(outline_.files, "\n")));
}

Description Builder::instrument(InstrumentRequest request,
                                const std::filesystem::path& scratch) const {
    request.output = scratch;
    write_file(scratch / "request.json", to_json_text(request));
    const CommandResult result = run_command(
        {std::filesystem::absolute(tools_ / "sbstlab-instrument"), scratch / "request.json"},
        manifest_.folder);
    if (result.exit_code != 0) {
        code_.sources.fail(fmt::format(
            "{} in {}:\n{}",
            result.exit_code <= 2
                ? "the C does not compile"
                : "the compiler crashed, as it does on code nested thousands of levels deep,",
            manifest_.folder.string(), result.output));
    }
    return parse_description(read_file(scratch / "description.json"));
}

std::string Builder::link(const std::filesystem::path& bitcode,
                          const Description& description) const {
    const std::string library = bitcode.string() + ".so";
    std::vector<std::string> words{SBSTLAB_CLANG,
                                   "-O2",
                                   "-ffp-contract=off",
                                   "-fPIC",
                                   "-shared",
                                   "-s",
                                   "-Wl,--no-undefined",
                                   "-Wl,-z,now",
                                   bitcode,
                                   "-o",
                                   library};
    // The sandbox runs in the subject's folder, so relative places of libraries hold there too.
    words.insert(words.end(), {"-Wl,--as-needed", "-Wl,-rpath,."});
    for (const std::string& word : manifest_.libs) {
        words.push_back(word);
        if (word.starts_with("-L"))
            words.insert(words.end(), {"-Xlinker", "-rpath=" + word.substr(2)});
    }
    words.emplace_back("-lm");
    const CommandResult result = run_command(words, manifest_.folder);
    if (result.exit_code == 0) return read_file(library);
    for (const ForeignUse& use : description.foreign) {
        if (result.output.find(fmt::format("`{}'", use.name)) == std::string::npos) continue;
        throw InputError(
            {use.file.empty() ? code_.sources.location().file
                              : (manifest_.folder / use.file).string(),
             use.line},
            fmt::format("{} is not defined; add its file to `sources` or its library to `libs`",
                        use.name));
    }
    code_.sources.fail("the C does not link:\n" + result.output);
}

Built Builder::build(InstrumentRequest request) const {
    request.sources = basis_.sources;
    request.flags = basis_.flags;
    request.function = basis_.function;
    request.setup = basis_.setup;
    Digest digest = Digest(content_).add(to_json_text(request));
    for (const std::string& library : manifest_.libs) {
        digest.add(library);
        if (std::filesystem::is_regular_file(manifest_.folder / library))
            digest.add(read_file(manifest_.folder / library));
    }
    const auto folder = cache_ / digest.hex();
    if (std::filesystem::exists(folder / "digest")) return Built::load(folder);

    const ScratchFolder scratch(cache_);
    Built built{digest.hex(), instrument(std::move(request), scratch.path())};
    require_unchanged(built.description.files, content_);
    tbb::parallel_for(0, 2, [&](int variant) {
        const auto bitcode = (scratch.path() / variant_names[variant]).concat(".bc");
        if (exists(bitcode)) built.libraries[variant] = link(bitcode, built.description);
    });
    auto& [lean, detailed] = built.libraries;
    if (lean.empty()) lean = detailed;
    built.save(folder);
    return built;
}

}  // namespace sbstlab
