#pragma once

#include <filesystem>
#include <vector>

#include "java/class_file.hpp"

namespace sbstlab::java {

using Paths = std::vector<std::filesystem::path>;
/// Sorted by name. A class's position is its id, and its members' feature ids follow those of the
/// classes before it.
using Classes = std::vector<ClassFile>;

/// From folders, jars and class files. Of classes with one name the first counts, as in a JVM.
/// module-info, package-info and what lies under META-INF are left out. Throws an InputError.
Classes read_classes(const Paths& path);

/// Throws an InputError for a jar that is cut short or has a damaged class. A JVM would pass over
/// it.
void require_whole_jars(const Paths& path);

/// And sorts them.
void keep_first_of_each_name(Classes& classes);

/// The files under `folder` with that extension, sorted.
Paths files_under(const std::filesystem::path& folder, std::string_view extension);

/// The id of each class's first feature, then the number of features.
std::vector<std::uint32_t> first_features(const Classes& classes);

/// The class of a feature, given those ids.
std::uint32_t owner_of(const std::vector<std::uint32_t>& firsts, std::uint32_t feature);

/// Null if there is none.
const ClassFile* find_class(const Classes& classes, std::string_view name);

}  // namespace sbstlab::java
