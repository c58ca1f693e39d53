#include "java/initialisers.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace sbstlab::java {
namespace {

using Names = std::vector<std::string_view>;

void add_owners_of_fields(const Member& member, Names& owners) {
    for (const Use& use : member.uses) {
        if (!use.descriptor.starts_with('(')) owners.push_back(use.owner);
    }
}

/// The code of tests has no probes, so what a test may run of it is read from its calls.
class TestCode {
public:
    /// `test_methods` run only when they are the test, or are called.
    TestCode(const Classes& classes, const std::set<std::string_view>& test_methods)
        : classes_(classes), test_methods_(test_methods) {}

    Names owners_of_fields(std::string_view test_class, std::string_view method) && {
        const std::string name = boost::replace_all_copy(std::string(test_class), ".", "/");
        open_.emplace_back(name, method);
        for (std::size_t end = name.size(); end != name.npos && end > 0;
             end = name.rfind('$', end - 1)) {
            open_.emplace_back(std::string_view(name).substr(0, end), any_method);
        }
        while (!open_.empty()) {
            const Call call = open_.back();
            open_.pop_back();
            const ClassFile* const file = find_class(classes_, call.first);
            if (file != nullptr && seen_.insert(call).second) follow(*file, call.second);
        }
        return std::move(owners_);
    }

private:
    using Call = std::pair<std::string_view, std::string_view>;
    /// JUnit, or the project, may call any method of an object that it is given.
    static constexpr std::string_view any_method = "<init>";

    void follow(const ClassFile& file, std::string_view method) {
        for (const std::string_view parent : file.parents) open_.emplace_back(parent, method);
        for (const Member& member : file.members) {
            const bool open_to_all = !member.is_lambda() && !test_methods_.contains(member.name);
            if (member.name != method && member.name != "<clinit>" &&
                !(method == any_method && open_to_all)) {
                continue;
            }
            add_owners_of_fields(member, owners_);
            for (const Use& use : member.uses) open_.emplace_back(use.owner, use.name);
        }
    }

    const Classes& classes_;
    const std::set<std::string_view>& test_methods_;
    std::vector<Call> open_;
    std::set<Call> seen_;
    Names owners_;
};

void add_initialisers(const Initialisers& initialisers, const Classes& project,
                      const std::vector<std::uint32_t>& firsts, Names used, Covered& covered) {
    const auto use_methods = [&](const Covered& run) {
        for (const std::uint32_t method : run.methods) {
            const std::uint32_t owner = owner_of(firsts, method);
            used.push_back(project.at(owner).name);
            add_owners_of_fields(project[owner].members[method - firsts[owner]], used);
        }
    };
    use_methods(covered);
    Covered added;
    for (std::set<std::string_view> seen; !used.empty();) {
        const std::string_view name = used.back();
        used.pop_back();
        const ClassFile* const file =
            seen.insert(name).second ? find_class(project, name) : nullptr;
        if (file == nullptr) continue;
        std::ranges::copy(file->parents, std::back_inserter(used));
        const auto run = initialisers.find(file - project.data());
        if (run == initialisers.end()) continue;
        use_methods(run->second);
        std::ranges::copy(run->second.methods, std::back_inserter(added.methods));
        std::ranges::copy(run->second.lines, std::back_inserter(added.lines));
    }
    covered.add(added);
}

}  // namespace

void share_initialisers(const Initialisers& initialisers, const Classes& project,
                        const Classes& test_code, TestResults& results) {
    if (initialisers.empty()) return;
    const auto firsts = first_features(project);
    const auto method_of = [](std::string_view test) { return test.substr(test.find('#') + 1); };
    std::set<std::string_view> test_methods;
    for (const auto& [test, result] : results) test_methods.insert(method_of(test));
    for (auto& [test, result] : results) {
        Names used = TestCode(test_code, test_methods)
                         .owners_of_fields(test.substr(0, test.find('#')), method_of(test));
        add_initialisers(initialisers, project, firsts, std::move(used), result.covered);
    }
}

}  // namespace sbstlab::java
