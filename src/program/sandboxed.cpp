#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <system_error>

#include "core/cpu_time.hpp"
#include "program/executor.hpp"
#include "program/survey.hpp"

namespace sbstlab {
namespace {

/// Steps bound all of a subject's own code. This is for a library call that never returns.
constexpr std::chrono::seconds longest_execution{10};
constexpr int poll_milliseconds = 50;
constexpr int most_sandbox_losses = 3;

/// The sandbox ended without a verdict on the input.
struct SandboxLost : std::runtime_error {
    using std::runtime_error::runtime_error;
};

sbst_ending ending_of(int wait_status) {
    if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status) == 0 ? SBST_RETURNED : SBST_EXIT;
    if (WTERMSIG(wait_status) == SIGXFSZ) return SBST_OUTPUT_LIMIT;
    return WTERMSIG(wait_status) == SIGSYS ? SBST_SYSTEM_CALL : SBST_CRASH;
}

/// The memory shared with the sandbox holds a batch of one. It is written whole before each
/// execution, so that whatever a subject does to it spoils only its own result.
class Sandboxed : public Executor {
public:
    Sandboxed(const std::string& library, const BatchShape& shape,
              const std::filesystem::path& tools, const std::filesystem::path& folder,
              bool has_scratch)
        : library_(library),
          shape_(shape),
          words_{tools / "sbstlab-sandbox"},
          folder_(folder),
          memory_(memory_file("")),
          size_(sizeof(sbst_batch) + shape.survey_bytes + sizeof(std::int32_t) * longest_trace +
                sizeof(std::uint64_t) * (shape.genome_words + shape.conditions + 2 * shape.slots +
                                         shape.feature_words + 2 * shape.most_guides + 16)) {
        if (has_scratch) words_.emplace_back("scratch");
        void* const mapped =
            ftruncate(memory_.number(), static_cast<off_t>(size_)) == 0
                ? mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, memory_.number(), 0)
                : MAP_FAILED;
        if (mapped == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
        shared_ = static_cast<char*>(mapped);
    }
    Sandboxed(const Sandboxed&) = delete;
    Sandboxed& operator=(const Sandboxed&) = delete;
    ~Sandboxed() override {
        stop();
        munmap(shared_, size_);
    }

    void execute(sbst_batch& batch, const Limits& limits) override {
        try {
            for (std::size_t i = 0; i < batch.count; ++i) execute_one(batch, i, limits);
        } catch (...) {
            stop();
            throw;
        }
    }

private:
    /// Executions leave nothing behind, so one that was killed from outside can be repeated.
    void execute_one(sbst_batch& batch, std::size_t index, const Limits& limits) {
        for (int losses = 1;; ++losses) {
            try {
                if (process_ == 0) start();
                const sbst_batch sent = send(batch, index);
                return receive(sent, await(limits), batch, index);
            } catch (const SandboxLost&) {
                if (losses == most_sandbox_losses) throw;
                stop();
            }
        }
    }

    void start() {
        std::array<int, 2> ends{-1, -1};
        socket_ = Descriptor(
            socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? ends[0] : -1,
            "socketpair");
        {
            const Descriptor theirs(ends[1], "socketpair");
            const Descriptor library = memory_file(library_);
            process_ = start_process({.words = words_,
                                      .folder = folder_,
                                      .descriptors = {-1, -1, STDERR_FILENO, ends[1],
                                                      memory_.number(), library.number()},
                                      .empty_environment = true,
                                      .own_process_group = true});
        }
        if (!read_reply(their_address_)) throw SandboxLost("the subject's sandbox did not start");
    }

    void stop() noexcept {
        if (process_ == 0) return;
        kill(-process_, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
        process_ = 0;
    }

    template <class Reply>
    bool read_reply(Reply& reply) const {
        return TEMP_FAILURE_RETRY(recv(socket_.number(), &reply, sizeof reply, MSG_WAITALL)) ==
               sizeof reply;
    }

    /// Reserves room in the shared memory, and returns its address in the sandbox.
    template <class Item>
    Item* place(std::size_t count) {
        const std::size_t offset = std::exchange(used_, used_ + (count * sizeof(Item) + 7) / 8 * 8);
        return std::bit_cast<Item*>(their_address_ + offset);
    }

    template <class Item>
    Item* ours(const Item* theirs) const {
        return reinterpret_cast<Item*>(shared_ +
                                       (std::bit_cast<std::uint64_t>(theirs) - their_address_));
    }

    template <class Item>
    Item* place_copy(const Item* items, std::size_t count) {
        Item* const theirs = place<Item>(count);
        std::copy_n(items, count, ours(theirs));
        return theirs;
    }

    sbst_batch send(const sbst_batch& batch, std::size_t index) {
        used_ = sizeof(sbst_batch);
        sbst_batch one{
            .genomes = place_copy(batch.genomes + index * shape_.genome_words, shape_.genome_words),
            .count = 1,
            .first_number = batch.first_number + index,
            .watched = place_copy(batch.watched, shape_.conditions),
            .open = place_copy(batch.open, shape_.slots),
            .guides = place_copy(batch.guides, batch.guide_count),
            .guide_count = batch.guide_count,
            .heap_limit = batch.heap_limit,
            .covered_by = place<std::uint64_t>(shape_.slots),
            .misses = place<std::uint64_t>(1),
            .features = place<std::uint64_t>(shape_.feature_words),
            .findings = place<sbst_finding>(1),
            .trace = place<std::int32_t>(longest_trace),
            .trace_capacity = batch.trace_capacity - batch.trace_size,
            .survey = batch.survey};
        if (batch.survey.records != nullptr) {
            one.survey.records = place<char>(batch.survey.stride);
            std::fill_n(ours(one.survey.records), sizeof(sbst_survey_counts), 0);
        }
        std::fill_n(ours(one.covered_by), shape_.slots, ~std::uint64_t{0});
        *ours(one.misses) = ~std::uint64_t{0};
        std::fill_n(ours(one.features), shape_.feature_words, 0);
        *ours(one.findings) = {};
        *reinterpret_cast<sbst_batch*>(shared_) = one;
        ::send(socket_.number(), "", 1, MSG_NOSIGNAL);
        return one;
    }

    sbst_ending await(const Limits& limits) {
        const auto deadline = std::chrono::steady_clock::now() + longest_execution;
        pollfd reply{socket_.number(), POLLIN};
        for (limits.check(); poll(&reply, 1, poll_milliseconds) <= 0; limits.check()) {
            if (std::chrono::steady_clock::now() < deadline) continue;
            stop();
            return SBST_TIME_LIMIT;
        }
        sbst_verdict verdict{};
        const bool answered = read_reply(verdict);
        // Only something outside, such as a batch system, can kill it; that is no finding.
        const int status = static_cast<int>(verdict.wait_status);
        if (!answered || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) {
            limits.check();
            throw SandboxLost("the subject's sandbox was killed");
        }
        add_child_cpu_seconds(1e-6 * static_cast<double>(verdict.cpu_microseconds));
        if (limits.memory && verdict.peak_bytes > *limits.memory)
            throw std::runtime_error("memory limit");
        return ending_of(status);
    }

    void receive(const sbst_batch& one, sbst_ending ending, sbst_batch& batch,
                 std::size_t index) const {
        for (std::size_t slot = 0; slot < shape_.slots; ++slot) {
            if (batch.open[slot] != 0 && ours(one.covered_by)[slot] == one.first_number)
                cover_slot(batch, slot, one.first_number);
        }
        batch.misses[index] = *ours(one.misses);
        std::copy_n(ours(one.features), shape_.feature_words,
                    batch.features + index * shape_.feature_words);
        sbst_finding finding = *ours(one.findings);
        if (ending != SBST_RETURNED || finding.ending >= SBST_ENDINGS) finding.ending = ending;
        if (finding.ending != SBST_RETURNED || finding.notes != 0) {
            batch.findings[index] = finding;
            batch.has_findings = 1;
        }
        const auto events =
            std::min(reinterpret_cast<sbst_batch*>(shared_)->trace_size, one.trace_capacity);
        std::copy_n(ours(one.trace), events, batch.trace + batch.trace_size);
        batch.trace_size += events;
        if (const sbst_survey& survey = batch.survey; survey.records != nullptr)
            copy_survey(survey, ours(one.survey.records), survey.records + index * survey.stride);
    }

    const std::string& library_;
    BatchShape shape_;
    std::vector<std::string> words_;
    std::filesystem::path folder_;
    Descriptor memory_;
    std::size_t size_;
    char* shared_ = nullptr;
    std::size_t used_ = 0;
    Descriptor socket_;
    pid_t process_ = 0;
    std::uint64_t their_address_ = 0;
};

}  // namespace

std::unique_ptr<Executor> start_sandbox(const std::string& library, const BatchShape& shape,
                                        const std::filesystem::path& tools,
                                        const std::filesystem::path& folder, bool has_scratch) {
    return std::make_unique<Sandboxed>(library, shape, tools, folder, has_scratch);
}

}  // namespace sbstlab
