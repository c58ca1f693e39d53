#include "store/results_reader.hpp"

#include "store/hdf5.hpp"

namespace sbstlab {
namespace {

using SharedProcesses = std::shared_ptr<const std::vector<Provenance>>;

[[noreturn]] void refuse_results(const std::string& path, const std::exception& cause) {
    throw InputError({path}, std::string("damaged, or not written by sbstlab (") + cause.what() +
                                 "); restore it, or move it away to run everything again");
}

class DetailReader {
public:
    DetailReader(const hdf5::Handle& part, const DetailTable& table)
        : table_(&table), ends_(part, "detail_ends/" + table.name) {
        for (const auto& column : table.columns) {
            columns_.emplace_back(part, "details/" + table.name + "/" + column.name);
        }
    }

    void read(std::size_t run, std::vector<DetailColumn>& columns) {
        const std::size_t first = run == 0 ? 0 : ends_.integer(run - 1);
        const std::size_t end = ends_.integer(run);
        columns.clear();
        for (std::size_t i = 0; i < columns_.size() && first < end; ++i) {
            const auto fill = [&]<class Cell>(std::vector<Cell>& cells) {
                for (std::size_t row = first; row < end; ++row) {
                    if constexpr (std::is_same_v<Cell, std::string>) {
                        cells.emplace_back(columns_[i].text(row));
                    } else {
                        cells.push_back(std::bit_cast<Cell>(columns_[i].integer(row)));
                    }
                }
            };
            std::visit(fill, columns.emplace_back(detail_column(table_->columns[i].type)));
        }
    }

private:
    const DetailTable* table_;
    hdf5::ColumnReader ends_;
    std::vector<hdf5::ColumnReader> columns_;
};

/// Reads what the runs gave. What they were asked follows from the plan and their index in it.
class PartReader final : public RunSource {
public:
    PartReader(std::string path, const hdf5::Handle& part, SharedPlan plan,
               SharedProcesses processes)
        : path_(std::move(path)),
          plan_(std::move(plan)),
          processes_(std::move(processes)),
          index_(part, "origin/index"),
          process_(part, "origin/process"),
          status_(part, "runs/status"),
          seconds_(part, "runs/seconds") {
        for (const Metric& metric : plan_->outline.metrics) {
            metrics_.emplace_back(part, "runs/" + metric.name);
        }
        for (const DetailTable& table : plan_->details) details_.emplace_back(part, table);
    }

    void list(std::uint32_t number, Listing& listing) override try {
        for (std::uint64_t row = 0; row < index_.size(); ++row) {
            const std::string_view status = status_.text(row);
            listing.runs.push_back(
                {static_cast<std::uint64_t>(index_.integer(row)), status == "ok", row, number});
            listing.longest_status = std::max(listing.longest_status, status.size());
        }
    } catch (const hdf5::Error& error) {
        refuse_results(path_, error);
    }

    void read(std::uint64_t row, bool with_details, Outcome& outcome) override try {
        Record& record = outcome.record;
        record.status = status_.text(row);
        record.metrics.resize(metrics_.size());
        for (std::size_t i = 0; i < metrics_.size(); ++i) record.metrics[i] = metrics_[i].real(row);
        outcome.seconds = seconds_.real(row);
        outcome.process = &processes_->at(process_.integer(row));
        if (!with_details) return;
        record.details.resize(details_.size());
        for (std::size_t i = 0; i < details_.size(); ++i) details_[i].read(row, record.details[i]);
    } catch (const hdf5::Error& error) {
        refuse_results(path_, error);
    }

    std::vector<DetailColumn> read_table(std::uint64_t row, std::size_t table) override try {
        std::vector<DetailColumn> columns;
        details_.at(table).read(row, columns);
        return columns;
    } catch (const hdf5::Error& error) {
        refuse_results(path_, error);
    }

private:
    std::string path_;
    SharedPlan plan_;
    SharedProcesses processes_;
    hdf5::ColumnReader index_;
    hdf5::ColumnReader process_;
    hdf5::ColumnReader status_;
    hdf5::ColumnReader seconds_;
    std::vector<hdf5::ColumnReader> metrics_;
    std::vector<DetailReader> details_;
};

SharedProcesses read_processes(const hdf5::Handle& file) {
    auto processes = std::make_shared<std::vector<Provenance>>();
    const hdf5::Handle group = hdf5::open_object(file, "provenance");
    for (const std::string& name : hdf5::member_names(group)) {
        hdf5::ColumnReader column(group, name);
        processes->resize(column.size());
        for (std::size_t row = 0; row < column.size(); ++row) {
            if (!column.text(row).empty()) (*processes)[row][name] = column.text(row);
        }
    }
    return processes;
}

}  // namespace

std::vector<ResultsPart> open_results(const std::filesystem::path& path) try {
    const hdf5::Handle file = hdf5::open_file(path);
    // The plan comes first, as it tells of a later format.
    std::vector<ResultsPart> parts;
    SharedProcesses processes;
    const auto add = [&](const hdf5::Handle& group) {
        const SharedPlan plan = parse_plan(hdf5::read_text(group, "plan"), path);
        if (plan->key != hdf5::read_text(group, "plan_key"))
            throw hdf5::Error("its plan has changed");
        if (!processes) processes = read_processes(file);
        parts.push_back({plan, std::make_unique<PartReader>(path, group, plan, processes)});
    };
    add(file);
    const hdf5::Handle superseded = hdf5::open_object(file, "superseded");
    for (const auto& name : hdf5::member_names(superseded))
        add(hdf5::open_object(superseded, name));
    return parts;
} catch (const hdf5::Error& error) {
    refuse_results(path, error);
}

}  // namespace sbstlab
