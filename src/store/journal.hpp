#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>

#include "core/process.hpp"
#include "store/folder.hpp"
#include "store/source.hpp"

namespace sbstlab {

/// Appends the runs of one process to a file of its own. They reach the file within a fifth of a
/// second, and the disk within a second.
class JournalWriter {
public:
    JournalWriter(const ResultFolder& folder, const std::string& plan_key,
                  const Provenance& process);
    ~JournalWriter() { close(); }

    /// Takes whole records (frame::append_run), from any thread. Waits if the disk is far behind.
    void append(std::string_view records);
    /// Writes what is left and marks the journal as ended.
    void close();

    /// After a failure, such as a full disk, nothing more is written.
    bool has_failed() const { return failed_; }
    const std::string& failure() const { return failure_; }

private:
    void keep_writing();
    void write(std::string_view bytes, bool sync) const;

    std::filesystem::path path_;
    std::string heading_;
    std::string ending_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::string waiting_;
    bool closing_ = false;
    std::string failure_;
    std::atomic<bool> failed_ = false;
    std::thread thread_;
};

/// A journal as it was when opened. Damaged records are passed over.
class JournalReader final : public RunSource {
public:
    /// Throws std::system_error if it cannot be opened.
    explicit JournalReader(std::filesystem::path path);

    std::string plan_key() const;
    void list(std::uint32_t number, Listing& listing) override;
    void read(std::uint64_t position, bool with_details, Outcome& outcome) override;

    /// The rest is known after list().
    const Provenance& process() const { return process_; }
    std::uint64_t damaged_bytes() const { return damaged_bytes_; }
    /// Whether its process seems to be at work.
    bool is_live() const;
    double runs_per_second() const;
    /// For a journal whose runs are all stored elsewhere. Keeps one that may yet grow.
    void remove_if_finished() const;

private:
    /// Shorter at the end of the file.
    std::string_view bytes_at(std::uint64_t position, std::size_t size);
    /// Empty if no intact record starts there.
    std::string_view record_at(std::uint64_t position);
    bool may_grow(double patience_seconds) const;

    std::filesystem::path path_;
    Descriptor file_;
    std::uint64_t size_ = 0;
    double change_time_ = 0;
    std::string window_;
    std::uint64_t window_start_ = 0;

    Provenance process_;
    double start_time_ = 0;
    bool ended_ = false;
    std::uint64_t runs_ = 0;
    std::uint64_t damaged_bytes_ = 0;
};

std::string host_name();

}  // namespace sbstlab
