#pragma once

#include <algorithm>
#include <vector>

#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// One-point crossover of permutations: each child keeps its parent's first `cut` tests, and has
/// the others in the order of the other parent.
class PrefixCrossover {
public:
    explicit PrefixCrossover(std::size_t tests)
        : taken_(tests), first_tail_(tests + 1), second_tail_(tests + 1) {}

    /// The parents become their children.
    void operator()(TestIndex* first, TestIndex* second, std::size_t cut) {
        const std::size_t size = taken_.size();
        std::ranges::fill(taken_, 0);
        std::uint8_t* const taken = taken_.data();
        for (std::size_t i = 0; i < cut; ++i) taken[first[i]] |= 1;
        for (std::size_t i = 0; i < cut; ++i) taken[second[i]] |= 2;
        // Written always and kept sometimes, since a branch here could not be predicted.
        TestIndex* to_first = first_tail_.data();
        TestIndex* to_second = second_tail_.data();
        for (std::size_t i = 0; i < size; ++i) {
            const TestIndex from_first = first[i];
            const TestIndex from_second = second[i];
            *to_first = from_second;
            *to_second = from_first;
            to_first += ~taken[from_second] & 1;
            to_second += ~taken[from_first] >> 1 & 1;
        }
        std::copy(first_tail_.data(), to_first, first + cut);
        std::copy(second_tail_.data(), to_second, second + cut);
    }

private:
    std::vector<std::uint8_t> taken_;
    Order first_tail_, second_tail_;
};

}  // namespace sbstlab::suites
