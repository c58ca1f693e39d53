#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "core/random.hpp"
#include "regression/minhash.hpp"

namespace sbstlab::suites {

/// The tests that FAST has yet to order. A candidate is one that shares no band of its signature
/// with that of the tests chosen so far. Tests are known by position, in the order given.
class LshPool {
public:
    LshPool(const Matrix& matrix, const Signatures& signatures, std::size_t bands, Order tests);

    std::size_t remaining() const { return remaining_; }
    TestIndex test(std::size_t position) const { return tests_[position]; }
    std::span<const std::uint32_t> signature(std::size_t position) const {
        return signatures_[matrix_.row_of(tests_[position])];
    }

    /// Makes the candidates those unlike `chosen`, or all tests if it is empty. Positions change.
    void compare_with(std::span<const std::uint32_t> chosen);
    void remove(std::size_t position);

    /// The first candidate at or after `position`.
    std::optional<std::size_t> next_candidate(std::size_t position);
    /// Finds one quickly where they are many, and otherwise may not.
    std::optional<std::size_t> guess_candidate(Random& random);
    /// Call this before nth_candidate.
    std::size_t count_candidates();
    std::size_t nth_candidate(std::size_t n) const;

private:
    /// Words that are worked on together.
    static constexpr std::size_t chunk = 64;
    using Bits = std::vector<std::uint64_t>;

    /// The tests that agree in one band: as bits if they are many.
    struct Bucket {
        std::vector<std::uint32_t> positions;
        Bits bits;
        /// Of its tests, those not yet removed.
        std::size_t remaining = 0;
    };

    struct Band {
        std::unordered_map<std::uint64_t, Bucket> buckets;
        std::vector<Bucket*> bucket_of;
        const Bucket* similar = nullptr;
        /// The bits of `similar` if it has none of its own.
        Bits scratch;

        const Bits& excluded() const {
            return similar != nullptr && !similar->bits.empty() ? similar->bits : scratch;
        }
        void exclude(const Bucket* bucket);
    };

    /// Of the candidates while the same buckets are similar, which only get fewer. In a real suite
    /// few such sets recur all the time.
    struct Findings {
        /// None lies before this position.
        std::size_t first = 0;
        /// All of them, once they are few. Some may have been removed since.
        std::optional<std::vector<std::uint32_t>> listed;
    };

    std::uint64_t band_key(std::span<const std::uint32_t> signature, std::size_t band) const;
    void index();
    void drop_removed();
    void recall_findings();
    /// Null unless they are listed.
    const std::vector<std::uint32_t>* listed_candidates();
    std::optional<std::size_t> scan_from(std::size_t position);
    bool surely_no_candidate() const;
    std::size_t fill_chunk(std::size_t first_word);

    const Matrix& matrix_;
    const Signatures& signatures_;
    Order tests_;
    std::size_t remaining_;
    Bits alive_, candidates_;
    /// Chunks before this word have no test left.
    std::size_t first_word_ = 0;
    std::vector<std::size_t> counts_before_chunk_;
    std::vector<Band> bands_;
    std::map<std::vector<const Bucket*>, Findings> findings_;
    /// What is similar now, and what is known of its candidates.
    std::vector<const Bucket*> similar_;
    Findings* found_ = nullptr;
};

}  // namespace sbstlab::suites
