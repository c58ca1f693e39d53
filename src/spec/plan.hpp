#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/digest.hpp"
#include "core/results.hpp"

namespace sbstlab {

/// `count` seeds from `first` on, unless they are listed.
struct Seeds {
    std::int64_t first = 1;
    std::uint64_t count = 1;
    std::vector<std::int64_t> listed;

    std::int64_t at(std::uint64_t position) const {
        return listed.empty() ? first + static_cast<std::int64_t>(position) : listed[position];
    }
};

/// The runs of an experiment as plain data, which needs no study to be read. Runs are ordered by
/// block, then setting, then seed. They are computed from their index and never listed.
struct Plan {
    /// One method on one subject.
    struct Block {
        std::size_t subject = 0;
        std::size_t entry = 0;
        std::uint64_t first_run = 0;
        /// All that decides an outcome besides setting and seed. Known once subjects are open.
        Digest identity;
    };
    /// A budget.* or param.* column.
    struct Column {
        std::string name;
        /// Whether any method holds text in it.
        bool is_text = false;
    };

    std::string name;
    std::string study;
    std::string typed_spec;
    std::string resolved_spec;
    Value analysis;
    /// Of an entry's axes, the last varies fastest.
    PlanOutline outline;
    std::vector<DetailTable> details;
    std::vector<std::string> mixtures;
    std::vector<MethodDefaults> defaults;
    std::vector<SampledDesign> designs;
    std::vector<Column> columns;
    Seeds seeds;
    std::vector<Block> blocks;
    std::uint64_t size = 0;
};

std::size_t point_count(const AxisPoints& axis);
std::uint64_t setting_count(const PlanOutline::Entry& entry);

/// Empty, a number or text.
using Cell = std::variant<std::monostate, double, std::string_view>;

Cell cell_at(const ResultColumn& column, std::size_t row);
void add_cell(Digest& digest, const Cell& cell);
std::string show_cell(const Cell& cell);

/// The first characters of a run's digest.
inline constexpr std::size_t id_length = 20;

/// Points at one run of a plan. Moving to a nearby run is cheap.
class PlanCursor {
public:
    explicit PlanCursor(const Plan& plan) : plan_(&plan) {}

    /// Returns whether anything but the seed has changed.
    bool seek(std::uint64_t index);

    const Plan::Block& block() const { return *block_; }
    const PlanOutline::Subject& subject() const { return plan_->outline.subjects[block_->subject]; }
    const PlanOutline::Entry& entry() const { return plan_->outline.entries[block_->entry]; }
    std::int64_t seed() const { return plan_->seeds.at(index_ - setting_start_); }
    /// The value in Plan::columns[column].
    Cell cell(std::size_t column) const;

    /// Of the budget and parameters, however the spec arrives at them.
    Digest setting_digest() const;
    /// Equal for two runs, of any plans, that can differ in their seeds only.
    const Digest& series_digest();
    /// Writes id_length characters.
    void write_id(char* text);
    std::string id();

private:
    struct Slot {
        const ResultColumn* values = nullptr;
        std::uint64_t stride = 1;
        std::uint64_t points = 1;
    };

    void enter_block(std::uint64_t index);

    const Plan* plan_;
    const Plan::Block* block_ = nullptr;
    std::uint64_t block_end_ = 0;
    std::uint64_t index_ = 0;
    std::uint64_t setting_ = 0;
    std::uint64_t setting_start_ = 0;
    std::vector<Slot> slots_;
    std::vector<std::size_t> columns_by_name_;
    std::optional<Digest> series_;
};

}  // namespace sbstlab
