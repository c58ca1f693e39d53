#pragma once

#include <array>

#include "probe/server/shared.h"
#include "program/whole/runner.hpp"
#include "program/whole/work_folder.hpp"

namespace sbstlab {

/// The confined process of one built program (probe/server), and all that it is given.
class Server {
public:
    /// `executable` outlives this.
    Server(const std::string& executable, const Description& description,
           const Surroundings& surroundings, unsigned placement);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    sbst_shared& shared() const { return *shared_; }

    /// Leaves the result and what was reached in the shared memory. If there is `left`, it gets the
    /// outputs, the files and the steps.
    void execute(const ProgramTest& test, const RunOptions& options, const Limits& limits,
                 Execution* left);

private:
    void start();
    void stop() noexcept;
    void send(const ProgramTest& test, const RunOptions& options);
    /// False if the process was lost to something outside.
    bool await(const Limits& limits);
    void collect(Execution* left);

    const std::string& executable_;
    const Description& description_;
    Surroundings surroundings_;
    std::size_t keywords_;
    WorkFolder folder_;
    Descriptor memory_;
    sbst_shared* shared_ = nullptr;
    Descriptor input_;
    Descriptor input_for_reading_;
    std::array<Descriptor, 2> outputs_;
    Descriptor socket_;
    pid_t process_ = 0;
};

/// Turns the first `count` bytes of an array of sbst_shared into bits, which fill whole words.
void pack_reached(const std::uint8_t* bytes, std::size_t count, std::uint64_t* words);

}  // namespace sbstlab
