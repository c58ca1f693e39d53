#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "generation/code_subject.hpp"
#include "program/input_table.hpp"

namespace sbstlab::generation {

struct Generator;

/// A C function in one or two versions.
class FunctionSubject : public CodeSubject {
public:
    FunctionSubject(Manifest manifest, const Environment& environment);

    void freeze(const std::filesystem::path& folder) const override;

    const Manifest& manifest() const { return manifest_; }

private:
    struct Recipe {
        const Generator* generator = nullptr;
        Settings settings;
        Budget budget;
    };

    void open_versions(const Environment& environment);
    std::vector<InputCells> read_test_file(const Value& name, const char* frozen_name,
                                           const InputModel& inputs);
    void read_old_tests(const Environment& environment);
    bool are_old_tests_generated() const override { return recipe_.has_value(); }
    OldTests make_old_tests(const Run& run) const override;

    Manifest manifest_;
    std::optional<std::filesystem::path> frozen_;
    std::vector<InputCells> given_tests_;
    std::optional<Recipe> recipe_;
    /// The files besides the built versions that a frozen copy needs, by their names there.
    std::map<std::string, std::string> files_;
};

}  // namespace sbstlab::generation
