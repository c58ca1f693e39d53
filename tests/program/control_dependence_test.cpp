#include "program/control_dependence.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace sbstlab {
namespace {

TEST(ControlDependence, LevelsCountTheDecisionsThatRemain) {
    // f() { if (c0) {} while (c1) { if (c2) g(); } }    g() { if (c3) { if (c4) {} } }
    constexpr int out = FlowNode::leaves;
    Description description;
    description.conditions.resize(5);
    description.functions = {
        {.flow = {{-1, {}, {{1}}},
                  {0, {}, {{2}, {2}}},
                  {1, {}, {{out}, {3}}},
                  {2, {}, {{2}, {4}}},
                  {-1, {1}, {{2}}}}},
        {.flow = {{-1, {}, {{1}}}, {3, {}, {{out}, {2}}}, {4, {}, {{out}, {out}}}}}};
    std::vector<std::uint16_t> levels(10, no_level);
    ControlDependence(description).rank_misses_of_condition(4, 1, levels);
    constexpr auto none = no_level;
    EXPECT_THAT(levels, testing::ElementsAre(none, none, 3, none, 2, none, 1, none, none, none));
}

}  // namespace
}  // namespace sbstlab
