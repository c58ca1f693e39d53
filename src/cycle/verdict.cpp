#include "cycle/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "program/whole/shell_words.hpp"

namespace sbstlab::cycle {
namespace {

using measure::absent_result;
using measure::Result;
using measure::Results;

constexpr std::size_t longest_excerpt = 60;

/// From the start of the line in which the two first differ.
std::string excerpt(const Result& result, const Result& other) {
    const std::string_view text = result.value;
    std::size_t start = 0;
    if (text.size() > longest_excerpt || other.value.size() > longest_excerpt) {
        const std::size_t same = std::ranges::mismatch(text, other.value).in1 - text.begin();
        start = std::max(text.substr(0, same).rfind('\n') + 1,
                         same - std::min(same, longest_excerpt / 2));
    }
    const std::string_view part = text.substr(start, longest_excerpt);
    return fmt::format(
        "{}{}{}", start > 0 ? "..." : "",
        result.kind == Result::Kind::bytes ? quote_shell_word(part) : std::string(part),
        start + part.size() < text.size() ? "..." : "");
}

std::string describe_change(const std::string& name, const Result& was, const Result& is) {
    return fmt::format("{}: {} -> {}", name, excerpt(was, is), excerpt(is, was));
}

bool varies(const Observation& seen, const std::string& name) {
    return std::ranges::count(seen.varying, name) > 0;
}

}  // namespace

std::vector<std::string> unmet(const Results& expected, const Observation& seen) {
    if (!seen.finding.empty()) return {seen.finding};
    std::vector<std::string> changes;
    for (const auto& [name, wanted] : expected) {
        const auto found = seen.results.find(name);
        const Result given = found == seen.results.end() ? absent_result() : found->second;
        if (given != wanted) changes.push_back(describe_change(name, wanted, given));
    }
    return changes;
}

Results implied_expectations(const Observation& before, const Observation& now) {
    Results expected = before.results;
    std::erase_if(expected, [&](const auto& result) {
        const std::string& name = result.first;
        return !now.results.contains(name) && !varies(now, name) &&
               !name.starts_with(measure::file_result);
    });
    return expected;
}

std::vector<std::string> describe_changes(const Observation& before, const Observation& now) {
    if (!before.finding.empty() || !now.finding.empty()) {
        if (before.finding == now.finding) return {};
        const auto ending = [](const std::string& finding) {
            return finding.empty() ? "no finding" : finding;
        };
        return {fmt::format("{} -> {}", ending(before.finding), ending(now.finding))};
    }
    Results expected = implied_expectations(before, now);
    for (const std::string& name : now.varying) expected.erase(name);
    std::vector<std::string> changes = unmet(expected, now);
    for (const auto& [name, result] : now.results) {
        if (name.starts_with(measure::file_result) && !before.results.contains(name) &&
            !varies(before, name))
            changes.push_back(describe_change(name, absent_result(), result));
    }
    return changes;
}

void judge(Verdict& verdict, const Results& expected, const Observation& before,
           const std::string& edit) {
    using enum Verdict::Status;
    const Observation& now = verdict.seen;
    const auto decide = [&](Verdict::Status status, std::string reason) {
        verdict.status = status;
        verdict.reason = std::move(reason);
    };
    const auto wavers = std::ranges::find_if(expected, [&](const auto& result) {
        return varies(before, result.first) || varies(now, result.first);
    });
    std::vector<std::string> changes = unmet(expected, now);
    if (wavers != expected.end() || varies(now, measure::status_result)) {
        decide(unreliable,
               fmt::format("its {} varies",
                           wavers != expected.end() ? wavers->first : measure::status_result));
    } else if (changes.empty()) {
        decide(edit.empty() ? reusable : broken, edit);
        verdict.is_repaired = !edit.empty();
    } else if (const auto old = unmet(expected, before); !old.empty()) {
        decide(broken, "it fails on the previous version too: " + old[0]);
    } else if (!now.finding.empty()) {
        decide(broken, "the current version ends in a finding: " + now.finding);
    } else if (now.is_rejection() && !before.is_rejection()) {
        const std::string_view message =
            std::string_view(now.errors)
                .substr(0, std::min(now.errors.find('\n'), 2 * longest_excerpt));
        decide(obsolete, fmt::format("the current version rejects it with exit status {}{}",
                                     now.results.at(measure::status_result).value,
                                     message.empty() ? "" : ": " + quote_shell_word(message)));
    } else {
        if (!edit.empty()) changes.insert(changes.begin(), edit);
        decide(broken, fmt::to_string(fmt::join(changes, "; ")));
        verdict.is_repaired = true;
    }
}

}  // namespace sbstlab::cycle
