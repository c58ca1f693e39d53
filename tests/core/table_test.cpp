#include "core/table.hpp"

#include <gmock/gmock.h>

#include "core/files.hpp"

namespace sbstlab {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Cells cells_of(std::string_view bytes, std::vector<int>* lines = nullptr) {
    const ScratchFolder folder;
    write_file(folder.path() / "table.csv", bytes);
    Cells cells;
    for_each_row(folder.path() / "table.csv", [&](const TableRow& row) {
        cells.push_back(row.cells);
        if (lines != nullptr) lines->push_back(row.where.line);
    });
    return cells;
}

TEST(Table, ReadsTheSameHoweverItWasSaved) {
    using namespace std::string_view_literals;
    const Cells expected{{"é", "b"}, {"1", ""}};
    for (const auto bytes :
         {"é,b\n1,\n"sv, "é,b\n1,"sv, "\xEF\xBB\xBFé;b\r\n;\r\n1;\r\n"sv, "é\tb\r1\t\r"sv,
          " \"é\" , b \n\n1,\"\"\n"sv, "\xFF\xFE\xE9\0,\0b\0\r\0\n\0\x31\0,\0"sv,
          "\xFE\xFF\0\xE9\0,\0b\0\n\0\x31\0,"sv}) {
        EXPECT_EQ(cells_of(bytes), expected) << bytes;
    }
}

TEST(Table, QuotesHoldSeparatorsQuotesAndLineEnds) {
    std::vector<int> lines;
    EXPECT_EQ(cells_of("\"a,\"\"b\"\"\nc\",d\n\n5\" disk,\"x\"y\n", &lines),
              (Cells{{"a,\"b\"\nc", "d"}, {"5\" disk", "\"x\"y"}}));
    EXPECT_THAT(lines, testing::ElementsAre(1, 4));
}

TEST(Table, DecimalCommasDoNotHideSemicolons) {
    EXPECT_EQ(cells_of("1,5;2,5\n"), (Cells{{"1,5", "2,5"}}));
}

}  // namespace
}  // namespace sbstlab
