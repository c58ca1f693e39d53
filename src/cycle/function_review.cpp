#include "cycle/function_review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "cycle/edited_file.hpp"
#include "cycle/expected_cells.hpp"
#include "cycle/generate.hpp"
#include "measure/changed_code.hpp"
#include "measure/harness.hpp"

namespace sbstlab::cycle {
namespace {

using measure::Results;

constexpr std::size_t most_values_tried = 100;
constexpr std::size_t most_tests_tried = 200;

/// A table's column: where its cells come from, and what they are now.
struct Column {
    std::string heading;
    /// In the original rows.
    std::optional<std::size_t> position;
    std::string input;
    std::optional<std::string> result;
};

class TableReview {
public:
    TableReview(Testbed& bed, const TestTable& table, InputCells& added)
        : bed_(bed), table_(table), added_(added) {
        std::vector<ProgramTest> tests;
        for (const InputCells& cells : table.tests) {
            const Genome genome = genome_of(previous_, cells);
            tests.push_back(harness_test(genome));
            moved_.push_back(to_cells(previous_.inputs(), genome.data()));
        }
        before_ = measure::observe(bed.code(Age::previous), tests, true);
        follow_renames(previous_.inputs(), current_.inputs(), moved_);
        choose_added_values();
        lay_out_columns();
    }

    Review run() {
        std::vector<ProgramTest> tests;
        tests.reserve(moved_.size());
        for (std::size_t i = 0; i < moved_.size(); ++i)
            tests.push_back(harness_test(genome_of(current_, completed(i))));
        std::vector<Observation> now = measure::observe(bed_.code(Age::current), tests, true);
        Review review;
        for (std::size_t i = 0; i < now.size(); ++i)
            review.verdicts.push_back(judge_test(i, std::move(now[i])));
        if (std::ranges::any_of(review.verdicts, [](const Verdict& verdict) {
                return verdict.is_repaired || verdict.status == Verdict::Status::obsolete;
            })) {
            review.repaired[table_.header.where.file] = repaired_text(review.verdicts);
        }
        return review;
    }

private:
    InputCells completed(std::size_t test) const {
        InputCells cells = moved_[test];
        cells.insert(added_.begin(), added_.end());
        return cells;
    }

    std::size_t unchanged_tests() const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < std::min(moved_.size(), most_tests_tried); ++i) {
            if (!misfit(current_.inputs(), completed(i)).empty()) continue;
            const ProgramTest test = harness_test(genome_of(current_, completed(i)));
            if (describe_changes(before_[i], measure::glance(bed_.code(Age::current), test, true))
                    .empty())
                ++count;
        }
        return count;
    }

    std::vector<std::string> likely_values() const {
        std::vector<std::string> values{"0", "1", "-1", "2", "10"};
        for (const CType& type : signature_.types) {
            for (const auto& enumerator : type.enumerators) values.push_back(enumerator.first);
        }
        // What was a constant has often become the parameter.
        const auto gone = measure::edited_literals(bed_.code(Age::previous).program(),
                                                   bed_.code(Age::current).program());
        for (const auto* literals : {&gone.numbers, &gone.letters, &gone.words})
            values.insert(values.end(), literals->begin(), literals->end());
        values.resize(std::min(values.size(), most_values_tried));
        return values;
    }

    void choose_added_values() {
        const auto old_columns = input_columns(previous_.inputs());
        for (const InputCells& cells : moved_) {
            for (const auto& cell :
                 to_cells(current_.inputs(), genome_of(current_, cells).data())) {
                if (!cells.contains(cell.first) && std::ranges::count(old_columns, cell.first) == 0)
                    added_.insert(cell);
            }
        }
        if (added_.empty()) return;
        const std::vector<std::string> values = likely_values();
        for (auto& [name, value] : added_) {
            std::pair best(unchanged_tests(), value);
            for (const std::string& other : values) {
                if (best.first == std::min(moved_.size(), most_tests_tried)) break;
                value = other;
                if (const std::size_t count = unchanged_tests(); count > best.first)
                    best = {count, other};
            }
            value = best.second;
        }
    }

    /// If the parameters changed, the inputs follow the new signature. Other columns keep their
    /// places.
    void lay_out_columns() {
        const auto names = [](const Version& version) {
            std::vector<std::string> list;
            for (const auto& parameter : version.description().signature.parameters)
                list.push_back(parameter.name);
            return fmt::format("({})", fmt::join(list, ", "));
        };
        if (names(previous_) != names(current_))
            edit_ = fmt::format("parameters: {} -> {}", names(previous_), names(current_));
        for (const auto& [name, value] : added_)
            edit_ += fmt::format("{}{} = {}", edit_.empty() ? "" : ", with ", name, value);
        bool has_inputs = false;
        for (std::size_t i = 0; i < table_.columns.size(); ++i) {
            const std::string& heading = table_.header.cells[i];
            if (table_.columns[i].empty()) {
                columns_.push_back({heading, i, "", expected_result(heading, signature_)});
            } else if (edit_.empty()) {
                columns_.push_back({heading, i});
            } else if (!std::exchange(has_inputs, true)) {
                for (const std::string& input : input_columns(current_.inputs()))
                    columns_.push_back({input, {}, input});
            }
        }
        states_expectations_ = std::ranges::any_of(
            columns_, [](const Column& column) { return column.result.has_value(); });
    }

    std::string typed_cell(std::size_t test, const Column& column) const {
        const auto& cells = table_.rows[test].cells;
        return column.position && *column.position < cells.size() ? cells[*column.position] : "";
    }

    Results expectations(std::size_t test, const Observation& now) const {
        if (!states_expectations_) return implied_expectations(before_[test], now);
        Results expected;
        if (before_[test].is_sound())
            expected.insert(*before_[test].results.find(measure::status_result));
        for (const Column& column : columns_) {
            const std::string cell = typed_cell(test, column);
            if (!column.result || cell.empty()) continue;
            measure::Result& result =
                expected[*column.result] = {measure::Result::Kind::text, cell};
            for (const Observation* seen : {&before_[test], &now}) {
                const auto found = seen->results.find(*column.result);
                if (found != seen->results.end() && cell_matches(cell, found->second, signature_))
                    result = found->second;
            }
        }
        return expected;
    }

    Verdict judge_test(std::size_t test, Observation now) {
        Verdict verdict{std::to_string(test + 1), table_.rows[test].where};
        if (std::string problem = misfit(current_.inputs(), completed(test)); !problem.empty()) {
            verdict.status = Verdict::Status::obsolete;
            verdict.reason = std::move(problem);
            return verdict;
        }
        const Genome genome = genome_of(current_, completed(test));
        // Only the versions that are searched check their accesses.
        if (auto finding = replay(current_, genome).finding; !finding.empty())
            now.finding = std::move(finding);
        if (auto finding = replay(previous_, genome_of(previous_, table_.tests[test])).finding;
            !finding.empty())
            before_[test].finding = std::move(finding);
        const Results expected = expectations(test, now);
        verdict.seen = std::move(now);
        judge(verdict, expected, before_[test], edit_);
        if (verdict.status != Verdict::Status::obsolete) verdict.genome = genome;
        for (const auto& [name, result] : expected) {
            const auto found = verdict.seen.results.find(name);
            const bool is_gone = found == verdict.seen.results.end();
            if (!verdict.is_repaired || (!is_gone && found->second == result)) continue;
            new_cells_[{test, name}] =
                is_gone ? "" : expected_cell(found->second, table_.has_decimal_commas);
            if (std::ranges::count(columns_, std::optional(name), &Column::result) == 0)
                columns_.push_back({expected_heading(name, signature_), {}, "", name});
        }
        return verdict;
    }

    std::string repaired_text(const std::vector<Verdict>& verdicts) const {
        const std::filesystem::path path = table_.header.where.file;
        const char separator = likeliest_separator(read_text(path));
        EditedFile file(path);
        const auto put = [&](const TableRow& row, std::vector<std::string> cells) {
            int last = row.where.line;
            for (const std::string& cell : row.cells)
                last += static_cast<int>(std::ranges::count(cell, '\n'));
            std::vector<std::string> typed = row.cells;
            typed.resize(std::max(typed.size(), cells.size()));
            if (cells == typed) return;
            for (std::string& cell : cells) {
                if (cell.find_first_of({separator, '"', '\n'}) != std::string::npos)
                    cell = '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
            }
            const std::string line =
                fmt::format("{}\n", fmt::join(cells, std::string(1, separator)));
            if (last == 0) return file.prepend(line);
            file.replace(row.where.line, last, cells.empty() ? "" : line);
        };
        std::vector<std::string> headings;
        headings.reserve(columns_.size());
        for (const Column& column : columns_) headings.push_back(column.heading);
        put(table_.header, headings);
        for (std::size_t test = 0; test < verdicts.size(); ++test)
            put(table_.rows[test],
                verdicts[test].genome ? repaired_row(test) : std::vector<std::string>{});
        return file.text();
    }

    std::vector<std::string> repaired_row(std::size_t test) const {
        InputCells inputs = completed(test);
        if (table_.has_decimal_commas) inputs = with_decimal_commas(current_.inputs(), inputs);
        std::vector<std::string> cells;
        for (const Column& column : columns_) {
            const auto changed = new_cells_.find({test, column.result.value_or("")});
            cells.push_back(changed != new_cells_.end() ? changed->second
                            : column.input.empty()      ? typed_cell(test, column)
                                                        : inputs[column.input]);
        }
        return cells;
    }

    Testbed& bed_;
    const TestTable& table_;
    InputCells& added_;
    const Version& previous_ = bed_.version(Age::previous);
    const Version& current_ = bed_.version(Age::current);
    const Signature& signature_ = current_.description().signature;
    std::vector<Observation> before_;
    /// The tests by the current version's names.
    std::vector<InputCells> moved_;
    std::string edit_;
    std::vector<Column> columns_;
    bool states_expectations_ = false;
    std::map<std::pair<std::size_t, std::string>, std::string> new_cells_;
};

}  // namespace

Genome genome_of(const Version& version, const InputCells& cells) {
    Genome genome;
    append_genomes(version.inputs(), {&cells, 1}, genome);
    return genome;
}

ProgramTest harness_test(const Genome& genome) { return {.input = measure::harness_input(genome)}; }

Review review_table(Testbed& bed, const TestTable& table, InputCells& added) {
    return TableReview(bed, table, added).run();
}

}  // namespace sbstlab::cycle
