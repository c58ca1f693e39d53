#include "regression/text_distance.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "regression/instructions.hpp"
#include "regression/levenshtein.hpp"

namespace sbstlab::suites {
namespace {

/// Their pairs take 144 MB.
constexpr std::size_t most_remembered_texts = 12'000;
constexpr std::size_t texts_on_a_shelf = 1024;
/// With this, a lower bound fits 16 bits.
constexpr std::uint32_t heaviest_rest = 30'000;
constexpr std::uint16_t no_text = UINT16_MAX;

template <class Bytes, class Difference>
std::uint32_t sum_over(const Bytes& a, const Bytes& b, const Difference& difference) {
    decltype(difference(0, 0)) sum = 0;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < a.size(); ++i) sum += difference(a[i], b[i]);
    return sum;
}

/// A vector's count fits a byte, which spares widening it.
constexpr auto bytes_differ = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t {
    return a != b ? 1 : 0;
};
constexpr auto bytes_apart = [](std::uint8_t a, std::uint8_t b) { return std::abs(a - b); };

}  // namespace

Texts::Texts(const std::vector<std::string>& inputs, TextDistance distance) : distance_(distance) {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (const std::string& input : inputs) {
        const auto [entry, fresh] = numbers.try_emplace(input, texts_.size());
        if (fresh) texts_.push_back(input);
        text_of_.push_back(entry->second);
    }
    for (const std::string& text : texts_) {
        sketches_.push_back(sketch_of(text));
        if (distance == TextDistance::edit) continue;
        padded_.resize(padded_.size() + text.size() / sizeof(Bytes) + 1);
        std::memcpy(&padded_[starts_.back()], text.data(), text.size());
        starts_.push_back(padded_.size());
    }
    if (distance == TextDistance::edit && size() <= most_remembered_texts)
        known_ = decltype(known_)(size() * (size() + 1) / 2);
}

Texts::Sketch Texts::sketch_of(std::string_view text) const {
    Sketch sketch;
    const auto weight_of = [&](std::uint8_t byte) -> std::uint32_t {
        return distance_ == TextDistance::hamming && byte != 0 ? 1 : byte;
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::uint8_t byte = text[at];
        if (distance_ == TextDistance::edit) {
            std::uint8_t& count = sketch.bytes[(byte + byte / 64 * 21) % 64];
            count = std::min(count + 1, 255);
        } else if (at < sketch.bytes.size()) {
            sketch.bytes[at] = byte;
        } else {
            sketch.rest = std::min(sketch.rest + weight_of(byte), heaviest_rest);
        }
    }
    for (const std::uint8_t byte : sketch.bytes) sketch.weight += weight_of(byte);
    return sketch;
}

/// Stops counting at `bound`.
template <class Difference>
std::uint32_t Texts::padded_distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound,
                                     const Difference& difference) const {
    static constexpr Bytes zeros{};
    std::uint32_t sum = 0;
    for (auto i = starts_[a], j = starts_[b];
         sum < bound && (i < starts_[a + 1] || j < starts_[b + 1]); ++i, ++j) {
        sum += sum_over(i < starts_[a + 1] ? padded_[i] : zeros,
                        j < starts_[b + 1] ? padded_[j] : zeros, difference);
    }
    return sum;
}

std::uint32_t Texts::edit_distance(std::uint32_t a, std::uint32_t b) const {
    const std::size_t later = std::max(a, b);
    auto* const known =
        known_.empty() ? nullptr : &known_[later * (later + 1) / 2 + std::min(a, b)];
    if (known != nullptr && known->load(std::memory_order_relaxed) != 0) {
        return known->load(std::memory_order_relaxed);
    }
    const std::uint32_t edits = levenshtein(texts_[a], texts_[b]);
    if (known != nullptr && edits <= UINT16_MAX) known->store(edits, std::memory_order_relaxed);
    return edits;
}

std::uint32_t Texts::distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound) const {
    if (distance_ == TextDistance::hamming)
        return std::min(bound, padded_distance(a, b, bound, bytes_differ));
    if (distance_ == TextDistance::manhattan)
        return std::min(bound, padded_distance(a, b, bound, bytes_apart));
    const bool too_long = std::abs(std::ssize(texts_[a]) - std::ssize(texts_[b])) >= bound;
    return too_long ? bound : std::min(bound, edit_distance(a, b));
}

NearestText::NearestText(const Texts& texts) : texts_(texts), shelves_(1) {
    std::vector<std::int64_t> sizes(texts.size());
    std::ranges::transform(texts.sketches_, sizes.begin(), &Texts::Sketch::size);
    std::ranges::sort(sizes);
    for (std::size_t i = texts_on_a_shelf; i < sizes.size(); i += texts_on_a_shelf) {
        if (sizes[i] > shelves_.back().least_size) shelves_.push_back({sizes[i]});
    }
}

std::size_t NearestText::shelf_of(const Texts::Sketch& sketch) const {
    const auto next = std::ranges::upper_bound(shelves_, sketch.size(), {}, &Shelf::least_size);
    return next - shelves_.begin() - 1;
}

void NearestText::add(const Texts::Sketch& sketch) {
    Shelf& shelf = shelves_[shelf_of(sketch)];
    const std::size_t lane = shelf.positions.size() % lanes;
    shelf.positions.push_back(size_++);
    Panel& panel = lane == 0 ? shelf.panels.emplace_back() : shelf.panels.back();
    for (std::size_t i = 0; i < sketch.bytes.size(); ++i) panel.bytes[i][lane] = sketch.bytes[i];
    panel.weights[lane] = sketch.weight;
    panel.rests[lane] = sketch.rest;
    bounds_.resize(std::max(bounds_.size(), shelf.panels.size() * lanes));
}

/// What two sketches share is found where one's own is not 0, and the weights tell the rest.
template <TextDistance kind>
void NearestText::bound_from_below(const Texts::Sketch& own, std::span<const Panel> panels) {
    const std::uint16_t weight = own.weight;
    const std::uint16_t rest = own.rest;
    std::uint64_t places = 0;
    for (std::size_t i = 0; i < own.bytes.size(); ++i)
        places |= std::uint64_t{own.bytes[i] != 0} << i;
    using Sum = std::conditional_t<kind == TextDistance::hamming, std::uint8_t, std::uint16_t>;
    for (auto out = bounds_.begin(); const Panel& panel : panels) {
        std::array<Sum, lanes> shared{};
        // GCC would merge the rounds of a counted loop, and then not vectorise them.
        for (std::uint64_t left = places; left != 0; left &= left - 1) {
            const std::uint8_t byte = own.bytes[std::countr_zero(left)];
            const Texts::Bytes& others = panel.bytes[std::countr_zero(left)];
            for (std::size_t i = 0; i < lanes; ++i) {
                const std::uint8_t other = others[i];
                shared[i] += kind == TextDistance::hamming ? byte == other : std::min(byte, other);
            }
        }
        Numbers bounds;
        for (std::size_t i = 0; i < lanes; ++i) {
            const std::uint16_t other = panel.weights[i];
            const std::uint16_t other_rest = panel.rests[i];
            const std::uint16_t either = kind == TextDistance::manhattan
                                             ? weight + other - shared[i]
                                             : std::max(weight, other);
            bounds[i] =
                either - shared[i] + std::max(rest, other_rest) - std::min(rest, other_rest);
        }
        out = std::ranges::copy(bounds, out).out;
    }
}

std::uint32_t NearestText::search(const Shelf& shelf, std::uint32_t text,
                                  std::span<const std::uint32_t> list, std::size_t first,
                                  std::uint32_t bound) {
    if (shelf.positions.empty() || shelf.positions.back() < first) return bound;
    const std::size_t from =
        std::ranges::lower_bound(shelf.positions, first) - shelf.positions.begin();
    const auto panels = std::span(shelf.panels).subspan(from / lanes);
    const auto positions = std::span(shelf.positions).subspan(from / lanes * lanes);
    using enum TextDistance;
    const Texts::Sketch& own = texts_.sketches_[text];
    if (texts_.distance_ == hamming) bound_from_below<hamming>(own, panels);
    if (texts_.distance_ == manhattan) bound_from_below<manhattan>(own, panels);
    if (texts_.distance_ == edit) bound_from_below<edit>(own, panels);
    const auto bounds = std::span(bounds_).first(panels.size() * lanes);
    std::ranges::fill(bounds.first(from % lanes), no_text);
    std::ranges::fill(bounds.subspan(positions.size()), no_text);

    const auto measure = [&](std::uint32_t below) {
        for (std::size_t start = 0; start < bounds.size(); start += compared_at_once) {
            const auto limit = static_cast<std::uint16_t>(std::min(bound, below));
            auto near = at_least(&bounds[start], limit) ^ ((1U << compared_at_once) - 1);
            for (; near != 0; near &= near - 1) {
                const std::size_t at = start + std::countr_zero(near);
                if (std::exchange(bounds[at], no_text) < bound)
                    bound = texts_.distance(text, list[positions[at]], bound);
            }
        }
    };
    // The likeliest go first, since a near text rules out nearly all others.
    std::uint16_t least = no_text;
    for (const std::uint16_t one : bounds) least = std::min(least, one);
    if (least < bound) measure(least + 1);
    if (least < bound) measure(no_text);
    return bound;
}

std::uint32_t NearestText::operator()(std::uint32_t text, std::span<const std::uint32_t> list,
                                      std::size_t first, std::uint32_t bound) {
    while (size_ < list.size()) add(texts_.sketches_[list[size_]]);
    const Texts::Sketch& own = texts_.sketches_[text];
    // The shelves from `low` to before `high` are done, and the nearer neighbour is next.
    for (std::size_t high = shelf_of(own), low = high;;) {
        const auto above = high < shelves_.size() ? shelves_[high].least_size - own.size() : bound;
        const auto below = low > 0 ? own.size() - shelves_[low].least_size + 1 : bound;
        if (std::min(above, below) >= bound) return bound;
        const Shelf& shelf = shelves_[above <= below ? high++ : --low];
        bound = vectorised([&] { return search(shelf, text, list, first, bound); });
    }
}

}  // namespace sbstlab::suites
