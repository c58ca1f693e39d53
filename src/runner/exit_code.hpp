#pragma once

namespace sbstlab {

enum ExitCode : int {
    exit_done = 0,
    exit_error = 1,
    /// Nothing was run.
    exit_bad_input = 2,
    exit_runs_failed = 3,
    /// The same command carries on.
    exit_stopped = 4,
};

}  // namespace sbstlab
