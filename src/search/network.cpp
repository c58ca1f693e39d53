#include "search/network.hpp"

#include <algorithm>
#include <cmath>

#include "search/portable_math.hpp"

namespace sbstlab {
namespace {

/// Four rows at a time, so that each load of a sum or an error serves four products.
constexpr std::size_t rows_at_once = 4;

/// sums = the weighted rows, plus the bias that follows their weights.
SBSTLAB_CLONED void weigh_rows(const SampleRows& rows, std::size_t count, const double* weights,
                               double* sums) {
    const std::size_t size = rows.samples;
    std::fill_n(sums, size, weights[count]);
    std::size_t row = 0;
    for (; row + rows_at_once <= count; row += rows_at_once) {
        const double* const x = rows[row];
        const std::array w{weights[row], weights[row + 1], weights[row + 2], weights[row + 3]};
        for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
            at.store(sums, at(sums) + ((w[0] * at(x) + w[1] * at(x + size)) +
                                       (w[2] * at(x + 2 * size) + w[3] * at(x + 3 * size))));
        });
    }
    for (; row < count; ++row) add_scaled(sums, weights[row], rows[row], size);
}

/// The gradient for the weights and the bias of weigh_rows, given that for its sums.
SBSTLAB_CLONED void blame_rows(const SampleRows& rows, std::size_t count, const double* errors,
                               double* gradient) {
    const std::size_t size = rows.samples;
    std::size_t row = 0;
    for (; row + rows_at_once <= count; row += rows_at_once) {
        const double* const x = rows[row];
        Lanes sums[rows_at_once]{};
        for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < rows_at_once; ++i) sums[i] += at(errors) * at(x + i * size);
        });
#pragma GCC unroll 4
        for (std::size_t i = 0; i < rows_at_once; ++i) gradient[row + i] = total(sums[i]);
    }
    for (; row < count; ++row) gradient[row] = dot(errors, rows[row], size);
    gradient[count] = sum_of(size, [&](Chunk at) SBSTLAB_INLINE { return at(errors); });
}

SBSTLAB_CLONED void apply_tanh(std::span<double> sums) {
    double* const x = sums.data();
    for_each_chunk(sums.size(), [&](Chunk at) SBSTLAB_INLINE {
        // Twice the sum, held between -40 and 40, beyond which tanh is -1 or 1.
        const Lanes twice = magnitude(at(x) + 20) - magnitude(at(x) - 20);
        const Lanes grown = portable::bounded_expm1(twice);
        at.store(x, grown / (grown + 2));
    });
}

/// Turns a unit's activity into the gradient for its sum.
SBSTLAB_CLONED void pass_back(double* activity, double weight, std::span<const double> errors) {
    for_each_chunk(errors.size(), [&](Chunk at) SBSTLAB_INLINE {
        at.store(activity, weight * at(errors.data()) * (1 - squared(at(activity))));
    });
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
    for (std::size_t unit = 0; unit < hidden_; ++unit) {
        weigh_rows(inputs, inputs_, &weights_[first_weight(unit)], activity_[unit]);
    }
    apply_tanh(activity_.cells);
    weigh_rows(activity_, hidden_, &weights_[first_weight(hidden_)], outputs_.data());
    return outputs_;
}

void Network::find_gradient(const SampleRows& inputs, std::span<const double> wanted) {
    predict(inputs);
    std::vector<double>& errors = outputs_;
    std::ranges::transform(outputs_, wanted, errors.begin(), std::minus());
    blame_rows(activity_, hidden_, errors.data(), &gradient_[first_weight(hidden_)]);
    for (std::size_t unit = 0; unit < hidden_; ++unit) {
        pass_back(activity_[unit], weights_[first_weight(hidden_) + unit], errors);
        blame_rows(inputs, inputs_, activity_[unit], &gradient_[first_weight(unit)]);
    }
}

void Network::train(const SampleRows& inputs, std::span<const double> wanted, std::int64_t epochs) {
    // A step grows while its gradient keeps its sign, and shrinks, with a pause, when that turns.
    constexpr std::array growth{0.5, 1.0, 1.2};
    // Many inputs that all step the same way would saturate a unit at once.
    std::vector steps(weights_.size(), 0.1 / std::sqrt(inputs_ + 1));
    std::vector<int> directions(weights_.size());
    for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
        find_gradient(inputs, wanted);
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            const int direction =
                static_cast<int>(gradient_[i] < 0) - static_cast<int>(gradient_[i] > 0);
            const int agreement = direction * directions[i];
            steps[i] = std::clamp(steps[i] * growth[agreement + 1], 1e-9, 1.0);
            directions[i] = direction * static_cast<int>(agreement >= 0);
            weights_[i] += directions[i] * steps[i];
        }
    }
}

}  // namespace sbstlab
