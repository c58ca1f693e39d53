
#include <algorithm>
#include <set>

#include "cycle/expected_cells.hpp"
#include "cycle/function_review.hpp"
#include "cycle/google_test.hpp"
#include "measure/harness.hpp"
#include "program/input_text.hpp"

namespace sbstlab::cycle {
namespace {

class FunctionBed : public Testbed {
public:
    FunctionBed(Manifest manifest, const Environment& environment,
                const std::optional<std::filesystem::path>& tests)
        : Testbed(measure::harness_surroundings(manifest), environment),
          manifest_(std::move(manifest)) {
        for (const bool is_previous : {false, true}) {
            if (is_previous && !manifest_.previous) break;
            versions_.push_back(
                std::make_unique<Version>(Version::build(manifest_, is_previous, environment),
                                          manifest_, is_previous, environment));
        }
        if (tests) read_table(*tests);
    }

    bool is_function() const override { return true; }
    const Version& version(Age age) const override { return *versions_.at(static_cast<int>(age)); }

    std::vector<Genome> old_tests(Age age) const override {
        std::vector<Genome> genomes;
        genomes.reserve(table_.tests.size());
        for (const InputCells& cells : table_.tests)
            genomes.push_back(genome_of(version(age), moved(cells, table_age_, age)));
        return genomes;
    }

    std::optional<ProgramTest> test_of(const Genome& genome, Age from, Age on) const override {
        if (from == on && (added_.empty() || on == Age::previous)) return harness_test(genome);
        InputCells cells = moved(to_cells(version(from).inputs(), genome.data()), from, on);
        // With another value of a new input, the versions are meant to differ.
        if (from != on && on == Age::previous &&
            !std::ranges::all_of(added_, [&](const auto& cell) {
                return cells.contains(cell.first) && cells.at(cell.first) == cell.second;
            })) {
            return std::nullopt;
        }
        if (!misfit(version(on).inputs(), cells).empty()) return std::nullopt;
        return harness_test(genome_of(version(on), cells));
    }

    std::string show(const Genome& genome, Age from) const override {
        return to_json(version(from).inputs(), genome.data());
    }

    std::string suffix(Format format) const override {
        return format == Format::script ? ".cpp" : ".csv";
    }

    std::string write(const GeneratedSuite& suite, Format format,
                      const std::filesystem::path& file) const override {
        const Version& current = version(Age::current);
        if (format == Format::script) return write_google_test(suite, current, manifest_, file);
        std::vector<InputCells> rows;
        std::set<std::string> headings;
        for (const GeneratedTest& test : suite.tests) {
            InputCells& cells = rows.emplace_back(to_cells(current.inputs(), test.genome.data()));
            for (const auto& [name, result] : test.seen.results) {
                const std::string heading = expected_heading(name, current.description().signature);
                cells[heading] = expected_cell(result);
                const bool is_usual =
                    (name == measure::status_result && result.value == measure::returned_status) ||
                    (name == measure::output_result && result.value.empty());
                if (!is_usual) headings.insert(heading);
            }
        }
        return write_tests(current.inputs(), rows, {headings.begin(), headings.end()});
    }

    Review review() override {
        if (table_age_ == Age::current) std::rethrow_exception(not_for_previous_);
        return review_table(*this, table_, added_);
    }

    measure::Measured measured() const override {
        measure::Measured subject{.current = program_code(Age::current),
                                  .surroundings = measure::harness_surroundings(manifest_),
                                  .folder = canonical(manifest_.folder)};
        if (manifest_.previous) subject.previous = program_code(Age::previous);
        for (const Genome& genome : old_tests(Age::current)) {
            subject.tests.push_back(harness_test(genome));
            subject.tests.back().name = std::to_string(subject.tests.size());
            subject.inputs.push_back(show(genome, Age::current));
        }
        return subject;
    }

private:
    /// Tests are those of the previous version, unless only the current one can take them.
    void read_table(const std::filesystem::path& path) {
        if (manifest_.previous) {
            try {
                table_ = read_test_table(version(Age::previous).inputs(), path);
                table_age_ = Age::previous;
            } catch (const InputError&) {
                not_for_previous_ = std::current_exception();
            }
        }
        if (table_age_ == Age::current)
            table_ = read_test_table(version(Age::current).inputs(), path);
        if (table_.tests.empty()) throw InputError({path}, "it holds no tests");
    }

    ProgramCode program_code(Age age) const override {
        return measure::harness_code(
            version(age), manifest_,
            age == Age::current ? manifest_.current : manifest_.previous.value(), environment());
    }

    InputCells moved(InputCells cells, Age from, Age on) const {
        follow_renames(version(from).inputs(), version(on).inputs(), {&cells, 1});
        if (on == Age::current) cells.insert(added_.begin(), added_.end());
        return cells;
    }

    Manifest manifest_;
    std::vector<std::unique_ptr<Version>> versions_;
    TestTable table_;
    Age table_age_ = Age::current;
    std::exception_ptr not_for_previous_;
    InputCells added_;
};

}  // namespace

std::unique_ptr<Testbed> open_function(const Manifest& manifest, const Environment& environment,
                                       const std::optional<std::filesystem::path>& tests) {
    return std::make_unique<FunctionBed>(manifest, environment, tests);
}

}  // namespace sbstlab::cycle
