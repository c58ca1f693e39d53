#include "program/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <utility>

#include "program/input_lengths.hpp"

namespace sbstlab {
namespace {

using TypeKind = CType::Kind;

constexpr std::size_t most_input_parts = 10'000;
/// Enough for every part to have any alphabet.
constexpr std::size_t most_listed_values = 256 * most_input_parts;

/// How often a struct may be reached again through its own pointers.
constexpr int deepest_self_reference = 3;

const CType input_byte{TypeKind::integer, "unsigned char", 8};
const CType input_count{TypeKind::integer, "a length", 32};

class InputReader {
public:
    InputReader(InputModel& model, Location fallback, bool is_previous)
        : model_(model),
          types_(model.signature->types),
          fallback_(std::move(fallback)),
          is_previous_(is_previous) {}

    /// The parameters of the function or the fields of a struct.
    std::vector<Input> read_group(const std::vector<CType::Field>& members,
                                  const std::optional<Value>& given) {
        std::vector<std::string> names;
        std::vector<InputOptions> options;
        const bool has_entries = given && !given->is_empty();
        for (const CType::Field& member : members) {
            const CType& type = types_[member.type];
            const auto entry = has_entries ? given->find(member.name) : std::nullopt;
            names.push_back(member.name);
            options.push_back(entry ? InputOptions::read(*entry, type, innermost(type))
                                    : InputOptions{});
        }
        if (has_entries && !is_previous_) given->allow_keys(names);

        const auto roles = pair_lengths(types_, members, options);
        std::vector<Input> inputs(members.size());
        for (std::size_t i = 0; i < members.size(); ++i) {
            const LengthRole& role = roles[i];
            if (role.measures) {
                inputs[i] = {.kind = Input::Kind::length,
                             .measured = *role.measures,
                             .counts_ending = role.counts_ending};
            } else {
                const Scalar* const shared =
                    role.as_long_as ? &inputs[*role.as_long_as].number : nullptr;
                inputs[i] = read(types_[members[i].type], options[i], role.lengths, shared);
            }
            inputs[i].name = names[i];
            inputs[i].type = &types_[members[i].type];
        }
        return inputs;
    }

private:
    static bool has_elements(const CType& type) {
        return type.kind == TypeKind::pointer || type.kind == TypeKind::array;
    }

    const CType& element_of(const CType& type) const {
        const CType& element = types_[type.element];
        const bool is_bytes = element.kind == TypeKind::nothing || is_text(type);
        return is_bytes ? input_byte : element;
    }

    bool is_text(const CType& type) const { return types_[type.element].is_character; }

    /// Without a length beside them, bytes that are only read must end by themselves.
    bool is_unsigned_text(const CType& type, const InputOptions& options) const {
        const CType& element = types_[type.element];
        const bool is_byte = element.kind == TypeKind::integer && element.bits == 8 &&
                             !element.is_signed && element.enumerators.empty();
        const bool is_described =
            options.length || options.constant || options.range || options.values;
        return is_byte && type.kind == TypeKind::pointer && type.length == 0 &&
               (options.alphabet || (element.is_constant && !is_described));
    }

    const CType& innermost(const CType& type) const {
        return has_elements(type) ? innermost(element_of(type)) : type;
    }

    Input read(const CType& type, const InputOptions& options,
               const std::optional<Domain>& lengths = {}, const Scalar* shared_length = nullptr) {
        if (++parts_ > most_input_parts) {
            throw InputError(fallback_,
                             fmt::format("inputs: they have more than {} parts; shorten an array "
                                         "with `length`, or make it an `output`",
                                         most_input_parts));
        }
        Input input{.type = &type};
        if (type.kind == TypeKind::integer || type.kind == TypeKind::real) {
            input.kind = Input::Kind::scalar;
            input.number = Scalar(type, options.domain(type, Domain::of(type)), model_.layout);
            count_listed(input.number.domain());
        } else if (type.kind == TypeKind::record) {
            if (options.constant)
                options.constant->fail("give each field of a struct its own constant");
            input.kind = Input::Kind::record;
            open_records_.push_back(&type);
            input.parts = read_group(type.fields, options.fields);
            open_records_.pop_back();
        } else if (has_elements(type) && !options.is_null &&
                   element_of(type).kind != TypeKind::opaque &&
                   self_references(type) < deepest_self_reference) {
            read_elements(input, options, lengths, shared_length);
        }
        return input;
    }

    void count_listed(const Domain& domain) {
        listed_ += domain.listed.size();
        if (listed_ <= most_listed_values) return;
        throw InputError(fallback_, fmt::format("inputs: their parts list more than {} values in "
                                                "all; give a range",
                                                most_listed_values));
    }

    long self_references(const CType& type) const {
        // With and without const, a struct is two entries that have the same fields.
        const CType& element = element_of(type);
        const auto same_fields = [&](const CType* open) {
            return std::ranges::equal(
                open->fields, element.fields,
                [](const auto& a, const auto& b) { return a.name == b.name; });
        };
        return element.kind == TypeKind::record ? std::ranges::count_if(open_records_, same_fields)
                                                : 0;
    }

    void read_elements(Input& input, const InputOptions& options,
                       const std::optional<Domain>& measured, const Scalar* shared_length) {
        const CType& type = *input.type;
        const CType& element = element_of(type);
        input.kind = type.kind == TypeKind::array ? Input::Kind::array : Input::Kind::pointer;
        input.is_output = options.is_output;
        input.is_text =
            !options.is_output && (is_text(type) || (!measured && is_unsigned_text(type, options)));
        const bool nullable =
            options.is_nullable || (type.kind == TypeKind::pointer && self_references(type) > 0);
        input.present = Scalar(input_count, {nullable ? 0.0L : 1.0L, 1}, model_.layout);
        const auto lengths = lengths_of(input, options, measured);
        input.is_single = !lengths;
        input.number = shared_length
                           ? *shared_length
                           : Scalar(input_count, lengths.value_or(Domain{1, 1}), model_.layout);
        if (input.is_output) return;
        const auto count = static_cast<std::size_t>(input.number.domain().nearest(longest_input));
        for (std::size_t i = 0; i < count; ++i) {
            input.parts.push_back(read(element, element_options(input, options, i)));
        }
    }

    InputOptions element_options(const Input& input, const InputOptions& options,
                                 std::size_t index) const {
        const CType& element = element_of(*input.type);
        InputOptions inner = options.for_element(index, element, innermost(element));
        const auto number = [&](int value) {
            return Value::scalar(fallback_, "", std::to_string(value));
        };
        if (input.is_text && options.constant && options.constant->is_scalar()) {
            inner.constant = number(static_cast<unsigned char>(options.constant->text()[index]));
        } else if (input.is_text && !inner.range && !inner.values && !inner.alphabet &&
                   !inner.constant) {
            inner.range = Value::list(fallback_, "", {number(1), number(255)});
        }
        return inner;
    }

    /// None for a pointer to a single object.
    std::optional<Domain> lengths_of(const Input& input, const InputOptions& options,
                                     const std::optional<Domain>& measured) const {
        const CType& type = *input.type;
        const std::int64_t room = type.kind == TypeKind::array ? type.length : longest_input;
        if (options.constant && (options.constant->is_list() || input.is_text)) {
            const auto size = options.constant->is_list() ? options.constant->items().size()
                                                          : options.constant->text().size();
            if (std::cmp_greater(size, room))
                options.constant->fail(fmt::format("at most {} elements fit", room));
            return Domain{Number(size), Number(size)};
        }
        if (options.length) {
            const auto ends = options.length->one_or_many();
            if (ends.empty() || ends.size() > 2)
                options.length->fail("give a number, or [shortest, longest]");
            const std::int64_t shortest = ends.front().integer(0, room);
            return Domain{Number(shortest), Number(ends.back().integer(shortest, room))};
        }
        if (measured) return measured;
        if (type.length > 0 || type.kind == TypeKind::array) {
            return input.is_text ? Domain{0, std::max<Number>(type.length - 1, 0)}
                                 : Domain{Number(type.length), Number(type.length)};
        }
        if (&element_of(type) != &input_byte && !input.is_text) return std::nullopt;
        return input.is_output ? Domain{usual_output_length, usual_output_length}
                               : Domain{0, usual_length};
    }

    InputModel& model_;
    const std::vector<CType>& types_;
    Location fallback_;
    bool is_previous_;
    std::size_t parts_ = 0;
    std::size_t listed_ = 0;
    std::vector<const CType*> open_records_;
};

}  // namespace

std::string Input::bytes(const Word* genome) const {
    std::string text(length(genome), 0);
    for (std::size_t i = 0; i < text.size(); ++i)
        text[i] = static_cast<char>(static_cast<int>(parts[i].number.get(genome)));
    return text;
}

InputModel read_inputs(const Signature& signature, const Value& given, bool is_previous) {
    InputModel model{std::make_shared<Signature>(signature)};
    model.parameters =
        InputReader(model, given.location(), is_previous).read_group(signature.parameters, given);
    for (const Input& input : model.parameters) {
        if (input.kind == Input::Kind::zero && !is_previous &&
            (given.is_empty() || !given.find(input.name))) {
            given.fail(
                fmt::format("no values can be made for {0} of type {1}. Pass a null pointer with "
                            "`{0}: null`, or test a function of your own that supplies it",
                            input.name, input.type->spelling));
        }
    }
    return model;
}

}  // namespace sbstlab
