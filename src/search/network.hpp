#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace sbstlab {

/// Numbers about some samples, one row for each quantity.
struct SampleRows {
    std::size_t samples = 0;
    /// A load that straddles two cache lines takes twice as long.
    std::vector<double, boost::alignment::aligned_allocator<double, 64>> cells;

    void resize(std::size_t rows, std::size_t count) { cells.resize(rows * (samples = count)); }
    double* operator[](std::size_t row) { return cells.data() + row * samples; }
    const double* operator[](std::size_t row) const { return cells.data() + row * samples; }
};

/// A neural network with one hidden layer of tanh units and a linear output. It learns by
/// backpropagation of the squared error, with a step size for each weight (iRprop- of Igel and
/// Hüsken), so it needs no learning rate. Inputs and outputs should be of the order of 1.
class Network {
public:
    Network(std::size_t inputs, std::size_t hidden, Random& random);

    /// Goes on from the present weights.
    void train(const SampleRows& inputs, std::span<const double> wanted, std::int64_t epochs);
    /// Valid until the next call.
    std::span<const double> predict(const SampleRows& inputs);

private:
    /// A hidden unit's weights and then its bias. The output's follow those of the last.
    std::size_t first_weight(std::size_t unit) const { return unit * (inputs_ + 1); }
    void find_gradient(const SampleRows& inputs, std::span<const double> wanted);

    std::size_t inputs_;
    std::size_t hidden_;
    std::vector<double> weights_;
    std::vector<double> gradient_;
    SampleRows activity_;
    std::vector<double> outputs_;
};

}  // namespace sbstlab
