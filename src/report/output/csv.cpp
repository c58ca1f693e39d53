#include "core/csv.hpp"

#include <algorithm>
#include <cmath>

#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"

namespace sbstlab::report {

std::string as_csv(const Table& table) {
    if (table.shed_rows > 0) return table.csv;
    Csv csv;
    std::vector<bool> capped;
    for (const Column& column : table.columns) {
        const std::string heading = full_heading(column);
        capped.push_back(std::ranges::any_of(
            table.rows, [j = capped.size()](const Row& row) { return row.cells[j].capped; }));
        csv.text(heading);
        if (column.has_interval) csv.text(heading + " low").text(heading + " high");
        if (capped.back()) csv.text(heading + " includes capped runs");
    }
    csv.end_row();
    for (const Row& row : table.rows) {
        for (std::size_t j = 0; j < table.columns.size(); ++j) {
            const Cell& cell = row.cells[j];
            const bool words = std::isnan(cell.number.value) && cell.text != no_number;
            words ? csv.text(cell.text) : csv.number(cell.number.value);
            if (table.columns[j].has_interval) csv.number(cell.number.low).number(cell.number.high);
            if (capped[j]) csv.integer(cell.capped ? 1 : 0);
        }
        csv.end_row();
    }
    return csv.bytes();
}

Table condensed(Table table) {
    if (table.rows.size() <= most_page_rows) return table;
    table.csv = as_csv(table);
    table.shed_rows = table.rows.size() - most_page_rows;
    table.rows.resize(most_page_rows);
    return table;
}

}  // namespace sbstlab::report
