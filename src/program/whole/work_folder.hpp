#pragma once

#include "core/files.hpp"
#include "core/process.hpp"
#include "program/whole/program_test.hpp"

namespace sbstlab {

/// A shell that removes a folder if this process dies first, which no destructor can.
class Sweeper {
public:
    explicit Sweeper(const std::filesystem::path& folder);
    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;
    ~Sweeper();

private:
    Descriptor lifeline_;
    pid_t process_ = 0;
};

/// The scratch folder of one running program. It is used for every execution, so it lies in memory
/// unless TMPDIR says otherwise, and is reached through its descriptor.
class WorkFolder {
public:
    WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    const std::filesystem::path& path() const { return path_; }

    void fill(const Files& files) const;
    /// Removes all that is in it, after adding the files to `taken` unless that is null.
    void clear(Files* taken) const;

private:
    ScratchFolder parent_;
    Sweeper sweeper_{parent_.path()};
    std::filesystem::path path_;
    Descriptor folder_;
};

/// For files that a program is given: replaces the content, and sets the time of inputs.
void write_input(const Descriptor& file, std::string_view content);
void read_whole(const Descriptor& file, std::string& content);

}  // namespace sbstlab
