#include "program/genome_view.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "program/survey.hpp"

namespace sbstlab {
namespace {

const CType view_byte{CType::Kind::integer, "unsigned char", 8};

Input text_input(GenomeLayout& layout, int longest) {
    Input text{.kind = Input::Kind::pointer,
               .number = Scalar(view_byte, {0, Number(longest)}, layout),
               .present = Scalar(view_byte, {1, 1}, layout),
               .is_text = true};
    for (int i = 0; i < longest; ++i) {
        text.parts.push_back({.kind = Input::Kind::scalar,
                              .type = &view_byte,
                              .number = Scalar(view_byte, {1, 255}, layout)});
    }
    return text;
}

TEST(GenomeView, EditsBytesAsAStringDoesAndLeavesTheRestAlone) {
    InputModel model;
    model.parameters.push_back(text_input(model.layout, 12));
    model.parameters.push_back(text_input(model.layout, 5));
    const GenomeView view(model);
    Random random(1);
    std::vector<Word> genome(model.layout.width());
    std::array<std::string, 2> expected;
    for (int round = 0; round < 1000; ++round) {
        const std::size_t which = random.below(2);
        const GenomeView::Sequence& sequence = view.sequences()[which];
        const std::size_t at = random.up_to(expected[which].size());
        const std::size_t removed = random.below(5);
        std::string added(random.below(6), 0);
        for (char& byte : added) byte = static_cast<char>(1 + random.below(255));
        view.replace_bytes(genome.data(), sequence, at, removed, added);
        expected[which] = expected[which].replace(at, removed, added).substr(0, sequence.capacity);

        std::string bytes;
        for (const int i : {0, 1}) {
            view.read_bytes(genome.data(), view.sequences()[i], bytes);
            ASSERT_EQ(bytes, expected[i]);
        }
        std::vector<std::uint32_t> free;
        view.list_free_variables(genome.data(), free);
        ASSERT_EQ(free.size(), 2 + expected[0].size() + expected[1].size());
    }
}

TEST(GenomeView, ReadsAndWritesValuesThatAreListedInAnyOrder) {
    for (const std::vector<Number>& listed :
         {std::vector<Number>{3, 1, 2}, {'0', '1', '+', '-'}, {5, 5, 7}}) {
        InputModel model;
        model.parameters.push_back({.kind = Input::Kind::scalar,
                                    .number = Scalar(view_byte, {.listed = listed}, model.layout)});
        const GenomeView view(model);
        for (const Number value : listed) {
            Word genome = 0;
            EXPECT_TRUE(view.allows(0, value));
            view.set_value(&genome, 0, value);
            EXPECT_EQ(model.parameters[0].number.get(&genome), value);
            EXPECT_EQ(view.value(&genome, 0), value);
        }
    }
}

TEST(Survey, ARecordThatTheSubjectOverwroteStaysWithinItsBounds) {
    sbst_survey shape = survey_shape(3, Operands::all);
    std::vector<Word> spoiled(shape.stride / sizeof(Word), 0x7171717171717171);
    std::vector<Word> copy(spoiled.size());
    const sbst_visit sound{.fork = 2, .taken = {1, 0}, .distance = 4};
    std::memcpy(reinterpret_cast<char*>(spoiled.data()) + sizeof(sbst_survey_counts) + sizeof sound,
                &sound, sizeof sound);
    shape.records = reinterpret_cast<char*>(copy.data());
    copy_survey(shape, reinterpret_cast<const char*>(spoiled.data()), shape.records);
    const Surveyed surveyed(shape, 0);
    ASSERT_EQ(surveyed.visits().size(), 1);
    EXPECT_EQ(surveyed.visits()[0].distance, 4);
    EXPECT_TRUE(surveyed.comparisons().empty());
    ASSERT_EQ(surveyed.texts().size(), shape.texts);
    EXPECT_EQ(text_of(surveyed.texts().back(), 1).size(), SBST_LONGEST_TEXT);
}

}  // namespace
}  // namespace sbstlab
