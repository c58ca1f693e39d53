#include "generation/preference_sorting.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "search/lanes.hpp"

namespace sbstlab::generation {
namespace {

/// For each miss, how many are closer. Counting has no branches, so it is quicker than sorting.
SBSTLAB_VECTORISED void find_places(std::span<const Miss> misses, std::uint32_t* places) {
    for (const Miss own : misses) {
        std::uint64_t closer = 0;
        for (const Miss other : misses) closer += other < own ? 1 : 0;
        *places++ = closer;
    }
}

/// For each test, the most goals on which another one is closer. `places` has a row for each goal.
/// `losses` is room for a row; Clang 19 does not emit constructors that only clones call.
SBSTLAB_VECTORISED void count_worst_losses(std::span<const std::uint32_t> places,
                                           std::span<RankedTest> tests, std::uint32_t* losses) {
    const std::size_t count = tests.size();
    for (std::size_t test = 0; test < count; ++test) {
        std::fill_n(losses, count, 0);
        for (std::size_t row = 0; row < places.size(); row += count) {
            const std::uint32_t own = places[row + test];
            for (std::size_t i = 0; i < count; ++i) losses[i] += places[row + i] < own ? 1 : 0;
        }
        std::uint32_t most = 0;
        for (std::size_t i = 0; i < count; ++i) most = std::max(most, losses[i]);
        tests[test].crowding = most;
    }
}

/// Sets of tests are bits. Word w of the set for test t stands at w * tests + t.
class PreferenceSorter {
public:
    explicit PreferenceSorter(const MissTable& table)
        : table_(table),
          tests_(table.sizes.size()),
          unranked_((tests_ + 63) / 64, ~Word{0}),
          rest_(tests_) {
        std::iota(rest_.begin(), rest_.end(), 0);
        place_tests();
        find_dominators();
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
    void place_tests() {
        std::vector<Miss> column(tests_);
        places_.reserve(table_.goals * tests_);
        for (std::size_t goal = 0; goal < table_.goals; ++goal) {
            for (std::size_t test = 0; test < tests_; ++test) column[test] = table_.row(test)[goal];
            if (std::ranges::adjacent_find(column, std::not_equal_to()) == column.end()) continue;
            places_.resize(places_.size() + tests_);
            find_places(column, &places_[places_.size() - tests_]);
        }
    }

    /// A test's dominators are closer to some goal, and no further from any.
    void find_dominators() {
        dominators_.resize(unranked_.size() * tests_);
        std::vector<Word> never_further(tests_);
        std::vector<Word> before(tests_ + 1);
        for (std::size_t first = 0; first < tests_; first += 64) {
            Word* const closer = &dominators_[first / 64 * tests_];
            std::ranges::fill(never_further, ~Word{0});
            for (std::size_t row = 0; row < places_.size(); row += tests_) {
                const std::uint32_t* const places = &places_[row];
                std::ranges::fill(before, 0);
                for (std::size_t test = first; test < std::min(first + 64, tests_); ++test)
                    before[places[test] + 1] |= Word{1} << test % 64;
                std::partial_sum(before.begin(), before.end(), before.begin(), std::bit_or());
                for (std::size_t test = 0, tests = tests_; test < tests; ++test) {
                    closer[test] |= before[places[test]];
                    never_further[test] &= before[places[test] + 1];
                }
            }
            for (std::size_t test = 0; test < tests_; ++test) closer[test] &= never_further[test];
        }
    }

    template <class Belongs>
    void take(std::uint32_t front, const Belongs& belongs) {
        const std::size_t first = ranked_.size();
        std::erase_if(rest_, [&](std::uint32_t test) {
            if (!belongs(test)) return false;
            ranked_.push_back({test, front});
            return true;
        });
        for (const RankedTest& taken : std::span(ranked_).subspan(first))
            unranked_[taken.test / 64] &= ~(Word{1} << taken.test % 64);
    }

    void take_closest() {
        std::vector<bool> is_closest(tests_);
        for (std::size_t goal = 0; goal < table_.goals; ++goal) {
            is_closest[std::ranges::min(rest_, {}, [&](std::uint32_t test) {
                return std::pair(table_.row(test)[goal], table_.sizes[test]);
            })] = true;
        }
        take(0, [&](std::uint32_t test) { return is_closest[test]; });
    }

    void take_undominated(std::uint32_t front) {
        take(front, [&](std::uint32_t test) {
            Word left = 0;
            for (std::size_t word = 0; word < unranked_.size(); ++word)
                left |= dominators_[word * tests_ + test] & unranked_[word];
            return left == 0;
        });
    }

    void rate_by_subvector(std::span<RankedTest> members) {
        // Only the goals on which the members differ.
        contested_.clear();
        for (std::size_t row = 0; row < places_.size(); row += tests_) {
            const auto place = [&](const RankedTest& member) { return places_[row + member.test]; };
            if (std::ranges::adjacent_find(members, std::not_equal_to(), place) != members.end())
                std::ranges::transform(members, std::back_inserter(contested_), place);
        }
        if (contested_.empty()) return;
        std::vector<std::uint32_t> losses(members.size());
        count_worst_losses(contested_, members, losses.data());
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
    /// A row for each goal that tells tests apart.
    std::vector<std::uint32_t> places_;
    std::vector<std::uint32_t> contested_;
    std::vector<Word> dominators_;
    std::vector<Word> unranked_;
    std::vector<std::uint32_t> rest_;
    std::vector<RankedTest> ranked_;
};

}  // namespace

std::vector<RankedTest> sort_by_preference(const MissTable& table, std::size_t count,
                                           Diversity diversity) {
    return PreferenceSorter(table).sort(count, diversity);
}

}  // namespace sbstlab::generation
