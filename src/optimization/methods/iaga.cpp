#include "search/iaga.hpp"

#include "optimization/optimizer.hpp"

namespace sbstlab::optimization {
namespace {

const Registration iaga_optimizer =
    register_optimizer({"iaga", iaga_summary, iaga_citation, __FILE__}, minimise_by_iaga);

}  // namespace
}  // namespace sbstlab::optimization
