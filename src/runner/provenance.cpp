#include "runner/provenance.hpp"

#include <fmt/chrono.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "runner/shell.hpp"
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

}  // namespace

std::string_view version() { return SBSTLAB_VERSION; }

Provenance describe_process(const World& world, int threads) {
    utsname system{};
    uname(&system);
    Provenance process{
        {"started", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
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

}  // namespace sbstlab
