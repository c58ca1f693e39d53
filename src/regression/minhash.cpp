#include "regression/minhash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "regression/instructions.hpp"

namespace sbstlab::suites {

Signatures::Signatures(const Matrix& matrix, std::size_t functions, std::uint64_t family,
                       bool signed_ids)
    : functions_(functions), values_(matrix.rows().size() * functions) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> hashes(matrix.columns());
    std::vector<std::uint32_t> places(matrix.columns());
    for (std::size_t i = 0; i < functions; ++i) {
        for (std::uint32_t column = 0; column < hashes.size(); ++column) {
            const UnitId id = matrix.ids()[column];
            const auto text =
                signed_ids ? fmt::format_int(static_cast<std::int64_t>(id)) : fmt::format_int(id);
            hashes[column] = {XXH64(text.data(), text.size(), family + 37 * (2 * i + 1)), column};
        }
        std::ranges::sort(hashes);
        for (std::uint32_t place = 0; place < hashes.size(); ++place) {
            places[hashes[place].second] = place;
        }
        vectorised([&] {
            for (std::size_t row = 0; row < matrix.rows().size(); ++row) {
                std::uint32_t least = none;
                for (const std::uint32_t column : matrix.rows()[row]) {
                    least = std::min(least, places[column]);
                }
                values_[row * functions + i] = least;
            }
        });
    }
}

}  // namespace sbstlab::suites
