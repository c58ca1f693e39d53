#include "search/iag_abc.hpp"

#include "optimization/optimizer.hpp"

namespace sbstlab::optimization {
namespace {

const Registration iag_abc_optimizer = register_optimizer(
    {"iag-abc", iag_abc_summary, iag_abc_citation, __FILE__}, minimise_by_iag_abc);

}  // namespace
}  // namespace sbstlab::optimization
