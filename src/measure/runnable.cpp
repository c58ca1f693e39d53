#include "measure/runnable.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace sbstlab::measure {

bool Runnable::reads_clock() const {
    constexpr std::array clocks{"time", "gettimeofday", "clock_gettime", "timespec_get", "ftime"};
    return std::ranges::any_of(clocks, [&](std::string_view name) {
        return program_.executable.find('\0' + std::string(name) + '\0') != std::string::npos;
    });
}

void Runnable::run_all(std::span<const ProgramTest> tests, const ProgramRunner::Reader& read,
                       unsigned placement, const std::function<bool(std::size_t)>& wanted) const {
    std::vector<RunRequest> requests;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!wanted || wanted(i)) requests.push_back({&tests[i]});
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, requests.size()), [&](const auto& range) {
        const auto part = std::span(requests).subspan(range.begin(), range.size());
        const auto pass_on = [&](std::size_t i, const Execution& execution) {
            read(part[i].test - tests.data(), execution);
        };
        run_each(part, pass_on, placement);
    });
}

ProgramRunner& Runnable::runner(unsigned placement) const {
    auto& own = runners_.local()[placement];
    if (!own) own = std::make_unique<ProgramRunner>(program_, surroundings_, placement);
    return *own;
}

}  // namespace sbstlab::measure
