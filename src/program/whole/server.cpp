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
#include <cstring>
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

void add_string(sbst_strings& strings, std::string_view text) {
    text = text.substr(0, text.find('\0'));
    if (strings.size + text.size() >= sizeof strings.bytes)
        throw InputError("a program's `environment` and `readable` may have 1 MB each");
    *std::ranges::copy(text, strings.bytes + strings.size).out = '\0';
    strings.size += text.size() + 1;
    ++strings.count;
}

sbst_span span_of(std::size_t start, std::size_t size) {
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(size)};
}

/// In the order of sbst_unit.
std::array<sbst_span, SBST_UNIT_KINDS> flags_of(const Description& description) {
    return {span_of(offsetof(sbst_shared, outcomes), 2 * description.conditions.size()),
            span_of(offsetof(sbst_shared, functions), description.functions.size()),
            span_of(offsetof(sbst_shared, keywords),
                    64 * description.feature_words() - description.first_keyword_bit()),
            span_of(offsetof(sbst_shared, lines), description.lines.size()),
            span_of(offsetof(sbst_shared, mutants), description.mutants.size())};
}

std::size_t argument_bytes(const std::string& name, const ProgramTest& test) {
    std::size_t size = name.size() + 1;
    for (const std::string& argument : test.arguments) size += argument.size() + 1;
    if (size > SBST_TEXT_BYTES || test.arguments.size() >= SBST_MOST_ARGUMENTS) {
        throw InputError(test.where, fmt::format("a test may have {} arguments, of 1 MB in all",
                                                 SBST_MOST_ARGUMENTS - 1));
    }
    return size;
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
               const Surroundings& surroundings, unsigned placement, bool keeps_outputs)
    : executable_(executable),
      description_(description),
      surroundings_(surroundings),
      keeps_outputs_(keeps_outputs),
      flags_(flags_of(description)),
      memory_(memory_file("")),
      shared_(map_shared(memory_)),
      input_(memory_file("")),
      input_for_reading_(reopen_for_reading(input_)),
      outputs_{memory_file(""), memory_file("")} {
    sbst_settings& settings = shared_->settings;
    std::ranges::copy(flags_, settings.flags);
    settings.keeps_outputs = keeps_outputs ? 1 : 0;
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
        process_ =
            start_process({.words = {"/usr/bin/env", SBST_SERVER_VARIABLE "=1", "LD_BIND_NOW=1",
                                     fmt::format("/proc/self/fd/{}", +SBST_SERVER_EXECUTABLE)},
                           .folder = folder_.path(),
                           .descriptors = {input_for_reading_.number(), outputs_[0].number(),
                                           outputs_[1].number(), ends[1], memory_.number(),
                                           executable.number(), input_.number()},
                           .empty_environment = true,
                           .own_process_group = true});
    }
    if (char ready = 0; TEMP_FAILURE_RETRY(recv(socket_.number(), &ready, 1, 0)) != 1) {
        stop();
        read_whole(outputs_[1], left_outputs_[1]);
        throw InputError(
            fmt::format("the program {} cannot be run: {}", surroundings_.name, left_outputs_[1]));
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

std::span<const RunRequest> Server::enqueue(std::span<const RunRequest> requests) {
    static_assert(SBST_QUEUE_BYTES >= SBST_TEXT_BYTES + SBST_QUEUED_STREAM_BYTES);
    char* const bytes = shared_->requests;
    std::size_t count = 0;
    for (std::size_t end = 0; count < std::min<std::size_t>(requests.size(), SBST_QUEUE_LENGTH);
         ++count) {
        const ProgramTest& test = *requests[count].test;
        const bool follows = count > 0 && test.input.size() <= SBST_QUEUED_STREAM_BYTES &&
                             test.files == requests[count - 1].test->files;
        const sbst_span arguments = span_of(end, argument_bytes(surroundings_.name, test));
        end += arguments.size + (follows ? test.input.size() : 0);
        if (end > SBST_QUEUE_BYTES) break;
        shared_->turns[count] = {
            .arguments = arguments,
            .input = span_of(arguments.start + arguments.size, test.input.size()),
            .argument_count = static_cast<std::uint32_t>(test.arguments.size() + 1),
            .mutant = requests[count].mutant,
            .step_limit = std::min(requests[count].step_limit, surroundings_.step_limit),
            .unwatched_steps = requests[count].unwatched_steps,
            .usual_output = requests[count].usual_output};
        char* next = stpcpy(bytes + arguments.start, surroundings_.name.c_str()) + 1;
        for (const std::string& word : test.arguments) next = stpcpy(next, word.c_str()) + 1;
        if (!follows) continue;
        std::ranges::copy(test.input, bytes + arguments.start + arguments.size);
        shared_->turns[count - 1].is_followed = 1;
    }
    return requests.first(count);
}

bool Server::await(const Limits& limits) {
    using Clock = std::chrono::steady_clock;
    std::pair since(shared_->running, Clock::now());
    for (char reply = 0;;) {
        const long size = recv(socket_.number(), &reply, 1, 0);
        if (size >= 0 || (errno != EAGAIN && errno != EINTR))
            return size == 1 && shared_->result.is_lost == 0;
        limits.check();
        if (since.first != shared_->running) since = {shared_->running, Clock::now()};
        if (Clock::now() < since.second + std::chrono::seconds(surroundings_.seconds)) continue;
        stop();
        shared_->result.ending = SBST_TIME_LIMIT;
        shared_->result.status = -1;
        return true;
    }
}

void Server::take_outputs() {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        const Descriptor& file = outputs_[i];
        left_outputs_[i].clear();
        if (lseek(file.number(), 0, SEEK_END) == 0) continue;
        if (keeps_outputs_) read_whole(file, left_outputs_[i]);
        if (ftruncate(file.number(), 0) != 0)
            throw std::system_error(errno, std::generic_category(), "ftruncate");
        lseek(file.number(), 0, SEEK_SET);
    }
}

void Server::empty_folder(Files* taken) {
    given_files_.clear();
    folder_.clear(taken);
}

std::size_t Server::serve(std::span<const RunRequest> queue, std::size_t first,
                          const Limits& limits) {
    const ProgramTest& test = *queue[first].test;
    // Executions leave nothing behind, so those that were killed from outside can be repeated.
    for (int losses = 0; losses < most_server_losses; ++losses) {
        if (process_ == 0) start();
        if (given_files_ != test.files) {
            if (!given_files_.empty()) empty_folder(nullptr);
            folder_.fill(test.files);
            given_files_ = test.files;
        }
        write_input(input_, test.input);
        lseek(input_for_reading_.number(), 0, SEEK_SET);
        shared_->heap_limit = limits.memory.value_or(INT64_MAX);
        shared_->batch.trace_size = shared_->cpu_nanoseconds = 0;
        shared_->running = first;
        ::send(socket_.number(), "", 1, MSG_NOSIGNAL);
        if (await(limits)) {
            add_child_cpu_seconds(1e-9 * static_cast<double>(shared_->cpu_nanoseconds));
            return std::clamp<std::size_t>(shared_->running, first, queue.size() - 1);
        }
        limits.check();
        reset();
    }
    throw std::runtime_error("the subject's process was killed");
}

void Server::reset() {
    stop();
    take_outputs();
    empty_folder(nullptr);
}

/// A stray write of the program's may have hit any number in the shared memory.
Answer Server::queued_answer(std::size_t turn) const {
    const sbst_turn& done = shared_->turns[turn];
    const auto place = [&](std::size_t start, std::size_t size) {
        return shared_->answers +
               std::min(start, SBST_QUEUE_BYTES - std::min<std::size_t>(size, SBST_QUEUE_BYTES));
    };
    Answer answer{.result = done.result, .steps_left = done.steps_left};
    for (std::size_t unit = 0; unit < flags_.size(); ++unit) {
        const std::size_t size = flags_[unit].size;
        answer.flags[unit] = {
            reinterpret_cast<const std::uint8_t*>(place(done.flags[unit].start, size)), size};
    }
    for (std::size_t i = 0; i < answer.outputs.size(); ++i) {
        const auto size = std::min<std::size_t>(done.outputs[i].size, SBST_QUEUED_STREAM_BYTES);
        answer.outputs[i] = {place(done.outputs[i].start, size), size};
    }
    return answer;
}

Answer Server::last_answer() {
    take_outputs();
    Answer answer{.result = shared_->result,
                  .steps_left = shared_->steps_left,
                  .outputs = {left_outputs_[0], left_outputs_[1]}};
    for (std::size_t unit = 0; unit < flags_.size(); ++unit) {
        answer.flags[unit] = {reinterpret_cast<const std::uint8_t*>(shared_) + flags_[unit].start,
                              flags_[unit].size};
    }
    if (answer.result.used_files != 0) {
        left_files_.clear();
        empty_folder(keeps_outputs_ ? &left_files_ : nullptr);
        answer.files = &left_files_;
    }
    return answer;
}

void Server::execute(std::span<const RunRequest> requests, const Limits& limits,
                     const Reader& read) try {
    const std::size_t stride = shared_->batch.survey.stride;
    for (std::size_t index = 0; index < requests.size();) {
        const auto queue = enqueue(requests.subspan(index));
        for (std::size_t turn = 0; turn < queue.size();) {
            limits.check();
            const std::size_t first = turn;
            for (const std::size_t last = serve(queue, first, limits); turn <= last; ++turn) {
                Answer answer = turn < last ? queued_answer(turn) : last_answer();
                answer.survey =
                    shared_->survey + std::min((turn - first) * stride, SBST_SURVEY_BYTES - stride);
                complete(answer, queue[turn]);
                // The signal that ends a job may have reached a handler of the program's.
                if (answer.result.ending != SBST_RETURNED) limits.check();
                read(index++, answer);
            }
        }
    }
} catch (...) {
    reset();
    throw;
}

void Server::complete(Answer& answer, const RunRequest& request) const {
    sbst_result& result = answer.result;
    if (result.ending < 0 || result.ending >= SBST_ENDINGS) result.ending = SBST_CRASH;
    if (result.function >= std::ssize(description_.functions)) result.function = -1;
    if (answer.files == nullptr) answer.files = &request.test->files;
}

void pack_reached(std::span<const std::uint8_t> flags, std::uint64_t* words) {
    const std::size_t count = flags.size();
    for (std::size_t at = 0; at < count; at += 64) {
        std::uint64_t word = 0;
        for (std::size_t part = 0; part < 64; part += 16) {
            const __m128i sixteen =
                _mm_loadu_si128(reinterpret_cast<const __m128i*>(flags.data() + at + part));
            word |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_slli_epi64(sixteen, 7)))
                    << part;
        }
        words[at / 64] = count - at < 64 ? word & ((std::uint64_t{1} << (count - at)) - 1) : word;
    }
}

}  // namespace sbstlab
