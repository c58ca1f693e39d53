#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/once_cache.hpp"
#include "suite/line_files.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// A suite folder; docs/suites.md has the format. Each file is parsed at most once, the large
/// ones when first asked for. Many threads may use it at a time. Bad files throw an InputError.
class Suite {
public:
    /// `unit` is the one that methods use by default. Empty means first_unit().
    explicit Suite(const std::filesystem::path& folder, const std::string& unit = "");
    /// Some tests of `pool`, numbered from 0. `pool` must outlive it.
    Suite(const Suite& pool, Order tests);

    const std::filesystem::path& folder() const { return folder_; }
    /// The files that belong to the suite, by their names in lower case.
    const std::map<std::string, std::filesystem::path>& files() const { return files_; }
    std::optional<std::filesystem::path> find_file(const std::string& name) const;
    /// Throws if it is missing, with `purpose` in the message.
    std::filesystem::path file(const std::string& name, std::string_view purpose) const;

    std::size_t size() const { return count_.tests; }
    /// Its line in the folder's files, counted from 0.
    TestIndex row_in_files(TestIndex test) const { return pool_ != nullptr ? drawn_[test] : test; }
    /// Its name, else its 1-based line.
    std::string label(TestIndex test) const;

    /// The kinds of unit that it has, the finest first. "inputs" is one if it has inputs.txt, and
    /// "itself" if it has nothing but names.
    const std::vector<std::string>& units() const { return units_; }
    /// The kind that changed.txt and weights.txt speak of.
    const std::string& first_unit() const { return units_.front(); }
    const std::string& default_unit() const { return default_unit_; }
    /// `unit` as units() spells it. Throws if there is none such.
    const std::string& find_unit(const std::string& unit) const;
    /// UNIT.KIND.txt, or KIND.txt for the first unit.
    std::optional<std::filesystem::path> find_unit_file(const std::string& unit,
                                                        const std::string& kind) const;

    /// The units of "inputs" are the runs of five bytes in each input.
    const Matrix& coverage(const std::string& unit) const;
    /// It has no columns if the suite has no faults.txt.
    const Matrix& faults() const;
    /// The earlier versions on which each test failed.
    const Matrix& history() const;
    /// Empty if the suite has no costs.txt.
    const std::vector<double>& costs() const { return costs_; }
    const std::vector<std::string>& inputs() const;

private:
    void count_tests();
    const Matrix& matrix(const std::string& stem) const;

    std::filesystem::path folder_;
    std::map<std::string, std::filesystem::path> files_;
    std::vector<std::string> units_;
    std::string default_unit_;
    TestCount count_;
    std::vector<std::string> names_;
    std::vector<double> costs_;
    const Suite* pool_ = nullptr;
    Order drawn_;
    // Neither ever forgets, so references into them stay valid.
    OnceCache<std::string, Matrix> matrices_{SIZE_MAX};
    OnceCache<int, std::vector<std::string>> inputs_{1};
};

/// The files of `folder` that a suite reads, by their names in lower case.
std::map<std::string, std::filesystem::path> suite_files(const std::filesystem::path& folder);

/// What Suite::units() is for these files.
std::vector<std::string> units_in(const std::map<std::string, std::filesystem::path>& files);

/// Whether a file of that name has one line of ids for each test, and lists units.
bool is_coverage_file(const std::string& name);

}  // namespace sbstlab::suites
