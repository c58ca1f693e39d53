#include "search/bee_colony.hpp"

#include "optimization/optimizer.hpp"

namespace sbstlab::optimization {
namespace {

const Registration abc_optimizer =
    register_optimizer({"abc", abc_summary, abc_citation, __FILE__}, minimise_by_abc);

}  // namespace
}  // namespace sbstlab::optimization
