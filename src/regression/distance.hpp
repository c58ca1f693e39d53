#pragma once

#include <array>
#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// Counts the columns that one distinct row shares with each of many.
class Overlaps {
public:
    explicit Overlaps(const Matrix& matrix) : matrix_(matrix), marked_(matrix.columns()) {}

    /// Jaccard distances, else the numbers of columns that differ. Valid until the next call.
    std::span<const double> distances(std::uint32_t row, std::span<const std::uint32_t> others,
                                      bool jaccard);

private:
    void count_shared(std::uint32_t row, std::span<const std::uint32_t> others);

    const Matrix& matrix_;
    std::vector<std::uint8_t> marked_;
    std::vector<std::int32_t> shared_, sizes_;
    std::vector<double> distances_;
};

enum class TextDistance { hamming, manhattan, edit };

/// The distinct texts among the inputs, compared byte by byte. For Hamming and Manhattan distance
/// the shorter is padded with zeros (Ledru et al. 2012). Many threads may use it at a time.
class Texts {
public:
    Texts(const std::vector<std::string>& inputs, TextDistance distance);

    std::size_t size() const { return texts_.size(); }
    std::uint32_t text_of(TestIndex test) const { return text_of_[test]; }

    /// The least of `bound` and the distances from `text` to `others`, which differ from it.
    std::uint32_t nearest(std::uint32_t text, std::span<const std::uint32_t> others,
                          std::uint32_t bound) const;

private:
    struct alignas(64) Bytes : std::array<std::uint8_t, 64> {};

    template <class Difference>
    std::uint32_t padded_distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound,
                                  const Difference& difference) const;
    std::uint32_t edit_distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound) const;

    TextDistance distance_;
    std::vector<std::string> texts_;
    std::vector<std::uint32_t> text_of_;
    /// For Hamming and Manhattan distance, the texts padded to whole vectors, and where each
    /// starts.
    std::vector<Bytes> padded_;
    std::vector<std::size_t> starts_{0};
    /// For edit distance, how often each byte value, folded to 64, occurs in a text, up to 255.
    std::vector<Bytes> histograms_;
    /// By pair, the edit distance if some run has needed it, else 0. Empty for many texts.
    mutable std::vector<std::atomic<std::uint16_t>> known_;
};

}  // namespace sbstlab::suites
