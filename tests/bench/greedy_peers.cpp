// greedy_peers SUITE REPEATS NAME... times additional greedy, ties to the first test, by sbstlab
// and by plain algorithms. For each name it prints the seconds that preparing takes, the least
// that ordering takes, and a hash of the order. The peers get the best instructions too.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <queue>

#include "regression/greedy.hpp"
#include "regression/instructions.hpp"
#include "suite/suite.hpp"

namespace {

using namespace sbstlab::suites;
using Words = std::vector<std::uint64_t>;

struct BitRows {
    explicit BitRows(const Matrix& matrix)
        : tests(matrix.tests()), words((matrix.columns() + 63) / 64), bits(tests * words) {
        for (TestIndex test = 0; test < tests; ++test) {
            for (const auto unit : matrix[test])
                bits[test * words + unit / 64] |= 1ULL << unit % 64;
        }
    }

    std::uint64_t gain(TestIndex test, const Words& covered) const {
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < words; ++i)
            sum += std::popcount(bits[test * words + i] & ~covered[i]);
        return sum;
    }

    void cover(TestIndex test, Words& covered) const {
        for (std::size_t i = 0; i < words; ++i) covered[i] |= bits[test * words + i];
    }

    std::size_t tests, words;
    Words bits;
};

Order bitset_scan(const BitRows& rows) {
    Order order, left = first_tests(rows.tests);
    Words covered(rows.words);
    for (bool fresh = true; !left.empty();) {
        std::uint64_t most = 0;
        auto best = left.begin();
        for (auto test = left.begin(); test != left.end(); ++test) {
            if (const auto gain = rows.gain(*test, covered); gain > most) {
                most = gain;
                best = test;
            }
        }
        fresh = most == 0 && !fresh;
        if (fresh) {
            std::ranges::fill(covered, 0);
            continue;
        }
        order.push_back(*best);
        rows.cover(*best, covered);
        left.erase(best);
    }
    return order;
}

Order lazy_heap(const BitRows& rows, const Matrix& matrix) {
    const auto key = [](std::uint64_t gain, TestIndex test) { return gain << 32 | ~test; };
    Order order;
    std::vector<bool> taken(rows.tests);
    for (std::size_t before = SIZE_MAX; before != order.size();) {
        before = order.size();
        Words covered(rows.words), keys;
        for (TestIndex test = 0; test < rows.tests; ++test) {
            if (!taken[test]) keys.push_back(key(matrix[test].size(), test));
        }
        std::priority_queue<std::uint64_t> heap({}, std::move(keys));
        while (!heap.empty()) {
            const auto test = static_cast<TestIndex>(~heap.top());
            heap.pop();
            const auto gain = rows.gain(test, covered);
            if (gain == 0) continue;
            if (!heap.empty() && key(gain, test) < heap.top()) {
                heap.push(key(gain, test));
                continue;
            }
            order.push_back(test);
            taken[test] = true;
            rows.cover(test, covered);
        }
    }
    append_rest(order, first_tests(rows.tests));
    return order;
}

Order inverted_index(const Lists& tests_with, const Matrix& matrix) {
    std::vector<std::int32_t> totals(matrix.tests());
    for (TestIndex test = 0; test < totals.size(); ++test) totals[test] = matrix[test].size();
    Order order;
    for (std::size_t before = SIZE_MAX; before != order.size();) {
        before = order.size();
        std::vector<std::int32_t> gains = totals;
        std::vector<bool> covered(matrix.columns());
        for (;;) {
            std::int32_t most = 0;
            for (const std::int32_t gain : gains) most = std::max(most, gain);
            if (most == 0) break;
            order.push_back(std::ranges::find(gains, most) - gains.begin());
            totals[order.back()] = 0;
            for (const auto unit : matrix[order.back()]) {
                if (covered[unit]) continue;
                covered[unit] = true;
                for (const TestIndex test : tests_with[unit]) --gains[test];
            }
        }
    }
    append_rest(order, first_tests(totals.size()));
    return order;
}

std::function<Order()> prepare(std::string_view name, const Matrix& matrix) {
    if (name == "bitset") {
        return [rows = BitRows(matrix)] { return vectorised([&] { return bitset_scan(rows); }); };
    }
    if (name == "heap") {
        return [&, rows = BitRows(matrix)] {
            return vectorised([&] { return lazy_heap(rows, matrix); });
        };
    }
    if (name == "index") {
        return [&, index = matrix.tests_by_column()] {
            return vectorised([&] { return inverted_index(index, matrix); });
        };
    }
    return [&, drawn = name == "random-ties", random = sbstlab::Random(1)]() mutable {
        Order tests = first_tests(matrix.tests());
        if (drawn) random.shuffle(tests);
        Order order = Greedy{.matrix = matrix, .random = drawn ? &random : nullptr}.pick(tests);
        append_rest(order, tests);
        return order;
    };
}

double seconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int count, char** words) {
    const Suite suite(words[1]);
    for (const std::string_view name : std::span(words, count).subspan(3)) {
        if (name == "avx2") {
            limit_instructions(Instructions::avx2);
            continue;
        }
        std::function<Order()> run;
        const double preparing = seconds_of([&] { run = prepare(name, suite.coverage("line")); });
        Order order;
        double least = 1e9;
        for (int repeat = 0; repeat < std::stoi(words[2]); ++repeat) {
            least = std::min(least, seconds_of([&] { order = run(); }));
        }
        const auto hash = sbstlab::Digest().add(fmt::format("{}", fmt::join(order, " "))).hex();
        fmt::print("{} {} {} {}\n", name, preparing, least, hash);
    }
}
