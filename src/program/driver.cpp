#include "program/driver.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sbstlab {
namespace {

/// Initialisers, not assignments, because fields may be const. A type that has no name is spelled
/// as that of `object`, an expression that is never evaluated.
class DriverWriter {
public:
    DriverWriter(const Signature& signature, bool on_heap)
        : types_(signature.types), on_heap_(on_heap) {}

    std::string initialiser(const std::vector<Input>& group, std::size_t index,
                            const std::string& object) const {
        const Input& input = group[index];
        switch (input.kind) {
            case Input::Kind::scalar:
                return input.number.expression();
            case Input::Kind::length:
                return if_present(
                    group[input.measured],
                    fmt::format("{} + {:d}", group[input.measured].number.expression(),
                                input.counts_ending));
            case Input::Kind::record:
                return fields(input, object);
            case Input::Kind::array:
                return elements(input, object);
            case Input::Kind::pointer:
                return if_present(input, pointee(input, object));
            case Input::Kind::zero:
                break;
        }
        return "{0}";
    }

private:
    static std::string if_present(const Input& input, const std::string& value) {
        if (input.present.domain().low > 0) return value;
        return fmt::format("({} ? {} : 0)", input.present.expression(), value);
    }

    std::string fields(const Input& input, const std::string& object) const {
        std::string text = "{";
        for (std::size_t i = 0; i < input.parts.size(); ++i) {
            const std::string field = "." + input.parts[i].name;
            text += fmt::format("{} = {},\n", field, initialiser(input.parts, i, object + field));
        }
        return text + "}";
    }

    std::string elements(const Input& input, const std::string& object) const {
        std::string text = "{";
        for (std::size_t i = 0; i < input.parts.size(); ++i) {
            const std::string value = initialiser(input.parts, i, object + "[0]");
            const bool may_be_absent = i >= input.number.domain().nearest(0);
            if (may_be_absent && input.parts[i].kind == Input::Kind::scalar) {
                text += fmt::format("{} < {} ? {} : 0,\n", i, input.number.expression(), value);
            } else {
                text += value + ",\n";
            }
        }
        return text + "}";
    }

    std::string pointee(const Input& input, const std::string& object) const {
        const bool is_void = types_[input.type->element].kind == CType::Kind::nothing;
        const std::string element =
            is_void ? "unsigned char" : fmt::format("__typeof__({}[0])", object);
        const Domain& lengths = input.number.domain();
        const int ending = input.is_text ? 1 : 0;
        const auto room = std::max<long>(static_cast<long>(lengths.high) + ending, 1);
        std::string array = fmt::format("({}[{}]){}", element, room, elements(input, object));
        const std::string bytes =
            fmt::format("({} + {}) * sizeof({})", input.number.expression(), ending, element);
        if (on_heap_) return fmt::format("sbst_allocate_input({}, {})", array, bytes);
        if (lengths.low + ending == room) return array;
        return fmt::format("sbst_trim({}, {}, {} * sizeof({}))", array, bytes, room, element);
    }

    const std::vector<CType>& types_;
    bool on_heap_;
};

bool holds_pointer(const std::vector<CType>& types, int index) {
    const CType& type = types[index];
    return type.kind == CType::Kind::pointer ||
           (type.kind == CType::Kind::array && holds_pointer(types, type.element)) ||
           std::ranges::any_of(type.fields,
                               [&](const auto& field) { return holds_pointer(types, field.type); });
}

}  // namespace

std::string write_driver(const InputModel& model, const std::string& function, bool on_heap,
                         const AroundCall& around) {
    const Signature& signature = *model.signature;
    const DriverWriter writer(signature, on_heap);
    std::string body = around.before;
    std::string outputs = around.after;
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < model.parameters.size(); ++i) {
        const Input& input = model.parameters[i];
        const std::string& name = arguments.emplace_back(fmt::format("sbst_{}", i));
        body += fmt::format("__typeof__({}) {} = {};\n", input.type->spelling, name,
                            writer.initialiser(model.parameters, i, name));
        // Results count as used, so that the work behind them is really done.
        if (input.kind == Input::Kind::pointer &&
            !signature.types[input.type->element].is_constant) {
            outputs += fmt::format("__asm__ volatile(\"\" : : \"r\"({}) : \"memory\");\n", name);
        }
    }
    const bool has_result = signature.types[signature.result].kind != CType::Kind::nothing;
    return fmt::format(
        "{}void *sbst_trim(const volatile void *, unsigned long, unsigned long);\n"
        "void *sbst_allocate_input(const volatile void *, unsigned long);\n"
        "void sbst_driver(void) {{\n{}{}({})({});\n{}}}\n",
        scalar_helpers, body, has_result ? "volatile __auto_type sbst_result = " : "", function,
        fmt::join(arguments, ", "), outputs);
}

bool may_return_memory(const Signature& signature) {
    return holds_pointer(signature.types, signature.result) ||
           std::ranges::any_of(signature.parameters, [&](const CType::Field& parameter) {
               const CType& type = signature.types[parameter.type];
               if (type.kind != CType::Kind::pointer)
                   return holds_pointer(signature.types, parameter.type);
               return !signature.types[type.element].is_constant &&
                      holds_pointer(signature.types, type.element);
           });
}

}  // namespace sbstlab
