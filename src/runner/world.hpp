#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/scheduler.hpp"

namespace sbstlab {

struct Message {
    enum class Kind : std::uint64_t {
        /// From rank 0: open the subjects and ask for runs.
        start,
        /// From rank 0: do these runs.
        grant,
        /// From rank 0: close the journal.
        end,
        /// From rank 0: the job is over.
        exit,
        /// To rank 0: a note, with the runs given back.
        note,
        /// To rank 0: this rank was told to stop, or cannot write.
        stop,
        /// To rank 0: the last note. The journal is closed.
        closed,
    };

    Kind kind = Kind::note;
    Note note;
    std::vector<Range> runs;
    /// For `start`: that of rank 0's plan.
    std::uint64_t plan_hash = 0;
    int sender = 0;
};

/// The processes of one job. Without an MPI launcher there is one, and MPI is not started.
/// For the main thread only. Nothing here blocks in MPI, which would spin.
class World {
public:
    World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    /// On rank 0, sends `exit` to the others.
    ~World();

    int rank() const { return rank_; }
    int size() const { return size_; }

    void send(int rank, Message message);
    void send_to_others(const Message& message);
    std::optional<Message> try_receive();
    /// Sleeps until there is a message.
    Message receive();
    /// MPI cannot wake a sleeping thread. This is how long to sleep when a message is expected.
    double poll_seconds() const;

    /// Every rank must call these, at start-up. The first adds up over the ranks of one host.
    std::vector<int> sum_on_host(std::vector<int> numbers) const;
    int sum(int number) const;

private:
    struct Outbox;

    int rank_ = 0;
    int size_ = 1;
    double last_message_time_ = 0;
    std::deque<Message> to_self_;
    std::unique_ptr<Outbox> outbox_;
};

/// The value of an environment variable that starts with a whole number.
std::optional<int> number_in_environment(const char* name);

/// If a launcher that does not speak to Open MPI started several copies, such as `srun` without
/// `--mpi=pmix`: the part of the plan that falls to this one.
std::optional<Shard> shard_of_launcher();

}  // namespace sbstlab
