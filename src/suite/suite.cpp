#include "suite/suite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/table.hpp"
#include "core/text.hpp"
#include "suite/tsv.hpp"

namespace sbstlab::suites {
namespace {

constexpr std::array finest_first{"line", "statement", "class", "branch", "method", "function"};
constexpr std::array other_text_files{"faults",  "costs",  "inputs",  "changed", "weights",
                                      "history", "readme", "license", "notes",   "cmakelists"};
constexpr std::size_t shingle_length = 5;
/// In a suite of names alone each test covers a unit of its own, so none stands in for another.
constexpr std::string_view own_unit = "itself";

/// Python 2's hash of a string. With it, `fast` gives inputs the signatures that its paper did.
UnitId shingle_id(std::string_view shingle) {
    UnitId id = static_cast<UnitId>(static_cast<unsigned char>(shingle[0])) << 7;
    for (const unsigned char byte : shingle) id = id * 1000003 ^ byte;
    return id ^ shingle.size();
}

Matrix shingles_of(const std::vector<std::string>& inputs) {
    MatrixBuilder builder;
    for (const std::string_view input : inputs) {
        // An input shorter than a shingle is one itself.
        const std::size_t length = std::min(shingle_length, input.size());
        for (std::size_t at = 0; length > 0 && at + length <= input.size(); ++at) {
            builder.add(shingle_id(input.substr(at, length)));
        }
        builder.end_test();
    }
    return std::move(builder).build();
}

/// Notepad and Excel add .txt to the name that they are given.
std::string meant_name(const std::filesystem::path& file) {
    const std::filesystem::path name = lower_case(file.native());
    const std::string stem = name.stem();
    if (name.extension() != ".txt") return name;
    if (stem == "tests" || stem == "locations") return stem + ".tsv";
    const bool doubled = stem.ends_with(".txt") || stem.ends_with(".tsv") || stem == "change.diff";
    return doubled ? stem : name.string();
}

template <class Item>
std::vector<Item> items_at(const std::vector<Item>& items, const Order& tests) {
    std::vector<Item> chosen;
    if (items.empty()) return chosen;
    chosen.reserve(tests.size());
    for (const TestIndex test : tests) chosen.push_back(items[test]);
    return chosen;
}

}  // namespace

std::vector<std::string> units_in(const std::map<std::string, std::filesystem::path>& files) {
    std::vector<std::string> units;
    for (const auto& [name, path] : files) {
        if (is_coverage_file(name)) units.push_back(name.substr(0, name.find('.')));
    }
    std::ranges::stable_sort(units, {}, [](const std::string& unit) {
        return std::ranges::find(finest_first, unit) - finest_first.begin();
    });
    if (files.contains("inputs.txt")) units.emplace_back("inputs");
    if (units.empty() && files.contains("tests.tsv")) units.emplace_back(own_unit);
    return units;
}

bool is_coverage_file(const std::string& name) {
    const std::string stem = name.substr(0, name.find('.'));
    return !stem.empty() && name == stem + ".txt" &&
           std::ranges::find(other_text_files, stem) == other_text_files.end();
}

std::map<std::string, std::filesystem::path> suite_files(const std::filesystem::path& folder) {
    std::error_code error;
    const std::filesystem::directory_iterator entries(folder, error);
    if (error) throw InputError({folder.string()}, "cannot read the folder: " + error.message());
    std::map<std::string, std::filesystem::path> files;
    for (const auto& entry : entries) {
        const std::string name = meant_name(entry.path().filename());
        const bool ours = name.ends_with(".txt") || name.ends_with(".tsv") || name == "change.diff";
        if (!ours || name.starts_with('.') || entry.is_directory()) continue;
        if (const auto [other, fresh] = files.emplace(name, entry.path()); !fresh) {
            throw InputError({entry.path().string()},
                             fmt::format("this file stands for the same as {}; remove one",
                                         other->second.filename().string()));
        }
    }
    return files;
}

Suite::Suite(const std::filesystem::path& folder, const std::string& unit)
    : folder_(folder), files_(suite_files(folder)), units_(units_in(files_)) {
    if (units_.empty() && exists(folder / "subject.yaml")) {
        throw InputError({folder.string()},
                         "this is code and no suite; `sbstlab measure` makes one of it");
    }
    if (units_.empty()) {
        throw InputError(
            {folder.string()},
            "a suite needs a coverage file such as line.txt, or inputs.txt or tests.tsv");
    }
    for (const auto& [name, path] : files_) {
        if (name != "inputs.txt") require_text(path);
    }
    default_unit_ = unit.empty() ? first_unit() : find_unit(unit);
    count_tests();
    faults();
}

Suite::Suite(const Suite& pool, Order tests)
    : folder_(pool.folder_),
      files_(pool.files_),
      units_(pool.units_),
      default_unit_(pool.default_unit_),
      count_{tests.size(), {}},
      costs_(items_at(pool.costs_, tests)),
      pool_(&pool),
      drawn_(std::move(tests)) {}

void Suite::count_tests() {
    // Any line of inputs.txt could be an input, so it tells the number only if nothing else does.
    const std::string& unit = default_unit_ == "inputs" ? first_unit() : default_unit_;
    const auto names = find_file("tests.tsv");
    const auto costs = find_file("costs.txt");
    if (costs) costs_ = read_costs(*costs);
    const auto path = find_file(unit + ".txt").value_or(names.value_or(""));
    std::optional<IdLines> lines;
    count_.file = path.filename();
    if (unit == "inputs") {
        count_.tests = split_lines(read_text(path)).size();
    } else if (files_.contains(unit + ".txt")) {
        count_.tests = lines.emplace(path).size();
    } else {
        count_.tests = read_names(path, costs ? std::optional(costs_.size()) : std::nullopt).size();
    }
    if (count_.tests == 0) throw InputError({path.string(), 1}, "the suite has no tests");

    if (names) names_ = read_names(*names, costs ? costs_.size() : count_.tests);
    const std::size_t listed = names ? names_.size() : costs_.size();
    count_.confirmed = listed > 0 && lines && lines->trim_to(listed);
    if (count_.confirmed) count_.tests = listed;
    if (names) count_.require(*names, names_.size());
    if (costs) count_.require(*costs, costs_.size());
    if (!lines) return;
    if (!count_.confirmed) lines->require_clear_start();
    matrices_.get(unit, [&] { return lines->parse(); });
}

std::optional<std::filesystem::path> Suite::find_file(const std::string& name) const {
    const auto found = files_.find(name);
    return found == files_.end() ? std::nullopt : std::optional(found->second);
}

std::filesystem::path Suite::file(const std::string& name, std::string_view purpose) const {
    if (const auto path = find_file(name)) return *path;
    throw InputError({folder_.string()}, fmt::format("{} needs {}", purpose, name));
}

std::string Suite::label(TestIndex test) const {
    if (pool_ != nullptr) return pool_->label(drawn_[test]);
    return names_.empty() ? std::to_string(test + 1) : names_[test];
}

const std::string& Suite::find_unit(const std::string& unit) const {
    const auto found = std::ranges::find(units_, lower_case(unit));
    if (found == units_.end()) {
        throw InputError({folder_.string()}, unknown_name("unit", unit, units_));
    }
    return *found;
}

std::optional<std::filesystem::path> Suite::find_unit_file(const std::string& unit,
                                                           const std::string& kind) const {
    const auto own = find_file(fmt::format("{}.{}.txt", unit, kind));
    return own || unit != first_unit() ? own : find_file(kind + ".txt");
}

const Matrix& Suite::matrix(const std::string& stem) const {
    return *matrices_.get(stem, [&] {
        if (pool_ != nullptr) return pool_->matrix(stem).of_tests(drawn_);
        if (stem == "inputs") return shingles_of(inputs());
        if (const auto path = find_file(stem + ".txt")) return read_matrix(*path, count_);
        MatrixBuilder builder;
        for (UnitId line = 1; line <= size(); ++line) {
            if (stem == own_unit) builder.add(line);
            builder.end_test();
        }
        return std::move(builder).build();
    });
}

const Matrix& Suite::coverage(const std::string& unit) const { return matrix(find_unit(unit)); }

const Matrix& Suite::faults() const { return matrix("faults"); }

const Matrix& Suite::history() const {
    file("history.txt", "learning from earlier failures");
    return matrix("history");
}

const std::vector<std::string>& Suite::inputs() const {
    return *inputs_.get(0, [&] {
        return pool_ != nullptr ? items_at(pool_->inputs(), drawn_)
                                : read_inputs(file("inputs.txt", "comparing inputs"), count_);
    });
}

}  // namespace sbstlab::suites
