#include "search/bacteria.hpp"

#include "optimization/optimizer.hpp"

namespace sbstlab::optimization {
namespace {

const Registration bacterial_foraging_optimizer = register_optimizer(
    {"bacterial-foraging", bacteria_summary, bacteria_citation, __FILE__}, minimise_by_bacteria);

}  // namespace
}  // namespace sbstlab::optimization
