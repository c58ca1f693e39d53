#include "program/input_text.hpp"

#include <fmt/format.h>

namespace sbstlab {
namespace {

struct JsonWriter {
    const Word* genome;
    std::string text;

    void object(const std::vector<Input>& members) {
        text += '{';
        for (const Input& member : members) {
            if (member.is_output) continue;
            if (text.back() != '{') text += ", ";
            text.append("\"").append(member.name).append("\": ");
            if (member.kind == Input::Kind::length) {
                const Input& measured = members[member.measured];
                text +=
                    std::to_string(measured.present.get(genome) == 0
                                       ? 0
                                       : measured.length(genome) + (member.counts_ending ? 1 : 0));
            } else {
                value(member);
            }
        }
        text += '}';
    }

    void value(const Input& input) {
        if (input.kind == Input::Kind::scalar) {
            text += show_number(input.number.get(genome), *input.type);
        } else if (input.kind == Input::Kind::record) {
            object(input.parts);
        } else if (input.is_output || input.present.get(genome) == 0) {
            text += "null";
        } else if (input.is_single) {
            value(input.parts[0]);
        } else if (input.is_text) {
            text += json_string(input.bytes(genome));
        } else {
            text += '[';
            for (std::size_t i = 0; i < input.length(genome); ++i) {
                if (i > 0) text += ", ";
                value(input.parts[i]);
            }
            text += ']';
        }
    }
};

std::string describe_elements(const Input& input) {
    const Domain& lengths = input.number.domain();
    std::string text = input.is_output ? "an output" : input.is_text ? "a string" : "an array";
    text += fmt::format(" of length {:.0f}", static_cast<double>(lengths.low));
    if (lengths.high > lengths.low)
        text += fmt::format(" to {:.0f}", static_cast<double>(lengths.high));
    if (input.is_single) text = input.is_output ? "an output" : describe_input(input.parts, 0);
    if (!input.is_single && !input.parts.empty())
        text += ", each " + describe_input(input.parts, 0);
    return input.present.domain().low == 0 ? "null or " + text : text;
}

}  // namespace

std::string json_string(std::string_view bytes) {
    std::string text = "\"";
    for (const char byte : bytes) {
        if (byte == '"' || byte == '\\') text += '\\';
        if (byte >= ' ' && byte <= '~') {
            text += byte;
        } else {
            text +=
                byte == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<unsigned char>(byte));
        }
    }
    return text + '"';
}

std::string to_json(const InputModel& model, const Word* genome) {
    JsonWriter writer{genome};
    writer.object(model.parameters);
    return std::move(writer.text);
}

std::string describe_input(const std::vector<Input>& group, std::size_t index) {
    const Input& input = group[index];
    if (input.kind == Input::Kind::zero) return "null";
    if (input.kind == Input::Kind::scalar) return input.number.domain().describe(*input.type);
    if (input.kind == Input::Kind::length)
        return (input.counts_ending ? "the size of " : "the length of ") +
               group[input.measured].name;
    if (input.kind != Input::Kind::record) return describe_elements(input);
    std::vector<std::string> fields;
    fields.reserve(input.parts.size());
    for (std::size_t i = 0; i < input.parts.size(); ++i) {
        fields.push_back(input.parts[i].name + ": " + describe_input(input.parts, i));
    }
    return fmt::format("{{{}}}", fmt::join(fields, "; "));
}

}  // namespace sbstlab
