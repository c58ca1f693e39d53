#include "generation/program_subject.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "program/changes.hpp"
#include "program/input_text.hpp"
#include "program/whole/built_program.hpp"

namespace sbstlab::generation {
namespace {

namespace fs = std::filesystem;

/// Per function: whether the manifest's `functions` name it, its file, or `changed`.
std::vector<bool> chosen_functions(const std::optional<Value>& given, const Description& now,
                                   const std::optional<BuiltProgram>& before) {
    std::vector<bool> chosen(now.functions.size(), !given);
    for (const Value& item : given ? given->one_or_many() : std::vector<Value>()) {
        const bool means_changed = item.text() == "changed";
        if (means_changed && !before) item.fail("`changed` needs a `previous` version");
        std::vector<bool> named =
            means_changed ? changed_functions(now, before->description) : std::vector<bool>();
        std::set<std::string> known;
        for (std::size_t i = 0; !means_changed && i < now.functions.size(); ++i) {
            const Function& function = now.functions[i];
            named.push_back(function.name == item.text() || function.file == item.text());
            known.insert(fs::path(item.text()).has_extension() ? function.file : function.name);
        }
        if (!means_changed && std::ranges::count(named, true) == 0) {
            const std::string message =
                unknown_name("function or file", item.text(), {known.begin(), known.end()});
            item.fail(message.substr(0, message.find(" Allowed:")) +
                      " (only what main can reach counts)");
        }
        for (std::size_t i = 0; i < named.size(); ++i) chosen[i] = chosen[i] || named[i];
    }
    return chosen;
}

}  // namespace

ProgramSubject::ProgramSubject(ProgramManifest manifest, const Environment& environment)
    : manifest_(std::move(manifest)) {
    const fs::path frozen = manifest_.folder / frozen_folder;
    tests_ = manifest_.is_frozen ? read_program_tests(frozen / "tests") : manifest_.read_tests();
    inputs_ = std::make_shared<ProgramInputs>(manifest_.inputs, tests_);
    BuiltProgram now;
    std::optional<BuiltProgram> before;
    if (manifest_.is_frozen) {
        now = BuiltProgram::load(frozen / "current");
        if (fs::exists(frozen / "previous")) before = BuiltProgram::load(frozen / "previous");
        change_rate_ = parse_real(read_file(frozen / "change_rate")).value_or(not_applicable);
    } else {
        open_both([&] { now = build_program(manifest_.current, Flavour::search, environment); },
                  [&] {
                      if (manifest_.previous)
                          before = build_program(*manifest_.previous, Flavour::search, environment);
                  });
        if (before)
            change_rate_ = change_rate_by_file({before->sources, before->description},
                                               {now.sources, now.description});
    }

    const Surroundings& given = manifest_.surroundings;
    const std::vector<bool> chosen = chosen_functions(manifest_.functions, now.description, before);
    digest_.add(now.digest).add(before ? before->digest : "").add(inputs_->digest());
    digest_.add(fmt::format("{} {} {} {} {} {} {} {}", fmt::join(chosen, ""), given.name,
                            fmt::join(given.variables, "\n"), fmt::join(given.readable, "\n"),
                            given.step_limit, given.heap_megabytes, given.output_megabytes,
                            given.seconds));
    current_ = std::make_unique<Version>(std::move(now), inputs_, given, chosen);
    if (!before) return;
    const std::vector<bool> all(before->description.functions.size(), true);
    previous_ = std::make_unique<Version>(std::move(*before), inputs_, given, all);
}

void ProgramSubject::freeze(const fs::path& folder) const {
    for (const auto& [name, path] : manifest_.documents) write_file(folder / name, read_file(path));
    // A folder in SIR's layout has no manifest, and sets nothing but the name.
    if (manifest_.documents.empty())
        write_file(folder / manifest_name, fmt::format("kind: program\nname: {}\n",
                                                       json_string(manifest_.surroundings.name)));
    const fs::path frozen = folder / frozen_folder;
    write_file(frozen / "tests", write_program_tests(tests_));
    write_file(frozen / "change_rate", fmt::to_string(change_rate_));
    for (const auto& [name, version] :
         {std::pair{"current", current_.get()}, {"previous", previous_.get()}}) {
        if (version == nullptr) continue;
        const Built& built = version->built();
        BuiltProgram{built.digest, built.description, built.libraries[0]}.save(frozen / name);
    }
}

OldTests ProgramSubject::make_old_tests(const Run&) const {
    return {tests_.size(), genomes(), genomes()};
}

}  // namespace sbstlab::generation
