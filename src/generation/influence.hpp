#pragma once

#include <vector>

#include "generation/reuse.hpp"

namespace sbstlab::generation {

/// Readings of Qian et al.'s Equations 4 to 6.
struct InfluenceOptions {
    enum class Fmr { product, sum, squared };
    enum class Sign { plus, complement };

    std::vector<double> weights{0.30, 0.35, 0.35};
    Fmr fmr = Fmr::product;
    Sign fmr_sign = Sign::plus;

    double ftr_weight() const { return weights[2]; }

    void declare(Declaration& d) {
        d.weights("weights", weights, {"fc", "fmr", "ftr"},
                  "Of criticality, modification rate and traversal rate");
        d.choice("fmr", fmr, {"product", "sum", "squared"},
                 "FMR is λ·HF·FRD/NF, λ·(HF+FRD)/NF or λ·HF·FRD/NF²");
        d.choice("fmr_sign", fmr_sign, {"plus", "complement"},
                 "Influence grows with FMR, or with 1 - min(FMR, 1)");
    }
};

/// The parts of a function's influence that no input changes.
struct FunctionInfluence {
    double fcr = 0;
    double level = 0;
    double fc = 0;
    int frd = 0;
    double fmr = 0;
    /// FI where FTR is 0.
    double fixed = 0;
};

std::vector<FunctionInfluence> function_influences(const std::vector<FunctionCalls>& calls,
                                                   Level level,
                                                   const std::vector<std::vector<int>>& graph,
                                                   const Changes& changes,
                                                   const InfluenceOptions& options);

}  // namespace sbstlab::generation
