#pragma once

#include <span>
#include <vector>

#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// For each distinct row and each hash function, the least hash of the row's units.
class Signatures {
public:
    /// The value of a row without units.
    static constexpr std::uint32_t none = UINT32_MAX;

    /// Function i is XXH64 of a unit's id in decimal, seeded with `family` + 37 (2i + 1) and read
    /// as the FAST paper's tool reads it; family 0 gives that tool's functions.
    Signatures(const Matrix& matrix, std::size_t functions, std::uint64_t family, bool signed_ids);

    /// Each hash is given by its place among those of all units, which orders and equates the same.
    std::span<const std::uint32_t> operator[](std::uint32_t row) const {
        return {values_.data() + row * functions_, functions_};
    }

private:
    std::size_t functions_;
    std::vector<std::uint32_t> values_;
};

}  // namespace sbstlab::suites
