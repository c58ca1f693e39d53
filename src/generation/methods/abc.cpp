#include "search/bee_colony.hpp"

#include "generation/path_cost.hpp"

namespace sbstlab::generation {
namespace {

const Registration abc_method = register_generator<OnPaths<AbcOptions>>(
    {"abc", abc_summary, abc_citation, __FILE__}, cover_paths<minimise_by_abc>);

}  // namespace
}  // namespace sbstlab::generation
