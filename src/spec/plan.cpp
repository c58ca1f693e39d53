#include "spec/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sbstlab {

std::size_t point_count(const AxisPoints& axis) {
    const auto& cells = axis.front().cells;
    const auto* numbers = std::get_if<std::vector<double>>(&cells);
    return numbers != nullptr ? numbers->size() : std::get<TextColumn>(cells).codes.size();
}

std::uint64_t setting_count(const PlanOutline::Entry& entry) {
    std::uint64_t count = 1;
    for (const AxisPoints& axis : entry.axes) count *= point_count(axis);
    return count;
}

Cell cell_at(const ResultColumn& column, std::size_t row) {
    if (const auto* text = std::get_if<TextColumn>(&column.cells)) {
        return std::string_view(text->levels[text->codes[row]]);
    }
    return std::get<std::vector<double>>(column.cells)[row];
}

void add_cell(Digest& digest, const Cell& cell) {
    if (const auto* number = std::get_if<double>(&cell)) {
        digest.add(std::bit_cast<std::int64_t>(*number));
    } else if (const auto* text = std::get_if<std::string_view>(&cell)) {
        digest.add(*text);
    }
}

std::string show_cell(const Cell& cell) {
    if (const auto* text = std::get_if<std::string_view>(&cell)) return std::string(*text);
    const auto* number = std::get_if<double>(&cell);
    return number == nullptr || std::isnan(*number) ? "" : fmt::format("{}", *number);
}

bool PlanCursor::seek(std::uint64_t index) {
    index_ = index;
    const std::uint64_t seeds = plan_->seeds.count;
    if (block_ != nullptr && index - setting_start_ < seeds) return false;
    if (block_ == nullptr || index < block_->first_run || index >= block_end_) enter_block(index);
    setting_ = (index - block_->first_run) / seeds;
    setting_start_ = block_->first_run + setting_ * seeds;
    series_.reset();
    return true;
}

void PlanCursor::enter_block(std::uint64_t index) {
    const auto next = std::ranges::upper_bound(plan_->blocks, index, {}, &Plan::Block::first_run);
    block_ = &*std::prev(next);
    block_end_ = next == plan_->blocks.end() ? plan_->size : next->first_run;

    const auto& columns = plan_->columns;
    slots_.assign(columns.size(), {});
    columns_by_name_.clear();
    std::uint64_t stride = setting_count(entry());
    for (const AxisPoints& axis : entry().axes) {
        stride /= point_count(axis);
        for (const ResultColumn& values : axis) {
            const auto column = std::ranges::find(columns, values.name, &Plan::Column::name);
            columns_by_name_.push_back(column - columns.begin());
            slots_.at(columns_by_name_.back()) = {&values, stride, point_count(axis)};
        }
    }
    std::ranges::sort(columns_by_name_, {},
                      [&](std::size_t column) -> const auto& { return columns[column].name; });
}

Cell PlanCursor::cell(std::size_t column) const {
    const Slot& slot = slots_[column];
    if (slot.values == nullptr) return {};
    return cell_at(*slot.values, slot.points == 1 ? 0 : setting_ / slot.stride % slot.points);
}

Digest PlanCursor::setting_digest() const {
    Digest digest;
    for (const std::size_t column : columns_by_name_) {
        add_cell(digest.add(plan_->columns[column].name), cell(column));
    }
    return digest;
}

const Digest& PlanCursor::series_digest() {
    if (!series_) series_ = setting_digest().add(block_->identity);
    return *series_;
}

void PlanCursor::write_id(char* text) {
    const auto words = Digest(series_digest()).add(seed()).words();
    for (std::size_t digit = 0; digit < id_length; ++digit) {
        text[digit] = "0123456789abcdef"[words[digit / 16] >> (60 - 4 * (digit % 16)) & 15];
    }
}

std::string PlanCursor::id() {
    std::string text(id_length, '0');
    write_id(text.data());
    return text;
}

}  // namespace sbstlab
