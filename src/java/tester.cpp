#include "java/tester.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::java {
namespace {

using Cells = std::span<const std::string_view>;

constexpr std::array<std::string_view, 5> outcome_names{"skipped", "passed", "failed", "hung",
                                                        "exited"};
/// For what no test has a part in.
constexpr double seconds_to_start = 120;

/// As java.io.DataInput reads them.
class DataOutput {
public:
    void number(std::size_t value, int width = 4) {
        while (width-- > 0) bytes += static_cast<char>(value >> 8 * width);
    }
    void text(std::string_view text, int width = 2) {
        number(text.size(), width);
        bytes += text;
    }

    std::string bytes;
};

Covered parse_covered(std::string_view words) {
    Covered covered;
    const char* const end = words.data() + words.size();
    for (const char* at = words.data(); at < end; ++at) {
        std::uint32_t id = 0;
        at = std::from_chars(at, end, id).ptr;
        if (at == end) break;
        if (*at != ':') {
            covered.methods.push_back(id);
        } else {
            at = std::from_chars(at + 1, end, covered.lines.emplace_back(id, 0).second).ptr;
            if (at == end) break;
        }
    }
    return covered;
}

/// Gathers what the runner says about the tests of one class, over any number of JVMs.
class ClassRun {
public:
    explicit ClassRun(const Words& tests) : pending_(tests.begin(), tests.end()) {
        for (const std::string& test : tests) results_[test];
    }

    const std::set<std::string>& pending() const { return pending_; }

    void hear(Cells cells) {
        if (cells[0] == "start" && cells.size() == 2) running_ = cells[1];
        if (cells[0] == "shared" && cells.size() == 2) shared_.add(parse_covered(cells[1]));
        if (cells[0] == "error" && cells.size() == 2) blame(Outcome::failed, cells[1], 0);
        if (cells[0] == "done" && cells.size() == 8) hear_result(cells);
    }

    /// The running test, or else what set up the rest, has gone wrong.
    void blame(Outcome outcome, std::string_view message, double seconds) {
        const auto blamed = pending_.contains(running_) ? std::set{running_} : pending_;
        for (const std::string& test : blamed) {
            record(test, outcome, message).seconds += seconds;
            pending_.erase(test);
        }
        running_.clear();
    }

    TestResults finish() && {
        for (auto& [name, result] : results_) result.covered.add(shared_);
        return std::move(results_);
    }

private:
    TestResult& record(const std::string& test, Outcome outcome, std::string_view message) {
        TestResult& result = results_[test];
        if (outcome > result.outcome) {
            result.outcome = outcome;
            result.message = message;
        }
        return result;
    }

    /// done NAME OUTCOME LAST NANOSECONDS STEPS COVERAGE MESSAGE
    void hear_result(Cells cells) {
        running_.clear();
        const std::string test(cells[1]);
        if (!results_.contains(test)) return;
        const auto outcome = std::ranges::find(outcome_names, cells[2]) - outcome_names.begin();
        TestResult& result = record(test, static_cast<Outcome>(outcome), cells[7]);
        result.seconds += static_cast<double>(parse_integer(cells[4]).value_or(0)) * 1e-9;
        result.steps += static_cast<std::int64_t>(parse_integer(cells[5]).value_or(0));
        result.covered.add(parse_covered(cells[6]));
        if (cells[3] == "1" || result.is_bad()) pending_.erase(test);
    }

    std::set<std::string> pending_;
    std::string running_;
    Covered shared_;
    TestResults results_;
};

}  // namespace

Build::Build(Classes own, Paths path, std::filesystem::path bundle)
    : classes(std::move(own)), path(std::move(path)), bundle(std::move(bundle)) {
    DataOutput out;
    out.number(first_features(classes).back());
    out.number(classes.size());
    std::size_t feature = 0;
    for (const ClassFile& file : classes) {
        out.text(file.name);
        out.text(*file.bytes, 4);
        out.number(std::ranges::count(file.members, false, &Member::is_field));
        for (const Member& member : file.members) {
            if (!member.is_field()) {
                out.text(member.name);
                out.text(member.descriptor);
                out.number(feature);
            }
            ++feature;
        }
    }
    write_file(this->bundle, out.bytes);
}

std::string_view name_of(Outcome outcome) { return outcome_names.at(static_cast<int>(outcome)); }

void Covered::add(const Covered& other) {
    methods.insert(methods.end(), other.methods.begin(), other.methods.end());
    lines.insert(lines.end(), other.lines.begin(), other.lines.end());
    suites::sort_unique(methods);
    suites::sort_unique(lines);
}

void Tester::load(const Variant& variant) {
    variant_ = variant;
    initialisers_.clear();
    loaded_ = false;
}

void Tester::prepare(const Words& request) {
    std::string error;
    const auto ending = jvm_->ask(request, seconds_to_start, [&](Cells cells) {
        if (cells[0] == "error") error = cells.back();
    });
    if (ending != Jvm::Ending::answered || !error.empty())
        throw InputError(manifest_.where, "the JVM cannot start the tests: " + error + jvm_->log());
}

Jvm::Ending Tester::ask(const Words& request, double patience, const Jvm::Listener& listen) {
    if (!jvm_) {
        jvm_ = std::make_unique<Jvm>(jdk_, manifest_);
        known_build_ = nullptr;
        loaded_ = false;
    }
    const Build& build = *variant_.build;
    if (std::exchange(known_build_, &build) != &build) {
        Words version{"version", build.bundle};
        version.insert(version.end(), build.path.begin(), build.path.end());
        prepare(version);
    }
    if (!std::exchange(loaded_, true)) {
        Words load{"load", variant_.coverage ? "1" : "0"};
        if (const auto& mutant = variant_.mutant) {
            load.insert(load.end(),
                        {std::string(build.classes[mutant->owner].name),
                         std::to_string(mutant->offset), std::to_string(mutant->value)});
        }
        prepare(load);
    }
    const Jvm::Ending ending = jvm_->ask(request, patience, listen);
    if (ending != Jvm::Ending::answered) jvm_.reset();
    return ending;
}

Tester::Listing Tester::list(const std::string& test_class) {
    Listing listing;
    const auto ending =
        ask({"list", test_class}, std::max(manifest_.timeout, seconds_to_start), [&](Cells cells) {
            if (cells[0] == "test") listing.tests.emplace_back(cells.back());
            if (cells[0] == "error") listing.error = cells.back();
        });
    if (ending != Jvm::Ending::answered)
        listing.error = ending == Jvm::Ending::hung ? "it hung" : "it ended the JVM";
    return listing;
}

TestResults Tester::run(const std::string& test_class, const Words& tests,
                        const TestLimits& limits) {
    ClassRun run(tests);
    while (!run.pending().empty()) {
        Words request{"run", test_class, std::to_string(limits.steps)};
        request.insert(request.end(), run.pending().begin(), run.pending().end());
        const auto ending = ask(request, limits.seconds, [&](Cells cells) {
            if (cells[0] == "initialised" && cells.size() == 3) {
                const auto id = static_cast<std::uint32_t>(parse_integer(cells[1]).value_or(0));
                initialisers_[id].add(parse_covered(cells[2]));
            }
            run.hear(cells);
        });
        if (ending == Jvm::Ending::answered) break;
        if (ending == Jvm::Ending::exited) {
            run.blame(Outcome::exited, "it ended the JVM", 0);
        } else {
            run.blame(Outcome::hung, fmt::format("no end in {:g} s", limits.seconds),
                      limits.seconds);
        }
    }
    return std::move(run).finish();
}

}  // namespace sbstlab::java
