#include "search/selection.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace sbstlab {
namespace {

constexpr double wheel = 0x1p32;
constexpr std::uint64_t low_half = 0xffffffff;

/// Folds in four lanes, because one would wait for each operation.
template <class Combine>
double fold_in_lanes(std::span<const double> numbers, double start, Combine combine) {
    std::array lanes{start, start, start, start};
    std::size_t done = 0;
    for (; done + lanes.size() <= numbers.size(); done += lanes.size()) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < lanes.size(); ++i)
            lanes[i] = combine(lanes[i], numbers[done + i]);
    }
    for (; done < numbers.size(); ++done) lanes[0] = combine(lanes[0], numbers[done]);
    return combine(combine(lanes[0], lanes[1]), combine(lanes[2], lanes[3]));
}

}  // namespace

void Roulette::set_fitness(std::span<const double> fitness) {
    const std::size_t count = fitness.size();
    starts_.resize(std::bit_ceil(count));
    std::fill(starts_.begin() + count, starts_.end(), ~std::uint64_t{0});

    const double total = fold_in_lanes(fitness, 0, std::plus());

    // Slices are added up with 20 more bits than the wheel has, so rounding does not build up.
    constexpr int extra_bits = 20;
    constexpr double fine_wheel = wheel * (1 << extra_bits);
    const bool uniform = !(total > 1e-200);
    const double scale = uniform ? 0 : fine_wheel / total;
    const double floor = uniform ? fine_wheel / static_cast<double>(count) : 0;
    std::int64_t start = 0;
    for (std::size_t i = 0; i < count; ++i) {
        starts_[i] = (start + (1 << (extra_bits - 1))) >> extra_bits;
        start += static_cast<std::int64_t>(fitness[i] * scale + floor);
    }
}

void Roulette::draw(std::span<std::uint32_t> chosen, Random& random) const {
    // Several binary searches advance in step, without branches, to overlap their loads.
    constexpr std::size_t lanes = 4;
    Random local = random;
    const std::uint64_t* const starts = starts_.data();
    for (std::size_t first = 0; first < chosen.size(); first += lanes) {
        const std::uint64_t one = local.next();
        const std::uint64_t two = local.next();
        const std::array points{one & low_half, one >> 32, two & low_half, two >> 32};
        std::array<std::size_t, lanes> found{};
        for (std::size_t step = starts_.size() / 2; step > 0; step /= 2) {
#pragma GCC unroll 4
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const std::size_t ahead = found[lane] + step;
                found[lane] = starts[ahead] <= points[lane] ? ahead : found[lane];
            }
        }
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            if (first + lane < chosen.size()) chosen[first + lane] = found[lane];
        }
    }
    random = local;
}

void draw_by_tournament(std::span<const double> fitness, std::int64_t size,
                        std::span<std::uint32_t> chosen, Random& random) {
    Random local = random;
    for (std::uint32_t& winner : chosen) {
        std::uint64_t best = local.below(fitness.size());
        for (std::int64_t round = 1; round < size; ++round) {
            const std::uint64_t rival = local.below(fitness.size());
            best = fitness[rival] > fitness[best] ? rival : best;
        }
        winner = best;
    }
    random = local;
}

double mean_of(std::span<const double> numbers) {
    return fold_in_lanes(numbers, 0, std::plus()) / static_cast<double>(numbers.size());
}

double highest_fitness(std::span<const double> fitness) {
    return fold_in_lanes(fitness, -HUGE_VAL, [](double a, double b) { return a < b ? b : a; });
}

void find_fittest(std::span<const double> fitness, std::span<std::uint32_t> best) {
    if (best.empty()) return;
    if (best.size() == 1) {
        const double highest = highest_fitness(fitness);
        for (best[0] = fitness.size() - 1; fitness[best[0]] < highest;) --best[0];
        return;
    }
    std::vector<std::uint32_t> all(fitness.size());
    std::iota(all.begin(), all.end(), 0);
    std::partial_sort_copy(all.begin(), all.end(), best.begin(), best.end(), [&](auto a, auto b) {
        return std::pair(fitness[a], a) > std::pair(fitness[b], b);
    });
}

double nth_highest(std::span<double> numbers, std::size_t rank) {
    // Quickselect, whose partition has no branch: std::nth_element mostly waits for wrong guesses.
    const auto move_to_front = [&](std::size_t from, const auto& belongs) {
        std::size_t front = from;
        for (double& number : numbers.subspan(from)) {
            const double moved = std::exchange(number, numbers[front]);
            numbers[front] = moved;
            front += belongs(moved) ? 1 : 0;
        }
        return front;
    };
    for (int round = 0; round < 64; ++round) {
        const auto [low, high] = std::minmax(numbers.front(), numbers.back());
        const double pivot = std::clamp(numbers[numbers.size() / 2], low, high);
        const std::size_t higher = move_to_front(0, [&](double x) { return x > pivot; });
        if (rank < higher) {
            numbers = numbers.first(higher);
            continue;
        }
        const std::size_t done = move_to_front(higher, [&](double x) { return x >= pivot; });
        if (rank < done) return pivot;
        numbers = numbers.subspan(done);
        rank -= done;
    }
    std::ranges::nth_element(numbers, numbers.begin() + rank, std::greater());
    return numbers[rank];
}

std::span<const std::uint32_t> pass_trials(std::size_t count, double chance,
                                           std::vector<std::uint32_t>& storage, Random& random) {
    storage.resize(count + 1);
    std::uint32_t* const passed = storage.data();
    const auto threshold = static_cast<std::uint64_t>(chance * wheel);
    Random local = random;
    std::size_t size = 0;
    for (std::size_t i = 0; i < count; i += 2) {
        const std::uint64_t bits = local.next();
        passed[size] = i;
        size += (bits & low_half) < threshold ? 1 : 0;
        passed[size] = i + 1;
        size += static_cast<std::size_t>((bits >> 32) < threshold) & (i + 1 < count ? 1 : 0);
    }
    random = local;
    return {passed, size};
}

}  // namespace sbstlab
