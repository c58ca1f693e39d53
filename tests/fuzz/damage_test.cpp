#include <gtest/gtest.h>

#include <algorithm>

#include "core/files.hpp"
#include "parsers.hpp"

namespace sbstlab::fuzz {
namespace {

constexpr int rounds_per_seed = 100;

class Damage : public testing::TestWithParam<Parser> {};

TEST_P(Damage, IsTakenOrRefused) {
    const ScratchFolder scratch;
    Random random(GTEST_FLAG_GET(random_seed));
    for (const std::string& seed : GetParam().seeds) {
        GetParam().read(seed, scratch.path());
        for (int round = 0; round < rounds_per_seed; ++round) {
            const std::string bytes = damaged(seed, random);
            try {
                GetParam().read(bytes, scratch.path());
            } catch (const InputError& error) {
                ASSERT_STRNE(error.what(), "");
            } catch (const std::exception& error) {
                FAIL() << error.what() << " on " << testing::PrintToString(bytes.substr(0, 3000));
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Parsers, Damage, testing::ValuesIn(all_parsers()),
                         [](const auto& test) { return test.param.name; });

Parser parser_named(const std::string& name) {
    static const std::vector<Parser> parsers = all_parsers();
    return *std::ranges::find(parsers, name, &Parser::name);
}

TEST(Refusal, OfWhatFuzzingFound) {
    const ScratchFolder scratch;
    const std::vector<std::pair<std::string, std::string>> cases{
        {"stored_plan", R"({"format_version": 1, "size": []})"},
        // Four billion metrics.
        {"journal_record", std::string(16, ' ') + "R" + std::string(20, '\0') + "\xff\xff\xff\xff"},
        {"universe", "a $'b\\0c'"}};
    for (const auto& [name, bytes] : cases)
        EXPECT_THROW(parser_named(name).read(bytes, scratch.path()), InputError) << name;
}

TEST(Refusal, OfResultsWithAFlippedBitInTheirStructure) {
    const ScratchFolder scratch;
    const Parser parser = parser_named("results");
    const std::string& sound = parser.seeds[0];
    // The root's header, and the names of the provenance.
    for (const std::size_t start : {sound.find("OHDR"), sound.find("\x04host")}) {
        ASSERT_NE(start, std::string::npos);
        for (std::size_t at = start; at < start + 16; ++at) {
            std::string bytes = sound;
            bytes[at] ^= 1;
            EXPECT_THROW(parser.read(bytes, scratch.path()), InputError) << at;
        }
    }
}

}  // namespace
}  // namespace sbstlab::fuzz
