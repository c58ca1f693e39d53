#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/digest.hpp"

namespace sbstlab::java {

/// A method or field that code names. Class names have slashes, as in the class file.
struct Use {
    std::string_view owner;
    std::string_view name;
    std::string_view descriptor;
    /// A call whose target depends on the receiver.
    bool dispatched = false;
};

struct Instruction {
    /// In the file.
    std::uint32_t offset = 0;
    /// 0 where it is not known.
    std::uint16_t line = 0;
    std::uint8_t opcode = 0;
};

struct Member {
    std::uint16_t access = 0;
    std::string_view name;
    std::string_view descriptor;
    std::vector<Use> uses;
    std::vector<Instruction> code;
    /// Of all that decides its behaviour. Debug data, the order of constants and the numbers of
    /// lambdas are left out.
    Digest fingerprint;

    bool is_field() const { return !descriptor.starts_with('('); }
    bool is_synthetic() const { return (access & 0x1000) != 0; }
    bool is_lambda() const { return is_synthetic() && name.starts_with("lambda$"); }
    /// Neither private nor static.
    bool can_be_overridden() const { return (access & 0x000a) == 0; }
    /// A method's includes its descriptor.
    std::string full_name() const;
};

/// Its views point into `bytes`.
struct ClassFile {
    std::shared_ptr<const std::string> bytes;
    std::string_view name;
    /// Its superclass, then its interfaces.
    std::vector<std::string_view> parents;
    std::string_view source_name;
    /// The fields, then the methods, in the order of the file.
    std::vector<Member> members;
    /// Of the class without its members.
    Digest fingerprint;

    /// Below the source root.
    std::string source_path() const;
};

/// Reads the format of chapter 4 of the JVM specification. Throws an InputError that names `file`.
ClassFile parse_class(std::string bytes, const std::string& file);

}  // namespace sbstlab::java
