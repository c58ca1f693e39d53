#include "spec/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <numeric>
#include <span>

#include "core/random.hpp"
#include "spec/sweep.hpp"

namespace sbstlab {
namespace {

/// Rows of coordinates in [0, 1).
using UnitPoints = std::vector<std::vector<double>>;

/// Turns uniform coordinates into values of one parameter.
class Factor {
public:
    Factor(const Parameter& parameter, const Value& domain) : parameter_(&parameter) {
        using enum Parameter::Kind;
        const bool numeric = parameter.kind == integer || parameter.kind == real;
        if (numeric && domain.is_map() && !domain.find("step") && !domain.find("count")) {
            domain.allow_keys({"from", "to", "scale"});
            interval_.emplace(parameter, domain);
            if (interval_->from >= interval_->to) domain.fail("from must be below to");
            // Each whole number owns the stretch up to the next.
            if (parameter.kind == integer) ++interval_->to;
        } else if (parameter.kind == weights && domain.is_scalar()) {
            domain.choice({"simplex"});
        } else {
            levels_ = read_sweep(parameter, domain);
        }
    }

    const Parameter& parameter() const { return *parameter_; }

    std::size_t dimensions() const {
        return interval_ || !levels_.empty() ? 1 : parameter_->names.size() - 1;
    }

    ParameterValue at(std::span<const double> unit) const {
        if (!levels_.empty()) {
            const auto level = static_cast<std::size_t>(unit[0] * levels_.size());
            return levels_[std::min(level, levels_.size() - 1)];
        }
        if (!interval_) return simplex_point(unit);
        const double number = interval_->at(unit[0]);
        if (parameter_->kind == Parameter::Kind::real) return number;
        return static_cast<std::int64_t>(std::min(std::floor(number), interval_->to - 1));
    }

private:
    /// The gaps between sorted uniform numbers are uniform on the simplex.
    static std::vector<double> simplex_point(std::span<const double> unit) {
        constexpr double parts = 1e9;
        std::vector<double> cuts{parts};
        for (const double coordinate : unit) cuts.push_back(std::floor(coordinate * parts));
        std::ranges::sort(cuts);
        std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
        for (double& gap : cuts) gap /= parts;
        return cuts;
    }

    const Parameter* parameter_;
    std::optional<SweptRange> interval_;
    std::vector<ParameterValue> levels_;
};

UnitPoints latin_hypercube(std::size_t count, std::size_t dimensions, Random random) {
    UnitPoints points(count);
    std::vector<double> strata(count);
    std::iota(strata.begin(), strata.end(), 0);
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
        random.shuffle(strata);
        for (std::size_t i = 0; i < count; ++i) {
            points[i].push_back((strata[i] + random.unit()) / static_cast<double>(count));
        }
    }
    return points;
}

/// Saltelli's (2010) blocks. A random digital shift keeps the sequence's strata, and keeps its
/// first points from being equal in A and B.
UnitPoints saltelli(std::size_t count, const std::vector<Factor>& factors, std::size_t dimensions,
                    Random random) {
    boost::random::sobol sequence(2 * dimensions);
    std::vector<std::uint64_t> shifts(2 * dimensions);
    for (std::uint64_t& shift : shifts) shift = random.next();
    UnitPoints points;
    for (std::size_t block = 0; block < count; ++block) {
        std::vector<double> both;
        for (const std::uint64_t shift : shifts) {
            // Boost leaves out the sequence's first point, the origin.
            const std::uint64_t bits = (block == 0 ? 0 : sequence()) ^ shift;
            both.push_back(static_cast<double>(bits >> 11) * 0x1p-53);
        }
        const std::vector<double> a(both.begin(), both.begin() + dimensions);
        const std::vector<double> b(both.begin() + dimensions, both.end());
        points.push_back(a);
        points.push_back(b);
        std::size_t first = 0;
        for (const Factor& factor : factors) {
            points.push_back(a);
            std::copy_n(b.begin() + first, factor.dimensions(), points.back().begin() + first);
            first += factor.dimensions();
        }
    }
    return points;
}

std::vector<Factor> read_factors(const std::vector<Parameter>& parameters, const Value& vary) {
    std::vector<std::string> names;
    std::ranges::transform(parameters, std::back_inserter(names), &Parameter::name);
    vary.allow_keys(names);
    std::vector<Factor> factors;
    for (const Parameter& parameter : parameters) {
        if (const auto domain = vary.find(parameter.name)) factors.emplace_back(parameter, *domain);
    }
    if (factors.empty()) vary.fail("names no parameter");
    return factors;
}

}  // namespace

SampledDesign read_design(const std::vector<Parameter>& parameters, const Value& design) {
    design.allow_keys({"kind", "points", "seed", "vary"});
    SampledDesign sampled;
    sampled.kind =
        static_cast<SampledDesign::Kind>(design.at("kind").choice({"latin-hypercube", "sobol"}));
    const bool sobol = sampled.kind == SampledDesign::Kind::sobol;
    const auto factors = read_factors(parameters, design.at("vary"));
    const std::size_t count =
        design.at("points").integer(2, most_axis_points / (sobol ? factors.size() + 2 : 1));
    const auto seed = design.find("seed");
    const Random random(seed ? seed->integer(0) : 1);

    std::size_t dimensions = 0;
    for (const Factor& factor : factors) dimensions += factor.dimensions();
    const UnitPoints points = sobol ? saltelli(count, factors, dimensions, random)
                                    : latin_hypercube(count, dimensions, random);
    std::size_t first = 0;
    for (const Factor& factor : factors) {
        std::vector<ParameterValue> values;
        for (const auto& point : points) {
            values.push_back(factor.at(std::span(point).subspan(first, factor.dimensions())));
        }
        first += factor.dimensions();
        sampled.factors.push_back(factor.parameter().name);
        std::ranges::move(columns_of("param.", factor.parameter(), values),
                          std::back_inserter(sampled.points));
    }
    return sampled;
}

}  // namespace sbstlab
