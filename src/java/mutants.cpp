#include "java/mutants.hpp"

#include "java/opcodes.hpp"

namespace sbstlab::java {
namespace {

using Replacements = std::vector<std::pair<int, std::string_view>>;

Replacements replacements_for(std::uint8_t code) {
    // Conditions stand beside their opposites, as ==, !=, <, >=, >, <=.
    if (code >= op::ifeq && code <= op::if_acmpne) {
        Replacements found{{op::ifeq + ((code - op::ifeq) ^ 1), "negated condition"}};
        for (const int less : {op::iflt, op::if_icmplt}) {
            if (code >= less && code < less + 4)
                found.emplace_back(less + 3 - (code - less), "moved boundary");
        }
        return found;
    }
    if (code == op::ifnull || code == op::ifnonnull) return {{code ^ 1, "negated condition"}};
    if (code == op::iconst_0 || code == op::iconst_1)
        return {{op::iconst_0 + op::iconst_1 - code, "other constant"}};
    if (code >= op::ineg && code < op::ishl) return {{op::nop, "lost minus"}};
    // Each operator has an instruction for int, long, and perhaps float and double.
    constexpr std::pair<int, int> operators[]{
        {op::iadd, op::isub}, {op::isub, op::iadd}, {op::imul, op::idiv}, {op::idiv, op::imul},
        {op::irem, op::imul}, {op::ishl, op::ishr}, {op::ishr, op::ishl}, {op::iushr, op::ishl},
        {op::iand, op::ior},  {op::ior, op::iand},  {op::ixor, op::iand}};
    for (const auto& [from, to] : operators) {
        if (code >= from && code < from + (from < op::ishl ? 4 : 2))
            return {{to + code - from, "other operator"}};
    }
    return {};
}

}  // namespace

std::vector<Mutant> mutants_of(const Classes& classes, std::uint32_t owner, std::uint32_t member) {
    const Member& method = classes[owner].members[member];
    std::vector<Mutant> mutants;
    if (method.is_synthetic() && !method.is_lambda()) return mutants;
    for (std::uint32_t i = 0; i < method.code.size(); ++i) {
        const auto& [offset, line, code] = method.code[i];
        for (const auto& [value, kind] : replacements_for(code))
            mutants.push_back({owner, member, i, offset, static_cast<std::uint8_t>(value), kind});
        if (code == op::iinc) {
            const auto opposite = static_cast<std::uint8_t>(-(*classes[owner].bytes)[offset + 2]);
            mutants.push_back({owner, member, i, offset + 2, opposite, "opposite increment"});
        }
    }
    return mutants;
}

}  // namespace sbstlab::java
