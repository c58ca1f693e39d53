#pragma once

#include <array>
#include <string>

#include "instrument/description.hpp"
#include "program/manifest.hpp"

namespace sbstlab {

/// What a subject observes. The detailed variant adds keywords, traces and surveys. A large subject
/// has it in both places.
enum class Variant { lean, detailed };

/// One version of a subject, ready to load.
struct Built {
    /// Of everything that went into it.
    std::string digest;
    Description description;
    /// A shared library for each variant.
    std::array<std::string, 2> libraries;

    static Built load(const std::filesystem::path& folder);
    void save(const std::filesystem::path& folder) const;
};

/// Compiles one version of a subject. Both steps are cached by content, so only the first process
/// to need them runs the compiler.
class Builder {
public:
    Builder(const Manifest& manifest, const Manifest::Code& code, const Environment& environment);

    /// What is known before there is a driver.
    const Description& outline() const { return outline_; }
    /// `request` holds the driver, the path table and the constants.
    Built build(InstrumentRequest request) const;

private:
    Digest content_digest(const std::vector<std::string>& files) const;
    void describe(const std::filesystem::path& file_list);
    Description instrument(InstrumentRequest request, const std::filesystem::path& scratch) const;
    std::string link(const std::filesystem::path& bitcode, const Description& description) const;
    void require_unchanged(const std::vector<std::string>& files, const Digest& before) const;

    const Manifest& manifest_;
    const Manifest::Code& code_;
    std::filesystem::path tools_;
    std::filesystem::path cache_;
    InstrumentRequest basis_;
    Description outline_;
    Digest content_;
};

}  // namespace sbstlab
