#pragma once

#include "java/class_path.hpp"
#include "suite/network.hpp"

namespace sbstlab::java {

/// The feature network: an edge for each call, access, lambda and method reference, to the member
/// that the JVM resolves it to. With `virtual_dispatch`, also to every method that a subclass
/// would run in its place.
suites::Network network_of(const Classes& classes, bool virtual_dispatch);

struct Changes {
    std::vector<suites::UnitId> classes;
    /// The feature ids of methods that are new, differ, or use a field that does. Where a class's
    /// parents or annotations differ, or it has gained or lost an overriding method, or lost its
    /// static initialiser, all of its.
    std::vector<suites::UnitId> methods;
};

Changes changes_between(const Classes& previous, const Classes& current);

}  // namespace sbstlab::java
