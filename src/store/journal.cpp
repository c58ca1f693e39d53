#include "store/journal.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

#include "core/text.hpp"
#include "store/frame.hpp"

namespace sbstlab {
namespace {

using namespace std::chrono_literals;

constexpr auto write_interval = 200ms;
constexpr auto sync_interval = 700ms;
/// An idle writer touches its file this often, to show that it lives.
constexpr auto heartbeat_interval = 10s;
constexpr double seconds_until_presumed_dead = 60;
constexpr double seconds_until_certainly_dead = 3600;
constexpr std::size_t eager_write_bytes = 1 << 20;
constexpr std::size_t most_waiting_bytes = 32 << 20;
constexpr std::size_t window_bytes = 32 << 10;

double seconds_since_epoch() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
        .count();
}

void check_journal_call(bool succeeded, const std::filesystem::path& path, const char* action) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), action + path.string());
}

/// A killed process keeps its number until it is waited for, which in a container may be never.
bool is_running(pid_t process) {
    if (kill(process, 0) != 0 && errno == ESRCH) return false;
    std::ifstream status("/proc/" + std::to_string(process) + "/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("State:\tZ")) return false;
    }
    return true;
}

}  // namespace

JournalWriter::JournalWriter(const ResultFolder& folder, const std::string& plan_key,
                             const Provenance& process)
    : path_(folder.journals() / (unique_token() + "-" + plan_key + ".journal")) {
    frame::append_process(heading_, seconds_since_epoch(), process);
    frame::append_end(ending_);
    thread_ = std::thread([this] { keep_writing(); });
}

void JournalWriter::append(std::string_view records) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return waiting_.size() < most_waiting_bytes || closing_; });
    if (closing_) return;
    const bool was_small = waiting_.size() < eager_write_bytes;
    waiting_ += records;
    if (was_small && waiting_.size() >= eager_write_bytes) changed_.notify_all();
}

void JournalWriter::close() {
    {
        const std::scoped_lock lock(mutex_);
        if (!std::exchange(closing_, true)) waiting_ += ending_;
    }
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
}

void JournalWriter::keep_writing() try {
    using Clock = std::chrono::steady_clock;
    write({}, false);
    std::string bytes;
    auto synced = Clock::now();
    bool unsynced = false;
    for (bool last = false; !last;) {
        bytes.clear();
        {
            std::unique_lock lock(mutex_);
            changed_.wait_for(lock, write_interval,
                              [&] { return closing_ || waiting_.size() >= eager_write_bytes; });
            bytes.swap(waiting_);
            last = closing_;
        }
        changed_.notify_all();
        unsynced = unsynced || !bytes.empty();
        const auto age = Clock::now() - synced;
        const bool sync = last || age > heartbeat_interval || (unsynced && age > sync_interval);
        if (sync || !bytes.empty()) write(bytes, sync);
        if (sync) std::tie(synced, unsynced) = std::pair(Clock::now(), false);
    }
} catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    failure_ = error.what();
    failed_ = closing_ = true;
    changed_.notify_all();
}

/// Opening the file each time shows the bytes to other NFS clients, and starts the file anew if
/// another job took this process for dead and removed it.
void JournalWriter::write(std::string_view bytes, bool sync) const {
    const Descriptor file(open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666),
                          "cannot write " + path_.string());
    const bool fresh = lseek(file.number(), 0, SEEK_END) == 0;
    if (bytes.empty()) futimens(file.number(), nullptr);
    for (std::string_view part : {fresh ? std::string_view(heading_) : "", bytes}) {
        while (!part.empty()) {
            const auto size = TEMP_FAILURE_RETRY(::write(file.number(), part.data(), part.size()));
            check_journal_call(size >= 0, path_, "cannot write ");
            part.remove_prefix(size);
        }
    }
    if (sync) check_journal_call(fdatasync(file.number()) == 0, path_, "cannot write ");
}

JournalReader::JournalReader(std::filesystem::path path)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC), "cannot read " + path_.string()) {
    struct stat status{};
    check_journal_call(fstat(file_.number(), &status) == 0, path_, "cannot read ");
    size_ = status.st_size;
    change_time_ = static_cast<double>(status.st_mtim.tv_sec) + 1e-9 * status.st_mtim.tv_nsec;
}

std::string JournalReader::plan_key() const {
    const std::string stem = path_.stem();
    return stem.substr(stem.find('-') + 1);
}

void JournalReader::list(std::uint32_t number, Listing& listing) {
    std::uint64_t skipped = 0;
    for (std::uint64_t position = 0; position < size_;) {
        const std::string_view record = record_at(position);
        if (record.empty()) {
            ++position;
            ++skipped;
            continue;
        }
        // What is skipped at the very end is only a write that was cut short or is under way.
        damaged_bytes_ += std::exchange(skipped, 0);
        const frame::Kind kind = frame::kind_of(record);
        if (kind == frame::Kind::process) start_time_ = frame::read_process(record, process_);
        if (kind == frame::Kind::end) ended_ = true;
        if (kind == frame::Kind::run) {
            const auto [index, status] = frame::read_run_head(record);
            listing.runs.push_back({index, status == "ok", position, number});
            listing.longest_status = std::max(listing.longest_status, status.size());
            ++runs_;
        }
        position += record.size();
    }
    window_ = std::string();
}

void JournalReader::read(std::uint64_t position, bool with_details, Outcome& outcome) {
    const std::string_view record = record_at(position);
    if (record.empty()) throw std::runtime_error(path_.string() + " changed while it was read");
    frame::read_run(record, with_details, outcome);
    outcome.process = &process_;
}

bool JournalReader::is_live() const { return may_grow(seconds_until_presumed_dead); }

double JournalReader::runs_per_second() const {
    return static_cast<double>(runs_) / std::max(seconds_since_epoch() - start_time_, 1e-3);
}

void JournalReader::remove_if_finished() const {
    std::error_code gone;
    if (!may_grow(seconds_until_certainly_dead) && file_size(path_, gone) == size_) {
        std::filesystem::remove(path_, gone);
    }
}

bool JournalReader::may_grow(double patience_seconds) const {
    if (ended_ || seconds_since_epoch() - change_time_ > patience_seconds) return false;
    const auto host = process_.find("host");
    const auto pid = process_.find("pid");
    if (host == process_.end() || pid == process_.end() || host->second != host_name()) return true;
    return is_running(static_cast<pid_t>(parse_integer(pid->second).value_or(1)));
}

std::string_view JournalReader::bytes_at(std::uint64_t position, std::size_t size) {
    size = std::min(size, size_ - position);
    if (position < window_start_ || position + size > window_start_ + window_.size()) {
        // Threads finish slightly out of order, so the window reaches back too.
        window_start_ = position - std::min(position, window_bytes / 8);
        const std::uint64_t end = std::max(position + size, window_start_ + window_bytes);
        window_.resize(std::min(end, size_) - window_start_);
        for (std::size_t filled = 0; filled < window_.size();) {
            const auto count = TEMP_FAILURE_RETRY(pread(
                file_.number(), &window_[filled], window_.size() - filled, window_start_ + filled));
            if (count == 0) errno = ENODATA;
            check_journal_call(count > 0, path_, "cannot read ");
            filled += count;
        }
    }
    return std::string_view(window_).substr(position - window_start_, size);
}

std::string_view JournalReader::record_at(std::uint64_t position) {
    const auto size = frame::size_from(bytes_at(position, frame::header_size));
    if (!size || *size > size_ - position) return {};
    const std::string_view record = bytes_at(position, *size);
    return frame::is_intact(record) ? record : std::string_view();
}

std::string host_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

}  // namespace sbstlab
