#pragma once

#include "java/class_path.hpp"

namespace sbstlab::java {

/// Adds the network of `classes`, and their changes if there is a `previous` version, to a suite
/// that was imported from JaCoCo's reports. Returns remarks.
std::vector<std::string> import_classes(const Paths& classes, const Paths& previous,
                                        bool virtual_dispatch, const std::filesystem::path& folder,
                                        bool replace);

}  // namespace sbstlab::java
