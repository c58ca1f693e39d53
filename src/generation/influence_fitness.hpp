#pragma once

#include <array>
#include <span>
#include <vector>

#include "generation/influence.hpp"

namespace sbstlab::generation {

/// The paper defines the influence of a function; these readings make it the fitness of an input.
struct InfluenceFitnessOptions {
    enum class Ftr { path, function };
    enum class Aggregate { sum, mean, target };

    InfluenceOptions influence;
    Ftr ftr = Ftr::path;
    Aggregate aggregate = Aggregate::sum;

    void declare(Declaration& d) {
        influence.declare(d);
        d.choice("ftr", ftr, {"path", "function"},
                 "FTR is the share taken of the way to the target, or of the function's keywords");
        d.choice("aggregate", aggregate, {"sum", "mean", "target"},
                 "Fitness is FI over the functions entered, or that of the target's function");
    }
};

/// FI is linear in the feature bits of an execution, so it is looked up a byte at a time.
class InfluenceFitness {
public:
    InfluenceFitness(const Description& description, std::vector<FunctionInfluence> influences,
                     const InfluenceFitnessOptions& options);

    /// `fitness` holds the matched shares of the way to a target in `target_function`.
    void score(std::span<const std::uint64_t> features, int target_function,
               std::span<double> fitness);

private:
    struct Sum {
        double influence = 0;
        double functions = 0;
    };
    struct ByteTable {
        std::size_t byte = 0;
        std::array<Sum, 256> sums;
    };

    void tabulate(int only_function);

    const Description& description_;
    std::vector<FunctionInfluence> influences_;
    const InfluenceFitnessOptions& options_;
    std::size_t feature_bytes_;
    std::vector<ByteTable> tables_;
    int tabulated_for_ = -2;
    std::vector<Sum> sums_;
};

}  // namespace sbstlab::generation
