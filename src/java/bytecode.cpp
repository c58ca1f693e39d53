#include "java/bytecode.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "java/opcodes.hpp"

namespace sbstlab::java {
namespace {

bool within(std::uint8_t code, op::Code first, op::Code last) {
    return code >= first && code <= last;
}

bool names_constant(std::uint8_t code) {
    return within(code, op::ldc, op::ldc2_w) || within(code, op::getstatic, op::create) ||
           code == op::anewarray || code == op::checkcast || code == op::instance_of ||
           code == op::multianewarray;
}

/// Bytes of operands that are neither constants nor targets.
std::size_t plain_operands(std::uint8_t code) {
    if (code == op::sipush || code == op::iinc || code == op::invokeinterface ||
        code == op::invokedynamic) {
        return 2;
    }
    const bool local = within(code, op::iload, op::aload) || within(code, op::istore, op::astore);
    return local || code == op::bipush || code == op::ret || code == op::newarray ||
                   code == op::multianewarray
               ? 1
               : 0;
}

/// Another order of constants widens some instructions and so moves all after them. So the normal
/// form has one width of each instruction, and names targets by their instruction's number.
class CodeReader {
public:
    CodeReader(std::string_view code, std::string_view file, Constants& constants, Member& method)
        : code_(code),
          rest_(code),
          start_(code.data() - file.data()),
          constants_(constants),
          method_(method) {
        while (!rest_.rest().empty()) read_instruction();
    }

    void read_handlers(Bytes& attribute) {
        for (int left = attribute.u2(); left > 0; --left) {
            for (int bound = 0; bound < 3; ++bound) targets_.push_back(attribute.u2());
            if (const std::uint16_t type = attribute.u2(); type != 0) add_constant(type);
            normal_.push_back(-1);
        }
    }

    /// Marks where lines start.
    void read_lines(Bytes table) {
        for (int left = table.u2(); left > 0; --left) {
            const std::size_t first = number_at(table.u2());
            const std::uint16_t line = table.u2();
            if (first < method_.code.size()) method_.code[first].line = line;
        }
    }

    void finish() {
        for (std::size_t i = 1; i < method_.code.size(); ++i) {
            if (method_.code[i].line == 0) method_.code[i].line = method_.code[i - 1].line;
        }
        for (const std::int64_t target : targets_)
            normal_.push_back(static_cast<std::int64_t>(number_at(target)));
        method_.fingerprint.add(
            {reinterpret_cast<const char*>(normal_.data()), normal_.size() * sizeof(normal_[0])});
    }

private:
    std::int64_t position() const { return rest_.rest().data() - code_.data(); }

    std::size_t number_at(std::int64_t position) const {
        return std::ranges::lower_bound(
                   method_.code, start_ + position, {},
                   [](const Instruction& at) { return std::int64_t{at.offset}; }) -
               method_.code.begin();
    }

    void add_constant(std::uint16_t index) {
        for (const std::uint64_t word : constants_.digest(index).words())
            normal_.push_back(static_cast<std::int64_t>(word));
    }

    std::int32_t wide_number() { return static_cast<std::int32_t>(rest_.u4()); }

    void read_switch(std::uint8_t code, std::int64_t at) {
        rest_.take(-position() & 3);
        targets_.push_back(at + wide_number());
        std::int64_t cases = normal_.emplace_back(wide_number());
        if (code == op::tableswitch) cases = normal_.emplace_back(wide_number()) - cases + 1;
        for (; cases > 0; --cases) {
            if (code == op::lookupswitch) normal_.push_back(wide_number());
            targets_.push_back(at + wide_number());
        }
    }

    void read_instruction() {
        const std::int64_t at = position();
        const std::uint8_t code = rest_.u1();
        if (code > op::jsr_w) throw Malformed{fmt::format("{} is no instruction", code)};
        method_.code.push_back({static_cast<std::uint32_t>(start_ + at), 0, code});
        normal_.push_back(code == op::ldc_w    ? int{op::ldc}
                          : code >= op::jump_w ? code - op::jump_w + op::jump
                                               : code);
        if (names_constant(code)) {
            const std::uint16_t index = rest_.number(code == op::ldc ? 1 : 2);
            add_constant(index);
            constants_.add_uses(index, code == op::invokevirtual || code == op::invokeinterface,
                                method_.uses);
        } else if (code >= op::jump_w) {
            targets_.push_back(at + wide_number());
        } else if (within(code, op::ifeq, op::jsr) || code >= op::ifnull) {
            targets_.push_back(at + static_cast<std::int16_t>(rest_.u2()));
        } else if (code == op::tableswitch || code == op::lookupswitch) {
            read_switch(code, at);
        } else if (code == op::wide) {
            const std::int64_t widened = normal_.emplace_back(rest_.u1());
            normal_.push_back(rest_.number(widened == op::iinc ? 4 : 2));
        }
        normal_.push_back(rest_.number(plain_operands(code)));
    }

    std::string_view code_;
    Bytes rest_;
    std::int64_t start_;
    Constants& constants_;
    Member& method_;
    std::vector<std::int64_t> normal_;
    std::vector<std::int64_t> targets_;
};

}  // namespace

std::vector<Attribute> read_attributes(Bytes& bytes, const Constants& constants) {
    std::vector<Attribute> attributes;
    for (int left = bytes.u2(); left > 0; --left) {
        const std::string_view name = constants.text(bytes.u2());
        attributes.push_back({name, Bytes(bytes.take(bytes.u4()))});
    }
    return attributes;
}

void read_code(Bytes attribute, std::string_view file, Constants& constants, Member& method) {
    attribute.take(4);  // The sizes of the stack and of the locals.
    const std::string_view code = attribute.take(attribute.u4());
    if (code.size() > UINT16_MAX || !method.code.empty())
        throw Malformed{"a method has more code than the format allows"};
    CodeReader reader(code, file, constants, method);
    reader.read_handlers(attribute);
    for (const auto& [name, content] : read_attributes(attribute, constants)) {
        if (name == "LineNumberTable") reader.read_lines(content);
    }
    reader.finish();
}

}  // namespace sbstlab::java
