#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace sbstlab {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    /// Takes the result of a system call, and throws with `what` if that failed.
    Descriptor(int number, const std::string& what);
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int number() const { return number_; }

private:
    int number_ = -1;
};

struct Launch {
    /// The program, looked up on PATH, and its arguments. No shell reads them.
    std::vector<std::string> words;
    std::filesystem::path folder;
    /// Element i becomes the child's descriptor i, or /dev/null for -1. It inherits no others.
    std::vector<int> descriptors;
    /// Otherwise it inherits ours, without the variables of MPI.
    bool empty_environment = false;
    /// Keeps signals meant for the job, such as Ctrl-C, from reaching the child.
    bool own_process_group = false;
    /// For a child that starts MPI ranks, and so needs the user's settings for them.
    bool keep_mpi_variables = false;
};

/// Throws std::system_error if the program cannot be started.
pid_t start_process(const Launch& launch);

/// The exit code, or 128 plus the signal.
int wait_for_process(pid_t process);

struct CommandResult {
    int exit_code = 0;
    /// Standard output and standard error together.
    std::string output;
};

CommandResult run_command(std::vector<std::string> words, const std::filesystem::path& folder = {});
/// The same for any launch. Its descriptors are replaced.
CommandResult run_launch(Launch launch);

}  // namespace sbstlab
