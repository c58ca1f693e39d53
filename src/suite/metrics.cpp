#include "suite/metrics.hpp"

#include <bit>

#include "core/record.hpp"

namespace sbstlab::suites {

std::vector<std::uint32_t> first_positions(const Matrix& matrix, std::span<const TestIndex> order) {
    std::vector<std::uint32_t> positions(matrix.columns());
    std::vector<std::uint64_t> found((matrix.columns() + 63) / 64);
    std::size_t missing = positions.size();
    for (std::uint32_t position = 1; position <= order.size() && missing > 0; ++position) {
        const TestIndex test = order[position - 1];
        if (matrix.dense()) {
            const auto bits = matrix.bits(matrix.row_of(test));
            for (std::size_t word = 0; word < bits.size(); ++word) {
                for (auto fresh = bits[word] & ~found[word]; fresh != 0; fresh &= fresh - 1) {
                    positions[64 * word + std::countr_zero(fresh)] = position;
                    found[word] |= fresh;
                    --missing;
                }
            }
            continue;
        }
        for (const std::uint32_t column : matrix[test]) {
            if (positions[column] != 0) continue;
            positions[column] = position;
            --missing;
        }
    }
    return positions;
}

Order tests_that_add(const Matrix& matrix, std::span<const TestIndex> order) {
    std::vector<bool> adds(order.size() + 1);
    for (const std::uint32_t position : first_positions(matrix, order)) adds[position] = true;
    Order tests;
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (adds[i + 1]) tests.push_back(order[i]);
    }
    return tests;
}

double average_percentage(std::span<const std::uint32_t> positions, std::size_t tests) {
    if (positions.empty() || tests == 0) return not_applicable;
    // Each find scores the tests after its own and half of that one, counted in halves.
    std::uint64_t halves = 0;
    for (const std::uint32_t position : positions) {
        if (position != 0 && position <= tests) halves += 2 * (tests - position) + 1;
    }
    return static_cast<double>(halves) / static_cast<double>(2 * tests * positions.size());
}

double cost_cognizant_percentage(std::span<const std::uint32_t> positions,
                                 std::span<const TestIndex> order, std::span<const double> costs) {
    if (positions.empty() || costs.empty()) return not_applicable;
    std::vector<double> from(order.size() + 1);
    for (std::size_t i = order.size(); i-- > 0;) from[i] = from[i + 1] + costs[order[i]];
    if (from[0] == 0) return not_applicable;
    double sum = 0;
    for (const std::uint32_t position : positions) {
        if (position != 0) sum += from[position - 1] - costs[order[position - 1]] / 2;
    }
    return sum / (from[0] * static_cast<double>(positions.size()));
}

}  // namespace sbstlab::suites
