#include "generation/hybrid/rarity.hpp"

namespace sbstlab::generation {
namespace {

constexpr int rivals_in_rarity = 16;
/// An input whose mutants all lose its outcome would otherwise stay the rarest.
constexpr std::int64_t charge_for_a_draw = 4;

}  // namespace

void Rarities::absorb(const SharedSample& sample, std::span<const sbst_visit> visits) {
    for (const sbst_visit& visit : visits) {
        for (const std::uint32_t outcome : {0, 1}) {
            if (visit.taken[outcome] == 0) continue;
            Step& step = steps_[2 * visit.fork + outcome];
            if (step.executions++ == 0) taken_.push_back(2 * visit.fork + outcome);
            step.latest = sample;
        }
    }
}

SharedSample Rarities::draw(Random& random) {
    const auto draw_step = [&] { return &steps_[taken_[random.below(taken_.size())]]; };
    Step* rarest = draw_step();
    for (int round = 1; round < rivals_in_rarity; ++round) {
        Step* const rival = draw_step();
        if (rival->executions < rarest->executions) rarest = rival;
    }
    rarest->executions += charge_for_a_draw;
    return rarest->latest;
}

}  // namespace sbstlab::generation
