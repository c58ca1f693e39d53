#include "search/real_evolution.hpp"

#include "generation/path_cost.hpp"

namespace sbstlab::generation {
namespace {

const Registration real_ga_method = register_generator<OnPaths<RealGaOptions>>(
    {"real-ga", real_ga_summary, real_ga_citation, __FILE__}, cover_paths<minimise_by_ga>);

}  // namespace
}  // namespace sbstlab::generation
