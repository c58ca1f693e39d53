#pragma once

#include <cstdint>

namespace sbstlab {

/// Shows progress on standard error: a bar on a terminal, an occasional line in a log.
class Progress {
public:
    /// `before` runs of the plan were done already.
    Progress(std::uint64_t before, std::uint64_t pending);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    /// Wipes the bar.
    ~Progress();

    void show(std::uint64_t finished, std::uint64_t failed);

private:
    std::uint64_t before_;
    std::uint64_t pending_;
    bool on_terminal_;
    bool bar_shown_ = false;
    double start_;
    double next_;
};

}  // namespace sbstlab
