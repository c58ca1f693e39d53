#include "runner/world.hpp"

#include <mpi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <list>
#include <thread>

#include "runner/execute.hpp"

namespace sbstlab {
namespace {

constexpr std::size_t message_head_words = 5;

bool has_mpi_launcher() {
    if (const auto size = number_in_environment("OMPI_COMM_WORLD_SIZE")) return *size > 1;
    return number_in_environment("PMIX_RANK") && number_in_environment("SLURM_STEP_NUM_TASKS") != 1;
}

std::vector<std::uint64_t> encode(const Message& message) {
    std::vector words{static_cast<std::uint64_t>(message.kind), message.note.finished,
                      message.note.failed, message.note.wanted, message.plan_hash};
    for (const Range& range : message.runs) words.insert(words.end(), {range.first, range.end});
    return words;
}

Message decode(const std::vector<std::uint64_t>& words, int sender) {
    Message message{
        static_cast<Message::Kind>(words[0]), {words[1], words[2], words[3]}, {}, words[4], sender};
    for (std::size_t i = message_head_words; i < words.size(); i += 2) {
        message.runs.push_back({words[i], words[i + 1]});
    }
    return message;
}

}  // namespace

/// Sends that are under way. A blocking send could wait for a rank that is itself sending.
struct World::Outbox {
    struct Sending {
        std::vector<std::uint64_t> words;
        MPI_Request request;
    };

    void drop_delivered() {
        sendings.remove_if([](Sending& sending) {
            int delivered = 0;
            MPI_Test(&sending.request, &delivered, MPI_STATUS_IGNORE);
            return delivered != 0;
        });
    }

    std::list<Sending> sendings;
};

World::World() {
    if (!has_mpi_launcher()) return;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    outbox_ = std::make_unique<Outbox>();
    last_message_time_ = steady_seconds();
}

World::~World() {
    // Leaving without MPI_Finalize makes the launcher end the job, which would else wait for us.
    if (!outbox_ || (rank_ != 0 && std::uncaught_exceptions() > 0)) return;
    if (rank_ == 0) send_to_others({Message::Kind::exit});
    while (!outbox_->sendings.empty()) try_receive();
    MPI_Finalize();
}

void World::send(int rank, Message message) {
    message.sender = rank_;
    last_message_time_ = steady_seconds();
    if (rank == rank_) return to_self_.push_back(std::move(message));
    auto& [words, request] = outbox_->sendings.emplace_back(Outbox::Sending{encode(message)});
    MPI_Isend(words.data(), static_cast<int>(words.size()), MPI_UINT64_T, rank, 0, MPI_COMM_WORLD,
              &request);
}

void World::send_to_others(const Message& message) {
    for (int rank = 0; rank < size_; ++rank) {
        if (rank != rank_) send(rank, message);
    }
}

std::optional<Message> World::try_receive() {
    if (!to_self_.empty()) {
        Message message = std::move(to_self_.front());
        to_self_.pop_front();
        return message;
    }
    if (!outbox_) return std::nullopt;
    int found = 0;
    MPI_Status status;
    // Open MPI looks first and fetches afterwards, so a message shows only in the second probe.
    for (int probe = 0; probe < 2 && found == 0; ++probe) {
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
    }
    outbox_->drop_delivered();
    if (found == 0) return std::nullopt;
    last_message_time_ = steady_seconds();
    int count = 0;
    MPI_Get_count(&status, MPI_UINT64_T, &count);
    std::vector<std::uint64_t> words(count);
    MPI_Recv(words.data(), count, MPI_UINT64_T, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return decode(words, status.MPI_SOURCE);
}

Message World::receive() {
    for (;;) {
        if (auto message = try_receive()) return std::move(*message);
        std::this_thread::sleep_for(std::chrono::duration<double>(poll_seconds()));
    }
}

double World::poll_seconds() const {
    // Each look costs tens of microseconds. After a long silence, runs are long and can wait.
    return std::clamp((steady_seconds() - last_message_time_) / 50, 0.003, 0.02);
}

std::vector<int> World::sum_on_host(std::vector<int> numbers) const {
    if (!outbox_) return numbers;
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_INT, MPI_SUM,
                  host);
    MPI_Comm_free(&host);
    return numbers;
}

int World::sum(int number) const {
    if (outbox_) MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return number;
}

std::optional<int> number_in_environment(const char* name) {
    const char* const text = std::getenv(name);
    int number = 0;
    if (text == nullptr || std::from_chars(text, text + std::strlen(text), number).ptr == text) {
        return std::nullopt;
    }
    return number;
}

std::optional<Shard> shard_of_launcher() {
    if (number_in_environment("OMPI_COMM_WORLD_SIZE") || number_in_environment("PMIX_RANK")) {
        return std::nullopt;
    }
    // MPICH's and Intel's launchers set the first pair. A batch shell has only the second's rank.
    for (const auto& [rank_name, size_name] :
         {std::pair{"PMI_RANK", "PMI_SIZE"}, {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
        const int rank = number_in_environment(rank_name).value_or(-1);
        const int size = number_in_environment(size_name).value_or(1);
        if (size > 1 && rank >= 0 && rank < size) {
            return Shard{static_cast<std::uint64_t>(rank), static_cast<std::uint64_t>(size)};
        }
    }
    return std::nullopt;
}

}  // namespace sbstlab
