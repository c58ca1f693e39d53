#include "report/figures/canvas.hpp"

#include <gtest/gtest.h>

namespace sbstlab::report {
namespace {

TEST(Canvas, ALongSettingKeepsItsValues) {
    EXPECT_EQ(literal("ga selection=tournament crossover=uniform", 31),
              "'ga sel…=tournament cro…=uniform'");
    EXPECT_EQ(literal("ga selection=tournament", 33), "'ga selection=tournament'");
}

TEST(Canvas, LongTicksSideBySideAreThinned) {
    Scale scale;
    scale.include(0);
    scale.include(0.0042);
    EXPECT_TRUE(scale.commands("y").find("'0.003'") != std::string::npos);
    EXPECT_TRUE(scale.commands("x").find("'0.003'") == std::string::npos);
    EXPECT_TRUE(scale.commands("x").find("'0.004'") != std::string::npos);
}

}  // namespace
}  // namespace sbstlab::report
