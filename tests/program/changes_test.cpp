#include "program/changes.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "core/files.hpp"
#include "core/random.hpp"

namespace sbstlab {
namespace {

Function with_keywords(std::string name, std::vector<std::string> keywords) {
    return {.name = std::move(name), .keywords = std::move(keywords)};
}

TEST(Changes, FunctionsCorrespondByNameThenByKeywords) {
    const std::vector before{with_keywords("f", {"if"}), with_keywords("same", {"for"}),
                             with_keywords("gone", {"do"}), with_keywords("old_name", {"goto"})};
    const std::vector after{with_keywords("f", {"if", "if"}), with_keywords("new_name", {"goto"}),
                            with_keywords("fresh", {"while"}), with_keywords("same", {"for"})};
    const Changes changes = compare_functions(before, after, [](int, int) { return true; });
    EXPECT_THAT(changes.changes, testing::ElementsAre(Change::modified, Change::modified,
                                                      Change::added, Change::similar));
    EXPECT_THAT(changes.old_functions, testing::ElementsAre(0, 3, -1, 1));
    EXPECT_THAT(changes.deleted, testing::ElementsAre(2));
}

std::size_t edit_distance_by_table(const std::string& from, const std::string& to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        const auto above = row;
        ++row[0];
        for (std::size_t j = 1; j < row.size(); ++j) {
            row[j] = std::min(
                {above[j] + 1, row[j - 1] + 1, above[j - 1] + (letter == to[j - 1] ? 0 : 1)});
        }
    }
    return row.back();
}

TEST(Changes, ChangeRateIsTheEditDistanceOfLines) {
    const ScratchFolder folder;
    Random random(2);
    const auto random_file = [&](const std::string& name, std::string& letters) {
        std::string text;
        for (auto lines = 1 + random.below(9); lines > 0; --lines) {
            letters += static_cast<char>('a' + random.below(3));
            text += letters.back() + std::string(random.chance(0.5) ? "\n" : " \r\n\r\n");
        }
        write_file(folder.path() / name, text);
        return std::vector{name};
    };
    for (int trial = 0; trial < 300; ++trial) {
        std::string before;
        std::string after;
        const auto old_files = random_file("old.c", before);
        const auto new_files = random_file("new.c", after);
        EXPECT_DOUBLE_EQ(change_rate(folder.path(), old_files, new_files) * before.size(),
                         edit_distance_by_table(before, after))
            << before << " " << after;
    }
}

}  // namespace
}  // namespace sbstlab
