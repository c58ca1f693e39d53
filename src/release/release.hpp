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
};

/// Reads the keys `url` and `sha256` of a map. A `url` without a scheme is a file in `folder`.
Release read_release(const Value& map, const std::filesystem::path& folder);

/// The unpacked tree in the cache, which is not to be changed. A tarball with the right hash is
/// taken, under any name, from $SBSTLAB_TARBALLS or the cache's `tarballs`; else it is downloaded.
std::filesystem::path unpack_release(const Release& release, const Environment& environment);

/// Unless an earlier call has finished the job, empties `folder` and calls `fill`. Other threads
/// and processes wait meanwhile. This is for content that cannot be moved once it is made.
void fill_once(const std::filesystem::path& folder, const std::function<void()>& fill);

}  // namespace sbstlab
