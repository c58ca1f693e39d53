#include "program/whole/source_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "program/manifest.hpp"
#include "program/whole/compiler_calls.hpp"

namespace sbstlab {
namespace {

namespace fs = std::filesystem;

const auto long_ago =
    std::chrono::file_clock::from_sys(std::chrono::sys_seconds(std::chrono::seconds(2)));

/// Times are kept, or make would remake what a release ships ready-made. But a library must look
/// old: one from an earlier build would have no probes.
void copy_with_time(const fs::path& from, const fs::path& to) {
    fs::create_directories(to.parent_path());
    fs::remove(to);
    if (fs::is_symlink(from)) return fs::copy_symlink(from, to);
    if (fs::is_directory(from)) {
        fs::create_directory(to);
        return;
    }
    fs::copy_file(from, to);
    fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
    const bool is_library = from.extension() == ".a" || is_shared_library(from);
    fs::last_write_time(to, is_library ? long_ago : fs::last_write_time(from));
}

void apply_edit(const ProgramCode::Edit& edit, const fs::path& folder) {
    if (!fs::is_regular_file(folder / edit.file))
        throw InputError(edit.where, "the sources have no file " + edit.file);
    std::string text = read_file(folder / edit.file);
    const bool needs_returns = text.find(edit.find) == text.npos && text.find("\r\n") != text.npos;
    const auto as_saved = [&](const std::string& typed) {
        return needs_returns ? boost::replace_all_copy(typed, "\n", "\r\n") : typed;
    };
    const std::string find = as_saved(edit.find);
    const std::size_t at = text.find(find);
    if (at == std::string::npos || text.find(find, at + 1) != std::string::npos) {
        throw InputError(
            edit.where, fmt::format("'{}' must stand once in {}, but stands {}", edit.find,
                                    edit.file, at == std::string::npos ? "nowhere" : "more often"));
    }
    write_file(folder / edit.file, text.replace(at, find.size(), as_saved(edit.replace)));
}

/// One that does not apply as it is saved gets plain text and line ends, and so do its files.
void apply_patch(const fs::path& patch, const fs::path& folder) {
    const auto run = [&](const fs::path& file, const char* option) {
        return run_command({"patch", "--strip=1", "--force", option, "--input", file}, folder);
    };
    const ScratchFolder scratch;
    fs::path input = patch;
    if (run(patch, "--dry-run").exit_code != 0) {
        const std::string text = read_text(within(largest_listing, patch));
        write_file(input = scratch.path() / "patch", text);
        for (std::string_view line : split_lines(text)) {
            line = line.substr(0, line.find('\t'));
            const std::string name(line.substr(line.find('/') + 1));
            // A link may lead out of the tree.
            if (line.starts_with("+++ ") && is_inner_path(name) && is_regular_file(folder / name) &&
                canonical(folder / name) == canonical(folder) / name)
                write_file(folder / name, read_text(folder / name));
        }
    }
    const CommandResult result = run(input, "--forward");
    if (result.exit_code != 0)
        throw InputError({patch.string()}, "the patch does not apply:\n" + result.output);
}

}  // namespace

SourceTree::SourceTree(const ProgramCode& code, const Environment& environment)
    : code_(code), environment_(environment) {
    for (const fs::path& folder : code.folders) list(folder);
}

/// What an earlier build or run has left would hide sources from the compiler, or change the
/// digest.
bool SourceTree::is_passed_over(const fs::directory_entry& entry) const {
    const fs::path& path = entry.path();
    if (std::ranges::count(code_.ignored, path) > 0) return true;
    if (!entry.is_directory()) {
        return path.extension() == ".o" || path.extension() == ".lo" ||
               !(entry.is_regular_file() || entry.is_symlink());
    }
    const auto holds = [&](const char* name) { return fs::exists(path / name); };
    std::error_code no_cache_yet;
    return path.filename().string().starts_with('.') || holds("CMakeCache.txt") ||
           !names_in(path / "journal", ".journal").empty() || holds("results.h5") ||
           fs::equivalent(path, environment_.cache, no_cache_yet);
}

void SourceTree::list(const fs::path& folder) {
    for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
        if (is_passed_over(*entry)) {
            entry.disable_recursion_pending();
            continue;
        }
        files_[entry->path().lexically_relative(folder)] = entry->path();
        if (entry->is_regular_file()) bytes_ += entry->file_size();
        if (files_.size() > most_files_in_set || bytes_ > largest_file_set) {
            throw InputError(code_.where,
                             fmt::format("{} holds more than {} files or 2 GB; name the "
                                         "sources' own `folder`",
                                         folder.string(), most_files_in_set));
        }
    }
}

Digest SourceTree::digest() const {
    Digest digest = Digest().add(code_.release ? code_.release->sha256 : "");
    for (const auto& [name, path] : files_) {
        if (fs::is_regular_file(path)) digest.add(name.string()).add(read_file(path));
    }
    for (const fs::path& patch : code_.patches) digest.add(read_file(patch));
    for (const ProgramCode::Edit& edit : code_.edits)
        digest.add(edit.file).add(edit.find).add(edit.replace);
    return digest;
}

void SourceTree::lay_out(const fs::path& folder) const {
    fs::create_directories(folder);
    if (code_.release) {
        const fs::path release = unpack_release(*code_.release, environment_);
        for (const auto& entry : fs::recursive_directory_iterator(release))
            copy_with_time(entry, folder / entry.path().lexically_relative(release));
    }
    for (const auto& [name, path] : files_) {
        if (fs::is_directory(fs::symlink_status(folder / name))) continue;
        // A link may lead out of the tree, where the build must change nothing.
        copy_with_time(fs::is_regular_file(path) ? fs::canonical(path) : path, folder / name);
    }
    for (const fs::path& patch : code_.patches) apply_patch(patch, folder);
    for (const ProgramCode::Edit& edit : code_.edits) apply_edit(edit, folder);
}

}  // namespace sbstlab
