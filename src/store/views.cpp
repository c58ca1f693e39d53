#include "store/views.hpp"

#include <algorithm>

#include "core/csv.hpp"
#include "store/run_table.hpp"

namespace sbstlab {
namespace {

/// Gathers the pages of one column.
class ColumnGatherer {
public:
    ColumnGatherer(const RunTable::Column& pages, std::size_t rows) : pages_(&pages) {
        pages.is_text() ? text_.codes.reserve(rows) : numbers_.reserve(rows);
    }

    void add_page() {
        numbers_.insert(numbers_.end(), pages_->numbers.begin(), pages_->numbers.end());
        for (const std::string_view cell : pages_->texts) text_.codes.push_back(code_of(cell));
    }

    ResultColumn finish() {
        if (pages_->is_text()) return {pages_->name, std::move(text_)};
        return {pages_->name, std::move(numbers_)};
    }

private:
    std::uint32_t code_of(std::string_view cell) {
        if (!text_.codes.empty() && text_.levels[text_.codes.back()] == cell) {
            return text_.codes.back();
        }
        if (const auto known = codes_.find(cell); known != codes_.end()) return known->second;
        return codes_.emplace(text_.levels.emplace_back(cell), codes_.size()).first->second;
    }

    const RunTable::Column* pages_;
    std::vector<double> numbers_;
    TextColumn text_;
    std::map<std::string, std::uint32_t, std::less<>> codes_;
};

std::vector<ResultColumn> gather_columns(const Catalog& catalog) {
    const std::size_t rows = catalog.current().runs.size();
    RunTable table(catalog, catalog.current());
    std::vector<ColumnGatherer> gatherers;
    for (const RunTable::Column& column : table.columns()) {
        if (column.name != "id") gatherers.emplace_back(column, rows);
    }
    while (table.next_page() > 0) std::ranges::for_each(gatherers, &ColumnGatherer::add_page);
    std::vector<ResultColumn> columns;
    std::ranges::transform(gatherers, std::back_inserter(columns), &ColumnGatherer::finish);
    if (columns[1].name != "group") {
        columns.insert(columns.begin() + 1,
                       {"group", TextColumn{{""}, std::vector<std::uint32_t>(rows)}});
    }
    return columns;
}

}  // namespace

void export_csv(const Catalog& catalog, const std::function<void(std::string_view)>& write) {
    RunTable table(catalog, catalog.current());
    Csv csv;
    for (const RunTable::Column& column : table.columns()) csv.text(column.name);
    write(csv.end_row().bytes());
    while (const std::size_t rows = table.next_page()) {
        csv.clear();
        for (std::size_t row = 0; row < rows; ++row) {
            for (const RunTable::Column& column : table.columns()) {
                column.is_text() ? csv.text(column.texts[row]) : csv.number(column.numbers[row]);
            }
            csv.end_row();
        }
        write(csv.bytes());
    }
}

Results load_results(const ResultFolder& folder) {
    const auto catalog = std::make_shared<const Catalog>(folder);
    const Plan& plan = catalog->plan();
    Results results;
    results.name = plan.name;
    results.study = plan.study;
    results.metrics = plan.outline.metrics;
    results.mixtures = plan.mixtures;
    results.analysis = plan.analysis;
    results.planned_runs = plan.size;
    results.columns = gather_columns(*catalog);
    results.outline = plan.outline;
    results.defaults = plan.defaults;
    results.designs = plan.designs;
    results.details = plan.details;
    results.read_details = [catalog](std::size_t table, const std::vector<std::size_t>& rows) {
        std::vector<std::vector<DetailColumn>> details(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i)
            details[i] = catalog->read_table(catalog->current().runs.at(rows[i]), table);
        return details;
    };
    return results;
}

}  // namespace sbstlab
