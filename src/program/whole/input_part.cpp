#include "program/whole/input_part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <set>

#include "program/whole/shell_words.hpp"

namespace sbstlab {
namespace {

using PartKind = InputPart::Kind;

constexpr std::size_t described_texts = 6;
constexpr std::size_t described_bytes = 24;

const CType part_integer{
    .kind = CType::Kind::integer, .spelling = "long", .bits = 64, .is_signed = true};
const CType part_byte{.kind = CType::Kind::integer, .spelling = "unsigned char", .bits = 8};

Input scalar_input(const CType& type, Domain domain, GenomeLayout& layout) {
    return {.kind = Input::Kind::scalar,
            .type = &type,
            .number = Scalar(type, std::move(domain), layout)};
}

Domain domain_of_bytes(const std::string& alphabet) {
    Domain domain;
    for (const unsigned char byte : alphabet) domain.listed.push_back(byte);
    const bool is_range = domain.listed.back() - domain.listed.front() + 1 == domain.listed.size();
    return is_range ? Domain{domain.listed.front(), domain.listed.back()} : domain;
}

/// Backtracks, and tries each part at each place only once: what follows a part is always the same.
class PartParser {
public:
    using Next = std::function<bool(std::size_t)>;

    PartParser(std::string_view text, std::span<Word> genome)
        : text_(text), genome_(genome), best_(genome.begin(), genome.end()) {}

    bool parse(const InputPart& whole) {
        if (match(whole, 0, [&](std::size_t end) { return end == text_.size(); })) return true;
        std::ranges::copy(best_, genome_.begin());
        return false;
    }

private:
    bool match(const InputPart& part, std::size_t at, const Next& next) {
        if (!tried_.emplace(&part, at).second) return false;
        switch (part.kind) {
            case PartKind::text:
                return match_text(part, at, next);
            case PartKind::number:
                return match_number(part, at, next);
            case PartKind::string:
                return match_string(part, at, next);
            case PartKind::sequence:
                return match_from(part, 0, at, next);
            case PartKind::repetition:
                return match_rounds(part, 0, at, next);
            case PartKind::choice:
                break;
        }
        for (std::size_t i = 0; i < part.parts.size(); ++i) {
            part.gene.set(genome_.data(), i);
            if (match(part.parts[i], at, next)) return true;
        }
        return false;
    }

    bool go_on(const InputPart& part, Word gene, std::size_t end, const Next& next) {
        part.gene.set(genome_.data(), gene);
        if (end > furthest_) {
            furthest_ = end;
            std::ranges::copy(genome_, best_.begin());
        }
        return next(end);
    }

    bool match_text(const InputPart& part, std::size_t at, const Next& next) {
        for (std::size_t i = 0; i < part.texts->size(); ++i) {
            const std::string& text = (*part.texts)[i];
            if (text_.substr(at).starts_with(text) && go_on(part, i, at + text.size(), next))
                return true;
        }
        return false;
    }

    bool match_number(const InputPart& part, std::size_t at, const Next& next) {
        constexpr std::size_t most_digits = 20;
        for (std::string_view digits = text_.substr(at, most_digits); !digits.empty();
             digits.remove_suffix(1)) {
            std::int64_t number = 0;
            std::from_chars(digits.data(), digits.data() + digits.size(), number);
            if (number >= part.low && number <= part.high && std::to_string(number) == digits &&
                go_on(part, static_cast<Word>(number) - static_cast<Word>(part.low),
                      at + digits.size(), next)) {
                return true;
            }
        }
        return false;
    }

    bool match_string(const InputPart& part, std::size_t at, const Next& next) {
        std::int64_t length = 0;
        for (const char byte : text_.substr(at, part.high)) {
            const std::size_t index = part.alphabet.find(byte);
            if (index == std::string::npos) break;
            part.byte_genes[length++].set(genome_.data(), index);
        }
        for (; length >= part.low; --length) {
            if (go_on(part, length - part.low, at + length, next)) return true;
        }
        return false;
    }

    bool match_from(const InputPart& part, std::size_t index, std::size_t at, const Next& next) {
        if (index == part.parts.size()) return next(at);
        return match(part.parts[index], at,
                     [&](std::size_t end) { return match_from(part, index + 1, end, next); });
    }

    bool match_rounds(const InputPart& part, std::int64_t done, std::size_t at, const Next& next) {
        const std::string_view separator = done == 0 ? std::string_view() : part.separator;
        if (done < part.high && text_.substr(at).starts_with(separator)) {
            part.gene.set(genome_.data(), std::max(done + 1, part.low) - part.low);
            const Next again = [&](std::size_t end) {
                return match_rounds(part, done + 1, end, next);
            };
            if (match(part.parts[done], at + separator.size(), again)) return true;
        }
        return done >= part.low && go_on(part, done - part.low, at, next);
    }

    std::string_view text_;
    std::span<Word> genome_;
    std::set<std::pair<const InputPart*, std::size_t>> tried_;
    std::size_t furthest_ = 0;
    std::vector<Word> best_;
};

std::string describe_text(std::string text) {
    if (text.ends_with('\0')) text.pop_back();
    std::ranges::replace(text, '\0', ' ');
    return quote_shell_word(text.substr(0, described_bytes)) +
           (text.size() > described_bytes ? "..." : "");
}

}  // namespace

InputPart InputPart::one_of(std::vector<std::string> texts) {
    return {.kind = Kind::text,
            .texts = std::make_shared<std::vector<std::string>>(std::move(texts))};
}

InputPart InputPart::sequence(std::vector<InputPart> parts) { return {.parts = std::move(parts)}; }

InputPart InputPart::choice(std::vector<InputPart> parts) {
    if (parts.size() == 1) return parts[0];
    return {.kind = Kind::choice, .parts = std::move(parts)};
}

InputPart InputPart::repetition(InputPart part, std::int64_t low, std::int64_t high,
                                std::string separator) {
    return {.kind = Kind::repetition,
            .low = low,
            .high = high,
            .separator = std::move(separator),
            .parts = {std::move(part)}};
}

double InputPart::part_count() const {
    double count = 0;
    for (const InputPart& part : parts) count += part.part_count();
    return 1 + count * (kind == Kind::repetition ? static_cast<double>(high) : 1);
}

double InputPart::byte_count() const {
    double count = kind == Kind::string ? 1 : 0;
    for (const InputPart& part : parts) count += part.byte_count();
    return count *
           (kind == Kind::repetition || kind == Kind::string ? static_cast<double>(high) : 1);
}

Input InputPart::place(GenomeLayout& layout) {
    if (kind == Kind::text) high = std::ssize(*texts) - 1;
    if (kind == Kind::choice) high = std::ssize(parts) - 1;
    Input input = scalar_input(part_integer, {Number(low), Number(high)}, layout);
    gene = input.number.gene();
    input.texts = texts;
    if (kind == Kind::text || kind == Kind::number) return input;
    if (kind == Kind::sequence || kind == Kind::choice) {
        input = {.kind = Input::Kind::record, .parts = {input}, .is_choice = kind == Kind::choice};
    } else {
        input.kind = Input::Kind::array;
        input.is_text = kind == Kind::string;
    }
    if (kind == Kind::repetition) parts.resize(high, InputPart(parts[0]));
    for (InputPart& part : parts) input.parts.push_back(part.place(layout));
    for (std::int64_t i = 0; kind == Kind::string && i < high; ++i) {
        input.parts.push_back(scalar_input(part_byte, domain_of_bytes(alphabet), layout));
        byte_genes.push_back(input.parts.back().number.gene());
    }
    return input;
}

void InputPart::render(const Word* genome, std::string& text) const {
    const Word chosen = gene.get(genome);
    switch (kind) {
        case Kind::text:
            text += (*texts)[chosen];
            return;
        case Kind::number:
            text += std::to_string(static_cast<std::int64_t>(static_cast<Word>(low) + chosen));
            return;
        case Kind::string:
            for (Word i = 0; i < low + chosen; ++i) text += alphabet[byte_genes[i].get(genome)];
            return;
        case Kind::choice:
            return parts[chosen].render(genome, text);
        case Kind::sequence:
            for (const InputPart& part : parts) part.render(genome, text);
            return;
        case Kind::repetition:
            for (Word i = 0; i < low + chosen; ++i) {
                if (i > 0) text += separator;
                parts[i].render(genome, text);
            }
    }
}

bool InputPart::parse(std::string_view text, std::span<Word> genome) const {
    return PartParser(text, genome).parse(*this);
}

std::string InputPart::describe() const {
    if (kind == Kind::number) return fmt::format("<{} to {}>", low, high);
    if (kind == Kind::string)
        return fmt::format("<{} to {} bytes of {} kinds>", low, high, alphabet.size());
    if (kind == Kind::repetition) {
        const std::string inner = parts.empty() ? "" : parts[0].describe();
        return low == 0 && high == 1 ? "[" + inner + "]"
                                     : fmt::format("({}){{{},{}}}", inner, low, high);
    }
    std::vector<std::string> shown;
    shown.reserve(parts.size());
    for (const InputPart& part : parts) shown.push_back(part.describe());
    std::erase(shown, "''");
    if (kind == Kind::sequence) return fmt::to_string(fmt::join(shown, " "));
    for (std::size_t i = 0; texts && i < std::min(texts->size(), described_texts); ++i)
        shown.push_back(describe_text((*texts)[i]));
    if (texts && texts->size() > described_texts)
        shown.push_back(fmt::format("<{} more>", texts->size() - described_texts));
    return shown.size() == 1 ? shown[0] : fmt::format("({})", fmt::join(shown, " | "));
}

}  // namespace sbstlab
