#include "program/input_lengths.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace sbstlab {
namespace {

bool names_a_size(const std::string& name) {
    const std::string word = lower_case(name);
    return word.ends_with("size") || word.ends_with("capacity") || word == "cap";
}

bool names_a_length(const std::string& name) {
    const std::string word = lower_case(name);
    return names_a_size(name) || word == "n" || word == "nmemb" || word == "num" ||
           word == "argc" || word.starts_with("n_") || word.starts_with("num_") ||
           word.ends_with("len") || word.ends_with("length") || word.ends_with("count");
}

struct LengthPairing {
    const std::vector<CType>& types;
    const std::vector<CType::Field>& members;
    const std::vector<InputOptions>& options;
    std::vector<LengthRole> roles{members.size()};

    const CType& type_of(std::size_t member) const { return types[members[member].type]; }
    const CType& element_of(std::size_t member) const { return types[type_of(member).element]; }
    bool is_string(std::size_t member) const {
        return element_of(member).is_character && !options[member].is_output;
    }

    bool is_length(std::size_t member) const {
        return type_of(member).kind == CType::Kind::integer && names_a_length(members[member].name);
    }

    bool may_be_array(std::size_t member, std::size_t length) const {
        if (member >= members.size() || type_of(member).kind != CType::Kind::pointer ||
            options[member].is_null)
            return false;
        const CType& element = element_of(member);
        if (element.kind != CType::Kind::record) return element.kind != CType::Kind::opaque;
        // Neither the next node of a list, nor a lone struct beside a `size`.
        const bool is_own_type = std::ranges::equal(element.fields, members, {},
                                                    &CType::Field::name, &CType::Field::name);
        return !is_own_type && (options[member].length || !names_a_size(members[length].name));
    }

    /// The run of like arrays before the length or, failing that, a read-only one after it.
    std::vector<std::size_t> guess_measured(std::size_t length) const {
        std::size_t last = length - 1;
        while (last < members.size() && is_length(last)) --last;
        if (may_be_array(last, length)) {
            std::vector measured{last};
            const auto is_alike = [&](std::size_t other) {
                return may_be_array(other, length) && !roles[other].lengths &&
                       !options[other].length && !options[other].constant && !is_string(other) &&
                       !is_string(last) && element_of(other).kind == element_of(last).kind &&
                       element_of(other).bits == element_of(last).bits &&
                       element_of(other).fields.size() == element_of(last).fields.size();
            };
            while (!options[last].length && !options[last].constant &&
                   is_alike(measured.front() - 1))
                measured.insert(measured.begin(), measured.front() - 1);
            return measured;
        }
        const std::size_t next = length + 1;
        if (!may_be_array(next, length)) return {};
        const bool is_input = element_of(next).is_constant ||
                              element_of(next).kind == CType::Kind::pointer ||
                              type_of(next).is_written_as_array;
        return is_input ? std::vector{next} : std::vector<std::size_t>{};
    }

    void tie(std::size_t length, const std::vector<std::size_t>& measured) {
        const std::size_t first = measured.front();
        Number most = options[first].is_output ? usual_output_length : usual_length;
        if (type_of(first).length > 0) most = type_of(first).length - (is_string(first) ? 1 : 0);
        roles[length].measures = first;
        for (const std::size_t member : measured) {
            roles[member].lengths = Domain{0, std::min(most, Domain::of(type_of(length)).high)};
            if (member != first) roles[member].as_long_as = first;
        }
    }

    void tie_as_told(std::size_t length) {
        std::vector<std::string> names;
        names.reserve(members.size());
        for (const CType::Field& member : members) names.push_back(member.name);
        std::vector<std::size_t> measured;
        for (const Value& name : options[length].length_of->one_or_many()) {
            const CType::Kind kind = type_of(measured.emplace_back(name.choice(names))).kind;
            const bool fits =
                kind == CType::Kind::pointer ||
                (kind == CType::Kind::array && options[length].length_of->is_scalar());
            if (!fits) name.fail("this is no pointer, and no array on its own");
        }
        if (measured.empty()) options[length].length_of->fail("name at least one input");
        std::ranges::sort(measured);
        tie(length, measured);
    }

    void tie_by_name(std::size_t length) {
        const auto measured = guess_measured(length);
        if (measured.empty()) return;
        const InputOptions& own = options[length];
        if (own.range || own.values || own.constant) {
            const Number most =
                std::max(own.domain(type_of(length), {}).nearest(longest_input), 1.0L);
            for (const std::size_t member : measured) {
                if (!roles[member].lengths) roles[member].lengths = Domain{most, most};
            }
            return;
        }
        tie(length, measured);
        roles[length].counts_ending = is_string(measured.front()) &&
                                      !element_of(measured.front()).is_constant &&
                                      names_a_size(members[length].name);
    }
};

}  // namespace

std::vector<LengthRole> pair_lengths(const std::vector<CType>& types,
                                     const std::vector<CType::Field>& members,
                                     const std::vector<InputOptions>& options) {
    LengthPairing pairing{types, members, options};
    bool any_told = false;
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (options[i].length_of) pairing.tie_as_told(i);
        any_told |= options[i].length_of.has_value();
    }
    for (std::size_t i = 0; i < members.size() && !any_told; ++i) {
        if (pairing.is_length(i)) pairing.tie_by_name(i);
    }
    return pairing.roles;
}

}  // namespace sbstlab
