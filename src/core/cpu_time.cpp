#include "core/cpu_time.hpp"

#include <ctime>

namespace sbstlab {
namespace {

thread_local double seconds_of_children = 0;

}  // namespace

double thread_cpu_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return seconds_of_children + static_cast<double>(time.tv_sec) +
           static_cast<double>(time.tv_nsec) * 1e-9;
}

void add_child_cpu_seconds(double seconds) { seconds_of_children += seconds; }

}  // namespace sbstlab
