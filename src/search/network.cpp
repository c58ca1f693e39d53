#include "search/network.hpp"

#include <algorithm>
#include <cmath>

#include "search/lanes.hpp"

namespace sbstlab {
namespace {

/// Rows are taken four at a time for all units, so that each is fetched from memory once.
constexpr std::size_t rows_at_once = 4;

/// A unit has a weight for each of `count` rows and then a bias. Gives each unit's sums.
SBSTLAB_VECTORISED void weigh_rows(const SampleRows& rows, std::size_t count, const double* weights,
                                   std::size_t units, double* __restrict all_sums) {
    const std::size_t size = rows.samples;
    for (std::size_t row = 0; row == 0 || row < count; row += rows_at_once) {
        const double* const x = rows[row];
        for (std::size_t unit = 0; unit < units; ++unit) {
            const double* const w = weights + unit * (count + 1) + row;
            double* const sums = all_sums + unit * size;
            if (row == 0) std::fill_n(sums, size, w[count]);
            if (row + rows_at_once > count) {
                for (std::size_t k = 0; row + k < count; ++k) {
                    for (std::size_t i = 0; i < size; ++i) sums[i] += w[k] * x[k * size + i];
                }
                continue;
            }
            for (std::size_t i = 0; i < size; ++i) {
                sums[i] += (w[0] * x[i] + w[1] * x[size + i]) +
                           (w[2] * x[2 * size + i] + w[3] * x[3 * size + i]);
            }
        }
    }
}

/// The dot products of some rows with the errors of some units, with all sums in registers.
template <std::size_t Units>
SBSTLAB_INLINE inline void blame_block(const double* rows, const double* errors, std::size_t size,
                                       double* gradient, std::size_t weights_of_unit) {
    constexpr std::size_t products = Units * rows_at_once;
    Lanes sums[products]{};
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < products; ++i)
            sums[i] += at(errors + i / rows_at_once * size) * at(rows + i % rows_at_once * size);
    });
#pragma GCC unroll 8
    for (std::size_t i = 0; i < products; ++i)
        gradient[i / rows_at_once * weights_of_unit + i % rows_at_once] = total(sums[i]);
}

/// The gradient for the weights of weigh_rows, given that for its sums.
SBSTLAB_CLONED void blame_rows(const SampleRows& rows, std::size_t count, const double* all_errors,
                               std::size_t units, double* gradient) {
    const std::size_t size = rows.samples;
    std::size_t row = 0;
    for (; row + rows_at_once <= count; row += rows_at_once) {
        for (std::size_t unit = 0; unit < units; unit += 2) {
            const double* const errors = all_errors + unit * size;
            double* const own = gradient + unit * (count + 1) + row;
            unit + 1 < units ? blame_block<2>(rows[row], errors, size, own, count + 1)
                             : blame_block<1>(rows[row], errors, size, own, count + 1);
        }
    }
    for (std::size_t unit = 0; unit < units; ++unit) {
        const double* const errors = all_errors + unit * size;
        double* const own = gradient + unit * (count + 1);
        for (std::size_t i = row; i < count; ++i) own[i] = dot(errors, rows[i], size);
        own[count] = sum_of(size, [&](Chunk at) SBSTLAB_INLINE { return at(errors); });
    }
}

/// Lambert's continued fraction, which is within 0.0001 of tanh until it reaches 1 at 4.97.
SBSTLAB_VECTORISED void apply_tanh(std::span<double> sums) {
    constexpr double reach = 4.97;
    for (double& sum : sums) {
        const double x = 0.5 * (std::abs(sum + reach) - std::abs(sum - reach));
        const double s = x * x;
        sum = x * (135135 + s * (17325 + s * (378 + s))) /
              (135135 + s * (62370 + s * (3150 + s * 28)));
    }
}

/// Turns a unit's activity into the gradient for its sum.
SBSTLAB_VECTORISED void pass_back(double* activity, double weight, std::span<const double> errors) {
    for (std::size_t i = 0; i < errors.size(); ++i)
        activity[i] = weight * errors[i] * (1 - activity[i] * activity[i]);
}

/// A step grows while its gradient keeps its sign, and shrinks, with a pause, when that turns.
SBSTLAB_VECTORISED void step_weights(std::span<const double> gradient, double* __restrict steps,
                                     double* __restrict directions, double* __restrict weights) {
    for (std::size_t i = 0; i < gradient.size(); ++i) {
        const double direction = (gradient[i] < 0 ? 1.0 : 0.0) - (gradient[i] > 0 ? 1.0 : 0.0);
        const double agreement = direction * directions[i];
        const double grown = steps[i] * (agreement < 0 ? 0.5 : agreement > 0 ? 1.2 : 1.0);
        steps[i] = std::min(std::max(grown, 1e-9), 1.0);
        directions[i] = agreement < 0 ? 0.0 : direction;
        weights[i] += directions[i] * steps[i];
    }
}

}  // namespace

Network::Network(std::size_t inputs, std::size_t hidden, Random& random)
    : inputs_(inputs),
      hidden_(hidden),
      weights_(first_weight(hidden) + hidden + 1),
      gradient_(weights_.size()) {
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const std::size_t sources = i < first_weight(hidden) ? inputs + 1 : hidden + 1;
        weights_[i] = (2 * random.unit() - 1) / std::sqrt(sources);
    }
}

std::span<const double> Network::predict(const SampleRows& inputs) {
    activity_.resize(hidden_, inputs.samples);
    outputs_.resize(inputs.samples);
    weigh_rows(inputs, inputs_, weights_.data(), hidden_, activity_[0]);
    apply_tanh(activity_.cells);
    weigh_rows(activity_, hidden_, &weights_[first_weight(hidden_)], 1, outputs_.data());
    return outputs_;
}

void Network::find_gradient(const SampleRows& inputs, std::span<const double> wanted) {
    predict(inputs);
    std::vector<double>& errors = outputs_;
    std::ranges::transform(outputs_, wanted, errors.begin(), std::minus());
    blame_rows(activity_, hidden_, errors.data(), 1, &gradient_[first_weight(hidden_)]);
    for (std::size_t unit = 0; unit < hidden_; ++unit) {
        pass_back(activity_[unit], weights_[first_weight(hidden_) + unit], errors);
    }
    blame_rows(inputs, inputs_, activity_[0], hidden_, gradient_.data());
}

void Network::train(const SampleRows& inputs, std::span<const double> wanted, std::int64_t epochs) {
    // Many inputs that all step the same way would saturate a unit at once.
    std::vector steps(weights_.size(), 0.1 / std::sqrt(inputs_ + 1));
    std::vector<double> directions(weights_.size());
    for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
        find_gradient(inputs, wanted);
        step_weights(gradient_, steps.data(), directions.data(), weights_.data());
    }
}

}  // namespace sbstlab
