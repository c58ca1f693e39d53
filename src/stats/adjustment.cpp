#include "stats/adjustment.hpp"

#include <algorithm>
#include <cmath>

namespace sbstlab::stats {

std::vector<double> adjust(std::vector<double> p, Adjustment adjustment) {
    std::vector<double*> ascending;
    for (double& value : p) {
        if (!std::isnan(value)) ascending.push_back(&value);
    }
    std::ranges::sort(ascending, {}, [](const double* value) { return *value; });
    const std::size_t count = ascending.size();
    if (adjustment == Adjustment::holm) {
        double floor = 0;
        for (std::size_t i = 0; i < count; ++i) {
            *ascending[i] = floor = std::clamp(*ascending[i] * (count - i), floor, 1.0);
        }
    } else if (adjustment == Adjustment::benjamini_hochberg) {
        double ceiling = 1;
        for (std::size_t i = count; i > 0; --i) {
            *ascending[i - 1] = ceiling = std::min(*ascending[i - 1] * count / i, ceiling);
        }
    }
    return p;
}

}  // namespace sbstlab::stats
