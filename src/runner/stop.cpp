#include "runner/stop.hpp"

#include <csignal>

namespace sbstlab {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> first_signal = 0;

void on_stop_signal(int number) {
    int none = 0;
    first_signal.compare_exchange_strong(none, number);
    stop_requested = true;
}

void handle_signal(int number, void (*handler)(int), int flags) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    // As under nohup.
    if (number == SIGHUP && action.sa_handler == SIG_IGN) return;
    action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART | flags;
    sigaction(number, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
    handle_signal(SIGINT, on_stop_signal, static_cast<int>(SA_RESETHAND));
    for (const int number : {SIGTERM, SIGHUP, SIGUSR1}) handle_signal(number, on_stop_signal, 0);
    // A handler, since children would inherit SIG_IGN.
    handle_signal(SIGXFSZ, [](int) {}, 0);
}

const std::atomic<bool>& stop_flag() { return stop_requested; }

void request_stop() { stop_requested = true; }

int stop_signal() { return first_signal; }

}  // namespace sbstlab
