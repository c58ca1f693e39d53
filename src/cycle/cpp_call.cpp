#include "cycle/cpp_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "instrument/cpp_name.hpp"

namespace sbstlab::cycle {
namespace {

/// Larger arrays are static, so that they fit beside the function's own stack.
constexpr std::size_t longest_local_array = 4096;

class CallWriter {
public:
    CallWriter(const InputModel& model, const Word* genome, const std::string& function,
               bool on_heap)
        : types_(model.signature->types), genome_(genome), on_heap_(on_heap), taken_{function} {
        for (const Input& parameter : model.parameters) taken_.insert(cpp_name(parameter.name));
    }

    std::string argument(const std::vector<Input>& parameters, std::size_t index) {
        const Input& input = parameters[index];
        std::string name = cpp_name(input.name);
        if (input.kind == Input::Kind::record) {
            statements.push_back(fmt::format("{} {}{{}};", input.type->mirror, name));
            assign(parameters, index, name);
            return name;
        }
        if (is_number(input)) return number(parameters, index);
        if (input.kind == Input::Kind::zero && input.type->kind != CType::Kind::pointer)
            return "{}";
        if (input.kind == Input::Kind::zero || input.present.get(genome_) == 0) {
            statements.push_back(fmt::format("{} {} = nullptr;", input.type->mirror, name));
        } else if (on_heap_) {
            statements.push_back(fmt::format("auto *{} = {};", name, pointee(input, fresh(name))));
        } else {
            pointee(input, name);
        }
        return name;
    }

    std::vector<std::string> statements;

private:
    static bool is_number(const Input& input) {
        return input.kind == Input::Kind::scalar || input.kind == Input::Kind::length;
    }

    std::string number(const std::vector<Input>& group, std::size_t index) const {
        const Input& input = group[index];
        if (input.kind == Input::Kind::length) {
            const Input& measured = group[input.measured];
            if (measured.present.get(genome_) == 0) return "0";
            return std::to_string(measured.length(genome_) + (input.counts_ending ? 1 : 0));
        }
        const CType& type = *input.type;
        Number value = input.number.get(genome_);
        for (const auto& [name, enumerator] : type.enumerators) {
            if (enumerator == value) return cpp_name(name);
        }
        if (type.is_character && value >= ' ' && value <= '~' && value != '\'' && value != '\\')
            return fmt::format("'{}'", static_cast<char>(value));
        // The bytes of a string count from 0 whatever their type.
        if (type.is_signed && type.bits == 8 && value > 127) value -= 256;
        return cpp_number(show_number(value, type), type.kind == CType::Kind::real ? type.bits : 0);
    }

    std::string fresh(const std::string& like) {
        std::string stem;
        for (const char letter : like) {
            if (letter != ']') stem += std::isalnum(letter) != 0 ? letter : '_';
        }
        while (!taken_.insert(stem).second) stem += "_data";
        return stem;
    }

    /// Declares what a pointer leads to, and returns the pointer's value.
    std::string pointee(const Input& input, const std::string& name) {
        const CType& element = types_[input.type->element];
        const std::size_t length = input.length(genome_);
        const std::size_t room = length + (input.is_text ? 1 : 0);
        const std::string declared = fmt::format(
            "{}{} {}", room > longest_local_array ? "static " : "",
            element.kind == CType::Kind::nothing ? "unsigned char" : element.mirror, name);
        if (input.is_text && !input.is_output) {
            std::string bytes;
            for (std::size_t i = 0; i < length; ++i)
                bytes += static_cast<char>(static_cast<int>(input.parts[i].number.get(genome_)));
            statements.push_back(fmt::format("{}[] = {};", declared, cpp_string(bytes)));
        } else if (length > 0 && !input.parts.empty() && is_number(input.parts[0])) {
            std::vector<std::string> numbers;
            numbers.reserve(length);
            for (std::size_t i = 0; i < length; ++i) numbers.push_back(number(input.parts, i));
            statements.push_back(fmt::format("{}[] = {{{}}};", declared, fmt::join(numbers, ", ")));
        } else {
            statements.push_back(
                fmt::format("{}[{}]{{}};", declared, std::max<std::size_t>(room, 1)));
            assign_elements(input, name);
        }
        return on_heap_ ? fmt::format("on_heap({})", name) : name;
    }

    void assign_elements(const Input& input, const std::string& array) {
        for (std::size_t i = 0; i < std::min(input.length(genome_), input.parts.size()); ++i)
            assign(input.parts, i, fmt::format("{}[{}]", array, i));
    }

    /// `object` is zero so far.
    void assign(const std::vector<Input>& group, std::size_t index, const std::string& object) {
        const Input& input = group[index];
        if (is_number(input)) {
            statements.push_back(fmt::format("{} = {};", object, number(group, index)));
        } else if (input.kind == Input::Kind::record) {
            for (std::size_t i = 0; i < input.parts.size(); ++i)
                assign(input.parts, i, object + "." + cpp_name(input.parts[i].name));
        } else if (input.kind == Input::Kind::array) {
            assign_elements(input, object);
        } else if (input.kind == Input::Kind::pointer && input.present.get(genome_) != 0) {
            const std::string value = pointee(input, fresh(object));
            statements.push_back(fmt::format("{} = {};", object, value));
        }
    }

    const std::vector<CType>& types_;
    const Word* genome_;
    bool on_heap_;
    std::set<std::string> taken_;
};

}  // namespace

CppCall write_cpp_call(const InputModel& model, const Word* genome, const std::string& function,
                       bool on_heap) {
    CallWriter writer(model, genome, function, on_heap);
    std::vector<std::string> arguments;
    arguments.reserve(model.parameters.size());
    for (std::size_t i = 0; i < model.parameters.size(); ++i)
        arguments.push_back(writer.argument(model.parameters, i));
    return {std::move(writer.statements),
            fmt::format("subject::{}({})", cpp_name(function), fmt::join(arguments, ", "))};
}

std::string cpp_number(const std::string& number, int real_bits) {
    if (real_bits > 0) {
        if (number.ends_with("nan")) return "NAN";
        if (number.ends_with("inf")) return number[0] == '-' ? "-INFINITY" : "INFINITY";
        const bool looks_whole = number.find_first_of(".e") == std::string::npos;
        return number + (looks_whole ? ".0" : "") + (real_bits == 32 ? "f" : "");
    }
    const auto value = parse_integer(number);
    if (!value) return cpp_name(number);
    if (*value == INT64_MIN) return "INT64_MIN";
    return *value > INT64_MAX ? number + "u" : number;
}

std::string cpp_string(std::string_view bytes) {
    std::string text = "\"";
    for (const char letter : bytes) {
        if (letter == '\n') {
            text += "\\n";
        } else if (letter < ' ' || letter > '~') {
            text += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
        } else {
            // Two question marks can start a trigraph.
            if (letter == '"' || letter == '\\' || (letter == '?' && text.back() == '?'))
                text += '\\';
            text += letter;
        }
    }
    return text + '"';
}

}  // namespace sbstlab::cycle
