#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "regression/lsh_pool.hpp"
#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

enum class FastVariant { pw, one, log, sqrt, all };

class FastSearch {
public:
    FastSearch(LshPool pool, std::size_t functions, FastVariant variant, Random& random)
        : pool_(std::move(pool)),
          chosen_(functions, Signatures::none),
          variant_(variant),
          random_(random) {}

    Order run(const Limits& limits) {
        take(random_.below(pool_.remaining()));
        while (pool_.remaining() > 0) {
            limits.check();
            if (take_unlike(chosen_)) continue;
            std::ranges::fill(chosen_, Signatures::none);
            // After this reset only tests without units are similar, and they come last.
            if (!take_unlike(chosen_)) take_unlike({});
        }
        return std::move(order_);
    }

private:
    void take(std::size_t position) {
        order_.push_back(pool_.test(position));
        std::ranges::transform(chosen_, pool_.signature(position), chosen_.begin(),
                               std::ranges::min);
        pool_.remove(position);
    }

    bool take_unlike(std::span<const std::uint32_t> signature) {
        pool_.compare_with(signature);
        if (variant_ != FastVariant::pw && variant_ != FastVariant::one) return take_sample();
        const auto position =
            variant_ == FastVariant::pw ? farthest(signature) : pool_.guess_candidate(random_);
        if (position) take(*position);
        return position || (variant_ == FastVariant::one && take_sample());
    }

    /// With one row to a band no candidate agrees anywhere, and the first is as far as any.
    std::optional<std::size_t> farthest(std::span<const std::uint32_t> signature) {
        std::optional<std::size_t> best;
        std::size_t fewest = SIZE_MAX;
        for (auto at = pool_.next_candidate(0); at; at = pool_.next_candidate(*at + 1)) {
            const std::size_t agreeing =
                std::inner_product(signature.begin(), signature.end(), pool_.signature(*at).begin(),
                                   std::size_t{0}, std::plus(), std::equal_to());
            if (agreeing < fewest) best = at;
            fewest = std::min(fewest, agreeing);
            if (fewest == 0) break;
        }
        return best;
    }

    std::size_t sample_size(std::size_t candidates) const {
        if (variant_ == FastVariant::one) return 1;
        if (variant_ == FastVariant::log) return std::bit_width(candidates);
        if (variant_ == FastVariant::all) return candidates;
        return std::min(candidates, static_cast<std::size_t>(std::sqrt(candidates)) + 1);
    }

    bool take_sample() {
        const std::size_t candidates = pool_.count_candidates();
        if (candidates == 0) return false;
        // The first steps of a shuffle, with only the displaced places written down.
        std::unordered_map<std::size_t, std::size_t> moved;
        const auto at = [&](std::size_t place) { return moved.try_emplace(place, place).first; };
        for (std::size_t i = 0; i < sample_size(candidates); ++i) {
            const std::size_t displaced = at(i)->second;
            const auto drawn = at(i + random_.below(candidates - i));
            take(pool_.nth_candidate(std::exchange(drawn->second, displaced)));
        }
        return true;
    }

    LshPool pool_;
    /// The signature of all units of the tests taken since the last reset.
    std::vector<std::uint32_t> chosen_;
    FastVariant variant_;
    Random& random_;
    Order order_;
};

struct FastOrder : TiedOptions {
    enum class Hashes { published, seeded };

    FastVariant variant = FastVariant::pw;
    std::int64_t bands = 10;
    std::int64_t rows = 1;
    Hashes hashes = Hashes::published;

    void declare(Declaration& d) {
        TiedOptions::declare(d);
        d.choice("variant", variant, {"pw", "one", "log", "sqrt", "all"},
                 "Of c candidates a step takes the farthest, or 1, log2(c) + 1, sqrt(c) + 1 or all "
                 "at random");
        d.integer("bands", bands, 1, 100, "Bands of a signature; agreeing in one is being similar");
        d.integer("rows", rows, 1, 20, "Hash functions in a band");
        d.choice("hashes", hashes, {"published", "seeded"},
                 "The hash functions of the paper's tool, or others for each seed");
    }

    Answer run(Task& task) const {
        const Matrix& matrix = task.matrix(features);
        const std::size_t functions = bands * rows;
        const auto sign = [&](std::uint64_t family) {
            return Signatures(matrix, functions, family, task.unit(features) == "inputs");
        };
        std::optional<Signatures> own;
        const Signatures& signatures =
            hashes == Hashes::seeded
                ? own.emplace(sign(task.shared_random("hashes").next()))
                : task.shared(features, fmt::format("signatures {}", functions),
                              [&] { return sign(0); });
        LshPool pool(matrix, signatures, bands, task.tie_order(ties, matrix));
        return {FastSearch(std::move(pool), functions, variant, task.random()).run(task.limits())};
    }
};

const Registration fast_method(suite_method<FastOrder>(
    {"prioritization", "fast", "Tests unlike those before them come next, found by MinHash and LSH",
     "Miranda, Cruciani, Verdecchia and Bertolino 2018", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
