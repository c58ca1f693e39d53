#include "java/dependencies.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

namespace sbstlab::java {
namespace {

using Signature = std::pair<std::string_view, std::string_view>;
using Numbers = std::vector<std::uint32_t>;

/// Finds members as the JVM does, among the project's classes.
class Hierarchy {
public:
    explicit Hierarchy(const Classes& classes)
        : classes_(classes), members_(classes.size()), visited_(classes.size()) {
        std::uint32_t feature = 0;
        for (std::uint32_t id = 0; id < classes.size(); ++id) {
            ids_[classes[id].name] = id;
            for (const std::string_view parent : classes[id].parents)
                children_[parent].push_back(id);
            for (const Member& member : classes[id].members) {
                members_[id][{member.name, member.descriptor}] = feature++;
                overridable_.push_back(member.can_be_overridden());
            }
        }
    }

    /// Superclasses come before interfaces.
    std::optional<std::uint32_t> resolve(std::string_view owner, const Signature& signature) {
        ++visit_;
        std::vector<std::string_view> open{owner};
        for (std::size_t next = 0; next < open.size(); ++next) {
            for (auto id = ids_.find(open[next]); id != ids_.end() && first_visit(id->second);) {
                const auto& members = members_[id->second];
                if (const auto found = members.find(signature); found != members.end())
                    return found->second;
                const auto& parents = classes_[id->second].parents;
                if (parents.empty()) break;
                open.insert(open.end(), parents.begin() + 1, parents.end());
                id = ids_.find(parents[0]);
            }
        }
        return std::nullopt;
    }

    /// What the subclasses of a call's owner run for it. A call on a type of the JDK, such as
    /// Object or Runnable, would link everything to everything, and so has none.
    const Numbers& overriders(const Use& use) {
        const Signature signature{use.name, use.descriptor};
        const auto [known, fresh] = overriders_.try_emplace({use.owner, signature});
        if (!fresh || !ids_.contains(use.owner)) return known->second;
        const auto declared = resolve(use.owner, signature);
        if (declared && !overridable_[*declared]) return known->second;
        for (const std::uint32_t id : subtypes(use.owner)) {
            const auto target = resolve(classes_[id].name, signature);
            if (target && overridable_[*target]) known->second.push_back(*target);
        }
        return known->second;
    }

    /// Whether any ancestor but Object lies outside the project.
    bool has_foreign_ancestor(const ClassFile& file) {
        ++visit_;
        std::vector<std::string_view> open = file.parents;
        for (std::size_t next = 0; next < open.size(); ++next) {
            const auto id = ids_.find(open[next]);
            if (id == ids_.end() && open[next] != "java/lang/Object") return true;
            if (id != ids_.end() && first_visit(id->second))
                std::ranges::copy(classes_[id->second].parents, std::back_inserter(open));
        }
        return false;
    }

private:
    bool first_visit(std::uint32_t id) { return std::exchange(visited_[id], visit_) != visit_; }

    Numbers subtypes(std::string_view owner) {
        ++visit_;
        Numbers found{ids_.at(owner)};
        for (std::size_t next = 0; next < found.size(); ++next) {
            for (const std::uint32_t child : children_[classes_[found[next]].name]) {
                if (first_visit(child)) found.push_back(child);
            }
        }
        return found;
    }

    const Classes& classes_;
    std::unordered_map<std::string_view, std::uint32_t> ids_;
    std::unordered_map<std::string_view, Numbers> children_;
    std::vector<std::map<Signature, std::uint32_t>> members_;
    std::vector<bool> overridable_;
    std::map<std::pair<std::string_view, Signature>, Numbers> overriders_;
    std::vector<std::size_t> visited_;
    std::size_t visit_ = 0;
};

Numbers targets_of(const Member& member, Hierarchy& hierarchy, bool virtual_dispatch) {
    Numbers targets;
    for (const Use& use : member.uses) {
        if (const auto target = hierarchy.resolve(use.owner, {use.name, use.descriptor}))
            targets.push_back(*target);
        if (virtual_dispatch && use.dispatched) {
            const Numbers& others = hierarchy.overriders(use);
            targets.insert(targets.end(), others.begin(), others.end());
        }
    }
    suites::sort_unique(targets);
    return targets;
}

using MemberPrint = std::pair<Signature, Digest>;

MemberPrint print_of(const Member& member) {
    return {{member.is_lambda() ? "" : member.name, member.descriptor}, member.fingerprint};
}

std::set<MemberPrint> prints_of(const ClassFile& file) {
    std::set<MemberPrint> prints;
    for (const Member& member : file.members) prints.insert(print_of(member));
    return prints;
}

/// The methods that a call may now reach instead of a parent's, or no longer.
std::set<Signature> overriding_methods(const ClassFile& file, Hierarchy& hierarchy) {
    static const std::set<std::string_view> of_object{"equals", "hashCode", "toString", "clone"};
    std::set<Signature> found;
    for (const Member& member : file.members) {
        if (member.is_field() || !member.can_be_overridden() || member.name == "<init>") continue;
        const Signature signature{member.name, member.descriptor};
        const auto declares = [&](auto parent) {
            return hierarchy.resolve(parent, signature).has_value();
        };
        if (of_object.contains(member.name) || std::ranges::any_of(file.parents, declares))
            found.insert(signature);
    }
    return found;
}

/// Whether a method is gone that ran without a call in the project, so that no caller has changed:
/// the static initialiser, or one that may have overridden a library's.
bool has_lost_uncalled_method(const ClassFile& old, const ClassFile& file, Hierarchy& before) {
    std::set<Signature> kept;
    for (const Member& member : file.members) kept.emplace(member.name, member.descriptor);
    return std::ranges::any_of(old.members, [&](const Member& member) {
        if (member.is_field() || kept.contains({member.name, member.descriptor})) return false;
        return member.name == "<clinit>" ||
               (member.name != "<init>" && member.can_be_overridden() &&
                before.has_foreign_ancestor(old));
    });
}

}  // namespace

suites::Network network_of(const Classes& classes, bool virtual_dispatch) {
    suites::Network network{"class"};
    Hierarchy hierarchy(classes);
    for (std::uint32_t id = 0; id < classes.size(); ++id) {
        network.nodes.push_back({id, std::string(classes[id].name)});
        for (const Member& member : classes[id].members) {
            const auto feature = static_cast<std::uint32_t>(network.features.size());
            network.features.push_back({feature, id, member.is_field(), member.full_name()});
            for (const std::uint32_t target : targets_of(member, hierarchy, virtual_dispatch)) {
                if (target != feature) network.edges.emplace_back(feature, target);
            }
        }
    }
    return network;
}

Changes changes_between(const Classes& previous, const Classes& current) {
    Changes changes;
    Hierarchy before(previous);
    Hierarchy now(current);
    std::uint32_t feature = 0;
    for (std::uint32_t id = 0; id < current.size(); ++id) {
        const ClassFile& file = current[id];
        const ClassFile* const old = find_class(previous, file.name);
        const auto old_prints = old != nullptr ? prints_of(*old) : std::set<MemberPrint>();
        const bool whole = old == nullptr || old->fingerprint != file.fingerprint ||
                           overriding_methods(*old, before) != overriding_methods(file, now) ||
                           has_lost_uncalled_method(*old, file, before);
        if (whole || old_prints != prints_of(file)) changes.classes.push_back(id);
        std::set<std::string_view> fields;
        for (const Member& member : file.members) {
            const bool differs = whole || !old_prints.contains(print_of(member));
            const auto of_changed_field = [&](const Use& use) {
                return use.owner == file.name && fields.contains(use.name);
            };
            if (member.is_field()) {
                if (differs) fields.insert(member.name);
            } else if (differs || std::ranges::any_of(member.uses, of_changed_field)) {
                changes.methods.push_back(feature);
            }
            ++feature;
        }
    }
    return changes;
}

}  // namespace sbstlab::java
