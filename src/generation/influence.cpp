#include "generation/influence.hpp"

#include <algorithm>

namespace sbstlab::generation {
namespace {

/// Equations 3 and 4.
double modification_rate(const Changes& changes, Change change, double frd,
                         InfluenceOptions::Fmr reading) {
    if (change == Change::similar) return 0;
    const auto count = [&](Change kind) {
        return static_cast<double>(std::ranges::count(changes.changes, kind));
    };
    const double hf = count(Change::modified) + static_cast<double>(changes.deleted.size());
    const auto nf = static_cast<double>(changes.changes.size());
    const double lambda = count(change) / (hf + count(Change::added));
    if (reading == InfluenceOptions::Fmr::sum) return lambda * (hf + frd) / nf;
    return lambda * hf * frd / (reading == InfluenceOptions::Fmr::product ? nf : nf * nf);
}

}  // namespace

std::vector<FunctionInfluence> function_influences(const std::vector<FunctionCalls>& calls,
                                                   Level level,
                                                   const std::vector<std::vector<int>>& graph,
                                                   const Changes& changes,
                                                   const InfluenceOptions& options) {
    double all_calls = 0;
    for (const FunctionCalls& function : calls) all_calls += function.count;
    const std::vector<int> degrees = relevance_degrees(graph);
    std::vector<FunctionInfluence> influences(calls.size());
    for (std::size_t i = 0; i < calls.size(); ++i) {
        FunctionInfluence& influence = influences[i];
        if (calls[i].count > 0) {
            influence.fcr = calls[i].count / all_calls;  // Equation 1
            influence.level = calls[i].level(level);
            influence.fc = influence.fcr / influence.level;  // Equation 2
        }
        influence.frd = degrees[i];
        influence.fmr = modification_rate(changes, changes.changes[i], influence.frd, options.fmr);
        const double signed_fmr = options.fmr_sign == InfluenceOptions::Sign::plus
                                      ? influence.fmr
                                      : 1 - std::min(influence.fmr, 1.0);
        influence.fixed =
            options.weights[0] * influence.fc + options.weights[1] * signed_fmr;  // Equation 6
    }
    return influences;
}

}  // namespace sbstlab::generation
