#include "core/size_limit.hpp"

#include <fmt/format.h>

#include "core/files.hpp"

namespace sbstlab {

void check_size(std::uintmax_t bytes, std::uintmax_t most, const Location& where,
                std::string_view subject) {
    if (bytes <= most) return;
    const bool is_large = most >= 1 << 30;
    throw InputError(where, fmt::format("{} larger than {} {}", subject,
                                        most >> (is_large ? 30 : 20), is_large ? "GB" : "MB"));
}

std::filesystem::path within(std::uintmax_t most, const std::filesystem::path& file) {
    std::error_code unreadable;
    const auto size = file_size(file, unreadable);
    if (!unreadable) check_size(size, most, {file.string()});
    return file;
}

std::string NamedFiles::read(const std::filesystem::path& file, const Location& where) {
    std::error_code no_such_name;
    if (!is_regular_file(file, no_such_name))
        throw InputError(where, "there is no file " + file.string());
    check_size(bytes_ += file_size(file), largest_file_set, where, "the tests' files together are");
    return read_file(file);
}

}  // namespace sbstlab
