#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "cycle/program_review.hpp"
#include "cycle/shell_suite.hpp"
#include "generation/program_subject.hpp"
#include "measure/expectations.hpp"
#include "measure/test_text.hpp"
#include "program/whole/shell_words.hpp"

namespace sbstlab::cycle {
namespace {

using generation::ProgramSubject;

class ProgramBed : public Testbed {
public:
    ProgramBed(const ProgramManifest& manifest, const Environment& environment)
        : Testbed(manifest.surroundings, environment),
          manifest_(manifest),
          given_(manifest, environment) {}

    bool is_function() const override { return false; }
    const Version& version(Age age) const override {
        return age == Age::current ? subject(age).current().version
                                   : given_.previous().value().version;
    }

    std::vector<Genome> old_tests(Age age) const override {
        return split_genomes(subject(age).genomes(), version(age));
    }

    std::optional<ProgramTest> test_of(const Genome& genome, Age from, Age on) const override {
        ProgramTest test = subject(from).inputs().test_of(genome.data());
        if (from == on || !usual_edit_) return test;
        auto line = on == Age::current ? usual_edit_->apply(test.arguments)
                                       : usual_edit_->undo(test.arguments);
        if (!line) return std::nullopt;
        test.arguments = std::move(*line);
        return test;
    }

    std::string show(const Genome& genome, Age from) const override {
        return measure::show_test(subject(from).inputs().test_of(genome.data()));
    }

    std::string suffix(Format format) const override {
        return format == Format::script ? ".sh" : ".tests";
    }

    std::string write(const GeneratedSuite& suite, Format format,
                      const std::filesystem::path& file) const override {
        std::vector<ProgramTest> tests;
        for (const GeneratedTest& test : suite.tests) {
            tests.push_back(measure::with_expectations(
                subject(Age::current).inputs().test_of(test.genome.data()), test.seen));
            tests.back().name =
                fmt::format("{}-{}", quote_shell_word(file.stem().string()), tests.size());
        }
        if (format == Format::script)
            return write_shell_suite(
                tests, manifest_.surroundings,
                fmt::format("They cover {}, and expect what the program did then, right or wrong.",
                            suite.claim));
        return fmt::format("# Written by sbstlab. These cover {}.\n\n{}", suite.claim,
                           write_program_tests(tests));
    }

    Review review() override {
        auto [review, tests, usual_edit] =
            review_tests(*this, given_.tests(), [&](const ProgramTest& test) {
                return manifest_.universe != std::filesystem::path(test.where.file);
            });
        usual_edit_ = std::move(usual_edit);
        if (!std::ranges::equal(tests, given_.tests(), {}, &ProgramTest::arguments,
                                &ProgramTest::arguments))
            adopt(tests);
        std::vector<Genome> genomes = old_tests(Age::current);
        for (std::size_t i = 0; i < genomes.size(); ++i) {
            if (review.verdicts[i].status != Verdict::Status::obsolete)
                review.verdicts[i].genome = std::move(genomes[i]);
        }
        return std::move(review);
    }

    measure::Measured measured() const override { return measure::measured_program(manifest_); }

private:
    ProgramCode program_code(Age age) const override {
        return age == Age::current ? manifest_.current : manifest_.previous.value();
    }

    const ProgramSubject& subject(Age age) const {
        return age == Age::current && repaired_ ? *repaired_ : given_;
    }

    /// The model of inputs is inferred from the tests, so it must follow their repair.
    void adopt(std::span<const ProgramTest> tests) {
        const ScratchFolder scratch;
        ProgramManifest manifest = manifest_;
        manifest.universe.reset();
        manifest.test_files = {scratch.path() / "repaired.tests"};
        write_file(manifest.test_files[0], write_program_tests(tests));
        repaired_.emplace(std::move(manifest), environment());
    }

    ProgramManifest manifest_;
    ProgramSubject given_;
    std::optional<ProgramSubject> repaired_;
    std::optional<ArgumentEdit> usual_edit_;
};

}  // namespace

std::unique_ptr<Testbed> open_program(const ProgramManifest& manifest,
                                      const Environment& environment) {
    return std::make_unique<ProgramBed>(manifest, environment);
}

}  // namespace sbstlab::cycle
