#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/study.hpp"
#include "java/class_path.hpp"

namespace sbstlab::java {

using Words = std::vector<std::string>;

/// The subject.yaml of `kind: java`, with releases unpacked and paths absolute. docs/java.md has
/// the keys.
struct Manifest {
    struct Faulty {
        std::string name;
        Paths path;
    };

    /// What the paths of the current version are relative to.
    std::filesystem::path root;
    /// Jars, and folders of classes, sources or resources.
    Paths classes, tests, previous, libraries;
    /// Each takes the place of those of `classes` that it has too.
    std::vector<Faulty> faulty;
    /// The jars of JUnit and JaCoCo. Empty means Debian's.
    Paths tools;
    /// What the tests find in their working folder.
    Paths files;
    /// Shell patterns of the names of tests and test classes.
    Words exclude;
    Words javac, jvm;
    bool by_class = false;
    bool virtual_dispatch = false;
    bool mutate_all = false;
    bool lines = true;
    double timeout = 60;
    std::int64_t repeats = 3;
    Location where;

    bool excludes(const std::string& test) const;
};

Manifest read_java_manifest(const Value& document, const std::filesystem::path& folder,
                            const Environment& environment);

/// Sorted by name. Nothing is downloaded.
std::vector<ShippedSubject> shipped_projects(const Environment& environment);

}  // namespace sbstlab::java
