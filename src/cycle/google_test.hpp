#pragma once

#include "cycle/testbed.hpp"

namespace sbstlab::cycle {

/// A GoogleTest file that needs nothing of sbstlab. Its first lines say how to build it.
std::string write_google_test(const GeneratedSuite& suite, const Version& version,
                              const Manifest& manifest, const std::filesystem::path& file);

}  // namespace sbstlab::cycle
