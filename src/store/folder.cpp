#include "store/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <random>

#include "core/files.hpp"
#include "core/process.hpp"

namespace sbstlab {
namespace {

/// Another job may remove it at any moment.
std::string read_if_there(const std::filesystem::path& path) {
    try {
        return read_file(path);
    } catch (const InputError&) {
        if (!std::filesystem::exists(path)) return "";
        return read_file(path);
    }
}

}  // namespace

void ResultFolder::announce(const StoredPlan& plan) const {
    std::filesystem::create_directories(journals());
    if (const auto file = plans() / (plan.key + ".json"); read_if_there(file) != plan.json) {
        write_file(file, plan.json);
        sync_to_disk(file);
    }
    if (announced() != plan.key) write_file(plans() / "current", plan.key);
}

std::string ResultFolder::announced() const { return read_if_there(plans() / "current"); }

void ResultFolder::withdraw(const StoredPlan& plan) const {
    if (announced() == plan.key) std::filesystem::remove(plans() / "current");
}

SharedPlan ResultFolder::find_plan(const std::string& key) const {
    const auto file = plans() / (key + ".json");
    std::string json = read_if_there(file);
    return plan_key(json) == key ? parse_plan(std::move(json), file) : nullptr;
}

std::string unique_token() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return fmt::format("{:012x}{:08x}", now / std::chrono::milliseconds(1), std::random_device()());
}

void sync_to_disk(const std::filesystem::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot open " + path.string());
    // Some file systems cannot sync folders.
    if (fsync(file.number()) != 0 && errno != EINVAL) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
}

}  // namespace sbstlab
