#include "program/whole/program_inputs.hpp"

#include <gtest/gtest.h>

#include "core/files.hpp"

namespace sbstlab {
namespace {

std::string random_bytes(Random& random, std::size_t longest, int lowest) {
    static const std::string common = "ab1 -\n'\\|";
    std::string bytes(random.below(longest + 1), 'x');
    for (char& byte : bytes) {
        byte = random.below(8) == 0 ? static_cast<char>(lowest + random.below(256 - lowest))
                                    : common[random.below(common.size())];
    }
    return bytes;
}

std::vector<ProgramTest> random_tests(Random& random) {
    std::vector<ProgramTest> tests(1 + random.below(20));
    for (int number = 0; ProgramTest & test : tests) {
        test.name = "case " + std::to_string(++number);
        test.arguments.resize(random.below(4));
        for (std::string& word : test.arguments)
            word = random.below(2) == 0 ? std::to_string(random.below(50))
                                        : random_bytes(random, 6, 1);
        test.input = random_bytes(random, random.below(10) == 0 ? 3000 : 30, 0);
        while (random.below(2) == 0)
            test.files["in/" + std::to_string(random.below(7))] = random_bytes(random, 20, 0);
    }
    return tests;
}

auto inputs_of(const ProgramTest& test) {
    return std::tuple(test.arguments, test.input, test.files);
}

Value text_value(const std::string& text) { return Value::scalar({}, "", text); }
Value map_value(const std::string& key, const Value& value) {
    return Value::map({}, "", {{key, {}, value}});
}

TEST(ProgramInputs, EveryTestHasAGenomeThatGivesExactlyIt) {
    Random random(1);
    const Value narrow = map_value("stdin", map_value("string", text_value("3")));
    for (int round = 0; round < 20; ++round) {
        const auto tests = random_tests(random);
        const ProgramInputs inputs(round % 2 == 0 ? std::optional(narrow) : std::nullopt, tests);
        for (std::size_t i = 0; i < tests.size(); ++i) {
            EXPECT_EQ(
                inputs_of(inputs.test_of(&inputs.genomes()[i * inputs.model().layout.width()])),
                inputs_of(tests[i]));
        }
    }
}

TEST(ProgramInputs, AMutatedTestKeepsThePiecesThatDoNotFit) {
    const Value range = Value::list({}, "", {text_value("0"), text_value("9")});
    const Value given = Value::map(
        {}, "",
        {{"arguments", {}, map_value("number", range)}, {"stdin", {}, text_value("short")}});
    const std::vector<ProgramTest> tests{{.arguments = {"7"}, .input = "far too long"}};
    const ProgramInputs inputs(given, tests);
    std::vector<Word> genome = inputs.genomes();
    inputs.model().layout.genes().at(0).set(genome.data(), 3);
    EXPECT_EQ(inputs_of(inputs.test_of(genome.data())),
              inputs_of({.arguments = {"3"}, .input = "far too long"}));
    EXPECT_EQ(inputs.fitting_tests(), 0);
}

TEST(InputPart, ParsesAllThatItRenders) {
    const InputPart token = InputPart::choice(
        {InputPart::one_of({"a", "ab", "", "1"}),
         {.kind = InputPart::Kind::number, .low = -12, .high = 120},
         {.kind = InputPart::Kind::string, .low = 1, .high = 3, .alphabet = ",1b"}});
    InputPart part =
        InputPart::sequence({InputPart::repetition(token, 1, 6, ","), InputPart::optional(token)});
    GenomeLayout layout;
    part.place(layout);
    Random random(2);
    for (int round = 0; round < 300; ++round) {
        std::vector<Word> genome(layout.width());
        layout.randomise(genome, random);
        std::string text;
        part.render(genome.data(), text);
        std::vector<Word> parsed(layout.width());
        ASSERT_TRUE(part.parse(text, parsed)) << text;
        std::string again;
        part.render(parsed.data(), again);
        EXPECT_EQ(again, text);
        EXPECT_FALSE(part.parse(text + "?", parsed));
    }
}

TEST(ProgramTests, AreReadAsTheyWereWritten) {
    Random random(3);
    const ScratchFolder folder;
    for (int round = 0; round < 20; ++round) {
        auto tests = random_tests(random);
        tests[0].expected_output = random_bytes(random, 40, 0);
        write_file(folder.path() / "tests", write_program_tests(tests));
        const auto read = read_program_tests(folder.path() / "tests");
        ASSERT_EQ(read.size(), tests.size());
        for (std::size_t i = 0; i < tests.size(); ++i) {
            EXPECT_EQ(inputs_of(read[i]), inputs_of(tests[i]));
            EXPECT_EQ(read[i].expected_output, tests[i].expected_output);
        }
    }
}

}  // namespace
}  // namespace sbstlab
