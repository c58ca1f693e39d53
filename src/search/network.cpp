#include "search/network.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "search/lanes.hpp"

namespace sbstlab {
namespace {

/// Rows are taken four at a time for all units, so that each is fetched from memory once.
constexpr std::size_t rows_at_once = 4;

/// A unit has a weight for each of `count` rows and then a bias. Gives each unit's sums.
SBSTLAB_CLONED void weigh_rows(const SampleRows& rows, std::size_t count, const double* weights,
                               std::size_t units, double* all_sums) {
    const std::size_t size = rows.samples;
    for (std::size_t row = 0; row == 0 || row < count; row += rows_at_once) {
        for (std::size_t unit = 0; unit < units; ++unit) {
            const double* const own = weights + unit * (count + 1);
            double* const sums = all_sums + unit * size;
            if (row == 0) std::fill_n(sums, size, own[count]);
            if (row + rows_at_once > count) {
                for (std::size_t i = row; i < count; ++i) add_scaled(sums, own[i], rows[i], size);
                continue;
            }
            const double* const x = rows[row];
            const std::array w{own[row], own[row + 1], own[row + 2], own[row + 3]};
            for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
                at.store(sums, at(sums) + ((w[0] * at(x) + w[1] * at(x + size)) +
                                           (w[2] * at(x + 2 * size) + w[3] * at(x + 3 * size))));
            });
        }
    }
}

/// The gradient for the weights of weigh_rows, given that for its sums.
SBSTLAB_CLONED void blame_rows(const SampleRows& rows, std::size_t count, const double* all_errors,
                               std::size_t units, double* gradient) {
    const std::size_t size = rows.samples;
    for (std::size_t row = 0; row <= count; row += rows_at_once) {
        for (std::size_t unit = 0; unit < units; ++unit) {
            const double* const errors = all_errors + unit * size;
            double* const own = gradient + unit * (count + 1);
            if (row + rows_at_once > count) {
                for (std::size_t i = row; i < count; ++i) own[i] = dot(errors, rows[i], size);
                own[count] = sum_of(size, [&](Chunk at) SBSTLAB_INLINE { return at(errors); });
                continue;
            }
            const double* const x = rows[row];
            Lanes sums[rows_at_once]{};
            for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
#pragma GCC unroll 4
                for (std::size_t i = 0; i < rows_at_once; ++i) {
                    sums[i] += at(errors) * at(x + i * size);
                }
            });
#pragma GCC unroll 4
            for (std::size_t i = 0; i < rows_at_once; ++i) own[row + i] = total(sums[i]);
        }
    }
}

/// Lambert's continued fraction, which is within 0.0001 of tanh until it reaches 1 at 4.97.
SBSTLAB_CLONED void apply_tanh(std::span<double> sums) {
    constexpr double reach = 4.97;
    for_each_chunk(sums.size(), [all = sums.data()](Chunk at) SBSTLAB_INLINE {
        const Lanes x = 0.5 * (magnitude(at(all) + reach) - magnitude(at(all) - reach));
        const Lanes s = x * x;
        at.store(all, x * (135135 + s * (17325 + s * (378 + s))) /
                          (135135 + s * (62370 + s * (3150 + s * 28))));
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
