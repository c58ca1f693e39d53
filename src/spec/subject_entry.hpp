#pragma once

#include <filesystem>
#include <functional>

#include "core/study.hpp"

namespace sbstlab {

/// A path with `${VAR}` and a leading `~/` expanded.
std::string expand_variables(const Value& path);

/// Finds the subject that an item of `subjects` names: a shipped one, or a folder relative to
/// `base`. The entry's item has `name` filled in, and a `path` that holds from any folder.
SubjectEntry read_subject_entry(const Study& study, const Value& item,
                                const std::filesystem::path& base, const Environment& environment);

/// The resolved spec with each subject's path replaced by what `path_of` gives for its item.
Value with_subject_paths(const Value& resolved,
                         const std::function<std::string(const Value& item)>& path_of);

/// Of the keys that the study reads from the item.
Digest subject_keys_digest(const Study& study, const SubjectEntry& entry);

}  // namespace sbstlab
