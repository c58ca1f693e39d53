#pragma once

#include "generation/code_subject.hpp"
#include "program/whole/program_inputs.hpp"
#include "program/whole/program_manifest.hpp"

namespace sbstlab::generation {

/// A whole program in one or two versions, in which a genome means the same test.
class ProgramSubject : public CodeSubject {
public:
    ProgramSubject(ProgramManifest manifest, const Environment& environment);

    void freeze(const std::filesystem::path& folder) const override;

    const ProgramManifest& manifest() const { return manifest_; }
    const ProgramInputs& inputs() const { return *inputs_; }
    /// The existing tests, and their genomes one after another.
    const std::vector<ProgramTest>& tests() const { return tests_; }
    const std::vector<Word>& genomes() const { return inputs_->genomes(); }

private:
    bool are_old_tests_generated() const override { return false; }
    OldTests make_old_tests(const Run& run) const override;

    ProgramManifest manifest_;
    std::vector<ProgramTest> tests_;
    std::shared_ptr<const ProgramInputs> inputs_;
};

}  // namespace sbstlab::generation
