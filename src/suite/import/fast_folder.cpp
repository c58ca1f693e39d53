#include <fmt/format.h>

#include "core/table.hpp"
#include "suite/import/reading.hpp"
#include "suite/line_files.hpp"

namespace sbstlab::suites {
namespace {

/// FAST pickles a dictionary of lists of integers in the text protocol. Nothing else is read, so
/// that no file can run code, as it could through Python.
std::map<std::int64_t, std::vector<std::int64_t>> read_pickled_lists(
    const std::filesystem::path& path) {
    const std::string text = read_text(path);
    std::map<std::int64_t, std::vector<std::int64_t>> lists;
    std::vector<std::int64_t>* open_list = nullptr;
    std::int64_t number = 0;
    Location where{path.string()};
    for (std::string_view line : split_lines(text)) {
        ++where.line;
        for (; !line.empty() && line[0] != 'p' && line[0] != 'I'; line.remove_prefix(1)) {
            if (line[0] == '.') return lists;
            if (line[0] == 'l') {
                open_list = &lists[number];
            } else if (line[0] == 'a' && open_list != nullptr) {
                open_list->push_back(number);
            } else if (line[0] != '(' && line[0] != 'd' && line[0] != 's') {
                throw InputError(
                    where, "expected a dictionary of lists of integers, pickled with protocol 0");
            }
        }
        if (line.starts_with('I')) number = whole_number(line.substr(1), where);
    }
    throw InputError(where, "the pickle ends early");
}

/// The C subjects list each test's faults, and the Java ones each fault's tests.
void add_fast_faults(const std::filesystem::path& path, Draft& draft) {
    const bool by_test = path.filename() == "fault_matrix_key_tc.pickle";
    draft.stems.insert("faults");
    for (const auto& [key, values] : read_pickled_lists(path)) {
        for (const std::int64_t value : values) {
            const auto [test, fault] = by_test ? std::pair(key, value) : std::pair(value, key);
            if (test < 1 || test > std::ssize(draft.tests)) {
                throw InputError({path.string()},
                                 fmt::format("it names test {} of {}", test, draft.tests.size()));
            }
            draft.tests[test - 1].ids["faults"].push_back(fault);
        }
    }
}

}  // namespace

Draft import_fast(const ImportRequest& request) {
    const auto& folder = only_path(request);
    Draft draft;
    TestCount count;
    for (const auto& file :
         find_files(folder, {"-line.txt", "-branch.txt", "-function.txt", "-bbox.txt"})) {
        const std::string name = file.path.stem();
        const std::string stem = name.substr(name.rfind('-') + 1);
        const std::string text = read_text(file.path);
        const auto lines = split_lines(text);
        if (count.file.empty()) count = {lines.size(), file.path.filename()};
        count.require(file.path, lines.size());
        draft.tests.resize(lines.size());
        if (stem == "bbox" ? !lines.empty() && draft.tests[0].input
                           : !draft.stems.insert(stem).second) {
            throw InputError({folder.string()},
                             "this holds several subjects; name the folder of one");
        }
        for (int i = 0; i < std::ssize(lines); ++i) {
            if (stem == "bbox") {
                draft.tests[i].input = lines[i];
            } else {
                draft.tests[i].ids[stem] = parse_ids(lines[i], {file.path.string(), i + 1});
            }
        }
    }
    for (const char* name : {"fault_matrix_key_tc.pickle", "fault_matrix.pickle"}) {
        if (exists(folder / name)) add_fast_faults(folder / name, draft);
    }
    return draft;
}

}  // namespace sbstlab::suites
