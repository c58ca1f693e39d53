#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "instrument/description.hpp"

namespace sbstlab {

enum class Change { similar, modified, added };

/// How the functions of two versions correspond (Qian et al., Algorithm 3).
struct Changes {
    /// Per new function.
    std::vector<Change> changes;
    /// Per new function: the old one that it corresponds to, or -1.
    std::vector<int> old_functions;
    std::vector<int> deleted;

    /// For a subject with one version.
    static Changes none(std::size_t functions);
};

/// Functions correspond by name, and are similar if their keywords are the same and `also_alike`
/// holds for the old and the new one. A new name on the same keywords is a modification.
Changes compare_functions(const std::vector<Function>& before, const std::vector<Function>& after,
                          const std::function<bool(int, int)>& also_alike);

/// Per function of `now`: the one of `before` with its name and, where several have that name, with
/// its file's name; or -1.
std::vector<int> counterparts(const Description& now, const Description& before);

/// Per function of `now`: whether it is new or compiles to other code.
std::vector<bool> changed_functions(const Description& now, const Description& before);

/// Per function, those that it calls directly.
std::vector<std::vector<int>> call_graph(const std::vector<Function>& functions);

/// FRD: per function, how many others it can reach.
std::vector<int> relevance_degrees(const std::vector<std::vector<int>>& graph);

/// Changed lines over old lines, blank ones aside. A replaced line counts once.
double change_rate(const std::filesystem::path& folder,
                   const std::vector<std::string>& files_before,
                   const std::vector<std::string>& files_after);

struct DescribedSources {
    const std::filesystem::path& folder;
    const Description& description;
};

/// The same for whole programs, over the files that define their functions, name by name.
double change_rate_by_file(const DescribedSources& before, const DescribedSources& after);

}  // namespace sbstlab
