#include "core/csv.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/random.hpp"
#include "core/record.hpp"

namespace sbstlab {
namespace {

TEST(Csv, QuotesOnlyWhatNeedsIt) {
    Csv csv;
    csv.text("ga").text("a,b").text("say \"hi\"").empty().text("遗传").end_row().text("x\ny");
    EXPECT_EQ(csv.bytes(), "ga,\"a,b\",\"say \"\"hi\"\"\",,遗传\n\"x\ny\"");
}

TEST(Csv, FormulasStayText) {
    for (const std::string formula : {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1"}) {
        EXPECT_EQ(Csv().text(formula).bytes(), "\"'" + formula + '"');
    }
    EXPECT_EQ(Csv().text("-5").bytes(), "-5");
}

TEST(Csv, NumbersStayNumbers) {
    Csv csv;
    csv.number(100000).number(-0.3).number(not_applicable).number(1e300).integer(-7);
    EXPECT_EQ(csv.bytes(), "100000,-0.3,,1e+300,-7");
}

TEST(Csv, NumbersReadBackExactly) {
    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        const double number = std::ldexp(random.unit() - 0.5, int(random.below(200)) - 100);
        EXPECT_EQ(std::stod(Csv().number(number).bytes()), number);
    }
}

}  // namespace
}  // namespace sbstlab
