#include "suite/change.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/error.hpp"

namespace sbstlab::suites {
namespace {

using testing::HasSubstr;

/// Lines 10 to 15 are a function, and each is measured under its own number but for line 13.
std::vector<UnitLocation> measured(const std::string& file) {
    std::vector<UnitLocation> locations{{1, file, 10, 15, "function"}};
    for (const int line : {10, 11, 12, 14, 15, 30})
        locations.push_back({UnitId(line), file, line, 0, "line"});
    return locations;
}

std::string placed(const std::string& diff, const std::string& file = "src/a.c",
                   const std::string& unit = "line") {
    const Change change = place_diff(parse_diff(diff, "x.diff"), measured(file), unit);
    return change.unplaced.empty() ? fmt::format("{}", fmt::join(change.ids, " ")) : "all";
}

std::string replacing(int line, const char* above, const char* from, const char* to,
                      const char* file = "src/a.c") {
    return fmt::format("--- a/{4}\n+++ b/{4}\n@@ -{0},2 +{0},2 @@\n {1}\n-{2}\n+{3}\n", line - 1,
                       above, from, to, file);
}

const std::string whole_function = "10 11 12 14 15";
const std::string file_header = "--- a/src/a.c\t2027-01-01\n+++ b/src/a.c\t2027-01-02\n";

TEST(Change, AStatementReplacedByOneOfItsShapeStaysOnItsLine) {
    EXPECT_EQ(placed(replacing(12, "a();", "x = 1;", "x = f(\";\");")), "12");
    EXPECT_EQ(placed(replacing(12, "{", "if (a < b) {", "if (a <= b) {")), "12");
    EXPECT_EQ(placed(replacing(30, "if a:", "    return 1", "    return 2")), "30");
    EXPECT_EQ(placed(replacing(12, "a();", "x = 1;", "x = 2;"), "src/a.c", "function"), "1");
}

TEST(Change, WhatCanAffectTestsThatSkipTheLineWidensToTheFunction) {
    for (const auto& [above, from, to] :
         std::vector<std::array<const char*, 3>>{{"break;", "case 3: a();", "case 4: a();"},
                                                 {"if (a)", "b();", "b(); c();"},
                                                 {"if (a)", "b();", ""},
                                                 {"if (a)", "b();", "// b();"},
                                                 {"x = a &&", "b;", "b || c;"},
                                                 {"x = a", "&& b;", "|| b;"},
                                                 {"if a:", "    b()", "b()"},
                                                 {"}", "else if (a) {", "if (a) {"},
                                                 {"a();", "fail: b();", "other: b();"}}) {
        EXPECT_EQ(placed(replacing(12, above, from, to)), whole_function) << from;
    }
    EXPECT_EQ(placed(replacing(13, "a();", "int x;", "long x;")), whole_function);
    EXPECT_EQ(placed(file_header + "@@ -11,0 +12 @@\n+a();\n"), whole_function);
    EXPECT_EQ(placed(file_header + "@@ -12 +11,0 @@\n-a();\n"), whole_function);
}

TEST(Change, WhatCoverageCannotPlaceReachesAllTests) {
    EXPECT_EQ(placed(replacing(3, "int a;", "#define N 1", "#define N 2")), "all");
    EXPECT_EQ(placed(replacing(3, "int a;", "int n = 1;", "int n = 2;")), "all");
    EXPECT_EQ(placed(replacing(12, "a();", "static int n = 1;", "static int n = 2;")), "all");
    EXPECT_EQ(placed(replacing(10, "}", "int f(int a) {", "int f(long a) {")), "all");
    EXPECT_EQ(placed(replacing(12, "a();", "x = 1;", "x = 2;", "src/a.h")), "all");
    EXPECT_EQ(placed(replacing(12, "a();", "x = 1;", "x = 2;", "tests/src/a.c")), "all");
    EXPECT_EQ(placed(file_header + "@@ -11,0 +12 @@\n+  #  undef N\n"), "all");
    EXPECT_EQ(placed(file_header + "@@ -9,0 +10 @@\n+int g;\n"), "all");
    EXPECT_EQ(placed(file_header + "@@ -15,0 +16 @@\n+int g;\n"), "all");
    EXPECT_EQ(placed("--- /dev/null\n+++ b/src/b.c\n@@ -0,0 +1 @@\n+int g;\n"), "all");
    EXPECT_EQ(placed("diff --git a/src/a.c b/src/b.c\nrename from src/a.c\nrename to src/b.c\n"),
              "all");
    const std::string plain = replacing(12, "a();", "x = 1;", "x = 2;");
    EXPECT_EQ(placed("diff --git a/d b/d\nindex 1..2\nBinary files a/d and b/d differ\ndiff --git "
                     "a/src/a.c b/src/a.c\n" +
                     plain),
              "all");
    EXPECT_EQ(placed(plain + "Only in new: data\n"), "all");
}

TEST(Change, AMacroOfSeveralLinesReachesAllTestsEvenFromInsideAFunction) {
    EXPECT_EQ(placed(replacing(13, "#define TWO \\", "    2", "    3")), "all");
    EXPECT_EQ(placed(replacing(13, "", "    a(); \\", "    b(); \\")), "all");
}

TEST(Change, AFunctionAddedInPlaceOfAnotherOnesEndReachesAllTests) {
    const auto ending = [](const std::string& first, const std::string& second) {
        return placed(file_header + "@@ -14 +14,3 @@\n-return 2;\n+return 7; }\n+" + first + "\n+" +
                      second + "\n");
    };
    EXPECT_EQ(ending("int v() override {", "return 8;"), "all");
    EXPECT_EQ(ending("void f(long a = 1)", "{"), "all");
    EXPECT_EQ(ending("bool operator==(T b) const {", "return true;"), "all");
    EXPECT_EQ(ending("else if (f(a))", "{"), whole_function);
    EXPECT_EQ(ending("for (;;) {", "auto g = [](int a) {"), whole_function);
    EXPECT_EQ(ending("f(a);", "{"), whole_function);
    EXPECT_EQ(placed(replacing(12, "if (a &&", "f(b)) {", "f(c)) {")), whole_function);
}

TEST(Change, APythonLineThatBindsAnotherNameAffectsItsWholeFunction) {
    const auto python = [](const char* from, const char* to) {
        return placed(replacing(12, "if a:", from, to, "a.py"), "a.py");
    };
    EXPECT_EQ(python("big = 1", "LIMIT = 1"), whole_function);
    EXPECT_EQ(python("print(a)", "LIMIT <<= a"), whole_function);
    EXPECT_EQ(python("for a in b:", "for c in b:"), whole_function);
    EXPECT_EQ(python("with f() as a:", "with f() as b:"), whole_function);
    EXPECT_EQ(python("f(a)", "f(b := a)"), whole_function);
    EXPECT_EQ(python("a = f(b=1)", "a += g(c=2)"), "12");
    EXPECT_EQ(python("self.a = 1", "self.b = 1"), "12");
    EXPECT_EQ(python("if a <= b:", "if c == b:"), "12");
}

TEST(Change, AJavaMethodStartsAboveItsFirstLine) {
    const auto below = [](const char* above) {
        return placed(fmt::format("--- A.java\n+++ A.java\n@@ -9 +9,2 @@\n {}\n+check();\n", above),
                      "A.java");
    };
    EXPECT_EQ(below("int size() throws Error {"), whole_function + " 30");
    EXPECT_EQ(below("record Size(int n) {"), "all");
}

TEST(Change, FindsFilesAsCoverageToolsNameThem) {
    EXPECT_EQ(placed(replacing(12, "a();", "x = 1;", "x = 2;"), "/home/tree/src/a.c"), "12");
    EXPECT_EQ(
        placed(replacing(12, "a();", "x = 1;", "x = 2;", "main/java/org/A.java"), "org/A.java"),
        whole_function + " 30");
}

TEST(Diff, ReadsContentThatLooksLikeHeadersAndIgnoresMailAroundIt) {
    const auto files = parse_diff(
        "Subject: x\n- a point\n---\n" + file_header +
            "@@ -4,3 +4,3 @@ f()\n\n--- a\n+++ b\n c\n\\ No newline at end of file\n-- \n2.39\n",
        "x");
    ASSERT_EQ(files.size(), 1);
    EXPECT_EQ(files[0].path, "src/a.c");
    ASSERT_EQ(files[0].edits.size(), 1);
    EXPECT_EQ(files[0].edits[0].line, 5);
    EXPECT_THAT(files[0].edits[0].removed, testing::ElementsAre("-- a"));
    EXPECT_THAT(parse_diff("\n", "x"), testing::IsEmpty());
}

TEST(Diff, ADamagedOneIsRefusedWithItsLine) {
    for (const auto& [diff, place] : std::vector<std::pair<std::string, std::string>>{
             {"1c1\n< a\n---\n> b\n", "x.diff:1:"},
             {file_header + "@@ -1,2 +1,2 @@\n a\n", "x.diff:4:"},
             {file_header + "@@ -1 +1 @@\n-a\n+b\n+c\n", "x.diff:6:"},
             {file_header + "@@@ -1 -1 +1 @@@\n", "x.diff:3:"},
             {"@@ -1 +1 @@\n-a\n+b\n", "x.diff:1:"}}) {
        EXPECT_THAT([&diff = diff] { parse_diff(diff, "x.diff"); },
                    testing::ThrowsMessage<InputError>(HasSubstr(place)));
    }
}

}  // namespace
}  // namespace sbstlab::suites
