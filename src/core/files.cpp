#include "core/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "core/error.hpp"
#include "core/size_limit.hpp"

namespace sbstlab {
namespace {

/// Unique among hosts that share a folder, where process ids are not.
std::string scratch_name() {
    std::random_device entropy;
    return fmt::format(".scratch-{:08x}{:08x}", entropy(), entropy());
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error) throw InputError({path.string()}, "cannot read the file: " + error.message());
    check_size(size, largest_file, {path.string()});
    std::string bytes(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
        throw InputError({path.string()},
                         "cannot read the file: " + std::generic_category().message(errno));
    }
    return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    const auto folder = std::filesystem::absolute(path).parent_path();
    std::filesystem::create_directories(folder);
    std::error_code error;
    const auto old = std::filesystem::status(path, error);
    // A rename would put a file in the place of a pipe, of /dev/null or of the link /dev/stdout.
    const bool in_place =
        is_other(old) || (exists(old) && (folder == "/dev" || folder == "/dev/fd"));
    const auto draft = in_place ? path : folder / scratch_name();
    std::ofstream file(draft, std::ios::binary | std::ios::app);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    error = file ? std::error_code() : std::error_code(errno, std::generic_category());
    if (!in_place) {
        std::error_code ignored;
        if (is_regular_file(old)) permissions(draft, old.permissions(), ignored);
        if (!error) rename(draft, path, error);
        if (error) remove(draft, ignored);
    }
    if (error) throw std::system_error(error, "cannot write " + path.string());
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent)
    : path_(std::filesystem::absolute(parent) / scratch_name()) {
    std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace sbstlab
