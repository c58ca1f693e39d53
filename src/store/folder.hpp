#pragma once

#include <filesystem>
#include <string>

#include "store/stored_plan.hpp"

namespace sbstlab {

/// The names within a result folder.
class ResultFolder {
public:
    explicit ResultFolder(std::filesystem::path path) : path_(std::move(path)) {}

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path results() const { return path_ / "results.h5"; }
    std::filesystem::path report() const { return path_ / "report"; }
    std::filesystem::path journals() const { return path_ / "journal"; }
    std::filesystem::path plans() const { return path_ / "plans"; }
    /// Holds what `submit` froze, and Slurm's logs.
    std::filesystem::path jobs() const { return path_ / "jobs"; }

    /// Stores the plan for its journals, and makes it the one that the folder shows.
    void announce(const StoredPlan& plan) const;
    /// The key of the plan announced last, or "" once results.h5 has caught up with it.
    std::string announced() const;
    void withdraw(const StoredPlan& plan) const;
    /// Null if its file is missing or damaged.
    SharedPlan find_plan(const std::string& key) const;

private:
    std::filesystem::path path_;
};

/// Unique among all hosts, and later ones sort later.
std::string unique_token();

/// Waits until a file, or a folder's list of names, is on the disk.
void sync_to_disk(const std::filesystem::path& path);

}  // namespace sbstlab
