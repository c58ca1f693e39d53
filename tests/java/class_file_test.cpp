#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "java/dependencies.hpp"
#include "java/mutants.hpp"

namespace sbstlab::java {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;

std::string u2(std::size_t value) {
    return {static_cast<char>(value >> 8), static_cast<char>(value)};
}
std::string u4(std::size_t value) { return u2(value >> 16) + u2(value); }

/// Writes a class A with a field x and a method f, after `padding` unused constants.
class Assembler {
public:
    explicit Assembler(int padding) {
        while (padding-- > 0) text("unused");
    }

    /// `static int f(int a) { switch (a) { case 0: if (a < NUMBER) return x; } return indy(); }`
    std::string assemble(int number) {
        const std::string self = add(7, text("A"));
        const std::string field = add(9, self + add(12, text("x") + text("I")));
        const std::string site = add(18, u2(0) + add(12, text("get") + text("()I")));
        const std::string limit = add(3, u4(number));
        const std::string load = limit[0] == 0 ? "\x12"s + limit[1] : "\x13" + limit;
        const std::string body = "\x1a" + load + "\xa2" + u2(7) + "\xb2" + field + "\xac";
        const std::string code = "\x1a\xaa\0\0"s + u4(19 + body.size()) + u4(0) + u4(0) + u4(19) +
                                 body + "\xba" + site + u2(0) + "\xac";
        const std::string lines = attribute("LineNumberTable", u2(1) + u2(0) + u2(count_));
        const std::string note =
            u2(1) + text("LNote;") + u2(1) + text("v") + "[" + u2(1) + "I" + add(3, u4(1));
        const std::string members =
            u2(1) + u2(8) + text("x") + text("I") + u2(1) +
            attribute("RuntimeVisibleAnnotations", note) + u2(1) + u2(8) + text("f") +
            text("(I)I") + u2(1) +
            attribute("Code", u4(0x20001) + u4(code.size()) + code + u2(0) + u2(1) + lines);
        const std::string bootstrap =
            attribute("BootstrapMethods", u2(1) + add(15, "\x02" + field) + u2(1) + add(3, u4(2)));
        return u4(0xcafebabe) + u4(65) + u2(count_) + pool_ + u2(0x21) + self + u4(0) + members +
               u2(1) + bootstrap;
    }

private:
    std::string add(char tag, const std::string& content) {
        pool_ += tag + content;
        return u2(count_++);
    }
    std::string text(const std::string& content) { return add(1, u2(content.size()) + content); }
    std::string attribute(const std::string& name, const std::string& content) {
        return text(name) + u4(content.size()) + content;
    }

    std::string pool_;
    std::size_t count_ = 1;
};

Classes assembled(int padding, int number) {
    return {parse_class(Assembler(padding).assemble(number), "A.class")};
}

TEST(ClassFile, IsUnchangedByWiderInstructionsAndOtherLines) {
    EXPECT_THAT(changes_between(assembled(0, 5), assembled(300, 5)).classes, IsEmpty());
    const Changes changes = changes_between(assembled(0, 5), assembled(300, 6));
    EXPECT_THAT(changes.classes, ElementsAre(0));
    EXPECT_THAT(changes.methods, ElementsAre(1));
    EXPECT_THAT(network_of(assembled(300, 5), false).edges, ElementsAre(std::pair(1, 0)));
}

TEST(ClassFile, HasTheMutantsOfItsCondition) {
    const Classes classes = assembled(0, 5);
    std::vector<int> replacements;
    for (const Mutant& mutant : mutants_of(classes, 0, 1)) {
        EXPECT_EQ(classes[0].bytes->at(mutant.offset), '\xa2');
        replacements.push_back(mutant.value);
    }
    // if_icmpge becomes if_icmplt and if_icmpgt.
    EXPECT_THAT(replacements, ElementsAre(0xa1, 0xa3));
}

TEST(ClassFile, IsRefusedWhereverItIsCut) {
    const std::string whole = Assembler(0).assemble(5);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_THAT([&] { parse_class(whole.substr(0, size), "A.class"); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr("A.class")));
    }
}

TEST(ClassFile, IsReadOrRefusedWhateverBytesChange) {
    const Classes original = assembled(0, 5);
    Random random(1);
    int refused = 0;
    constexpr int cases = 20'000;
    for (int i = 0; i < cases; ++i) {
        std::string bytes = *original[0].bytes;
        for (auto left = 1 + random.below(3); left > 0; --left)
            bytes[random.below(bytes.size())] =
                static_cast<char>(random.below(i % 2 == 0 ? 256 : 24));
        try {
            const Classes classes{parse_class(bytes, "A.class")};
            EXPECT_EQ(network_of(classes, true).features.size(), classes[0].members.size());
            EXPECT_THAT(changes_between(classes, classes).classes, IsEmpty());
            EXPECT_LE(changes_between(original, classes).classes.size(), 1);
            for (std::uint32_t member = 0; member < classes[0].members.size(); ++member) {
                for (const Mutant& mutant : mutants_of(classes, 0, member))
                    EXPECT_LT(mutant.offset, bytes.size());
            }
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(cases / 10), testing::Lt(cases)));
}

}  // namespace
}  // namespace sbstlab::java
