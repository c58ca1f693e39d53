#include "generation/preference_sorting.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace sbstlab::generation {
namespace {

/// For tests a and b, at a * tests + b, the goals that a is closer to.
std::vector<std::uint32_t> count_wins(const MissTable& table) {
    const std::size_t tests = table.sizes.size();
    std::vector<std::uint32_t> wins(tests * tests);
    std::vector<Miss> column(tests);
    std::vector<std::int32_t> places(tests);
    std::vector<Miss> distinct;
    for (std::size_t goal = 0; goal < table.goals; ++goal) {
        for (std::size_t test = 0; test < tests; ++test) column[test] = table.row(test)[goal];
        // Places in the order are narrower than misses, so more are compared at once.
        distinct = column;
        std::ranges::sort(distinct);
        if (distinct.front() == distinct.back()) continue;
        for (std::size_t test = 0; test < tests; ++test) {
            places[test] = static_cast<std::int32_t>(
                std::ranges::lower_bound(distinct, column[test]) - distinct.begin());
        }
        for (std::size_t a = 0; a < tests; ++a) {
            if (column[a] == distinct.back()) continue;
            std::uint32_t* const row = &wins[a * tests];
            const std::int32_t own = places[a];
            for (std::size_t b = 0; b < tests; ++b) row[b] += own < places[b] ? 1 : 0;
        }
    }
    return wins;
}

class PreferenceSorter {
public:
    explicit PreferenceSorter(const MissTable& table)
        : table_(table),
          tests_(table.sizes.size()),
          wins_(count_wins(table)),
          beats_(wins_.size()),
          is_beaten_(wins_.size()),
          dominators_(tests_),
          rest_(tests_) {
        std::ranges::transform(wins_, beats_.begin(), [](std::uint32_t wins) { return wins > 0; });
        const std::uint8_t* const beats = beats_.data();
        std::uint8_t* transposed = is_beaten_.data();
        for (std::size_t a = 0, tests = tests_; a < tests; ++a) {
            for (std::size_t b = 0; b < tests; ++b) *transposed++ = beats[b * tests + a];
        }
        std::iota(rest_.begin(), rest_.end(), 0);
    }

    std::vector<RankedTest> sort(std::size_t count, Diversity diversity) {
        for (std::uint32_t front = 0; ranked_.size() < count && !rest_.empty(); ++front) {
            const std::size_t first = ranked_.size();
            front == 0 ? take_closest() : take_undominated(front);
            const std::span members = std::span(ranked_).subspan(first);
            diversity == Diversity::subvector ? rate_by_subvector(members) : rate_by_room(members);
            std::ranges::sort(members, {}, [](const RankedTest& member) {
                return std::pair(member.crowding, member.test);
            });
        }
        ranked_.resize(std::min(count, ranked_.size()));
        return std::move(ranked_);
    }

private:
    std::uint32_t wins(std::size_t a, std::size_t b) const { return wins_[a * tests_ + b]; }

    /// Counts `test` for, or with -1 no longer for, each that it dominates.
    void count_as_dominator(std::size_t test, int change) {
        const std::uint8_t* const beats = &beats_[test * tests_];
        const std::uint8_t* const is_beaten = &is_beaten_[test * tests_];
        int* __restrict const dominators = dominators_.data();
        for (std::size_t b = 0, tests = tests_; b < tests; ++b)
            dominators[b] += beats[b] > is_beaten[b] ? change : 0;
    }

    template <class Belongs>
    void take(std::uint32_t front, const Belongs& belongs) {
        std::erase_if(rest_, [&](std::uint32_t test) {
            if (belongs(test)) ranked_.push_back({test, front});
            return belongs(test);
        });
    }

    void take_closest() {
        std::vector<bool> is_closest(tests_);
        for (std::size_t goal = 0; goal < table_.goals; ++goal) {
            is_closest[std::ranges::min(rest_, {}, [&](std::uint32_t test) {
                return std::pair(table_.row(test)[goal], table_.sizes[test]);
            })] = true;
        }
        take(0, [&](std::uint32_t test) { return is_closest[test]; });
        for (const std::uint32_t test : rest_) count_as_dominator(test, 1);
    }

    void take_undominated(std::uint32_t front) {
        const std::size_t first = ranked_.size();
        take(front, [&](std::uint32_t test) { return dominators_[test] == 0; });
        for (const RankedTest& taken : std::span(ranked_).subspan(first))
            count_as_dominator(taken.test, -1);
    }

    void rate_by_subvector(std::span<RankedTest> members) const {
        for (RankedTest& member : members) {
            std::uint32_t most = 0;
            for (const RankedTest& other : members)
                most = std::max(most, wins(other.test, member.test));
            member.crowding = most;
        }
    }

    void rate_by_room(std::span<RankedTest> members) const {
        for (std::size_t goal = 0; goal < table_.goals && !members.empty(); ++goal) {
            std::ranges::sort(members, {}, [&](const RankedTest& member) {
                return std::pair(table_.row(member.test)[goal], member.test);
            });
            const auto at = [&](std::size_t i) {
                return miss_as_number(table_.row(members[i].test)[goal]);
            };
            const double spread = at(members.size() - 1) - at(0);
            if (spread <= 0) continue;
            members.front().crowding = -std::numeric_limits<double>::infinity();
            members.back().crowding = members.front().crowding;
            for (std::size_t i = 1; i + 1 < members.size(); ++i)
                members[i].crowding -= (at(i + 1) - at(i - 1)) / spread;
        }
    }

    const MissTable& table_;
    std::size_t tests_;
    std::vector<std::uint32_t> wins_;
    /// Whether a test is closer than another to some goal, and the reverse, both in rows.
    std::vector<std::uint8_t> beats_;
    std::vector<std::uint8_t> is_beaten_;
    std::vector<int> dominators_;
    std::vector<std::uint32_t> rest_;
    std::vector<RankedTest> ranked_;
};

}  // namespace

std::vector<RankedTest> sort_by_preference(const MissTable& table, std::size_t count,
                                           Diversity diversity) {
    return PreferenceSorter(table).sort(count, diversity);
}

}  // namespace sbstlab::generation
