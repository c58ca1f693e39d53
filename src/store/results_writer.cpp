#include "store/results_writer.hpp"

#include <algorithm>
#include <deque>

#include "store/run_table.hpp"

namespace sbstlab {
namespace {

using hdf5::ColumnWriter;
using hdf5::Handle;
using ColumnKind = hdf5::ColumnType::Kind;

void append_integer(ColumnWriter& column, std::int64_t cell) { column.append(std::span(&cell, 1)); }

/// Numbers the processes in the order in which their runs appear.
class ProcessTable {
public:
    std::int64_t row_of(const Provenance* process) {
        const auto [known, fresh] = rows_.emplace(process, 0);
        if (fresh) known->second = contents_.emplace(*process, contents_.size()).first->second;
        return known->second;
    }

    void write(const Handle& file) const {
        std::map<std::string, std::vector<std::string>> columns;
        columns["host"].resize(contents_.size());
        for (const auto& [process, row] : contents_) {
            for (const auto& [name, text] : process) {
                columns[name].resize(contents_.size());
                columns[name][row] = text;
            }
        }
        const Handle group = hdf5::create_group(file, "provenance");
        for (const auto& [name, cells] : columns) {
            // Only text of fixed length has a checksum, and every command reads this.
            std::size_t width = 0;
            for (const std::string& cell : cells) width = std::max(width, cell.size());
            ColumnWriter column(group, name, {ColumnKind::fixed_text, width});
            column.append(cells);
            column.finish();
        }
    }

private:
    std::map<const Provenance*, std::int64_t> rows_;
    std::map<Provenance, std::int64_t> contents_;
};

class DetailWriter {
public:
    DetailWriter(const Handle& details, const Handle& ends, const DetailTable& table)
        : group_(hdf5::create_group(details, table.name)),
          ends_(ends, table.name, {ColumnKind::integer}),
          run_(group_, "run", {ColumnKind::integer}) {
        hdf5::set_attribute(group_, "help", table.help);
        for (const auto& column : table.columns) {
            // The kinds begin with the types of details, in their order.
            columns_.emplace_back(group_, column.name,
                                  hdf5::ColumnType{static_cast<ColumnKind>(column.type)});
        }
    }

    void add(std::int64_t run, const std::vector<DetailColumn>& columns) {
        run_cells_.assign(row_count(columns), run);
        run_.append(run_cells_);
        append_integer(ends_, rows_ += std::ssize(run_cells_));
        for (std::size_t i = 0; i < columns.size(); ++i) {
            std::visit([&](const auto& cells) { columns_[i].append(cells); }, columns[i]);
        }
    }

    void finish() {
        ends_.finish();
        run_.finish();
        for (ColumnWriter& column : columns_) column.finish();
    }

private:
    Handle group_;
    ColumnWriter ends_;
    ColumnWriter run_;
    std::vector<ColumnWriter> columns_;
    std::vector<std::int64_t> run_cells_;
    std::int64_t rows_ = 0;
};

/// Writes what stands beside `runs`, row for row: origins and details.
class SideTables {
public:
    SideTables(const Handle& part, const Plan& plan, ProcessTable& processes)
        : origin_(hdf5::create_group(part, "origin")),
          details_(hdf5::create_group(part, "details")),
          ends_(hdf5::create_group(part, "detail_ends")),
          index_(origin_, "index", {ColumnKind::integer}),
          process_(origin_, "process", {ColumnKind::integer}),
          processes_(processes) {
        for (const DetailTable& table : plan.details) tables_.emplace_back(details_, ends_, table);
    }

    void add(const StoredRun& run, const Outcome& outcome) {
        static const std::vector<DetailColumn> no_rows;
        append_integer(index_, run.index);
        append_integer(process_, processes_.row_of(outcome.process));
        const auto& details = outcome.record.details;
        for (std::size_t i = 0; i < tables_.size(); ++i) {
            tables_[i].add(row_, i < details.size() ? details[i] : no_rows);
        }
        ++row_;
    }

    void finish() {
        index_.finish();
        process_.finish();
        for (DetailWriter& table : tables_) table.finish();
    }

private:
    Handle origin_;
    Handle details_;
    Handle ends_;
    ColumnWriter index_;
    ColumnWriter process_;
    std::deque<DetailWriter> tables_;
    ProcessTable& processes_;
    std::int64_t row_ = 0;
};

const Metric* find_metric(const Plan& plan, const std::string& name) {
    const auto found = std::ranges::find(plan.outline.metrics, name, &Metric::name);
    return found != plan.outline.metrics.end() ? &*found : nullptr;
}

hdf5::ColumnType type_of(const RunTable::Column& column, const Plan& plan) {
    if (column.is_text()) return {ColumnKind::fixed_text, column.width, column.name != "id"};
    if (column.name == "seed") return {ColumnKind::integer};
    return {ColumnKind::real, 0, column.name != "seconds" && !find_metric(plan, column.name)};
}

void append_page(const RunTable::Column& column, ColumnWriter& writer) {
    for (const std::string_view text : column.texts) writer.append(text);
    if (column.name != "seed") return writer.append(column.numbers);
    writer.append(std::vector<std::int64_t>(column.numbers.begin(), column.numbers.end()));
}

void describe_metric(const Handle& dataset, const Metric& metric) {
    static constexpr std::array directions{"neither", "higher", "lower"};
    hdf5::set_attribute(dataset, "help", metric.help);
    hdf5::set_attribute(dataset, "better", directions.at(static_cast<std::size_t>(metric.better)));
}

void write_plan(const Handle& part, const StoredPlan& plan) {
    hdf5::set_attribute(part, "name", plan.name);
    hdf5::set_attribute(part, "study", plan.study);
    hdf5::set_attribute(part, "planned_runs", static_cast<std::int64_t>(plan.size));
    hdf5::write_text(part, "plan", plan.json);
    hdf5::write_text(part, "plan_key", plan.key);
    const Handle spec = hdf5::create_group(part, "spec");
    hdf5::write_text(spec, "typed", plan.typed_spec);
    hdf5::write_text(spec, "resolved", plan.resolved_spec);
}

void write_part(const Handle& part, const Catalog& catalog, const Shelf& shelf,
                ProcessTable& processes, const std::function<void()>& check) {
    const StoredPlan& plan = *shelf.plan;
    write_plan(part, plan);
    SideTables side_tables(part, plan, processes);
    RunTable table(catalog, shelf, [&](const StoredRun& run, const Outcome& outcome) {
        check();
        side_tables.add(run, outcome);
    });
    const auto& columns = table.columns();
    const Handle runs = hdf5::create_group(part, "runs");
    std::vector<ColumnWriter> writers;
    writers.reserve(columns.size());
    for (const auto& column : columns)
        writers.emplace_back(runs, column.name, type_of(column, plan));
    while (table.next_page() > 0) {
        for (std::size_t i = 0; i < columns.size(); ++i) append_page(columns[i], writers[i]);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const Handle& dataset = writers[i].finish();
        if (const auto* metric = find_metric(plan, columns[i].name))
            describe_metric(dataset, *metric);
    }
    side_tables.finish();
}

}  // namespace

void write_results(const Handle& file, const Catalog& catalog, const std::function<void()>& check) {
    hdf5::set_attribute(file, "format", "sbstlab results");
    hdf5::set_attribute(file, "format_version", format_version);
    ProcessTable processes;
    write_part(file, catalog, catalog.current(), processes, check);
    const Handle superseded = hdf5::create_group(file, "superseded");
    for (const Shelf& shelf : catalog.superseded()) {
        write_part(hdf5::create_group(superseded, shelf.plan->key), catalog, shelf, processes,
                   check);
    }
    processes.write(file);
}

}  // namespace sbstlab
