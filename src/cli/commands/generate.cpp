// generate and regress: searches whose outcome is tests to keep.

#include <fmt/format.h>

#include "cli/c_subject.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "cycle/regress.hpp"

namespace sbstlab::cli {
namespace {

namespace fs = std::filesystem;
using cycle::Age;
using cycle::Format;

void require_free(const fs::path& file, const Arguments& arguments) {
    if (is_directory(file)) throw InputError({file}, "this is a folder; name a file");
    if (exists(file) && !arguments.has("replace"))
        throw InputError({file}, "this file exists; --replace overwrites it");
}

void save_tests(const fs::path& file, const std::string& text) {
    write_file(file, text);
    if (text.starts_with("#!")) permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

/// Takes back a new file, and the folders made for it, if the command fails.
class Tentative {
public:
    explicit Tentative(const fs::path& file) {
        for (fs::path path = absolute(file); !exists(symlink_status(path));
             path = path.parent_path())
            new_paths_.push_back(path);
    }
    Tentative(const Tentative&) = delete;
    Tentative& operator=(const Tentative&) = delete;
    ~Tentative() {
        std::error_code never_made;
        for (const fs::path& path : new_paths_) fs::remove(path, never_made);
    }

    void keep() { new_paths_.clear(); }

private:
    std::vector<fs::path> new_paths_;
};

int generate_tests(const Arguments& arguments) {
    const auto threads = thread_limit(arguments);
    const auto out = arguments.find("out");
    if (out) require_free(out->text(), arguments);
    const auto bed = open_testbed(arguments);
    const fs::path file = out ? out->text() : "tests" + bed->suffix(Format::script);
    const Format format = lower_case(file.extension().string()) == bed->suffix(Format::table)
                              ? Format::table
                              : Format::script;

    const std::vector all(bed->version(Age::current).targets().size(), true);
    const auto suite = cycle::generate_suite(*bed, all, bed->old_tests(Age::current),
                                             search_plan(arguments, *bed));
    const std::string text = bed->write(suite, format, file);
    if (out) {
        save_tests(file, text);
    } else {
        print(text);
    }
    for (const std::string& remark : cycle::remarks_on(*bed, suite))
        fmt::print(stderr, "{}\n", remark);
    fmt::print(stderr, "tests: {}, which cover {}\n", suite.tests.size(), suite.claim);
    return exit_done;
}

int run_cycle(const Arguments& arguments) {
    const auto threads = thread_limit(arguments);
    const auto out = arguments.find("out");
    if (!out) throw InputError("regress needs --out DIR");
    const fs::path folder = out->text();
    if (exists(folder) &&
        (!is_directory(folder) || (!is_empty(folder) && !arguments.has("replace"))))
        throw InputError({folder},
                         "name a new or empty folder; --replace overwrites files in another");
    if (!has_previous_version(arguments))
        throw InputError("regress needs a subject with a `previous` version");

    const fs::path old_tests = folder / "old_tests.csv";
    Tentative made_tests(old_tests);
    const auto bed = open_testbed(arguments, old_tests);
    const cycle::Regression regression = cycle::regress(*bed, search_plan(arguments, *bed), folder);
    made_tests.keep();
    std::vector<std::string> names;
    for (const auto& [name, text] : regression.files) {
        save_tests(folder / name, text);
        names.push_back(name);
    }
    print(regression.summary);
    fmt::print(stderr, "wrote {} in {}\n", fmt::join(names, ", "), folder.string());
    return exit_done;
}

std::vector<Option> with_search_options(Option out) {
    std::vector<Option> options = search_options();
    options.insert(options.begin(), {std::move(out), {"replace", "", "Overwrite what is there."}});
    return options;
}

const CommandRegistration generate_registration(
    {"generate", "SUBJECT",
     "Searches a C subject once, and writes the fewest tests that keep the coverage found.",
     with_search_options(
         {"out", "FILE",
          "In place of standard output. Its suffix can ask for a file of tests, not a script."}),
     generate_tests});
const CommandRegistration regress_registration(
    {"regress", "SUBJECT",
     "Reviews and repairs a C subject's old tests, adds tests for its changes, and compares its "
     "versions.",
     with_search_options({"out", "DIR",
                          "Receives the verdicts, a diff, the new tests and the differences."}),
     run_cycle});

}  // namespace
}  // namespace sbstlab::cli
