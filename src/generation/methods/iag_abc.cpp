#include "search/iag_abc.hpp"

#include "generation/path_cost.hpp"

namespace sbstlab::generation {
namespace {

/// Each target has both phases, so the first is kept shorter than the patience.
struct IagAbcOnPaths : OnPaths<IagAbcOptions> {
    IagAbcOnPaths() { algorithm.genetic_generations = usual_patience / 2; }
};

const Registration iag_abc_method = register_generator<IagAbcOnPaths>(
    {"iag-abc", iag_abc_summary, iag_abc_citation, __FILE__}, cover_paths<minimise_by_iag_abc>);

}  // namespace
}  // namespace sbstlab::generation
