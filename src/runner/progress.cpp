#include "runner/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "runner/execute.hpp"
#include "spec/quantity.hpp"

namespace sbstlab {
namespace {

constexpr double bar_interval = 0.1;
constexpr double shortest_log_interval = 5;
constexpr double longest_log_interval = 300;

std::string with_bar(const std::string& text, double share) {
    winsize size{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    const int columns = size.ws_col > 0 ? size.ws_col : 80;
    const int width = std::clamp(columns - static_cast<int>(text.size()) - 4, 0, 30);
    const std::string filled(static_cast<std::size_t>(share * width), '#');
    // A line that wraps could not be written over.
    return fmt::format("[{:.<{}}] {}", filled, width, text).substr(0, columns - 1);
}

}  // namespace

Progress::Progress(std::uint64_t before, std::uint64_t pending)
    : before_(before),
      pending_(pending),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      start_(steady_seconds()),
      next_(start_ + (on_terminal_ ? bar_interval : shortest_log_interval)) {}

Progress::~Progress() {
    if (bar_shown_) std::fputs("\r\033[K", stderr);
}

void Progress::show(std::uint64_t finished, std::uint64_t failed) {
    const double now = steady_seconds();
    if (now < next_) return;
    const double elapsed = now - start_;
    next_ =
        now + (on_terminal_ ? bar_interval
                            : std::clamp(elapsed / 4, shortest_log_interval, longest_log_interval));

    const std::uint64_t total = before_ + pending_;
    const double share = static_cast<double>(before_ + finished) / static_cast<double>(total);
    std::string text = fmt::format("{}% {}/{}", static_cast<int>(100 * share),
                                   show_count(before_ + finished), show_count(total));
    if (failed > 0) text += fmt::format(", {} failed", show_count(failed));
    if (finished > 0)
        text += ", " + show_pace(static_cast<double>(finished) / elapsed, pending_ - finished);
    bar_shown_ = on_terminal_;
    // Unlike fmt::print, this does not throw when the log's disk is full.
    std::fputs((on_terminal_ ? "\r" + with_bar(text, share) + "\033[K" : text + "\n").c_str(),
               stderr);
}

}  // namespace sbstlab
