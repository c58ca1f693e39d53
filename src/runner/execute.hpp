#pragma once

#include <chrono>
#include <optional>

#include "spec/experiment.hpp"

namespace sbstlab {

struct TimedRecord {
    Record record;
    double seconds = 0;
};

/// Does one run within the spec's limits, and `time_limit` if that is given. An exception becomes
/// the record's status. Gives nothing if the job was told to stop meanwhile.
std::optional<TimedRecord> execute(const Experiment& experiment, Run run,
                                   std::optional<double> time_limit = std::nullopt);

/// Seconds on a clock that never goes back.
inline double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

}  // namespace sbstlab
