#include "core/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>

namespace sbstlab {
namespace {

std::vector<char*> child_environment(const Launch& launch) {
    std::vector<char*> variables;
    for (char** variable = environ; !launch.empty_environment && *variable != nullptr; ++variable) {
        const std::string_view text = *variable;
        const bool of_this_rank = text.starts_with("OMPI_") || text.starts_with("PMIX_");
        if (!of_this_rank || launch.keep_mpi_variables || text.starts_with("OMPI_ALLOW_")) {
            variables.push_back(*variable);
        }
    }
    variables.push_back(nullptr);
    return variables;
}

/// Returns copies that must stay open until the child has started.
std::vector<Descriptor> pass_descriptors(posix_spawn_file_actions_t& actions,
                                         const std::vector<int>& descriptors) {
    const int count = static_cast<int>(descriptors.size());
    std::vector<Descriptor> copies;
    for (int target = 0; target < count; ++target) {
        if (descriptors[target] < 0) {
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
            continue;
        }
        // A copy above every target cannot be overwritten before its turn.
        copies.emplace_back(fcntl(descriptors[target], F_DUPFD_CLOEXEC, count), "dup");
        posix_spawn_file_actions_adddup2(&actions, copies.back().number(), target);
    }
    for (const auto& open : std::filesystem::directory_iterator("/proc/self/fd")) {
        const int number = std::stoi(open.path().filename());
        if (number >= count) posix_spawn_file_actions_addclose(&actions, number);
    }
    return copies;
}

}  // namespace

Descriptor::Descriptor(int number, const std::string& what) : number_(number) {
    if (number < 0) throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

pid_t start_process(const Launch& launch) {
    std::vector<char*> words;
    words.reserve(launch.words.size() + 1);
#if !__GLIBC_PREREQ(2, 29)
    // Here, as on RHEL 8, posix_spawn cannot change the folder.
    if (!launch.folder.empty()) {
        for (const char* word :
             {"/bin/sh", "-c", R"(cd -- "$0" && exec "$@")", launch.folder.c_str()}) {
            words.push_back(const_cast<char*>(word));
        }
    }
#endif

    for (const std::string& word : launch.words) words.push_back(const_cast<char*>(word.c_str()));
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto copies = pass_descriptors(actions, launch.descriptors);

#if __GLIBC_PREREQ(2, 29)
    if (!launch.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
    }
#endif

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(
        &attributes,
        POSIX_SPAWN_SETSIGMASK | (launch.own_process_group ? POSIX_SPAWN_SETPGROUP : 0));

    pid_t process = 0;
    const int error = posix_spawnp(&process, words[0], &actions, &attributes, words.data(),
                                   child_environment(launch).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start " + launch.words[0]);
    }
    return process;
}

int wait_for_process(pid_t process) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) < 0) {
        throw std::system_error(errno, std::generic_category(), "waitpid");
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

CommandResult run_command(std::vector<std::string> words, const std::filesystem::path& folder) {
    return run_launch({std::move(words), folder});
}

CommandResult run_launch(Launch launch) {
    std::array<int, 2> ends{-1, -1};
    const Descriptor reading(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "pipe");
    Descriptor writing(ends[1], "pipe");
    launch.descriptors = {-1, ends[1], ends[1]};
    const pid_t process = start_process(launch);
    writing = {};

    CommandResult result;
    std::array<char, 4096> buffer{};
    for (long size = 0;
         (size = TEMP_FAILURE_RETRY(read(reading.number(), buffer.data(), buffer.size()))) > 0;) {
        result.output.append(buffer.data(), size);
    }
    result.exit_code = wait_for_process(process);
    return result;
}

}  // namespace sbstlab
