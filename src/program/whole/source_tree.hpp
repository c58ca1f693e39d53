#pragma once

#include <filesystem>
#include <map>

#include "program/whole/program_manifest.hpp"

namespace sbstlab {

/// The files of one version of a program, before it is built.
class SourceTree {
public:
    /// `code` and `environment` outlive this.
    SourceTree(const ProgramCode& code, const Environment& environment);

    Digest digest() const;
    /// Fills an empty folder, and applies the patches and edits there.
    void lay_out(const std::filesystem::path& folder) const;

private:
    void list(const std::filesystem::path& folder);
    bool is_passed_over(const std::filesystem::directory_entry& entry) const;

    const ProgramCode& code_;
    const Environment& environment_;
    /// Where each file or link of the folders lies, by its name in the tree.
    std::map<std::filesystem::path, std::filesystem::path> files_;
    std::uintmax_t bytes_ = 0;
};

}  // namespace sbstlab
