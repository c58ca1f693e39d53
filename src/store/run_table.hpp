#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "store/catalog.hpp"

namespace sbstlab {

/// The columns of `/runs` and of `export`, a few thousand rows at a time.
class RunTable {
public:
    struct Column {
        std::string name;
        /// Above 0 for text: no cell has more bytes.
        std::size_t width = 0;
        std::vector<double> numbers;
        std::vector<std::string_view> texts;

        bool is_text() const { return width > 0; }
    };
    /// Sees each run as it is read.
    using Visitor = std::function<void(const StoredRun&, const Outcome&)>;

    /// Details are read only if there is a visitor.
    RunTable(const Catalog& catalog, const Shelf& shelf, Visitor visitor = {});

    /// Replaces the cells with those of the next rows. Returns how many, and 0 at the end.
    std::size_t next_page();
    const std::vector<Column>& columns() const { return columns_; }

private:
    void add_row(const StoredRun& run, char* id);
    void read_setting();

    const Catalog& catalog_;
    const Shelf& shelf_;
    Visitor visitor_;
    PlanCursor cursor_;
    bool has_groups_ = false;
    bool has_times_ = false;
    std::vector<Column> columns_;
    std::size_t next_row_ = 0;
    Outcome outcome_;
    std::vector<Cell> setting_;
    /// What the page's texts point into, besides the plan.
    std::string ids_;
    std::set<std::string, std::less<>> texts_;
};

}  // namespace sbstlab
