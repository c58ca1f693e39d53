#include "report/sections/pivot.hpp"

#include <algorithm>
#include <numeric>

#include "report/sections/contrasts.hpp"

namespace sbstlab::report {
namespace {

std::string heading_of(const Factors& factors, std::size_t row) {
    std::string words;
    Factors parameters;
    for (const Factor* factor : factors) {
        if (is_parameter(factor->name) || factor->name == "seed") {
            parameters.push_back(factor);
        } else {
            words += (words.empty() ? "" : " ") + factor->text(row);
        }
    }
    const std::string values = describe(parameters, row);
    if (words.empty() && values.empty()) return no_number;
    return words + (words.empty() || values.empty() ? "" : " ") + values;
}

}  // namespace

Pivot::Pivot(const Runs& runs, RowSpan rows, Factors down, Factors across)
    : runs_(runs),
      down_(std::move(down)),
      across_(std::move(across)),
      cells_(rows, keys()),
      lines_(cells_.examples(), down_),
      columns_(cells_.examples(), across_) {}

Factors Pivot::keys() const {
    Factors all = down_;
    all.insert(all.end(), across_.begin(), across_.end());
    return all;
}

std::vector<Measured> Pivot::measure(const Metric& metric) const {
    const Gauge gauge(runs_, metric);
    std::vector<Measured> measured(cells_.size());
    in_parallel(cells_.size(), [&](std::size_t i) { measured[i] = gauge.measure(cells_[i]); });
    return measured;
}

std::vector<Measured> Pivot::measure_subjects(const Metric& metric) const {
    const Gauge gauge(runs_, metric);
    std::vector<Measured> measured = measure(metric);
    in_parallel(cells_.size(), [&](std::size_t i) {
        const Groups subjects(cells_[i], {&runs_.subject()});
        std::vector<double> means;
        for (std::size_t subject = 0; subject < subjects.size(); ++subject) {
            const stats::Sample own = gauge.measure(subjects[subject]).sample;
            if (!own.empty()) means.push_back(own.mean());
        }
        measured[i].sample = stats::Sample(std::move(means));
    });
    return measured;
}

Table Pivot::table(const std::vector<std::string>& parts,
                   const std::function<Cell(std::size_t, std::size_t)>& content) const {
    Table table{.keys = down_.size()};
    for (const Factor* factor : down_) table.columns.push_back({short_name(factor->name)});
    for (const std::uint32_t row : columns_.examples()) {
        const std::string heading = across_.empty() ? "" : heading_of(across_, row);
        for (const std::string& part : parts) {
            const bool alone = parts.size() == 1 && !across_.empty();
            table.columns.push_back(alone ? Column{heading}
                                          : Column{.heading = part, .group = heading});
        }
    }
    std::vector<std::size_t> row_of_line(lines_.size(), lines_.size());
    for (const std::size_t i : reading_order()) {
        std::size_t& row = row_of_line[lines_.membership()[i]];
        if (row < lines_.size()) continue;
        row = table.rows.size();
        std::vector<Cell>& cells = table.rows.emplace_back().cells;
        for (const Factor* factor : down_) cells.push_back(key_cell(*factor, cells_[i][0]));
        cells.resize(table.columns.size(), word_cell(no_number));
    }
    in_parallel(cells_.size(), [&](std::size_t i) {
        std::vector<Cell>& cells = table.rows[row_of_line[lines_.membership()[i]]].cells;
        const std::size_t first = down_.size() + columns_.membership()[i] * parts.size();
        for (std::size_t part = 0; part < parts.size(); ++part)
            cells[first + part] = content(i, part);
    });
    return table;
}

std::vector<std::size_t> Pivot::reading_order() const {
    const Groups blocks(cells_.examples(), down_.empty() ? Factors() : Factors{down_[0]});
    std::vector<std::size_t> order(cells_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](auto i) {
        return std::pair(blocks.membership()[i], lines_.membership()[i]);
    });
    return order;
}

}  // namespace sbstlab::report
