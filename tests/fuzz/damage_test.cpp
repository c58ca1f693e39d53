#include <gtest/gtest.h>

#include "core/files.hpp"
#include "parsers.hpp"

namespace sbstlab::fuzz {
namespace {

constexpr int rounds_per_seed = 100;

class Damage : public testing::TestWithParam<Parser> {};

TEST_P(Damage, IsTakenOrRefused) {
    const ScratchFolder scratch;
    Random random(1);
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

}  // namespace
}  // namespace sbstlab::fuzz
