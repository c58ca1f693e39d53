#include "runner/provenance.hpp"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>

#include "store/journal.hpp"

namespace sbstlab {
namespace {

std::string cpu_model() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != line.npos) return line.substr(colon + 2);
    }
    return "";
}

std::vector<std::string> command_words() {
    std::ifstream line("/proc/self/cmdline");
    std::vector<std::string> words;
    for (std::string word; std::getline(line, word, '\0');) words.push_back(word);
    return words;
}

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+=:,./@%").find(letter) != -1UL;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

}  // namespace

std::string_view version() { return SBSTLAB_VERSION; }

Provenance describe_process(const World& world, int threads) {
    utsname system{};
    uname(&system);
    Provenance process{
        {"started", utc_now("%FT%TZ")},
        {"command", shell_line(command_words())},
        {"version", std::string(version())},
        {"compiler", __VERSION__},
        {"system",
         fmt::format("{} {}, glibc {}", system.sysname, system.release, gnu_get_libc_version())},
        {"cpu", cpu_model()},
        {"host", host_name()},
        {"pid", std::to_string(getpid())},
        {"rank", std::to_string(world.rank())},
        {"ranks", std::to_string(world.size())},
        {"threads", std::to_string(threads)},
    };
    if (const auto job = number_in_environment("SLURM_JOB_ID")) {
        process["slurm_job"] = std::to_string(*job);
    }
    std::erase_if(process, [](const auto& fact) { return fact.second.empty(); });
    return process;
}

std::string shell_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
    return line;
}

std::string utc_now(const char* format) {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 64> text{};
    std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts));
    return text.data();
}

}  // namespace sbstlab
