#pragma once

#include <array>
#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "suite/matrix.hpp"

namespace sbstlab::suites {

enum class TextDistance { hamming, manhattan, edit };

/// The distinct texts among the inputs, compared byte by byte. For Hamming and Manhattan distance
/// the shorter is padded with zeros (Ledru et al. 2012). Many threads may use it at a time.
class Texts {
public:
    Texts(const std::vector<std::string>& inputs, TextDistance distance);

    std::size_t size() const { return texts_.size(); }
    std::uint32_t text_of(TestIndex test) const { return text_of_[test]; }

private:
    friend class NearestText;

    struct alignas(64) Bytes : std::array<std::uint8_t, 64> {};

    /// What bounds a text's distances from below.
    struct Sketch {
        /// For edit distance, how often each byte value, folded to 64, occurs, up to 255. Else the
        /// first bytes.
        Bytes bytes{};
        /// How far those bytes, and the others, are from the empty text.
        std::uint16_t weight = 0;
        std::uint16_t rest = 0;

        /// Two texts are at least as far apart as their sizes.
        std::int64_t size() const { return weight + rest; }
    };

    Sketch sketch_of(std::string_view text) const;
    /// The least of `bound` and the distance.
    std::uint32_t distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound) const;
    template <class Difference>
    std::uint32_t padded_distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound,
                                  const Difference& difference) const;
    std::uint32_t edit_distance(std::uint32_t a, std::uint32_t b) const;

    TextDistance distance_;
    std::vector<std::string> texts_;
    std::vector<std::uint32_t> text_of_;
    std::vector<Sketch> sketches_;
    /// For Hamming and Manhattan distance, the texts padded to whole vectors, and where each
    /// starts.
    std::vector<Bytes> padded_;
    std::vector<std::size_t> starts_{0};
    /// By pair, the edit distance if some run has needed it, else 0. Empty for many texts.
    mutable std::vector<std::atomic<std::uint16_t>> known_;
};

/// Searches a list of texts that only grows. They are shelved by size, and their sketches lie side
/// by side, so that one instruction works on 64 of them. Sizes and sketches rule out most.
class NearestText {
public:
    explicit NearestText(const Texts& texts);

    /// The least of `bound` and the distances from `text` to `list` from the position `first` on.
    std::uint32_t operator()(std::uint32_t text, std::span<const std::uint32_t> list,
                             std::size_t first, std::uint32_t bound);

private:
    static constexpr std::size_t lanes = 64;
    using Numbers = std::array<std::uint16_t, lanes>;

    struct Panel {
        std::array<Texts::Bytes, sizeof(Texts::Bytes)> bytes{};
        Numbers weights{}, rests{};
    };

    struct Shelf {
        /// It takes the sizes from this to the next shelf's.
        std::int64_t least_size = 0;
        /// In the list, ascending.
        std::vector<std::uint32_t> positions;
        std::vector<Panel> panels;
    };

    std::size_t shelf_of(const Texts::Sketch& sketch) const;
    void add(const Texts::Sketch& sketch);
    template <TextDistance kind>
    void bound_from_below(const Texts::Sketch& own, std::span<const Panel> panels);
    std::uint32_t search(const Shelf& shelf, std::uint32_t text,
                         std::span<const std::uint32_t> list, std::size_t first,
                         std::uint32_t bound);

    const Texts& texts_;
    std::size_t size_ = 0;
    std::vector<Shelf> shelves_;
    /// Of the texts on the panels that were last searched.
    std::vector<std::uint16_t> bounds_;
};

}  // namespace sbstlab::suites
