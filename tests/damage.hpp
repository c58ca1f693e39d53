#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <functional>

#include "core/error.hpp"
#include "core/random.hpp"

namespace sbstlab {

/// A few edits of the kinds that trip parsers.
inline std::string damaged(std::string text, Random& random) {
    static constexpr std::array pieces{"\n",
                                       "\r",
                                       "\t",
                                       " ",
                                       ",",
                                       ";",
                                       ":",
                                       "\"",
                                       "'",
                                       "\\",
                                       "$'",
                                       "<",
                                       ">",
                                       "[",
                                       "]",
                                       "{",
                                       "}",
                                       "-",
                                       "-1",
                                       "0",
                                       "1e999",
                                       "nan",
                                       "4294967296",
                                       "18446744073709551615",
                                       "9223372036854775807",
                                       "\xFF\xFE",
                                       "\xEF\xBB\xBF",
                                       "&a",
                                       "*a",
                                       "#",
                                       "|",
                                       "@@",
                                       "..",
                                       "/"};
    for (auto edits = 1 + random.below(3); edits-- > 0 && !text.empty();) {
        const std::size_t at = random.below(text.size());
        const std::size_t length = 1 + random.below(random.below(2) == 0 ? 3 : 40);
        switch (random.below(5)) {
            case 0:
                text.erase(at, length);
                break;
            case 1:
                text.insert(at, text.substr(random.below(text.size()), length));
                break;
            case 2:
                text[at] = static_cast<char>(random.next());
                break;
            case 3:
                text.resize(at);
                break;
            default:
                text.replace(at, random.below(2), pieces[random.below(pieces.size())]);
        }
    }
    return text;
}

/// `read` takes the sound text, and takes or properly refuses every damaged one. The sanitizers do
/// the rest of the checking. SBSTLAB_DAMAGES sets the number of rounds.
inline void expect_survives_damage(const std::string& sound,
                                   const std::function<void(const std::string&)>& read) {
    ASSERT_NO_THROW(read(sound)) << sound;
    const char* const asked = std::getenv("SBSTLAB_DAMAGES");
    Random random(1);
    for (long round = asked != nullptr ? std::atol(asked) : 100; round > 0; --round) {
        const std::string text = damaged(sound, random);
        try {
            read(text);
        } catch (const InputError& error) {
            ASSERT_STRNE(error.what(), "");
        } catch (const std::exception& error) {
            FAIL() << error.what() << " on " << testing::PrintToString(text);
        }
    }
}

}  // namespace sbstlab
