#include "regression/best_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <map>
#include <numeric>

#include "suite/metrics.hpp"

namespace sbstlab::suites {
namespace {

/// Branch and bound for the order that has the least sum of first detections. Each step adds the
/// number of faults still hidden to that sum.
class BestOrderSearch {
public:
    BestOrderSearch(const Matrix& faults, std::int64_t steps, const Limits& limits)
        : faults_(faults), steps_left_(steps), limits_(limits) {}

    BestOrder run() {
        const Order tests = first_tests(faults_.tests());
        best_ = Greedy{faults_, {}, {}, Reset::never, limits_}.pick(tests);
        best_sum_ = sum_of_positions(faults_, best_);
        // The first level alone would use up the steps.
        if (faults_.rows().size() * step_cost() > static_cast<std::uint64_t>(steps_left_)) {
            return {best_, faults_.columns() == 0};
        }
        std::vector<Choice> choices;
        for (const TestIndex test : tests) {
            if (faults_.row_of(test) < choices.size()) continue;
            choices.push_back({test, Faults(faults_.columns())});
            for (const std::uint32_t fault : faults_[test]) choices.back().finds.set(fault);
        }
        extend(~Faults(faults_.columns()), std::move(choices), 0, SIZE_MAX);
        return {best_, steps_left_ >= 0};
    }

private:
    using Faults = boost::dynamic_bitset<>;

    struct Choice {
        TestIndex test = 0;
        Faults finds;
        std::size_t gain = 0;
        /// No other choice finds any of these.
        bool alone = false;
    };

    std::int64_t step_cost() const { return 1 + faults_.columns() / 256; }

    /// By descending gain, without those that find only what another finds.
    std::vector<Choice> worthwhile(std::vector<Choice> choices, const Faults& hidden) {
        for (Choice& choice : choices) choice.gain = (choice.finds &= hidden).count();
        std::ranges::stable_sort(choices, std::greater(), &Choice::gain);
        std::vector<Choice> kept;
        for (Choice& choice : choices) {
            steps_left_ -= (1 + std::ssize(kept)) * step_cost();
            if (choice.gain == 0 || steps_left_ < 0) break;
            const auto includes = [&](const Choice& other) {
                return choice.finds.is_subset_of(other.finds);
            };
            if (std::ranges::none_of(kept, includes)) kept.push_back(std::move(choice));
        }
        Faults once(hidden.size());
        Faults twice(hidden.size());
        for (const Choice& choice : kept) {
            twice |= once & choice.finds;
            once |= choice.finds;
        }
        for (Choice& choice : kept) choice.alone = !choice.finds.intersects(twice);
        std::ranges::stable_sort(kept, std::greater(), [](const Choice& choice) {
            return std::pair(choice.gain, choice.alone);
        });
        return kept;
    }

    /// As if no two choices found the same fault.
    static std::uint64_t least_to_come(const std::vector<Choice>& choices, std::size_t hidden) {
        std::uint64_t sum = 0;
        for (const Choice& choice : choices) {
            sum += hidden;
            hidden -= std::min(hidden, choice.gain);
        }
        return sum;
    }

    /// In a best order no test gains more than the one before it, or swapping them would help.
    void extend(const Faults& hidden, std::vector<Choice> choices, std::uint64_t sum,
                std::size_t last_gain) {
        if (hidden.none() && sum < best_sum_) {
            best_sum_ = sum;
            best_ = path_;
        }
        const auto [known, fresh] = least_sum_to_.try_emplace(hidden, sum);
        if (hidden.none() || (!fresh && known->second <= sum)) return;
        known->second = sum;
        limits_.check();
        choices = worthwhile(std::move(choices), hidden);
        const std::uint64_t bound = sum + least_to_come(choices, hidden.count());
        for (const Choice& choice : choices) {
            if (bound >= best_sum_ || steps_left_ < 0) return;
            if (choice.gain > last_gain) continue;
            path_.push_back(choice.test);
            extend(hidden - choice.finds, choices, sum + hidden.count(), choice.gain);
            path_.pop_back();
            // Its gain will never fall, so nothing that gains no more need go before it.
            if (choice.alone) return;
        }
    }

    const Matrix& faults_;
    std::int64_t steps_left_;
    const Limits& limits_;
    std::map<Faults, std::uint64_t> least_sum_to_;
    Order path_, best_;
    std::uint64_t best_sum_ = 0;
};

}  // namespace

std::uint64_t sum_of_positions(const Matrix& faults, const Order& order) {
    const auto positions = first_positions(faults, order);
    return std::accumulate(positions.begin(), positions.end(), std::uint64_t{0});
}

const BestOrder& best_order(const Task& task, const Matrix& faults, std::int64_t steps) {
    return task.shared({}, fmt::format("best order {}", steps),
                       [&] { return BestOrderSearch(faults, steps, task.limits()).run(); });
}

}  // namespace sbstlab::suites
