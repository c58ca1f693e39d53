#include "regression/levenshtein.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace sbstlab {

// Myers's bit vectors (1999), in bands of 64 rows of the table. They are ours because Debian and
// conda-forge have no C library for edit distance in common but the vast SeqAn.
std::uint32_t levenshtein(std::string_view from, std::string_view to) {
    const std::size_t head = std::ranges::mismatch(from, to).in1 - from.begin();
    const std::size_t tail =
        std::mismatch(from.rbegin(), from.rend() - head, to.rbegin(), to.rend() - head).first -
        from.rbegin();
    from = from.substr(head, from.size() - head - tail);
    to = to.substr(head, to.size() - head - tail);

    // By how much each cell exceeds its left neighbour, in the last row done.
    std::vector<std::int8_t> steps(to.size(), 1);
    for (std::size_t first = 0; first < from.size(); first += 64) {
        const std::string_view band = from.substr(first, 64);
        const std::size_t last_row = band.size() - 1;
        std::array<std::uint64_t, 256> rows_with{};
        for (std::size_t row = 0; row <= last_row; ++row) {
            rows_with[static_cast<std::uint8_t>(band[row])] |= std::uint64_t{1} << row;
        }
        std::uint64_t down_plus = ~std::uint64_t{0};
        std::uint64_t down_minus = 0;
        for (std::size_t column = 0; column < to.size(); ++column) {
            const std::uint64_t equal = rows_with[static_cast<std::uint8_t>(to[column])];
            const std::uint64_t top_plus = steps[column] > 0 ? 1 : 0;
            const std::uint64_t top_minus = steps[column] < 0 ? 1 : 0;
            const std::uint64_t free = equal | top_minus;
            const std::uint64_t across = (((free & down_plus) + down_plus) ^ down_plus) | free;
            const std::uint64_t plus = down_minus | ~(across | down_plus);
            const std::uint64_t minus = down_plus & across;
            steps[column] =
                static_cast<std::int8_t>((plus >> last_row & 1) - (minus >> last_row & 1));
            const std::uint64_t down = equal | down_minus;
            down_plus = (minus << 1 | top_minus) | ~(down | plus << 1 | top_plus);
            down_minus = (plus << 1 | top_plus) & down;
        }
    }
    return std::accumulate(steps.begin(), steps.end(), std::ssize(from));
}

}  // namespace sbstlab
