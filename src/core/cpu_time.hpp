#pragma once

namespace sbstlab {

/// The CPU time of the calling thread, and of the child processes that it has reported.
double thread_cpu_seconds();

/// Called by the thread that waited for a child, so that a subject's time counts in its run's.
void add_child_cpu_seconds(double seconds);

}  // namespace sbstlab
