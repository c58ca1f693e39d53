#pragma once

#include "java/manifest.hpp"

namespace sbstlab::java {

/// The JDK of JAVA_HOME or else of the PATH, with JUnit, JaCoCo and our runner of tests.
class Jdk {
public:
    /// Throws an InputError that says what to install.
    Jdk(const Manifest& manifest, const Environment& environment);

    /// The command that starts the runner.
    Words runner(const Words& options) const;

    /// A class path for `entries`: folders that hold sources and no classes are compiled, against
    /// the other entries and `visible`. Sources of classes for which `skip` holds are compiled only
    /// if others need them. Results are cached by content.
    Paths built(const Paths& entries, const Paths& visible,
                const std::function<bool(const std::string&)>& skip = {}) const;

private:
    std::filesystem::path compiled(const Paths& roots, const Paths& sources,
                                   const Paths& class_path, const Words& options) const;

    std::filesystem::path java_, javac_, cache_, runner_classes_;
    Paths tools_;
    Words javac_options_;
};

}  // namespace sbstlab::java
