#pragma once

#include <atomic>

namespace sbstlab {

/// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR1 ask the job to stop, and a file that grows past
/// its limit gives an error. A second SIGINT ends the process at once.
void catch_stop_signals();

/// True from the first such signal or request on.
const std::atomic<bool>& stop_flag();
void request_stop();
/// The signal that came first, or 0.
int stop_signal();

}  // namespace sbstlab
