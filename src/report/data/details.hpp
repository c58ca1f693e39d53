#pragma once

#include <string>
#include <vector>

#include "core/record.hpp"

namespace sbstlab::report {

/// The rows that one run has in a detail table. A column that it lacks is empty.
struct DetailRows {
    const DetailTable& table;
    const std::vector<DetailColumn>& columns;

    std::vector<double> numbers(const std::string& name) const;
    /// Of a numeric column, the digits.
    std::vector<std::string> texts(const std::string& name) const;
};

}  // namespace sbstlab::report
