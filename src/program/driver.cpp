#include "program/driver.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sbstlab {
namespace {

/// An initialiser takes two milliseconds to compile for each element that may be absent.
bool is_filled_by_loop(const Input& input) {
    constexpr std::size_t longest_initialiser = 128;
    if (input.parts.size() <= input.number.domain().nearest(0) + longest_initialiser) return false;
    const Input& first = input.parts[0];
    const int bits = first.type->bits;
    return first.type->kind == CType::Kind::integer && (bits == 8 || bits == 16 || bits == 32) &&
           std::ranges::all_of(input.parts, [&](const Input& part) {
               return part.number.domain() == first.number.domain();
           });
}

/// Initialisers, not assignments, because fields may be const. A type that has no name is spelled
/// as that of `object`, an expression that is never evaluated.
class DriverWriter {
public:
    DriverWriter(const Signature& signature, bool on_heap)
        : types_(signature.types), on_heap_(on_heap) {}

    std::string initialiser(const std::vector<Input>& group, std::size_t index,
                            const std::string& object) {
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

    /// Those that the initialisers so far call.
    const std::string& functions() const { return functions_; }

private:
    static std::string if_present(const Input& input, const std::string& value) {
        if (input.present.domain().low > 0) return value;
        return fmt::format("({} ? {} : 0)", input.present.expression(), value);
    }

    std::string fields(const Input& input, const std::string& object) {
        std::string text = "{";
        for (std::size_t i = 0; i < input.parts.size(); ++i) {
            const std::string field = "." + input.parts[i].name;
            text += fmt::format("{} = {},\n", field, initialiser(input.parts, i, object + field));
        }
        return text + "}";
    }

    std::string elements(const Input& input, const std::string& object) {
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

    std::string filled_array(const Input& input, long room) {
        const std::string name = fmt::format("sbst_fill{}", functions_.size());
        const std::string type = fmt::format("__UINT{}_TYPE__", input.parts[0].type->bits);
        std::string places;
        for (const Input& part : input.parts)
            places += fmt::format("{},", 64 * part.number.gene().word + part.number.gene().shift);
        functions_ += fmt::format(
            "static void *{}({} *sbst_to) {{\n"
            "static const unsigned sbst_places[] = {{{}}};\n"
            "for (unsigned long sbst_i = 0, sbst_n = {}; sbst_i < sbst_n; ++sbst_i)\n"
            "sbst_to[sbst_i] = {};\nreturn sbst_to;\n}}\n",
            name, type, places, input.number.expression(),
            input.parts[0].number.expression_at("sbst_places[sbst_i] / 64",
                                                "sbst_places[sbst_i] % 64"));
        return fmt::format("{}(({}[{}]){{0}})", name, type, room);
    }

    std::string pointee(const Input& input, const std::string& object) {
        const bool is_void = types_[input.type->element].kind == CType::Kind::nothing;
        const std::string element =
            is_void ? "unsigned char" : fmt::format("__typeof__({}[0])", object);
        const Domain& lengths = input.number.domain();
        const int ending = input.is_text ? 1 : 0;
        const auto room = std::max<long>(static_cast<long>(lengths.high) + ending, 1);
        std::string array = is_filled_by_loop(input)
                                ? filled_array(input, room)
                                : fmt::format("({}[{}]){}", element, room, elements(input, object));
        const std::string bytes =
            fmt::format("({} + {}) * sizeof({})", input.number.expression(), ending, element);
        if (on_heap_) return fmt::format("sbst_allocate_input({}, {})", array, bytes);
        if (lengths.low + ending == room) return array;
        return fmt::format("sbst_trim({}, {}, {} * sizeof({}))", array, bytes, room, element);
    }

    const std::vector<CType>& types_;
    bool on_heap_;
    std::string functions_;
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
    DriverWriter writer(signature, on_heap);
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
        "{}{}void *sbst_trim(const volatile void *, unsigned long, unsigned long);\n"
        "void *sbst_allocate_input(const volatile void *, unsigned long);\n"
        "void sbst_driver(void) {{\n{}{}({})({});\n{}}}\n",
        scalar_helpers, writer.functions(), body,
        has_result ? "volatile __auto_type sbst_result = " : "", function,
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
