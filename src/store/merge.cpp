#include "store/merge.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <random>
#include <thread>

#include "store/results_writer.hpp"

namespace sbstlab {
namespace {

constexpr std::string_view draft_prefix = ".draft-";

/// The next results.h5. Making one removes all others, which then cannot be published. So nobody
/// publishes between the moment when a draft's maker reads the folder and its own publishing.
class Draft {
public:
    explicit Draft(const ResultFolder& folder)
        : path_(folder.path() / (std::string(draft_prefix) + unique_token())) {
        try {
            file_ = hdf5::create_file(path_);
        } catch (const hdf5::Error&) {
            discard();
            throw;
        }
        for (const auto& other : std::filesystem::directory_iterator(folder.path())) {
            const std::string name = other.path().filename();
            if (name.starts_with(draft_prefix) && name != path_.filename()) remove(other.path());
        }
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { discard(); }

    const hdf5::Handle& file() const { return file_; }

    /// False if another job has removed this draft.
    bool publish(const ResultFolder& folder) try {
        file_.close();
        sync_to_disk(path_);
        std::filesystem::rename(path_, folder.results());
        sync_to_disk(folder.path());
        return true;
    } catch (const std::system_error& error) {
        if (error.code() == std::errc::no_such_file_or_directory) return false;
        throw;
    }

private:
    void discard() const {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }

    std::filesystem::path path_;
    hdf5::Handle file_;
};

std::optional<std::uint64_t> try_merge(const ResultFolder& folder, const SharedPlan& plan,
                                       const std::function<void()>& check) {
    Draft draft(folder);
    const Catalog catalog(folder, plan);
    if (!catalog.is_merged()) {
        write_results(draft.file(), catalog, check);
        if (!draft.publish(folder)) return std::nullopt;
    }
    for (const JournalReader* journal : catalog.journals()) journal->remove_if_finished();
    folder.withdraw(*plan);
    return catalog.current().runs.size();
}

}  // namespace

Descriptor wait_for_turn(const ResultFolder& folder, const std::function<void()>& check) {
    const auto path = folder.plans() / "merge.lock";
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), path);
    while (flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        check();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return file;
}

std::uint64_t merge_journals(const ResultFolder& folder, const SharedPlan& plan,
                             const std::function<void()>& check) try {
    const Descriptor turn = wait_for_turn(folder, check);
    for (auto start = std::chrono::steady_clock::now();;) {
        if (const auto stored = try_merge(folder, plan, check)) return *stored;
        // Gives the other job time to finish, and differs from the time that it would wait.
        const auto lost = std::chrono::steady_clock::now() - start;
        const auto until = start + lost * (2 + std::random_device()() % 4);
        while ((start = std::chrono::steady_clock::now()) < until) {
            check();
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }
} catch (const hdf5::Error& error) {
    throw StorageError("cannot write " + folder.results().string() + ": " + error.what());
} catch (const std::system_error& error) {
    throw StorageError(error.what());
}

}  // namespace sbstlab
