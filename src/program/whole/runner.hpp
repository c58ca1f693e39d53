#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "probe/batch.h"
#include "program/whole/built_program.hpp"

namespace sbstlab {

/// A set of small numbers.
struct Reached {
    std::vector<std::uint64_t> words;

    bool contains(std::size_t index) const { return (words[index / 64] >> index % 64 & 1) != 0; }
    /// In ascending order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t word = 0; word < words.size(); ++word) {
            for (std::uint64_t rest = words[word]; rest != 0; rest &= rest - 1)
                visit(word * 64 + std::countr_zero(rest));
        }
    }
    bool operator==(const Reached&) const = default;
};

/// What one execution of a program did.
struct Execution {
    /// SBST_RETURNED if it exited, with whatever status.
    sbst_ending ending = SBST_RETURNED;
    /// As a shell reports it: 128 plus the signal after a crash or abort. -1 after other endings.
    int status = 0;
    /// For other endings than an exit, the function that was running. -1 if that is not known.
    int function = -1;
    /// It was refused something, or named a path outside its folder: unconfined, it may do harm.
    bool left_its_folder = false;
    std::string output;
    std::string errors;
    /// All that the scratch folder held in the end, the test's own files included.
    Files files;
    std::int64_t steps = 0;

    /// Condition c has the outcomes 2c (false) and 2c + 1 (true).
    Reached outcomes;
    /// These index the lists of the Description.
    Reached functions;
    Reached lines;
    Reached mutants;
};

struct RunRequest {
    const ProgramTest* test = nullptr;
    /// 0 for none, else 1 plus an index into Description::mutants.
    std::uint32_t mutant = 0;
    /// That of the surroundings holds too.
    std::int64_t step_limit = INT64_MAX;
    /// After so many, a loop that provably never ends reaches the step limit at once, and one that
    /// has printed more than `usual_output` bytes the output limit.
    std::int64_t unwatched_steps = INT64_MAX;
    std::int64_t usual_output = INT64_MAX;
};

class Server;

/// Executes one built program, each time as if in a fresh process and an empty folder, from which
/// it cannot break out. For one thread at a time.
class ProgramRunner {
public:
    /// Runners of different `placement` put the heap and the stack at different addresses, which
    /// exposes tests that depend on them. `program` outlives this.
    ProgramRunner(const BuiltProgram& program, const Surroundings& surroundings,
                  unsigned placement = 0);
    ProgramRunner(const ProgramRunner&) = delete;
    ProgramRunner& operator=(const ProgramRunner&) = delete;
    ~ProgramRunner();

    /// The result holds until the next call.
    const Execution& run(const ProgramTest& test);

    using Reader = std::function<void(std::size_t index, const Execution&)>;
    /// Several times quicker for small programs. `read` is called in order, and must not use this.
    void run_each(std::span<const RunRequest> requests, const Reader& read);

private:
    std::unique_ptr<Server> server_;
    std::int64_t step_limit_;
    Execution execution_;
};

/// Such as "step limit". Empty for SBST_RETURNED.
const char* ending_name(sbst_ending ending);

}  // namespace sbstlab
