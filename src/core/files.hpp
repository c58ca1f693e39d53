#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sbstlab {

/// The file's bytes. Throws an InputError if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Readers see the old content or the new, never a part. Creates missing folders.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A new folder under `parent`, removed with its content at the end of its scope.
class ScratchFolder {
public:
    explicit ScratchFolder(
        const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace sbstlab
