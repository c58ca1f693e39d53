#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "cli/command.hpp"
#include "spec/document.hpp"
#include "spec/sources.hpp"

namespace sbstlab::cli {
namespace {

std::filesystem::path cache_folder() {
    for (const auto& [variable, below] : {std::pair{"SBSTLAB_CACHE", "."},
                                          {"XDG_CACHE_HOME", "sbstlab"},
                                          {"HOME", ".cache/sbstlab"}}) {
        const char* const folder = std::getenv(variable);
        if (folder == nullptr || *folder == '\0') continue;
        return (std::filesystem::absolute(folder) / below).lexically_normal();
    }
    // A shared folder such as /tmp would let others plant code for us to load.
    return std::filesystem::absolute(".sbstlab-cache");
}

std::size_t letter_count(const std::string& text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path shared_files() {
    return own_executable().parent_path().parent_path() / "share" / "sbstlab";
}

const Environment& environment() {
    static const Environment instance{weakly_canonical(shared_files() / "subjects"),
                                      own_executable().parent_path(), cache_folder(), read_document,
                                      code_digest};
    return instance;
}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() ||
        std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
}

std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
    constexpr std::size_t widest_padding = 48;
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i + 1 < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(letter_count(row[i]), widest_padding));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("{:<{}}  ", row[i], widths[i]);
        }
        text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

}  // namespace sbstlab::cli
