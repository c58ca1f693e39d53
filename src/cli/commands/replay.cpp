#include <algorithm>
#include <cmath>

#include "cli/command.hpp"
#include "core/text.hpp"
#include "runner/execute.hpp"
#include "runner/log.hpp"
#include "spec/document.hpp"
#include "spec/subject_entry.hpp"
#include "store/catalog.hpp"

namespace sbstlab::cli {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

struct FoundRun {
    const Plan* plan = nullptr;
    StoredRun run{};
    std::string id;
};

/// `start` is an id or the start of one. Current runs come before superseded ones.
FoundRun find_run(const Catalog& catalog, const std::string& start) {
    FoundRun found;
    const auto search = [&](const Shelf& shelf) {
        PlanCursor cursor(*shelf.plan);
        std::string id(id_length, ' ');
        for (const StoredRun& run : shelf.runs) {
            cursor.seek(run.index);
            cursor.write_id(id.data());
            if (!id.starts_with(start) || id == found.id) continue;
            if (found.plan != nullptr) {
                throw InputError(fmt::format("'{}' starts both {} and {}", start, found.id, id));
            }
            found = {shelf.plan.get(), run, id};
        }
    };
    search(catalog.current());
    if (found.plan == nullptr) std::ranges::for_each(catalog.superseded(), search);
    if (found.plan != nullptr) return found;
    throw InputError(fmt::format("no stored run has the id '{}'; `export` lists the ids", start));
}

std::string describe_run(const Plan& plan, PlanCursor& cursor) {
    TextRows rows{{"id", cursor.id()},
                  {"subject", cursor.subject().name},
                  {"method", cursor.entry().method},
                  {"label", cursor.entry().label},
                  {"seed", std::to_string(cursor.seed())}};
    for (std::size_t i = 0; i < plan.columns.size(); ++i) {
        if (std::holds_alternative<std::monostate>(cursor.cell(i))) continue;
        rows.push_back({plan.columns[i].name, show_cell(cursor.cell(i))});
    }
    return aligned(rows);
}

/// Numbers are shown with all their digits, so equal texts mean equal records. Times never repeat.
TextRows metric_rows(const Record& record, const Plan& plan) {
    TextRows rows{{"status", record.status}};
    for (std::size_t i = 0; i < plan.outline.metrics.size(); ++i) {
        if (plan.outline.metrics[i].is_time) continue;
        rows.push_back({plan.outline.metrics[i].name,
                        i < record.metrics.size() ? show_cell(record.metrics[i]) : ""});
    }
    return rows;
}

std::string describe_details(const Record& record, const Plan& plan) {
    std::string text;
    for (std::size_t table = 0; table < record.details.size(); ++table) {
        const auto& columns = record.details[table];
        if (row_count(columns) == 0) continue;
        TextRows rows(1 + row_count(columns));
        for (std::size_t i = 0; i < columns.size(); ++i) {
            auto row = rows.begin();
            row++->push_back(plan.details[table].columns[i].name);
            const auto add = [&](const auto& cells) {
                for (const auto& cell : cells) row++->push_back(fmt::format("{}", cell));
            };
            std::visit(add, columns[i]);
        }
        text += fmt::format("\n{}: {}\n{}", plan.details[table].name, plan.details[table].help,
                            aligned(rows, "  "));
    }
    return text;
}

/// What `submit` froze is found below jobs/ even after the result folder was moved or copied.
std::string present_path(const std::string& stored, const ResultFolder& folder) {
    const std::string jobs = "/" + folder.jobs().filename().string() + "/";
    for (auto at = stored.find(jobs); at != stored.npos; at = stored.find(jobs, at + 1)) {
        const auto frozen = folder.jobs() / stored.substr(at + jobs.size());
        if (exists(frozen)) return absolute(frozen);
    }
    return stored;
}

/// Only the subject of that run has to exist still.
Value spec_for_run(const Plan& plan, std::uint64_t index, const ResultFolder& folder,
                   const std::string& origin) {
    PlanCursor cursor(plan);
    cursor.seek(index);
    const Value spec = with_plugin_paths(
        parse_document(plan.resolved_spec, origin),
        [&](std::size_t, const std::string& path) { return present_path(path, folder); });
    return with_subject_paths(spec, [&](const Value& item) {
        const bool is_needed = item.at("name").text() == cursor.subject().name;
        return is_needed ? present_path(item.at("path").text(), folder) : "/";
    });
}

int replay_run(const Arguments& arguments) {
    const ResultFolder folder(arguments.operands[0]);
    const Catalog catalog(folder);
    const auto [stored_plan, run, id] = find_run(catalog, lower_case(arguments.operands[1]));
    Outcome stored;
    catalog.read(run, true, stored);

    const std::string origin = "the spec stored in " + folder.path().string();
    Experiment experiment =
        read_experiment(spec_for_run(*stored_plan, run.index, folder, origin), "", environment());
    const Plan& plan = experiment.plan;
    if (plan.size != stored_plan->size) throw InputError({origin}, "gives other runs by now");
    PlanCursor cursor(plan);
    cursor.seek(run.index);
    open_subjects(experiment, environment(), cursor.block().subject);
    if (cursor.id() != id) log_line("warning: the subject or the code has changed since this run");

    RunBuilder builder(experiment);
    const Record record = execute(experiment, builder.build(run.index)).value().record;
    const TextRows metrics = metric_rows(record, plan);
    const std::string details = describe_details(record, plan);
    print(describe_run(plan, cursor) + "\n" + aligned(metrics) + details);

    TextRows differences = metric_rows(stored.record, *stored_plan);
    std::erase_if(differences,
                  [&](const auto& row) { return std::ranges::count(metrics, row) > 0; });
    if (details != describe_details(stored.record, *stored_plan)) {
        differences.push_back({"details", "other rows"});
    }
    print(differences.empty() ? "\nThe replay matches the stored run.\n"
                              : "\nThe replay differs. Stored:\n" + aligned(differences, "  "));
    return differences.empty() ? exit_done : exit_error;
}

const CommandRegistration replay_registration(
    {"replay",
     "DIR RUN_ID",
     "Repeats one run, prints its metrics and details, and checks them against the stored ones.",
     {},
     replay_run});

}  // namespace
}  // namespace sbstlab::cli
