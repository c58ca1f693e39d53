#include "store/run_table.hpp"

#include <algorithm>

namespace sbstlab {
namespace {

constexpr std::size_t table_page_rows = 2048;
/// Of a double in its shortest form.
constexpr std::size_t longest_number_text = 24;
/// All that an x86 CPU can say of itself.
constexpr std::size_t longest_cpu_model = 48;

template <class Items, class Text>
std::size_t widest(const Items& items, const Text& text_of) {
    std::size_t width = 0;
    for (const auto& item : items) width = std::max(width, std::invoke(text_of, item).size());
    return width;
}

std::size_t text_width(const Plan& plan, const std::string& name) {
    std::size_t width = 1;
    for (const PlanOutline::Entry& entry : plan.outline.entries) {
        for (const AxisPoints& axis : entry.axes) {
            const auto column = std::ranges::find(axis, name, &ResultColumn::name);
            if (column == axis.end()) continue;
            const auto* text = std::get_if<TextColumn>(&column->cells);
            width = std::max(width, text != nullptr ? widest(text->levels, std::identity())
                                                    : longest_number_text);
        }
    }
    return width;
}

}  // namespace

RunTable::RunTable(const Catalog& catalog, const Shelf& shelf, Visitor visitor)
    : catalog_(catalog), shelf_(shelf), visitor_(std::move(visitor)), cursor_(*shelf.plan) {
    const Plan& plan = *shelf.plan;
    const PlanOutline& outline = plan.outline;
    const std::size_t group_width = widest(outline.subjects, &PlanOutline::Subject::group);
    has_groups_ = group_width > 0;
    columns_.push_back({"id", id_length});
    columns_.push_back({"subject", widest(outline.subjects, &PlanOutline::Subject::name)});
    if (has_groups_) columns_.push_back({"group", group_width});
    columns_.push_back({"method", widest(outline.entries, &PlanOutline::Entry::method)});
    columns_.push_back({"label", widest(outline.entries, &PlanOutline::Entry::label)});
    columns_.push_back({"seed"});
    columns_.push_back({"status", std::max<std::size_t>(shelf.longest_status, 1)});
    for (const Plan::Column& column : plan.columns) {
        columns_.push_back({column.name, column.is_text ? text_width(plan, column.name) : 0});
    }
    for (const Metric& metric : outline.metrics) columns_.push_back({metric.name});
    columns_.push_back({"seconds"});
    has_times_ = std::ranges::any_of(outline.metrics, &Metric::is_time);
    if (has_times_) columns_.push_back({"cpu", longest_cpu_model});
}

std::size_t RunTable::next_page() {
    for (Column& column : columns_) {
        column.numbers.clear();
        column.texts.clear();
    }
    texts_.clear();
    setting_.clear();
    const std::size_t rows = std::min(table_page_rows, shelf_.runs.size() - next_row_);
    ids_.resize(rows * id_length);
    for (std::size_t row = 0; row < rows; ++row) {
        add_row(shelf_.runs[next_row_++], &ids_[row * id_length]);
    }
    return rows;
}

void RunTable::read_setting() {
    const auto& columns = shelf_.plan->columns;
    setting_.resize(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        Cell& cell = setting_[i] = cursor_.cell(i);
        if (columns[i].is_text && !std::holds_alternative<std::string_view>(cell)) {
            cell = std::string_view(*texts_.insert(show_cell(cell)).first);
        } else if (std::holds_alternative<std::monostate>(cell)) {
            cell = not_applicable;
        }
    }
}

void RunTable::add_row(const StoredRun& run, char* id) {
    if (cursor_.seek(run.index) || setting_.empty()) read_setting();
    cursor_.write_id(id);
    catalog_.read(run, static_cast<bool>(visitor_), outcome_);
    if (visitor_) visitor_(run, outcome_);

    auto column = columns_.begin();
    const auto add_text = [&](std::string_view text) { column++->texts.push_back(text); };
    const auto add_number = [&](double number) { column++->numbers.push_back(number); };
    add_text({id, id_length});
    add_text(cursor_.subject().name);
    if (has_groups_) add_text(cursor_.subject().group);
    add_text(cursor_.entry().method);
    add_text(cursor_.entry().label);
    add_number(static_cast<double>(cursor_.seed()));
    add_text(run.ok ? std::string_view("ok") : *texts_.insert(outcome_.record.status).first);
    for (const Cell& cell : setting_) {
        column->is_text() ? add_text(std::get<std::string_view>(cell))
                          : add_number(std::get<double>(cell));
    }
    const auto& metrics = outcome_.record.metrics;
    for (std::size_t i = 0; i < shelf_.plan->outline.metrics.size(); ++i) {
        add_number(i < metrics.size() ? metrics[i] : not_applicable);
    }
    add_number(outcome_.seconds);
    if (!has_times_) return;
    const auto cpu = outcome_.process->find("cpu");
    const std::string_view model = cpu != outcome_.process->end() ? cpu->second.c_str() : "";
    add_text(model.substr(0, longest_cpu_model));
}

}  // namespace sbstlab
