#include "search/iaga.hpp"

#include "generation/path_cost.hpp"

namespace sbstlab::generation {
namespace {

const Registration iaga_method = register_generator<OnPaths<IagaOptions>>(
    {"iaga", iaga_summary, iaga_citation, __FILE__}, cover_paths<minimise_by_iaga>);

}  // namespace
}  // namespace sbstlab::generation
