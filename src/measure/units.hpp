#pragma once

#include <filesystem>
#include <optional>

#include "program/whole/runner.hpp"
#include "suite/import/draft.hpp"

namespace sbstlab::measure {

/// A program's lines, branches and functions as the units of a suite. An id is an index plus 1.
class Units {
public:
    /// File names are given relative to `folder`, if there is one.
    Units(const BuiltProgram& program, const std::optional<std::filesystem::path>& folder);

    /// False for the harness's own.
    bool is_measured(int function) const { return !file_of(function).empty(); }
    const std::string& file_of(int function) const;

    void add_covered(const Execution& execution, suites::DraftTest& test) const;
    /// The stems, the locations and the network.
    void describe(suites::Draft& suite) const;
    void add_changed(const BuiltProgram& previous, suites::Draft& suite) const;

private:
    bool is_branch(std::size_t outcome) const;

    const BuiltProgram& program_;
    const Description& description_;
    std::map<std::string, std::string> names_;
    std::vector<bool> measured_;
};

}  // namespace sbstlab::measure
