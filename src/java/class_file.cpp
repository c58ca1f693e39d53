#include "java/class_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "java/bytecode.hpp"

namespace sbstlab::java {
namespace {

constexpr std::uint32_t class_magic = 0xcafebabe;
constexpr int deepest_annotation = 50;
/// `final` changes no behaviour, and compilers differ in a class's `super` and a method's `strict`.
constexpr std::uint16_t idle_class_flags = 0x0030;
constexpr std::uint16_t idle_member_flags = 0x0810;

void add_element(Bytes& bytes, Constants& constants, Digest& digest, int depth);

/// Those of java.lang, such as Deprecated, speak only to the compiler.
void add_annotation(Bytes& bytes, Constants& constants, Digest& digest, int depth) {
    const std::uint16_t type = bytes.u2();
    Digest own = constants.digest(type);
    for (int left = bytes.u2(); left > 0; --left) {
        own.add(constants.digest(bytes.u2()));
        add_element(bytes, constants, own, depth + 1);
    }
    const std::string_view name = constants.text(type);
    if (name != "Ljava/lang/Deprecated;" && name != "Ljava/lang/FunctionalInterface;")
        digest.add(own);
}

void add_element(Bytes& bytes, Constants& constants, Digest& digest, int depth) {
    if (depth > deepest_annotation) throw Malformed{"its annotations are nested too deeply"};
    const std::uint8_t tag = bytes.u1();
    digest.add(tag);
    if (tag == '@') {
        add_annotation(bytes, constants, digest, depth + 1);
    } else if (tag == '[') {
        for (int left = bytes.u2(); left > 0; --left)
            add_element(bytes, constants, digest, depth + 1);
    } else {
        digest.add(constants.digest(bytes.u2()));
        if (tag == 'e') digest.add(constants.digest(bytes.u2()));
    }
}

/// Of the attributes other than code, those that a running program can feel.
void add_attributes(std::vector<Attribute> attributes, Constants& constants, Digest& digest) {
    std::ranges::stable_sort(attributes, {}, &Attribute::name);
    for (auto& [name, content] : attributes) {
        if (name == "ConstantValue") digest.add(constants.digest(content.u2()));
        if (name == "AnnotationDefault") add_element(content, constants, digest, 0);
        const bool of_parameters = name == "RuntimeVisibleParameterAnnotations";
        if (!of_parameters && name != "RuntimeVisibleAnnotations") continue;
        for (int lists = of_parameters ? content.u1() : 1; lists > 0; --lists) {
            if (of_parameters) digest.add(lists);
            for (int left = content.u2(); left > 0; --left)
                add_annotation(content, constants, digest, 0);
        }
    }
}

struct UnreadMember {
    Member member;
    std::vector<Attribute> attributes;
};

void list_members(Bytes& bytes, Constants& constants, std::vector<UnreadMember>& members) {
    for (int left = bytes.u2(); left > 0; --left) {
        Member member{bytes.u2(), constants.text(bytes.u2())};
        const std::uint16_t descriptor = bytes.u2();
        member.descriptor = constants.text(descriptor);
        member.fingerprint.add(member.access & ~idle_member_flags)
            .add(constants.digest(descriptor));
        members.push_back({std::move(member), read_attributes(bytes, constants)});
    }
}

/// A method stands for the lambdas in it, since their names say nothing.
void fold_in_lambdas(ClassFile& file) {
    std::map<std::string_view, std::size_t> lambdas;
    for (std::size_t i = 0; i < file.members.size(); ++i) {
        if (file.members[i].is_lambda()) lambdas[file.members[i].name] = i;
    }
    if (lambdas.empty()) return;
    // The compiler makes equal lambdas one, so each is folded once and may be used often.
    std::vector<bool> folded(file.members.size());
    const auto fold = [&](const auto& self, std::size_t i, int depth) -> void {
        if (folded[i] || depth > 200) return;
        folded[i] = true;
        for (const Use& use : file.members[i].uses) {
            const auto lambda = use.owner == file.name ? lambdas.find(use.name) : lambdas.end();
            if (lambda == lambdas.end()) continue;
            self(self, lambda->second, depth + 1);
            file.members[i].fingerprint.add(Digest(file.members[lambda->second].fingerprint));
        }
    };
    for (std::size_t i = 0; i < file.members.size(); ++i) fold(fold, i, 0);
}

void read_class(ClassFile& file) {
    Bytes bytes(*file.bytes);
    if (bytes.u4() != class_magic) throw Malformed{"it does not start as one"};
    bytes.take(4);  // The version.
    Constants constants(bytes);
    file.fingerprint.add(bytes.u2() & ~idle_class_flags);
    file.name = constants.class_name(bytes.u2());
    const auto add_parent = [&](std::uint16_t index) {
        file.parents.push_back(constants.class_name(index));
        file.fingerprint.add(constants.digest(index));
    };
    if (const std::uint16_t super = bytes.u2(); super != 0) add_parent(super);
    for (int left = bytes.u2(); left > 0; --left) add_parent(bytes.u2());
    std::vector<UnreadMember> members;
    list_members(bytes, constants, members);
    list_members(bytes, constants, members);
    // Code needs the bootstrap methods, which come after it.
    const auto attributes = read_attributes(bytes, constants);
    if (!bytes.rest().empty()) throw Malformed{"it has bytes after its end"};
    for (auto [name, content] : attributes) {
        if (name == "BootstrapMethods") constants.read_bootstrap_methods(content);
        if (name == "SourceFile") file.source_name = constants.text(content.u2());
    }
    add_attributes(attributes, constants, file.fingerprint);
    for (auto& [member, own] : members) {
        add_attributes(own, constants, member.fingerprint);
        for (const auto& [name, content] : own) {
            if (name == "Code") read_code(content, *file.bytes, constants, member);
        }
        file.members.push_back(std::move(member));
    }
    fold_in_lambdas(file);
}

}  // namespace

std::string Member::full_name() const {
    return std::string(name).append(is_field() ? "" : descriptor);
}

std::string ClassFile::source_path() const {
    const std::size_t folder = name.rfind('/') + 1;
    if (!source_name.empty()) return std::string(name.substr(0, folder)).append(source_name);
    return std::string(name.substr(0, name.find('$', folder))) + ".java";
}

ClassFile parse_class(std::string bytes, const std::string& file) {
    ClassFile parsed{std::make_shared<const std::string>(std::move(bytes))};
    try {
        read_class(parsed);
    } catch (const Malformed& malformed) {
        throw InputError({file}, "not a valid class file: " + malformed.reason);
    }
    return parsed;
}

}  // namespace sbstlab::java
