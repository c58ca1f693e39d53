#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "store/source.hpp"

namespace sbstlab {

/// The runs that results.h5 holds for one plan.
struct ResultsPart {
    SharedPlan plan;
    std::unique_ptr<RunSource> runs;
};

/// `/runs` first, then the superseded parts. Throws an InputError on a damaged file.
std::vector<ResultsPart> open_results(const std::filesystem::path& path);

}  // namespace sbstlab
