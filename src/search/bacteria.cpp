#include "search/bacteria.hpp"

#include <cmath>
#include <numeric>

#include "search/portable_math.hpp"

namespace sbstlab {
namespace {

/// Scales a direction to length 1, and then each coordinate by its step.
SBSTLAB_CLONED void turn_into_stride(double* direction, const double* steps, std::size_t size) {
    const double scale = 1 / std::sqrt(dot(direction, direction, size));
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
        at.store(direction, at(direction) * at(steps) * scale);
    });
}

/// Directions are uniform in a cube. No coordinate of one is 0, so each has a length.
SBSTLAB_CLONED void draw_directions(std::span<double> directions, Random& random) {
    using Shorts = std::int16_t __attribute__((vector_size(8)));
    using Ints = std::int32_t __attribute__((vector_size(16)));
    Random local = random;
    for_each_chunk(directions.size(), [&](Chunk at) SBSTLAB_INLINE {
        const Ints whole = __builtin_convertvector(__builtin_bit_cast(Shorts, local.next()), Ints);
        at.store(directions.data(), __builtin_convertvector(whole, Lanes) + 0.5);
    });
    random = local;
}

SBSTLAB_CLONED void take_stride(const double* from, const double* stride, const double* lows,
                                const double* highs, std::span<double> to) {
    for_each_chunk(to.size(), [&](Chunk at) SBSTLAB_INLINE {
        at.store(to.data(), clamped(at(from) + at(stride), at(lows), at(highs)));
    });
}

SBSTLAB_CLONED void follow_orbits(std::span<double> orbits, double peak) {
    for_each_chunk(orbits.size(), [&](Chunk at) SBSTLAB_INLINE {
        at.store(orbits.data(), kent_map(at(orbits.data()), peak));
    });
}

/// Passino's three nested loops. All bacteria take each step together.
class Bacteria {
public:
    Bacteria(Landscape& landscape, const BacteriaOptions& options, Random& random)
        : landscape_(landscape),
          options_(options),
          random_(random),
          size_(landscape.dimensions()),
          count_(options.population),
          all_{std::vector<double>(count_ * size_), std::vector<double>(count_)},
          tried_(all_),
          strides_(all_.points.size()),
          steps_(size_),
          health_(count_) {
        for (const Interval interval : landscape.bounds()) {
            lows_.push_back(interval.low);
            highs_.push_back(interval.high);
        }
    }

    void run() {
        place();
        if (!landscape_.evaluate(all_.points, all_.costs)) return;
        const std::int64_t life = options_.chemotaxis * options_.reproductions;
        for (std::int64_t age = 0; landscape_.next_generation(); ++age) {
            if (age > 0 && age % options_.chemotaxis == 0) reproduce();
            if (age > 0 && age % life == 0 && !disperse()) return;
            set_steps(static_cast<double>(age % life) /
                      std::max(static_cast<double>(life - 1), 1.0));
            if (!move_all()) return;
        }
    }

private:
    std::span<double> row(std::vector<double>& rows, std::size_t number) const {
        return {&rows[number * size_], size_};
    }

    /// Each coordinate follows an orbit of its own from one bacterium to the next.
    void place() {
        if (options_.start == BacteriaOptions::Start::uniform) {
            return landscape_.randomise(all_.points, random_);
        }
        std::vector<double> orbits(size_);
        for (std::size_t i = 0; i < count_; ++i) {
            follow_orbits(orbits, options_.kent_peak);
            for (std::size_t j = 0; j < size_; ++j) {
                double& z = orbits[j];
                // An orbit starts here, and again if rounding has led it to the fixed point 0.
                if (z <= 0) z = random_.unit();
                all_.points[i * size_ + j] = landscape_.bounds()[j].at(z);
            }
        }
    }

    void set_steps(double progress) {
        for (std::size_t j = 0; j < size_; ++j) {
            const double width = landscape_.bounds()[j].width();
            if (j > 0 && width == landscape_.bounds()[j - 1].width()) {
                steps_[j] = steps_[j - 1];
                continue;
            }
            const double first = std::max(options_.first_step * width, landscape_.resolution());
            const double last = std::max(options_.last_step * width, landscape_.resolution());
            steps_[j] = options_.decay == BacteriaOptions::Decay::linear || first <= 0
                            ? first + progress * (last - first)
                            : first * portable::exp(progress * portable::log(last / first));
        }
    }

    void tumble() {
        draw_directions(strides_, random_);
        for (std::size_t i = 0; i < count_; ++i) {
            turn_into_stride(&strides_[i * size_], steps_.data(), size_);
        }
    }

    bool move_all() {
        tumble();
        chosen_.resize(count_);
        std::iota(chosen_.begin(), chosen_.end(), 0);
        for (std::int64_t step = 0; step <= options_.swims && !chosen_.empty(); ++step) {
            for (std::size_t k = 0; k < chosen_.size(); ++k) {
                take_stride(&all_.points[chosen_[k] * size_], &strides_[chosen_[k] * size_],
                            lows_.data(), highs_.data(), row(tried_.points, k));
            }
            if (!try_chosen(options_.worse_moves == BacteriaOptions::Worse::kept)) return false;
        }
        for (std::size_t i = 0; i < count_; ++i) health_[i] += all_.costs[i];
        return true;
    }

    /// Moves the chosen to the points tried for them, and leaves those chosen that improved.
    bool try_chosen(bool even_if_worse) {
        if (!landscape_.evaluate(std::span(tried_.points).first(chosen_.size() * size_),
                                 std::span(tried_.costs).first(chosen_.size()))) {
            return false;
        }
        std::size_t improved = 0;
        for (std::size_t k = 0; k < chosen_.size(); ++k) {
            const std::size_t i = chosen_[k];
            if (tried_.costs[k] > all_.costs[i] && !even_if_worse) continue;
            if (tried_.costs[k] < all_.costs[i]) chosen_[improved++] = i;
            std::ranges::copy(row(tried_.points, k), row(all_.points, i).begin());
            all_.costs[i] = tried_.costs[k];
        }
        chosen_.resize(improved);
        return true;
    }

    void reproduce() {
        const auto& sickness =
            options_.health == BacteriaOptions::Health::sum ? health_ : all_.costs;
        chosen_.resize(count_);
        std::iota(chosen_.begin(), chosen_.end(), 0);
        std::ranges::sort(chosen_, {}, [&](std::size_t i) { return std::pair(sickness[i], i); });
        for (std::size_t k = 0; k < count_ / 2; ++k) {
            const std::size_t dying = chosen_[count_ - 1 - k];
            std::ranges::copy(row(all_.points, chosen_[k]), row(all_.points, dying).begin());
            all_.costs[dying] = all_.costs[chosen_[k]];
        }
        std::ranges::fill(health_, 0);
    }

    bool disperse() {
        const std::size_t best = std::ranges::min_element(all_.costs) - all_.costs.begin();
        chosen_.clear();
        for (std::size_t i = 0; i < count_; ++i) {
            if (i != best && random_.chance(options_.dispersal)) chosen_.push_back(i);
        }
        landscape_.randomise(std::span(tried_.points).first(chosen_.size() * size_), random_);
        return chosen_.empty() || try_chosen(true);
    }

    Landscape& landscape_;
    const BacteriaOptions& options_;
    Random& random_;
    std::size_t size_;
    std::size_t count_;
    Population all_;
    /// Row k is for the bacterium chosen_[k].
    Population tried_;
    std::vector<std::size_t> chosen_;
    std::vector<double> strides_;
    std::vector<double> steps_;
    std::vector<double> health_;
    std::vector<double> lows_;
    std::vector<double> highs_;
};

}  // namespace

void minimise_by_bacteria(Landscape& landscape, const BacteriaOptions& options, Random& random) {
    Bacteria(landscape, options, random).run();
}

}  // namespace sbstlab
