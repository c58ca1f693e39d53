#include "suite/suite.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "core/files.hpp"
#include "core/random.hpp"
#include "suite/metrics.hpp"

namespace sbstlab::suites {
namespace {

using testing::ElementsAre;
using Files = std::map<std::string, std::string>;
using IdRows = std::vector<std::vector<UnitId>>;

struct SuiteFolder : ScratchFolder {
    explicit SuiteFolder(const Files& files) {
        for (const auto& [name, text] : files) write_file(path() / name, text);
    }
};

IdRows id_rows(const Matrix& matrix) {
    IdRows rows(matrix.tests());
    for (TestIndex test = 0; test < rows.size(); ++test) {
        for (const std::uint32_t column : matrix[test]) rows[test].push_back(matrix.ids()[column]);
    }
    return rows;
}

IdRows lines_in(const Files& files) {
    return id_rows(Suite(SuiteFolder(files).path()).coverage("line"));
}

std::string complaint_about(const Files& files) {
    const SuiteFolder folder(files);
    try {
        const Suite suite(folder.path());
        for (const std::string& unit : suite.units()) suite.coverage(unit);
    } catch (const InputError& error) {
        return std::string(error.what()).substr(folder.path().string().size());
    }
    return "none";
}

TEST(Suite, ReadsAnyIdsInAnyOrder) {
    for (int seed = 0; seed < 60; ++seed) {
        Random random(seed);
        IdRows rows(1 + random.below(12));
        std::string text;
        for (auto& row : rows) {
            std::set<UnitId> ids;
            for (auto count = random.below(30); count > 0; --count) {
                const UnitId id = random.next() >> (seed % 2 == 0 ? random.below(64) : 57);
                ids.insert(id);
                text += fmt::format("{}{}", id, "    \t,;"[random.below(7)]);
            }
            row.assign(ids.begin(), ids.end());
            text += '\n';
        }
        const SuiteFolder folder(Files{{"line.txt", text}});
        const Suite suite(folder.path());
        const Matrix& matrix = suite.coverage("line");
        ASSERT_EQ(id_rows(matrix), rows) << text;

        std::vector<std::uint32_t> positions(matrix.columns());
        for (TestIndex test = rows.size(); test-- > 0;) {
            for (const UnitId id : rows[test]) positions[*matrix.column_of(id)] = test + 1;
        }
        EXPECT_EQ(first_positions(matrix, first_tests(rows.size())), positions);
    }
}

TEST(Suite, ReadsTheSameHoweverItWasSaved) {
    const IdRows expected{{1, 2}, {}, {3}};
    for (const char* text :
         {"1 2\n\n3\n", "1 2\n\n3", "\uFEFF1 2\r\n\r\n3\r\n", "1;2\r\n;\r\n3;\r\n",
          "\"1\",\"2\"\n,\n3,\n", "Covered lines;\n1;2\n;\n3;\n",
          "Coverage of release 2\n\nunit,unit\n1,2\n\n3\n", "# 2027 1\n2 1 1\n\n3\n"}) {
        EXPECT_EQ(lines_in({{"line.txt", text}}), expected) << text;
        EXPECT_EQ(lines_in({{"LINE.TXT", text}, {"faults.txt", "Faults\n\n1\n\n"}}), expected)
            << text;
    }
}

TEST(Suite, NamesSettleWhichBlankLinesAreTests) {
    const IdRows expected{{1}, {}};
    EXPECT_EQ(
        lines_in({{"line.txt", "1\n\n\n\n"}, {"tests.tsv", "a\nb\n\n"}, {"faults.txt", "1\n\n\n"}}),
        expected);
    EXPECT_EQ(lines_in({{"line.txt", "Lines\n\n1\n2\n"}, {"costs.txt", "1\n1\n"}}),
              (IdRows{{1}, {2}}));
}

TEST(Suite, ComplaintsNameFileAndLine) {
    const std::vector<std::pair<Files, std::string>> cases{
        {{{"line.txt", "1\n2 x3\n"}}, "/line.txt:2: 'x3' is not an id"},
        {{{"line.txt", "x 2 3\n4\n"}}, "/line.txt:1: 'x' is not an id"},
        {{{"line.txt", "\nx\n4\n"}}, "/line.txt:2: 'x' is not an id"},
        {{{"line.txt", "Title\n-1\n"}}, "/line.txt:2: '-1' is not an id"},
        {{{"line.txt", "1 2.5 1234567\n"}}, "/line.txt:1: '2.5' is not an id"},
        {{{"line.txt", "18446744073709551616\n"}}, "/line.txt:1: '18446744073709551616' is not"},
        {{{"line.txt", "Title\n\n1\n"}}, "/line.txt:2: an empty line below a title"},
        {{{"line.txt", ""}}, "/line.txt:1: the suite has no tests"},
        {{{"faults.txt", "1\n"}}, ": a suite needs"},
        {{{"line.txt", "1\n2\n"}, {"faults.txt", "1\n"}},
         "/faults.txt:2: this file has 1 tests and line.txt has 2"},
        {{{"line.txt", "1\n"}, {"faults.txt", "1\n\n"}}, "/faults.txt:2: this file has 2 tests"},
        {{{"line.txt", "1\n"}, {"branch.txt", "1\n2\n"}}, "/branch.txt:2: this file has 2 tests"},
        {{{"line.txt", "1\n"}, {"inputs.txt", "a\nb\n"}}, "/inputs.txt:2: this file has 2 tests"},
        {{{"line.txt", "1\n2\n"}, {"costs.txt", "1\n"}}, "/costs.txt:2: this file has 1 tests"},
        {{{"line.txt", "1\n2\n"}, {"costs.txt", "1\n-2\n"}}, "/costs.txt:2: '-2' is not a number"},
        {{{"line.txt", "1\n2\n"}, {"costs.txt", "7\n1,250\n"}}, "/costs.txt:2: '1,250' could be"},
        {{{"line.txt", "1\n2\n"}, {"tests.tsv", "a\na\n"}},
         "/tests.tsv:2: line 1 has the name 'a'"},
    };
    for (const auto& [files, start] : cases)
        EXPECT_THAT(complaint_about(files), testing::StartsWith(start));
}

TEST(Suite, ReadsNamesCostsAndInputs) {
    const SuiteFolder folder({{"class.txt", "1\n2\n"},
                              {"method.txt", "5\n6\n"},
                              {"tests.tsv", "Test name\tclass\r\nA#b[1; \"x\"]\tA\r\n名前\tB\r\n"},
                              {"costs.txt", "Seconds\n1,250\n\"0,5\"\n"},
                              {"inputs.txt", "a\\nb\\\\n\\d\n\n"},
                              {"faults.txt", ""}});
    const Suite suite(folder.path());
    EXPECT_THAT(suite.units(), ElementsAre("class", "method", "inputs"));
    EXPECT_EQ(suite.label(0), "A#b[1; \"x\"]");
    EXPECT_THAT(suite.costs(), ElementsAre(1.25, 0.5));
    EXPECT_THAT(suite.inputs(), ElementsAre("a\nb\\n\\d", ""));
    EXPECT_EQ(escape_input(suite.inputs()[0]), "a\\nb\\\\n\\\\d");
    EXPECT_EQ(suite.faults().columns(), 0);

    const Suite sample(suite, {1});
    EXPECT_EQ(sample.label(0), "名前");
    EXPECT_EQ(id_rows(sample.coverage("method")), IdRows{{6}});
    EXPECT_THAT(sample.costs(), ElementsAre(0.5));
}

TEST(Suite, AMistypedChangeIsNoTitle) {
    const SuiteFolder folder(Files{{"a", "Changed units\r\n3\r\n\r\n1;2\r\n"}, {"b", "l2\n"}});
    EXPECT_THAT(read_ids(folder.path() / "a"), ElementsAre(1, 2, 3));
    EXPECT_THROW(read_ids(folder.path() / "b"), InputError);
}

}  // namespace
}  // namespace sbstlab::suites
