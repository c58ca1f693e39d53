#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cycle/verdict.hpp"
#include "measure/measurement.hpp"
#include "program/version.hpp"

namespace sbstlab::cycle {

enum class Age { current, previous };

struct GeneratedTest {
    Genome genome;
    Observation seen;
    /// Where its finding lies, if it has one and that is known.
    std::string place;
};

struct GeneratedSuite {
    std::vector<GeneratedTest> tests;
    /// Inputs that crash or hit a limit, one for each kind and place.
    std::vector<GeneratedTest> findings;
    /// Of the goals: how many the tests cover.
    std::size_t covered = 0;
    std::size_t goals = 0;
    /// Inputs that would have covered more, but vary or leave their folder.
    std::size_t unsound = 0;
    bool ran_out_of_time = false;
    bool gave_up = false;
    /// "11 of 12 branches"
    std::string claim;
};

struct Review {
    std::vector<Verdict> verdicts;
    /// The new content of each file of tests that needs any.
    std::map<std::filesystem::path, std::string> repaired;
};

enum class Format { script, table };

/// A C subject of either kind: the versions to search, and the same ones built to show results.
class Testbed {
public:
    Testbed(Surroundings surroundings, const Environment& environment)
        : surroundings_(std::move(surroundings)), environment_(environment) {}
    virtual ~Testbed() = default;

    virtual bool is_function() const = 0;
    virtual const Version& version(Age age) const = 0;
    /// Built when first asked for.
    const measure::Runnable& code(Age age);

    /// The existing tests, as genomes of that version.
    virtual std::vector<Genome> old_tests(Age age) const = 0;
    /// A genome of version `from` as a test of version `on`, if that takes such an input.
    virtual std::optional<ProgramTest> test_of(const Genome& genome, Age from, Age on) const = 0;
    virtual std::string show(const Genome& genome, Age from) const = 0;

    /// `.cpp`, `.sh` or that of a file of tests.
    virtual std::string suffix(Format format) const = 0;
    /// `file` is the name under which it will be saved.
    virtual std::string write(const GeneratedSuite& suite, Format format,
                              const std::filesystem::path& file) const = 0;

    /// Afterwards `test_of` follows any change of interface that the repairs found.
    virtual Review review() = 0;
    virtual measure::Measured measured() const = 0;

protected:
    virtual ProgramCode program_code(Age age) const = 0;
    const Environment& environment() const { return environment_; }

private:
    Surroundings surroundings_;
    const Environment& environment_;
    std::array<std::unique_ptr<measure::Runnable>, 2> codes_;
};

std::vector<Genome> split_genomes(std::span<const Word> genomes, const Version& version);

/// `tests` is the file of its existing tests.
std::unique_ptr<Testbed> open_function(const Manifest& manifest, const Environment& environment,
                                       const std::optional<std::filesystem::path>& tests);
std::unique_ptr<Testbed> open_program(const ProgramManifest& manifest,
                                      const Environment& environment);

}  // namespace sbstlab::cycle
