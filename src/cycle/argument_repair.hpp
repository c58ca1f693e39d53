#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "measure/changed_code.hpp"

namespace sbstlab::cycle {

using CommandLine = std::vector<std::string>;

/// One change to a command line. Positions below 0 count from its end, where operands stay put
/// however many options come before them.
struct ArgumentEdit {
    enum class Kind { swap, move, insert };

    Kind kind = Kind::swap;
    int first = 0;
    int second = 0;
    std::vector<std::string> inserted;

    /// Nothing if the line is too short.
    std::optional<CommandLine> apply(CommandLine line) const;
    /// The line that `apply` turns into this one, if there is any.
    std::optional<CommandLine> undo(CommandLine line) const;
};

/// What a parameter that is new might be given as: options, words and numbers.
std::vector<std::vector<std::string>> likely_insertions(const measure::Literals& removed,
                                                        const measure::Literals& added);

struct FailingTest {
    CommandLine arguments;
    /// It was refused, rather than giving another result.
    bool is_rejected = false;
};

struct ArgumentRepair {
    /// By failing test.
    std::vector<std::optional<CommandLine>> repaired;
    /// The edit that most of all tests needed, if there is one.
    std::optional<ArgumentEdit> usual;
};

/// Looks for edits with which failing tests give their old results. One chance match proves little,
/// so an edit must restore a rejected test or several. `passes` is called by many threads.
ArgumentRepair repair_arguments(std::span<const FailingTest> failing, std::size_t all_tests,
                                std::span<const std::vector<std::string>> insertions,
                                const std::function<bool(std::size_t, const CommandLine&)>& passes);

}  // namespace sbstlab::cycle
