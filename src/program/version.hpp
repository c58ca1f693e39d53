#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "probe/batch.h"
#include "program/builder.hpp"
#include "program/inputs.hpp"
#include "program/targets.hpp"

namespace sbstlab {

class ProgramInputs;
struct BuiltProgram;
struct Surroundings;

/// One version of a function or of a whole program, which any number of threads may execute.
class Version {
public:
    /// Builds the current or the previous code of `manifest`.
    static Built build(const Manifest& manifest, bool is_previous, const Environment& environment);

    Version(Built built, const Manifest& manifest, bool is_previous,
            const Environment& environment);
    /// Its targets are the branches of the chosen functions, and its one library is the executable.
    Version(BuiltProgram built, std::shared_ptr<const ProgramInputs> inputs,
            const Surroundings& surroundings, const std::vector<bool>& is_chosen);
    Version(const Version&) = delete;
    Version& operator=(const Version&) = delete;
    ~Version();

    const Built& built() const { return built_; }
    const Description& description() const { return built_.description; }
    const InputModel& inputs() const { return inputs_; }
    const Targets& targets() const { return targets_; }
    std::size_t genome_width() const { return inputs_.layout.width(); }
    std::uint64_t heap_bytes() const { return heap_bytes_; }

    /// The input as a JSON object.
    std::string show(const Word* genome) const;

    /// On the calling thread.
    void execute(sbst_batch& batch, Variant variant, const Limits& limits) const;
    /// The calls of one execution, as in sbst_batch::trace.
    void trace(const Word* genome, const Limits& limits,
               const std::function<void(std::span<const std::int32_t>)>& read) const;

    /// "file:line", or empty for an unknown site.
    std::string place(std::uint32_t site) const;

private:
    struct Executors;

    Built built_;
    InputModel inputs_;
    Targets targets_;
    std::uint64_t heap_bytes_;
    /// Null for a function.
    std::shared_ptr<const ProgramInputs> program_inputs_;
    std::unique_ptr<Executors> executors_;
};

}  // namespace sbstlab
