#include <gtest/gtest.h>

extern "C" {
#include "grade.h"
}

TEST(Grade, Passes) { EXPECT_EQ(grade(70), 'P'); }

TEST(Grade, Fails) { EXPECT_EQ(grade(20), 'F'); }

// Fails, so that the reports show a failure.
TEST(Bonus, IsAFifth) { EXPECT_EQ(bonus(50), 60); }
