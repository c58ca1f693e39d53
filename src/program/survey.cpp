#include "program/survey.hpp"

#include <algorithm>

namespace sbstlab {
namespace {

/// One execution of a large program reaches a few thousand forks.
constexpr std::size_t most_visits = 1 << 14;
constexpr std::size_t most_comparisons = 1 << 14;
constexpr std::size_t most_texts = UINT8_MAX;

/// Returns how many were sound.
std::uint32_t copy_visits(const sbst_visit* from, std::uint32_t count, std::uint32_t forks,
                          sbst_visit* to) {
    const auto is_sound = [&](const sbst_visit& visit) {
        return visit.fork < forks && visit.distance >= 0 && visit.taken[0] + visit.taken[1] > 0;
    };
    return static_cast<std::uint32_t>(std::copy_if(from, from + count, to, is_sound) - to);
}

}  // namespace

sbst_survey survey_shape(std::size_t forks, Operands operands) {
    sbst_survey shape{.forks = static_cast<std::uint32_t>(forks),
                      .visits = static_cast<std::uint32_t>(std::min(forks, most_visits))};
    if (operands == Operands::all) {
        shape.comparisons = std::min(forks * SBST_LOGGED_PER_PLACE, most_comparisons);
        shape.texts = most_texts;
    }
    shape.stride = sizeof(sbst_survey_counts) + shape.texts * sizeof(sbst_texts) +
                   (shape.visits + shape.comparisons) * sizeof(sbst_visit);
    return shape;
}

void copy_survey(const sbst_survey& shape, const char* from, char* to) {
    const auto* const theirs = reinterpret_cast<const sbst_survey_counts*>(from);
    auto* const ours = reinterpret_cast<sbst_survey_counts*>(to);
    const auto* source = reinterpret_cast<const sbst_visit*>(theirs + 1);
    auto* copy = reinterpret_cast<sbst_visit*>(ours + 1);
    ours->visits = copy_visits(source, std::min(theirs->visits, shape.visits), shape.forks, copy);
    source += shape.visits;
    copy += shape.visits;
    ours->comparisons =
        copy_visits(source, std::min(theirs->comparisons, shape.comparisons), shape.forks, copy);
    ours->texts = std::min(theirs->texts, shape.texts);
    const std::span texts(reinterpret_cast<sbst_texts*>(copy + shape.comparisons), ours->texts);
    std::copy_n(reinterpret_cast<const sbst_texts*>(source + shape.comparisons), texts.size(),
                texts.begin());
    for (sbst_texts& pair : texts) {
        for (std::uint8_t& size : pair.size) size = std::min<int>(size, SBST_LONGEST_TEXT);
    }
}

}  // namespace sbstlab
