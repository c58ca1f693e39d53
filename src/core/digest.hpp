#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace sbstlab {

/// A 128-bit hash of a sequence of fields. ("ab", "c") and ("a", "bc") differ.
class Digest {
public:
    Digest& add(std::string_view bytes);
    Digest& add(std::int64_t number);
    Digest& add(const Digest& other);

    const std::array<std::uint64_t, 2>& words() const { return words_; }
    std::string hex() const;

    auto operator<=>(const Digest&) const = default;

private:
    Digest& absorb(std::uint64_t low, std::uint64_t high);

    std::array<std::uint64_t, 2> words_{};
};

}  // namespace sbstlab
