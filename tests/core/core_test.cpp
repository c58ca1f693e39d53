#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "core/files.hpp"
#include "core/once_cache.hpp"
#include "core/parameter.hpp"
#include "core/process.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace sbstlab {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct ExampleOptions {
    enum class Shape { round, square };
    std::int64_t size = 3;
    Shape shape = Shape::square;

    void declare(Declaration& d) {
        d.integer("size", size, 1, 9, "");
        d.choice("shape", shape, {"round", "square"}, "");
    }
};

ExampleOptions read_example(const std::string& key, const std::string& text) {
    const Location where{"spec.yaml", 7};
    const Value map = Value::map(where, "", {{key, where, Value::scalar(where, key, text)}});
    return options_from<ExampleOptions>(read_settings(parameters_of<ExampleOptions>(), map));
}

TEST(Parameters, GivenValuesOverrideDefaults) {
    EXPECT_EQ(read_example("size", "8").size, 8);
    EXPECT_EQ(read_example("size", "8").shape, ExampleOptions::Shape::square);
    EXPECT_EQ(read_example("shape", "Round").shape, ExampleOptions::Shape::round);
}

TEST(Parameters, ErrorsNameThePlaceAndWhatIsAllowed) {
    EXPECT_THAT([] { read_example("size", "10"); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("spec.yaml:7"), HasSubstr("1 to 9"))));
    EXPECT_THAT([] { read_example("shpe", "round"); },
                ThrowsMessage<InputError>(HasSubstr("did you mean 'shape'")));
}

TEST(Text, IntegersAreReadAsPeopleTypeThem) {
    EXPECT_TRUE(parse_integer("010") == 10);
    EXPECT_TRUE(parse_integer("1e3") == 1000);
    EXPECT_TRUE(parse_integer("20_000") == 20000);
    EXPECT_TRUE(parse_integer("-0x10") == -16);
    EXPECT_TRUE(parse_integer("18446744073709551615") == UINT64_MAX);
    for (const char* wrong : {"", "-", "1.5", "12a", "nan", "1,000", "20.000", "--1"}) {
        EXPECT_FALSE(parse_integer(wrong)) << wrong;
    }
}

TEST(Digest, FieldBoundariesCount) {
    EXPECT_NE(Digest().add("ab").add("c"), Digest().add("a").add("bc"));
}

TEST(Random, ShuffleReachesEveryOrderEqually) {
    Random random(1);
    std::map<std::array<int, 3>, int> counts;
    for (int i = 0; i < 60000; ++i) {
        std::array order{0, 1, 2};
        random.shuffle(order);
        ++counts[order];
    }
    EXPECT_EQ(counts.size(), 6U);
    for (const auto& [order, count] : counts) EXPECT_NEAR(count, 10000, 400);
}

TEST(Process, ArgumentsPassNoShell) {
    const CommandResult result = run_command({"echo", "$(a) 'b'"});
    EXPECT_EQ(result.output, "$(a) 'b'\n");
    EXPECT_EQ(run_command({"false"}).exit_code, 1);
}

TEST(Files, WhatIsWrittenIsRead) {
    const ScratchFolder folder;
    write_file(folder.path() / "a/b", std::string("x\0y", 3));
    EXPECT_EQ(read_file(folder.path() / "a/b"), std::string("x\0y", 3));
    EXPECT_THROW(read_file(folder.path() / "missing"), InputError);
}

TEST(Files, AReplacedFileKeepsItsPermissions) {
    const ScratchFolder folder;
    const auto file = folder.path() / "private";
    write_file(file, "old");
    permissions(file, std::filesystem::perms::owner_all);
    write_file(file, "new");
    EXPECT_EQ(read_file(file), "new");
    EXPECT_EQ(status(file).permissions(), std::filesystem::perms::owner_all);
}

TEST(Files, APipeIsWrittenToAndAFolderIsLeftAlone) {
    const ScratchFolder folder;
    const auto pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const Descriptor reader(open(pipe.c_str(), O_RDONLY | O_NONBLOCK), "pipe");
    write_file(pipe, "x");
    char got = 0;
    EXPECT_EQ(read(reader.number(), &got, 1), 1);
    EXPECT_EQ(got, 'x');

    create_directory(folder.path() / "taken");
    EXPECT_THROW(write_file(folder.path() / "taken", "x"), std::system_error);
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 2);
}

TEST(OnceCache, ComputesAgainOnlyWhatItForgot) {
    const OnceCache<int, int> cache(2);
    int computed = 0;
    for (const int key : {1, 2, 1, 2, 3, 1}) {
        EXPECT_EQ(*cache.get(key, [&] { return ++computed, key * key; }), key * key);
    }
    EXPECT_EQ(computed, 4);
}

}  // namespace
}  // namespace sbstlab
