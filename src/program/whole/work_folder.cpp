#include "program/whole/work_folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "probe/server/shared.h"

namespace sbstlab {
namespace {

constexpr std::array<timespec, 2> input_times{{{SBST_TIME_OF_INPUTS, 0}, {SBST_TIME_OF_INPUTS, 0}}};

void check_call(long result, const char* what) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), what);
}

/// Containers often have only 64 MB there, where a full disk would change results.
std::filesystem::path fastest_temporary_folder() {
    constexpr std::uint64_t enough_bytes = std::uint64_t{1} << 30;
    struct statvfs memory{};
    const bool is_usable = std::getenv("TMPDIR") == nullptr && access("/dev/shm", W_OK) == 0 &&
                           statvfs("/dev/shm", &memory) == 0 &&
                           memory.f_bavail * memory.f_frsize >= enough_bytes;
    return is_usable ? "/dev/shm" : std::filesystem::temp_directory_path();
}

std::vector<std::string> entries_of(const Descriptor& folder) {
    std::vector<std::string> names;
    alignas(dirent64) std::array<char, 4096> buffer;  // NOLINT(*-member-init): the kernel fills it
    lseek(folder.number(), 0, SEEK_SET);
    for (long size = 0;
         (size = syscall(SYS_getdents64, folder.number(), buffer.data(), buffer.size())) > 0;) {
        for (long at = 0; at < size;) {
            const char* const name = buffer.data() + at + offsetof(dirent64, d_name);
            if (std::string_view(name) != "." && std::string_view(name) != "..")
                names.emplace_back(name);
            at += *reinterpret_cast<unsigned short*>(buffer.data() + at +
                                                     offsetof(dirent64, d_reclen));
        }
    }
    return names;
}

/// The program may have taken away its owner's permissions.
Descriptor open_entry(const Descriptor& folder, const std::string& name) {
    const auto open = [&] {
        return openat(folder.number(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    };
    const int number = open();
    if (number >= 0) return {number, name};
    fchmodat(folder.number(), name.c_str(), S_IRWXU, 0);
    return {open(), name};
}

void clear_folder(const Descriptor& folder, const std::string& prefix, Files* taken) {
    fchmod(folder.number(), S_IRWXU);
    for (const std::string& name : entries_of(folder)) {
        if (taken == nullptr && unlinkat(folder.number(), name.c_str(), 0) == 0) continue;
        const Descriptor entry = open_entry(folder, name);
        struct stat status{};
        check_call(fstat(entry.number(), &status), "fstat");
        if (S_ISDIR(status.st_mode)) {
            clear_folder(entry, prefix + name + "/", taken);
        } else if (taken != nullptr) {
            read_whole(entry, (*taken)[prefix + name]);
        }
        check_call(
            unlinkat(folder.number(), name.c_str(), S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0),
            "cannot empty the scratch folder");
    }
}

}  // namespace

Sweeper::Sweeper(const std::filesystem::path& folder) {
    // A batch system signals every process of a job. The program may need a moment to die.
    constexpr const char* script = R"(trap '' HUP INT TERM USR1 USR2; read -r line
sweep() { chmod -R u+rwx -- "$0"; rm -rf -- "$0"; }; sweep || { sleep 1; sweep; })";
    std::array<int, 2> ends{-1, -1};
    check_call(pipe2(ends.data(), O_CLOEXEC), "pipe");
    const Descriptor reading(ends[0], "pipe");
    lifeline_ = Descriptor(ends[1], "pipe");
    process_ = start_process({.words = {"/bin/sh", "-c", script, folder},
                              .descriptors = {reading.number(), -1, -1},
                              .own_process_group = true});
}

Sweeper::~Sweeper() {
    kill(process_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
}

WorkFolder::WorkFolder() : parent_(fastest_temporary_folder()), path_(parent_.path() / "work") {
    // The program may open up its own folder, but not the one around it.
    std::filesystem::permissions(parent_.path(), std::filesystem::perms::owner_all);
    check_call(mkdir(path_.c_str(), S_IRWXU), "cannot make a scratch folder");
    folder_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), path_);
}

WorkFolder::~WorkFolder() {
    try {
        clear(nullptr);
    } catch (const std::system_error&) {  // NOLINT(*-empty-catch): the parent's removal follows
    }
}

void WorkFolder::fill(const Files& files) const {
    for (const auto& [name, content] : files) {
        if (!is_inner_path(name))
            throw std::invalid_argument(name + " is outside the scratch folder");
        for (std::size_t end = 0; (end = name.find('/', end + 1)) != std::string::npos;)
            mkdirat(folder_.number(), name.substr(0, end).c_str(), S_IRWXU);
        const Descriptor file(
            openat(folder_.number(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644),
            name);
        fchmod(file.number(), 0644);
        write_input(file, content);
    }
}

void WorkFolder::clear(Files* taken) const { clear_folder(folder_, "", taken); }

void write_input(const Descriptor& file, std::string_view content) {
    for (std::size_t done = 0; done < content.size();) {
        const long size = pwrite(file.number(), content.data() + done, content.size() - done,
                                 static_cast<off_t>(done));
        check_call(size, "cannot write a program's input");
        done += size;
    }
    check_call(ftruncate(file.number(), std::ssize(content)), "ftruncate");
    futimens(file.number(), input_times.data());
}

void read_whole(const Descriptor& file, std::string& content) {
    struct stat status{};
    check_call(fstat(file.number(), &status), "fstat");
    content.resize(status.st_size);
    if (!content.empty())
        check_call(pread(file.number(), content.data(), content.size(), 0), "read");
}

}  // namespace sbstlab
