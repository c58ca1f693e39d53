#include "runner/scheduler.hpp"

#include <algorithm>

namespace sbstlab {
namespace {

constexpr double least_horizon = 0.04;
/// Holds the dispatcher to about 10,000 requests a second, however many ranks there are.
constexpr double horizon_per_rank = 2e-4;
/// Beside a run this long, waiting for a grant costs about 1%.
constexpr double long_run_seconds = 0.25;
/// What the engine itself spends on a run.
constexpr double least_run_seconds = 2e-7;
constexpr double horizons_between_notes = 5;

}  // namespace

Pacer::Pacer(std::uint64_t threads, int ranks)
    : threads_(threads), horizon_(std::max(least_horizon, horizon_per_rank * ranks)) {}

std::uint64_t Pacer::wanted_reserve(double now, const Load& load) {
    const std::uint64_t finished = load.finished - seen_.finished;
    if (finished > 0) {
        seconds_per_run_ = (load.busy_seconds - seen_.busy_seconds) / static_cast<double>(finished);
    }
    if (finished > 0 || seen_.running + seen_.queued == 0) last_progress_ = now;
    seen_ = load;
    if (!seconds_per_run_) return 0;
    const double seconds = std::max({*seconds_per_run_, now - last_progress_, least_run_seconds});
    if (seconds > long_run_seconds) return 0;
    return static_cast<std::uint64_t>(static_cast<double>(threads_) *
                                      std::max(1.0, horizon_ / seconds));
}

std::optional<Note> Pacer::step(double now, const Load& load) {
    const std::uint64_t reserve = wanted_reserve(now, load);
    const std::uint64_t held = load.queued + load.running;
    low_mark_ = threads_ + (reserve + 1) / 2;

    Note note{load.finished - noted_.finished, load.failed - noted_.failed};
    if (held < low_mark_ && !asking_) {
        note.wanted = threads_ + reserve - held;
        asking_ = true;
    } else if (held > threads_ + 2 * reserve) {
        note.surplus = held - threads_ - reserve;
    } else if (note.finished == 0 ||
               (held > 0 && now - last_note_ < horizons_between_notes * horizon_)) {
        return std::nullopt;
    }
    noted_ = load;
    last_note_ = now;
    return note;
}

void Dispatcher::receive(int rank, const Note& note, const std::vector<Range>& returned) {
    finished_ += note.finished;
    failed_ += note.failed;
    pending_.push_front(returned);
    if (note.wanted > 0) requests_.push_back({rank, note.wanted});
}

std::optional<Dispatcher::Grant> Dispatcher::next_grant() {
    if (requests_.empty() || pending_.size() == 0) return std::nullopt;
    const auto [rank, wanted] = requests_.front();
    requests_.pop_front();
    // Grants shrink towards the end, so that all ranks finish together.
    const std::uint64_t share = (pending_.size() + ranks_ - 1) / ranks_;
    return Grant{rank, pending_.take_front(std::min(wanted, share))};
}

}  // namespace sbstlab
