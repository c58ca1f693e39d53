#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>

#include "core/process.hpp"
#include "core/study.hpp"
#include "probe/batch.h"

namespace sbstlab {

/// Events that a trace holds; later ones are lost.
inline constexpr std::size_t longest_trace = 1 << 20;

/// The lengths of a batch's arrays.
struct BatchShape {
    std::size_t genome_words = 0;
    std::size_t conditions = 0;
    std::size_t slots = 0;
    std::size_t feature_words = 0;
    std::size_t most_guides = 0;
    /// Of one execution's record, at most.
    std::size_t survey_bytes = 0;
};

/// One thread's own copy of a built subject.
class Executor {
public:
    virtual ~Executor() = default;
    virtual void execute(sbst_batch& batch, const Limits& limits) = 0;
};

/// Threads that share a generation race here; the lowest number wins, as it would alone.
inline void cover_slot(sbst_batch& batch, std::size_t slot, std::uint64_t number) {
    const std::atomic_ref first(batch.covered_by[slot]);
    for (auto known = first.load();
         known > number && !first.compare_exchange_weak(known, number);) {
    }
    batch.has_coverage = 1;
}

/// For a subject that is fully checked.
std::unique_ptr<Executor> load_in_process(const std::string& library);

/// For any subject: each execution gets a confined process. With `has_scratch`, its relative paths
/// lead to an empty folder of its own.
std::unique_ptr<Executor> start_sandbox(const std::string& library, const BatchShape& shape,
                                        const std::filesystem::path& tools,
                                        const std::filesystem::path& folder, bool has_scratch);

/// A file without a name, so that nothing depends on a writable folder.
Descriptor memory_file(std::string_view content);

}  // namespace sbstlab
