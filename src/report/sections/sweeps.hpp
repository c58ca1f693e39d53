#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/data/lineup.hpp"
#include "report/output/document.hpp"

/// What the parts of the sensitivity sections share.
namespace sbstlab::report {

/// One line of an analysis of variance.
struct Term {
    enum class Kind { whole, factor, component, trade, interaction };

    std::string name;
    Kind kind = Kind::whole;
    stats::Effect effect;
    double adjusted_p = stats::undefined;
    /// The highest mean of a level less the lowest.
    double spread = stats::undefined;
    /// The change when a weight gains 0.1: from all others, or in a trade from one other.
    stats::Estimate trend;
    /// The weights that a component or a trade is about.
    Factors weights;

    /// There is a difference, and only the number of seeds keeps it from counting.
    bool lacks_seeds(double alpha) const { return effect.unanimous && !(adjusted_p <= alpha); }
};

/// One metric over one sweep.
struct Response {
    const Sweep* sweep = nullptr;
    const Metric* metric = nullptr;
    /// A capped run stands at its own cap.
    stats::Outcomes outcomes;
    bool capped = false;
    bool mostly_capped = false;
    /// Of the report's metrics, the one to show and draw for this sweep.
    bool leading = false;
    /// As the tests see them: capped runs as in Sweep::outcomes, and a count by its logarithm.
    stats::Outcomes tested;
    /// The first is of all settings together.
    std::vector<Term> terms;

    /// "triangle", or "triangle (within noise)".
    std::string title(double alpha) const;
};

/// For the sweeps of one label: by sweep, then by metric, with p adjusted within each metric.
std::vector<Response> analyse_sweeps(const Inquiry& inquiry, std::span<const Sweep> sweeps);

/// A factor's levels by their values if those are numbers, else in the spec's order.
std::vector<std::size_t> sorted_levels(const SweptFactor& factor);

/// Ternary plots, main effects and heat maps of the leading responses.
void add_sweep_figures(const std::vector<Response>& responses, const Inquiry& inquiry,
                       Section& section);

/// Indices from a Latin hypercube or Sobol design.
void add_indices(const Inquiry& inquiry, const SampledDesign& design, std::span<const Sweep> sweeps,
                 const std::vector<Response>& responses, Section& section);

/// For a p that was adjusted, of an effect on the outcome.
Cell influence_cell(double adjusted_p, bool absent, double alpha);

}  // namespace sbstlab::report
