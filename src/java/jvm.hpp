#pragma once

#include <functional>
#include <span>

#include "core/files.hpp"
#include "core/process.hpp"
#include "java/jdk.hpp"

namespace sbstlab::java {

/// A process that runs runner/Runner.java, in a scratch folder with the manifest's `files`.
class Jvm {
public:
    enum class Ending { answered, hung, exited };
    using Listener = std::function<void(std::span<const std::string_view> cells)>;

    Jvm(const Jdk& jdk, const Manifest& manifest);
    Jvm(const Jvm&) = delete;
    Jvm& operator=(const Jvm&) = delete;
    ~Jvm();

    /// Sends a request and hands each answer to `listen`. It has hung if it says nothing for
    /// `patience` seconds. After any ending but `answered` it is of no more use.
    Ending ask(const Words& cells, double patience, const Listener& listen);

    /// What it wrote itself, such as why it cannot start.
    std::string log() const;

private:
    ScratchFolder folder_;
    Descriptor socket_;
    pid_t process_ = 0;
    /// Tests may start processes that keep the socket open after the JVM has gone.
    bool has_exited() const;
};

}  // namespace sbstlab::java
