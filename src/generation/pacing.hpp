#pragma once

#include "generation/generator.hpp"

namespace sbstlab::generation {

/// Lets a method without a population meet a budget of generations: so many executions make one.
class Pacing {
public:
    Pacing(Search& search, std::int64_t generation_size)
        : search_(search),
          width_(search.version().genome_width()),
          generation_size_(generation_size),
          left_(generation_size),
          is_over_(search.is_over()) {}

    bool is_over() const { return is_over_; }

    /// Executes as many of the genomes as this generation has room for. 0 once the search is over.
    std::size_t execute(std::span<const Word> genomes) {
        if (left_ == 0 && !is_over_) {
            is_over_ = !search_.next_generation();
            left_ = generation_size_;
        }
        if (is_over_) return 0;
        const std::size_t count =
            genomes.size() == width_ ? 1 : std::min(genomes.size() / width_, left_);
        left_ -= count;
        is_over_ = !search_.execute(genomes.first(count * width_));
        return is_over_ ? 0 : count;
    }

private:
    Search& search_;
    std::size_t width_;
    std::size_t generation_size_;
    std::size_t left_;
    bool is_over_;
};

}  // namespace sbstlab::generation
