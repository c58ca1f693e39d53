#include "program/whole/server.hpp"

#include <emmintrin.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "core/cpu_time.hpp"
#include "program/executor.hpp"

namespace sbstlab {
namespace {

constexpr timeval time_between_checks{0, 50'000};
constexpr int most_server_losses = 3;

/// What the C library reads by itself.
constexpr std::array system_paths{"/usr/lib",         "/usr/lib64",        "/lib",
                                  "/lib64",           "/usr/share/locale", "/usr/share/zoneinfo",
                                  "/etc/ld.so.cache", "/etc/localtime",    "/etc/locale.alias",
                                  "/dev/urandom",     "/dev/zero"};

bool add_string(sbst_strings& strings, std::string_view text) {
    text = text.substr(0, text.find('\0'));
    if (strings.size + text.size() >= sizeof strings.bytes) return false;
    *std::ranges::copy(text, strings.bytes + strings.size).out = '\0';
    strings.size += text.size() + 1;
    ++strings.count;
    return true;
}

sbst_shared* map_shared(const Descriptor& memory) {
    void* const mapped = ftruncate(memory.number(), sizeof(sbst_shared)) == 0
                             ? mmap(nullptr, sizeof(sbst_shared), PROT_READ | PROT_WRITE,
                                    MAP_SHARED, memory.number(), 0)
                             : MAP_FAILED;
    if (mapped == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
    return static_cast<sbst_shared*>(mapped);
}

Descriptor reopen_for_reading(const Descriptor& file) {
    const std::string path = fmt::format("/proc/self/fd/{}", file.number());
    return {open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
}

}  // namespace

Server::Server(const std::string& executable, const Description& description,
               const Surroundings& surroundings, unsigned placement)
    : executable_(executable),
      description_(description),
      surroundings_(surroundings),
      keywords_(64 * description.feature_words() - description.first_keyword_bit()),
      memory_(memory_file("")),
      shared_(map_shared(memory_)),
      input_(memory_file("")),
      input_for_reading_(reopen_for_reading(input_)),
      outputs_{memory_file(""), memory_file("")} {
    sbst_settings& settings = shared_->settings;
    settings.heap_limit = surroundings.heap_megabytes << 20;
    settings.output_limit = surroundings.output_megabytes << 20;
    settings.placement = placement;
    settings.always_forks = surroundings.always_forks ? 1 : 0;
    for (const std::string& variable : surroundings.variables)
        add_string(settings.variables, variable);
    for (const char* path : system_paths) add_string(settings.readable, path);
    for (const std::string& path : surroundings.readable) add_string(settings.readable, path);
}

Server::~Server() {
    stop();
    munmap(shared_, sizeof(sbst_shared));
}

void Server::start() {
    std::array<int, 2> ends{-1, -1};
    socket_ = Descriptor(
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? ends[0] : -1,
        "socketpair");
    {
        const Descriptor theirs(ends[1], "socketpair");
        // Older kernels do not start a file that is open for writing.
        const Descriptor executable = reopen_for_reading(memory_file(executable_));
        // Symbols that were bound during an execution would be bound again after each restore.
        process_ = start_process(
            {.words = {"/usr/bin/env", SBST_SERVER_VARIABLE "=1", "LD_BIND_NOW=1",
                       fmt::format("/proc/self/fd/{}", +SBST_SERVER_EXECUTABLE)},
             .folder = folder_.path(),
             .descriptors = {input_for_reading_.number(), outputs_[0].number(),
                             outputs_[1].number(), ends[1], memory_.number(), executable.number()},
             .empty_environment = true,
             .own_process_group = true});
    }
    if (char ready = 0; TEMP_FAILURE_RETRY(recv(socket_.number(), &ready, 1, 0)) != 1) {
        stop();
        Execution left;
        collect(&left);
        throw InputError(
            fmt::format("the program {} cannot be run: {}", surroundings_.name, left.errors));
    }
    setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &time_between_checks,
               sizeof time_between_checks);
}

/// The socket closes when the worker too is gone, and can write no more.
void Server::stop() noexcept {
    if (process_ == 0) return;
    kill(-process_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
    for (char byte = 0;
         recv(socket_.number(), &byte, 1, 0) < 0 && (errno == EAGAIN || errno == EINTR);) {
    }
    process_ = 0;
}

void Server::send(const ProgramTest& test, const RunOptions& options) {
    sbst_shared& shared = *shared_;
    shared.arguments.count = shared.arguments.size = 0;
    add_string(shared.arguments, surroundings_.name);
    for (const std::string& argument : test.arguments) {
        if (!add_string(shared.arguments, argument) || shared.arguments.count > SBST_MOST_ARGUMENTS)
            throw InputError(test.where, fmt::format("a test may have {} arguments, of 1 MB in all",
                                                     SBST_MOST_ARGUMENTS - 1));
    }
    std::fill_n(shared.outcomes, 2 * description_.conditions.size(), 0);
    std::fill_n(shared.functions, description_.functions.size(), 0);
    std::fill_n(shared.keywords, keywords_, 0);
    std::fill_n(shared.lines, description_.lines.size(), 0);
    std::fill_n(shared.mutants, description_.mutants.size(), 0);
    shared.steps_left = options.step_limit;
    shared.mutant = options.mutant;
    shared.batch.trace_size = 0;
    shared.result = {.function = -1, .miss = ~std::uint64_t{0}};
    write_input(input_, test.input);
    lseek(input_for_reading_.number(), 0, SEEK_SET);
    folder_.fill(test.files);
    ::send(socket_.number(), "", 1, MSG_NOSIGNAL);
}

bool Server::await(const Limits& limits) {
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::seconds(surroundings_.seconds);
    for (char reply = 0;;) {
        const long size = recv(socket_.number(), &reply, 1, 0);
        if (size >= 0 || (errno != EAGAIN && errno != EINTR))
            return size == 1 && shared_->result.is_lost == 0;
        limits.check();
        if (std::chrono::steady_clock::now() < deadline) continue;
        stop();
        shared_->result.ending = SBST_TIME_LIMIT;
        shared_->result.status = -1;
        return true;
    }
}

void Server::collect(Execution* left) {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        const Descriptor& file = outputs_[i];
        if (left != nullptr) read_whole(file, i == 0 ? left->output : left->errors);
        if (lseek(file.number(), 0, SEEK_END) == 0) continue;
        if (ftruncate(file.number(), 0) != 0)
            throw std::system_error(errno, std::generic_category(), "ftruncate");
        lseek(file.number(), 0, SEEK_SET);
    }
    if (left != nullptr) left->files.clear();
    folder_.clear(left != nullptr ? &left->files : nullptr);
}

void Server::execute(const ProgramTest& test, const RunOptions& options, const Limits& limits,
                     Execution* left) {
    const RunOptions chosen{options.mutant,
                            options.step_limit > 0 ? options.step_limit : surroundings_.step_limit};
    try {
        // Executions leave nothing behind, so one that was killed from outside can be repeated.
        for (int losses = 1;; ++losses) {
            if (process_ == 0) start();
            shared_->heap_limit = limits.memory.value_or(INT64_MAX);
            send(test, chosen);
            if (await(limits)) break;
            limits.check();
            if (losses == most_server_losses)
                throw std::runtime_error("the subject's process was killed");
            stop();
            collect(nullptr);
        }
    } catch (...) {
        stop();
        collect(nullptr);
        throw;
    }
    collect(left);
    sbst_result& result = shared_->result;
    if (result.ending < 0 || result.ending >= SBST_ENDINGS) result.ending = SBST_CRASH;
    if (result.function >= std::ssize(description_.functions)) result.function = -1;
    // The signal that ends a job may have reached a handler of the program's.
    if (result.ending != SBST_RETURNED) limits.check();
    add_child_cpu_seconds(1e-9 * static_cast<double>(result.cpu_nanoseconds));
    if (left != nullptr)
        left->steps =
            chosen.step_limit - std::clamp<std::int64_t>(shared_->steps_left, 0, chosen.step_limit);
}

void pack_reached(const std::uint8_t* bytes, std::size_t count, std::uint64_t* words) {
    for (std::size_t at = 0; at < count; at += 64) {
        std::uint64_t word = 0;
        for (std::size_t part = 0; part < 64; part += 16) {
            const __m128i sixteen =
                _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at + part));
            word |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_slli_epi64(sixteen, 7)))
                    << part;
        }
        words[at / 64] = count - at < 64 ? word & ((std::uint64_t{1} << (count - at)) - 1) : word;
    }
}

}  // namespace sbstlab
