#include "java/jvm.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <ranges>

namespace sbstlab::java {
namespace {

constexpr int poll_milliseconds = 100;
constexpr std::size_t longest_log = 2000;

std::vector<std::string_view> cells_of(std::string_view line) {
    std::vector<std::string_view> cells;
    for (const auto cell : std::views::split(line, '\t'))
        cells.emplace_back(cell.begin(), cell.end());
    return cells;
}

}  // namespace

Jvm::Jvm(const Jdk& jdk, const Manifest& manifest) {
    namespace fs = std::filesystem;
    const fs::path work = folder_.path() / "work";
    const fs::path temporary = folder_.path() / "tmp";
    create_directory(work);
    create_directory(temporary);
    for (const fs::path& file : manifest.files) {
        create_directories((work / file).parent_path());
        copy(manifest.root / file, work / file,
             fs::copy_options::recursive | fs::copy_options::skip_existing);
    }
    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    socket_ = Descriptor(ends[0], "socketpair");
    const Descriptor theirs(ends[1], "socketpair");
    const fs::path log_file = folder_.path() / "log";
    const Descriptor log(open(log_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), log_file);
    Words options = manifest.jvm;
    options.insert(options.begin(), "-Djava.io.tmpdir=" + temporary.string());
    process_ = start_process({.words = jdk.runner(options),
                              .folder = work,
                              .descriptors = {theirs.number(), log.number(), log.number()},
                              .own_process_group = true});
}

Jvm::~Jvm() {
    kill(-process_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
}

bool Jvm::has_exited() const {
    siginfo_t state{};
    return waitid(P_PID, process_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

Jvm::Ending Jvm::ask(const Words& cells, double patience, const Listener& listen) {
    for (const std::string& cell : cells) {
        if (cell.find_first_of("\t\r\n") != std::string::npos)
            throw InputError(fmt::format("'{}': a name must not hold a tab or a line end", cell));
    }
    const std::string request = fmt::format("{}\n", fmt::join(cells, "\t"));
    if (send(socket_.number(), request.data(), request.size(), MSG_NOSIGNAL) != std::ssize(request))
        return Ending::exited;
    std::string unread;
    std::array<char, 1 << 16> buffer{};
    // Waits are counted, and not read from a clock, so that a suspended job has not hung.
    for (double silence = 0; silence < patience;) {
        pollfd ready{socket_.number(), POLLIN, 0};
        if (poll(&ready, 1, poll_milliseconds) <= 0) {
            if (has_exited() && poll(&ready, 1, 0) <= 0) return Ending::exited;
            silence += poll_milliseconds / 1000.0;
            continue;
        }
        const long size = read(socket_.number(), buffer.data(), buffer.size());
        if (size <= 0) return Ending::exited;
        unread.append(buffer.data(), size);
        std::size_t start = 0;
        for (std::size_t end = 0; (end = unread.find('\n', start)) != unread.npos;
             start = end + 1) {
            const auto answer = cells_of(std::string_view(unread).substr(start, end - start));
            if (answer.empty()) continue;
            if (answer[0] == "end") return Ending::answered;
            listen(answer);
            silence = 0;
        }
        unread.erase(0, start);
    }
    return Ending::hung;
}

std::string Jvm::log() const { return read_file(folder_.path() / "log").substr(0, longest_log); }

}  // namespace sbstlab::java
