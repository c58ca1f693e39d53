#include "spec/document.hpp"

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "spec/overrides.hpp"
#include "spec/quantity.hpp"

namespace sbstlab {
namespace {

using testing::HasSubstr;

std::string parse_error(const std::string& text) {
    try {
        parse_document(text, "a.yaml");
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

TEST(Document, KeepsLinesAndText) {
    const Value root = parse_document("a: 010\nb:\nc:\n  - x\n  - 'null'\n", "a.yaml");
    EXPECT_EQ(root.at("a").integer(), 10);
    EXPECT_TRUE(root.at("b").is_empty());
    EXPECT_EQ(root.at("b").location().line, 2);
    EXPECT_EQ(root.at("c").items()[1].text(), "null");
    EXPECT_EQ(root.at("c").items()[1].location().line, 5);
}

TEST(Document, MergesMapsWithOwnKeysFirst) {
    const Value root = parse_document("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", "a.yaml");
    EXPECT_EQ(to_yaml(root.at("b")), "y: 3\nx: 1\n");
}

TEST(Document, AcceptsMarkersAroundOneDocument) {
    EXPECT_EQ(parse_document("---\na: 1\n...\n", "a.yaml").at("a").integer(), 1);
    EXPECT_EQ(parse_document("a: 1\n---\n", "a.yaml").at("a").integer(), 1);
    EXPECT_TRUE(parse_document("# nothing", "a.yaml").is_empty());
}

TEST(Document, RefusesWhatYamlCppLetsPass) {
    EXPECT_THAT(parse_error("a: 1\nb: 2\na: 3"), HasSubstr("a.yaml:3: duplicate key 'a'"));
    EXPECT_THAT(parse_error("a: 1\n---\nb: 2"), HasSubstr("a.yaml:3: a second YAML document"));
    EXPECT_THAT(parse_error("a: 1\nb: \"x\nc: 2\n"),
                HasSubstr("a.yaml:2: not valid YAML: a quote"));
    EXPECT_THAT(parse_error("a: 'x\nc: 2"), HasSubstr("a.yaml:1: not valid YAML: a quote"));
    EXPECT_THAT(parse_error("a: [1, 2\n"), HasSubstr("a.yaml:1: not valid YAML"));
    EXPECT_THAT(parse_error("a: &a [*a]"), HasSubstr("inside its anchor"));
    EXPECT_THAT(parse_error(","), HasSubstr("not valid YAML"));
    EXPECT_THAT(parse_error("a: 1\nb: caf\xe9"), HasSubstr("a.yaml:2: this is not UTF-8"));
    EXPECT_THAT(parse_error("a:\u00a0x\nb: 1"),
                HasSubstr("a.yaml:1: not valid YAML: this line has a no-b"));
    EXPECT_THAT(parse_error("```yaml\na: 1"), HasSubstr("in '```yaml'"));
    EXPECT_THAT(parse_error("[a]: 1"), HasSubstr("a key must be plain text"));
}

TEST(Document, LimitsDepthAndExpandedSize) {
    EXPECT_THAT(parse_error(std::string(500, '[') + std::string(500, ']')), HasSubstr("deeper"));
    std::string text = "k0: &k0 [x, x]\n";
    for (int level = 1; level < 40; ++level) {
        const std::string below = "*k" + std::to_string(level - 1);
        const std::string key = "k" + std::to_string(level);
        text.append(key).append(": &").append(key).append(" [").append(below).append(", ");
        text.append(below).append("]\n");
    }
    EXPECT_THAT(parse_error(text), HasSubstr("more than 1000000 values"));
}

TEST(Document, AnyTextSurvivesWriting) {
    const std::vector<std::string> pieces{"a",  " ", ":",   "#",  "\"", "'",    "\n",
                                          "\\", "-", "[",   ",",  "~",  "null", "中",
                                          "&",  "*", "...", "\t", "}",  "%",    "?"};
    Random random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        std::string text;
        for (auto left = random.below(4); left > 0; --left)
            text += pieces[random.below(pieces.size())];
        const Value list = Value::list({}, "", {Value::scalar({}, "", text)});
        const std::string yaml = to_yaml(with_entry(with_text({}, "a", text), "b", list));
        const Value read = parse_document(yaml, "a.yaml");
        ASSERT_EQ(read.at("a").text(), text) << yaml;
        ASSERT_EQ(read.at("b").items().at(0).text(), text) << yaml;
    }
}

TEST(Assignments, FollowDottedPaths) {
    const Value map =
        with_assignments(parse_document("a: {b: 1, c: 2}", "a.yaml"), {"a.b=[3, 4]", "d.e=x=y"});
    EXPECT_EQ(to_yaml(map), "a:\n  b: [3, 4]\n  c: 2\nd:\n  e: x=y\n");
    EXPECT_THROW(with_assignments(map, {"a"}), InputError);
    EXPECT_THROW(with_assignments(map, {"a.c.f=1"}), InputError);
}

TEST(Quantity, ReadsUnits) {
    const auto text = [](const char* typed) { return Value::scalar({}, "", typed); };
    EXPECT_EQ(read_duration(text("500ms")), 0.5);
    EXPECT_EQ(read_duration(text("10 min")), 600);
    EXPECT_EQ(read_duration(text("1:30:00")), 5400);
    EXPECT_EQ(read_byte_size(text("1.5 GB")), 3 << 29);
    for (const char* bad : {"", "0", "-1s", "1:30", "fast", "3 parsecs"}) {
        EXPECT_THROW(read_duration(text(bad)), InputError) << bad;
    }
    EXPECT_THROW(read_byte_size(text("512")), InputError);
}

}  // namespace
}  // namespace sbstlab
