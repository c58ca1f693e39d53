#pragma once

#include <array>

#include "probe/server/shared.h"
#include "program/whole/runner.hpp"
#include "program/whole/work_folder.hpp"

namespace sbstlab {

/// What one execution has left. It holds only while it is being read.
struct Answer {
    sbst_result result;
    std::int64_t steps_left = 0;
    /// Per sbst_unit, a byte for each.
    std::array<std::span<const std::uint8_t>, SBST_UNIT_KINDS> flags;
    const char* survey = nullptr;
    /// These two only from a server that keeps outputs: the streams, and all that the folder held.
    std::array<std::string_view, 2> outputs;
    const Files* files = nullptr;
};

/// The confined process of one built program (probe/server), and all that it is given.
class Server {
public:
    using Reader = std::function<void(std::size_t index, const Answer&)>;

    /// `executable` outlives this.
    Server(const std::string& executable, const Description& description,
           const Surroundings& surroundings, unsigned placement, bool keeps_outputs);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    sbst_shared& shared() const { return *shared_; }

    /// Answers come in order. `read` must not call this.
    void execute(std::span<const RunRequest> requests, const Limits& limits, const Reader& read);

private:
    void start();
    void stop() noexcept;
    /// Returns those that the queue has room for, which is at least one.
    std::span<const RunRequest> enqueue(std::span<const RunRequest> requests);
    /// Returns the last turn that the server has taken.
    std::size_t serve(std::span<const RunRequest> queue, std::size_t first, const Limits& limits);
    /// False if the process was lost to something outside.
    bool await(const Limits& limits);
    /// Back to no process, no outputs and an empty folder.
    void reset();
    void take_outputs();
    void empty_folder(Files* taken);
    Answer queued_answer(std::size_t turn) const;
    Answer last_answer();
    void complete(Answer& answer, const RunRequest& request) const;

    const std::string& executable_;
    const Description& description_;
    Surroundings surroundings_;
    bool keeps_outputs_;
    std::array<sbst_span, SBST_UNIT_KINDS> flags_;
    WorkFolder folder_;
    /// What the folder holds between executions, and what the last one left there.
    Files given_files_;
    Files left_files_;
    std::array<std::string, 2> left_outputs_;
    Descriptor memory_;
    sbst_shared* shared_ = nullptr;
    Descriptor input_;
    Descriptor input_for_reading_;
    std::array<Descriptor, 2> outputs_;
    Descriptor socket_;
    pid_t process_ = 0;
};

/// Turns bytes of sbst_shared into bits, which fill whole words.
void pack_reached(std::span<const std::uint8_t> flags, std::uint64_t* words);

}  // namespace sbstlab
