#include "release/release.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/size_limit.hpp"
#include "core/text.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t hash_digits = 64;

std::string sha256_of(const fs::path& file) {
    const std::string printed = run_command({"sha256sum", "--zero", "--", file}).output;
    return printed.substr(0, hash_digits);
}

fs::path tarball_folder(const Environment& environment) {
    const char* const given = std::getenv("SBSTLAB_TARBALLS");
    return fs::absolute(given != nullptr && *given != '\0' ? fs::path(given)
                                                           : environment.cache / "tarballs");
}

std::optional<fs::path> find_tarball(const Release& release, const fs::path& folder) {
    std::error_code none_yet;
    for (const auto& entry : fs::directory_iterator(folder, none_yet)) {
        if (entry.is_regular_file() && sha256_of(entry) == release.sha256) return entry;
    }
    return std::nullopt;
}

fs::path download(const Release& release, const fs::path& scratch, const Environment& environment) {
    fs::path file = release.url;
    if (release.url.find("://") != std::string::npos) {
        file = scratch / "download";
        const CommandResult result =
            run_command({"curl", "--fail", "--silent", "--show-error", "--location", "--globoff",
                         "--connect-timeout", "30", "--speed-time", "60", "--proto",
                         "=https,http,file", "--output", file, "--url", release.url});
        if (result.exit_code != 0) {
            throw InputError(
                release.where,
                fmt::format("cannot download {}: {}Without a network, put that file "
                            "into {}, or name its folder in SBSTLAB_TARBALLS",
                            release.url, result.output, tarball_folder(environment).string()));
        }
    } else if (!fs::is_regular_file(file)) {
        throw InputError(release.where, "there is no file " + release.url);
    }
    if (const std::string found = sha256_of(file);
        found != release.sha256 && release.content_folder.empty()) {
        throw InputError(release.where, fmt::format("the SHA-256 of {} is {}, not {}", release.url,
                                                    found, release.sha256));
    }
    return file;
}

/// By the sizes that its entries state, before anything is written. Damage is left to tar.
void check_unpacked_size(const fs::path& tarball, const Release& release) {
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    archive_read_support_filter_all(reader.get());
    archive_read_support_format_tar(reader.get());
    if (archive_read_open_filename(reader.get(), tarball.c_str(), 1 << 16) != ARCHIVE_OK) return;
    std::uintmax_t bytes = 0;
    archive_entry* entry = nullptr;
    for (std::size_t files = 1;; ++files) {
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return;
        bytes += archive_entry_size(entry);
        check_size(bytes, largest_file_set, release.where, "unpacked, " + release.url + " is");
        if (files > most_files_in_set) {
            throw InputError(release.where, fmt::format("{} has more than {} files", release.url,
                                                        most_files_in_set));
        }
    }
}

fs::path top_of(const fs::path& tree) {
    const std::vector<fs::path> top(fs::directory_iterator(tree), {});
    return top.size() == 1 && fs::is_directory(top[0]) ? top[0] : tree;
}

void check_content(const Release& release, const fs::path& top) {
    const char* const script =
        R"(cd -- "$0" && find . ! -type d -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)";
    const std::string found = run_command({"sh", "-c", script, top / release.content_folder})
                                  .output.substr(0, hash_digits);
    if (found == release.content_sha256) return;
    throw InputError(
        release.where,
        fmt::format("the SHA-256 of the files under {} in {} is {}, not {}", release.content_folder,
                    release.url, found, release.content_sha256));
}

std::string read_hash(const Value& given) {
    std::string hash = lower_case(given.text());
    if (hash.size() != hash_digits ||
        hash.find_first_not_of("0123456789abcdef") != std::string::npos)
        given.fail("must be 64 hexadecimal digits, as sha256sum prints them");
    return hash;
}

}  // namespace

Release read_release(const Value& map, const fs::path& folder) {
    Release release{map.at("url").text(), read_hash(map.at("sha256")), map.at("url").location()};
    if (const auto content = map.find("content")) {
        content->allow_keys({"folder", "sha256"});
        release.content_folder = fs::path(".") / content->at("folder").text();
        release.content_sha256 = read_hash(content->at("sha256"));
    }
    if (release.url.find("://") == std::string::npos)
        release.url = fs::absolute(folder / release.url);
    return release;
}

fs::path unpack_release(const Release& release, const Environment& environment) {
    const fs::path tree = environment.cache / "releases" / release.sha256;
    fill_once(tree, [&] {
        const ScratchFolder scratch(tree.parent_path());
        auto tarball = find_tarball(release, tarball_folder(environment));
        if (!tarball) tarball = download(release, scratch.path(), environment);
        check_unpacked_size(*tarball, release);
        const CommandResult result = run_command(
            {"tar", "--extract", "--force-local", "--no-same-owner", "--file", *tarball}, tree);
        if (result.exit_code != 0) {
            throw InputError(release.where,
                             fmt::format("cannot unpack {}:\n{}", release.url, result.output));
        }
        if (!release.content_folder.empty()) check_content(release, top_of(tree));
    });
    return top_of(tree);
}

void fill_once(const fs::path& folder, const std::function<void()>& fill) {
    const std::string done = folder.string() + ".done";
    const auto is_done = [&] { return fs::exists(done) && fs::exists(folder); };
    if (is_done()) return;
    fs::create_directories(folder.parent_path());
    const std::string name = folder.string() + ".lock";
    const Descriptor lock(open(name.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666), name);
    TEMP_FAILURE_RETRY(flock(lock.number(), LOCK_EX));
    if (is_done()) return;
    fs::remove(done);
    fs::remove_all(folder);
    fs::create_directory(folder);
    fill();
    write_file(done, "");
}

}  // namespace sbstlab
