#include "search/real_evolution.hpp"

#include "optimization/optimizer.hpp"

namespace sbstlab::optimization {
namespace {

const Registration ga_optimizer =
    register_optimizer({"ga", real_ga_summary, real_ga_citation, __FILE__}, minimise_by_ga);

}  // namespace
}  // namespace sbstlab::optimization
