#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "core/study.hpp"

namespace sbstlab {

/// A tarball that somebody else publishes.
struct Release {
    std::string url;
    std::string sha256;
    Location where;
    /// Optional: a folder of the tree, and the SHA-256 of what sha256sum prints for its files in
    /// the order of their names. A download that has this content may be packed in any way.
    std::string content_folder;
    std::string content_sha256;
};

/// Reads the keys `url`, `sha256` and `content` of a map. A `url` without a scheme is a file in
/// `folder`.
Release read_release(const Value& map, const std::filesystem::path& folder);

/// The unpacked tree in the cache, which is not to be changed. A tarball with the right hash is
/// taken, under any name, from $SBSTLAB_TARBALLS or the cache's `tarballs`; else it is downloaded.
std::filesystem::path unpack_release(const Release& release, const Environment& environment);

/// Unless an earlier call has finished the job, empties `folder` and calls `fill`. Other threads
/// and processes wait meanwhile. This is for content that cannot be moved once it is made.
void fill_once(const std::filesystem::path& folder, const std::function<void()>& fill);

}  // namespace sbstlab
