#include "cycle/argument_repair.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace sbstlab::cycle {
namespace {

constexpr std::size_t longest_line = 12;
constexpr std::size_t most_insertions = 150;
/// Searches that may find nothing before the other tests are left as they are.
constexpr int most_vain_searches = 20;

/// The simplest first, with positions from the start.
std::vector<ArgumentEdit> edits_of(int size, std::span<const std::vector<std::string>> insertions) {
    using enum ArgumentEdit::Kind;
    std::vector<ArgumentEdit> edits;
    for (const auto kind : {swap, move}) {
        for (int first = 0; first < size; ++first) {
            for (int second = 0; second < size; ++second) {
                if (kind == swap ? first < second : std::abs(first - second) > 1)
                    edits.push_back({kind, first, second});
            }
        }
    }
    for (const auto& words : insertions) {
        for (int place = 0; place <= size; ++place) edits.push_back({insert, place, 0, words});
    }
    return edits;
}

ArgumentEdit from_the_end(ArgumentEdit edit, int size) {
    edit.first -= size + (edit.kind == ArgumentEdit::Kind::insert ? 1 : 0);
    edit.second -= size;
    return edit;
}

}  // namespace

std::optional<CommandLine> ArgumentEdit::apply(CommandLine line) const {
    const long places = std::ssize(line) + (kind == Kind::insert ? 1 : 0);
    const long from = first < 0 ? first + places : first;
    const long to = kind == Kind::insert ? from : second < 0 ? second + places : second;
    if (std::min(from, to) < 0 || std::max(from, to) >= places) return std::nullopt;
    if (kind == Kind::swap) {
        std::swap(line[from], line[to]);
    } else if (kind == Kind::insert) {
        line.insert(line.begin() + from, inserted.begin(), inserted.end());
    } else {
        std::string word = std::move(line[from]);
        line.erase(line.begin() + from);
        line.insert(line.begin() + to, std::move(word));
    }
    return line;
}

std::optional<CommandLine> ArgumentEdit::undo(CommandLine line) const {
    if (kind != Kind::insert) return ArgumentEdit{kind, second, first}.apply(std::move(line));
    const long kept = std::ssize(line) - std::ssize(inserted);
    const long place = first < 0 ? first + kept + 1 : first;
    if (place < 0 || place > kept ||
        !std::equal(inserted.begin(), inserted.end(), line.begin() + place))
        return std::nullopt;
    line.erase(line.begin() + place, line.begin() + place + std::ssize(inserted));
    return line;
}

std::vector<std::vector<std::string>> likely_insertions(const measure::Literals& removed,
                                                        const measure::Literals& added) {
    std::vector<std::string> options;
    options.reserve(added.letters.size() + added.words.size());
    for (const std::string& letter : added.letters) options.push_back("-" + letter);
    for (const std::string& word : added.words)
        options.push_back(word.starts_with('-') ? word : "--" + word);
    // What was a constant has often become the parameter.
    std::vector<std::string> values{"0", "1"};
    for (const auto* literals : {&removed.numbers, &removed.letters, &removed.words, &added.words})
        values.insert(values.end(), literals->begin(), literals->end());

    std::vector<std::vector<std::string>> insertions;
    for (const auto* words : {&options, &values}) {
        for (const std::string& word : *words) insertions.push_back({word});
    }
    for (const std::string& value : values) {
        for (const std::string& option : options) {
            if (insertions.size() < most_insertions) insertions.push_back({option, value});
        }
    }
    insertions.resize(std::min(insertions.size(), most_insertions));
    return insertions;
}

ArgumentRepair repair_arguments(
    std::span<const FailingTest> failing, std::size_t all_tests,
    std::span<const std::vector<std::string>> insertions,
    const std::function<bool(std::size_t, const CommandLine&)>& passes) {
    ArgumentRepair repair{std::vector<std::optional<CommandLine>>(failing.size())};
    const auto restores = [&](const ArgumentEdit& edit, std::size_t test) {
        const auto line = edit.apply(failing[test].arguments);
        return !repair.repaired[test] && line && passes(test, *line);
    };
    const auto those = [](std::size_t count, const auto& holds) {
        std::vector<char> flags(count);
        tbb::parallel_for(std::size_t{0}, count,
                          [&](std::size_t i) { flags[i] = static_cast<char>(holds(i)); });
        std::vector<std::size_t> indices;
        for (std::size_t i = 0; i < count; ++i) {
            if (flags[i] != 0) indices.push_back(i);
        }
        return indices;
    };
    int vain_searches = 0;
    for (std::size_t test = 0; test < failing.size() && vain_searches < most_vain_searches;
         ++test) {
        if (repair.repaired[test] || failing[test].arguments.size() > longest_line) continue;
        const int size = static_cast<int>(failing[test].arguments.size());
        const std::vector<ArgumentEdit> edits = edits_of(size, insertions);
        ArgumentEdit best;
        std::vector<std::size_t> restored;
        for (const auto index :
             those(edits.size(), [&](auto i) { return restores(edits[i], test); })) {
            for (const ArgumentEdit& edit : {edits[index], from_the_end(edits[index], size)}) {
                auto others =
                    those(failing.size(), [&](auto other) { return restores(edit, other); });
                if (others.size() > restored.size())
                    std::tie(best, restored) = std::pair(edit, std::move(others));
            }
        }
        if (restored.size() < (failing[test].is_rejected ? 1 : 2)) {
            ++vain_searches;
            continue;
        }
        for (const std::size_t other : restored)
            repair.repaired[other] = best.apply(failing[other].arguments);
        if (2 * restored.size() > all_tests) repair.usual = best;
    }
    return repair;
}

}  // namespace sbstlab::cycle
