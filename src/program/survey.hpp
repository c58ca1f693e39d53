#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "probe/batch.h"

namespace sbstlab {

/// What a survey records besides its visits.
enum class Operands { closest, all };

/// The capacities and the stride for a subject with so many forks. `records` is left null.
sbst_survey survey_shape(std::size_t forks, Operands operands);

/// Copies the used parts of one execution's record out of memory that the subject could spoil.
void copy_survey(const sbst_survey& shape, const char* from, char* to);

/// One execution's record.
class Surveyed {
public:
    Surveyed(const sbst_survey& survey, std::size_t execution)
        : survey_(survey),
          counts_(reinterpret_cast<const sbst_survey_counts*>(survey.records +
                                                              execution * survey.stride)) {}

    /// Each fork that it reached, in the order of first arrival.
    std::span<const sbst_visit> visits() const { return {first_visit(), counts_->visits}; }
    /// The first comparisons at each fork, in order. Only with Operands::all, as are the texts.
    std::span<const sbst_visit> comparisons() const {
        return {first_visit() + survey_.visits, counts_->comparisons};
    }
    std::span<const sbst_texts> texts() const {
        return {reinterpret_cast<const sbst_texts*>(comparisons().data() + survey_.comparisons),
                counts_->texts};
    }

private:
    const sbst_visit* first_visit() const {
        return reinterpret_cast<const sbst_visit*>(counts_ + 1);
    }

    const sbst_survey& survey_;
    const sbst_survey_counts* counts_;
};

/// The number that sbst_visit::a or b stands for.
inline long double operand_value(std::uint8_t kind, std::uint64_t operand) {
    if ((kind & SBST_REAL) != 0) return std::bit_cast<double>(operand);
    if ((kind & SBST_SIGNED) != 0) return static_cast<std::int64_t>(operand);
    return operand;
}

inline std::string_view text_of(const sbst_texts& pair, int side) {
    return {pair.bytes[side], pair.size[side]};
}

}  // namespace sbstlab
