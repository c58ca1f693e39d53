#include "generation/search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sbstlab::generation {
namespace {

constexpr std::uint64_t not_covered = ~std::uint64_t{0};

}  // namespace

Search::Search(Problem problem, const Budget& budget, Stop stop, const Limits& limits)
    : problem_(problem),
      budget_(budget),
      stop_(stop),
      limits_(limits),
      evaluator_(problem.version, limits),
      covered_by_(version().targets().slot_count(), not_covered),
      open_(covered_by_.size()),
      uncovered_(version().targets().size()),
      surveyed_(version().description().conditions.size()) {
    std::iota(uncovered_.begin(), uncovered_.end(), 0);
    for (const std::uint32_t target : uncovered_) {
        open_[version().targets().slot(target)] = 1;
        if (stop == Stop::all || is_feasible(target)) ++goals_left_;
    }

    watch();
}

bool Search::is_feasible(std::size_t target) const {
    return problem_.is_feasible.empty() || problem_.is_feasible[target];
}

bool Search::is_covered(std::size_t target) const {
    return covered_by_[version().targets().slot(target)] != not_covered;
}

bool Search::is_over() const {
    // A function without conditions has no branch to cover, and still gets one execution.
    const bool stops = is_solved() && stop_ != Stop::budget && evaluations_ > 0;
    return stops || evaluations_ >= budget_.evaluations.value_or(INT64_MAX) || has_given_up();
}

bool Search::has_given_up() const {
    if (patience_ == 0) return false;
    const std::int64_t last_gain =
        std::max(patient_since_, tests_.empty() ? 0 : tests_.back().evaluation);
    return evaluations_ - last_gain >
           patience_ * std::max<std::int64_t>(std::ssize(uncovered_), 10) / 10;
}

bool Search::next_generation() {
    if (is_over() || generation_ >= budget_.generations.value_or(INT64_MAX)) return false;
    ++generation_;
    return true;
}

bool Search::execute(std::span<const Word> genomes) {
    if (is_over()) return false;
    const auto left =
        static_cast<std::size_t>(budget_.evaluations.value_or(INT64_MAX) - evaluations_);
    sbst_batch batch{.genomes = genomes.data(),
                     .count = std::min(genomes.size() / version().genome_width(), left),
                     .first_number = static_cast<std::uint64_t>(evaluations_ + 1),
                     .watched = watched_.data(),
                     .open = open_.data(),
                     .guides = aim_.guides.data(),
                     .guide_count = aim_.guides.size(),
                     .covered_by = covered_by_.data()};
    evaluator_.evaluate(batch);
    evaluations_ += static_cast<std::int64_t>(batch.count);
    discounted_.clear();
    if (wants_clean_endings_ && batch.has_findings != 0) discount_unclean_endings(batch);
    if (batch.has_coverage != 0) archive_new_coverage(batch);
    if (batch.has_findings != 0) note_findings(batch);
    return !is_over();
}

void Search::survey(Operands operands) {
    evaluator_.survey(operands);
    std::ranges::fill(surveyed_, SBST_WATCH_SURVEY);
    watch();
}

void Search::survey(std::span<const int> conditions) {
    evaluator_.survey(Operands::closest);
    std::ranges::fill(surveyed_, 0);
    for (const int condition : conditions) surveyed_[condition] = SBST_WATCH_SURVEY;
    watch();
}

void Search::discount_unclean_endings(const sbst_batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
        const sbst_finding& found = evaluator_.findings()[i];
        if ((found.ending != SBST_RETURNED && found.ending != SBST_EXIT) ||
            (found.notes & SBST_LEFT_ITS_FOLDER) != 0)
            discounted_.push_back(i);
    }
    const auto is_discounted = [&](std::uint32_t target) {
        const std::uint64_t number = covered_by_[version().targets().slot(target)];
        return number != not_covered && !coverage_counts(number - batch.first_number);
    };
    if (batch.has_coverage == 0 || std::ranges::none_of(uncovered_, is_discounted)) return;
    // A subject reports only the first execution to cover a target, so the others run again.
    for (const std::uint32_t target : uncovered_)
        covered_by_[version().targets().slot(target)] = not_covered;
    std::size_t begin = 0;
    for (const std::size_t end : discounted_) {
        if (begin < end) evaluator_.repeat(batch, begin, end);
        begin = end + 1;
    }
    if (begin < batch.count) evaluator_.repeat(batch, begin, batch.count);
}

void Search::archive_new_coverage(const sbst_batch& batch) {
    std::vector<std::pair<std::int64_t, std::uint32_t>> news;
    std::erase_if(uncovered_, [&](std::uint32_t target) {
        if (is_covered(target))
            news.emplace_back(covered_by_[version().targets().slot(target)], target);
        return is_covered(target);
    });
    std::ranges::sort(news);
    const std::size_t width = version().genome_width();
    for (const auto& [number, target] : news) {
        // The search ends with the execution that solves it, as if they had run one by one.
        if (number > evaluations_) break;
        if (tests_.empty() || tests_.back().evaluation != number) {
            tests_.push_back({number, generation_});
            const Word* const genome = batch.genomes + (number - batch.first_number) * width;
            test_genomes_.insert(test_genomes_.end(), genome, genome + width);
        }
        tests_.back().targets.push_back(target);
        open_[version().targets().slot(target)] = 0;
        ++covered_;
        if (is_feasible(target)) ++covered_feasible_;
        const bool is_goal = stop_ == Stop::all || is_feasible(target);
        if (is_goal && --goals_left_ == 0 && stop_ != Stop::budget) evaluations_ = number;
    }
    if (!version().targets().are_paths()) watch();
}

void Search::note_findings(const sbst_batch& batch) {
    const std::size_t width = version().genome_width();
    for (std::size_t i = 0; i < batch.count; ++i) {
        const sbst_finding found = std::exchange(evaluator_.findings()[i], {});
        const auto number = static_cast<std::int64_t>(batch.first_number + i);
        if (number > evaluations_ || (found.ending == SBST_RETURNED && found.notes == 0)) continue;
        if (found.ending == SBST_HEAP_LIMIT && limits_.memory &&
            std::cmp_less(*limits_.memory, version().heap_bytes())) {
            throw std::runtime_error("memory limit");
        }
        const auto note = [&](sbst_finding one) {
            if (!known_findings_.insert(std::bit_cast<std::uint64_t>(one)).second) return;
            faults_.push_back(
                {one, number, {batch.genomes + i * width, batch.genomes + (i + 1) * width}});
        };
        for (const std::uint16_t kind : {SBST_PRINTED, SBST_LEAKED, SBST_KEPT_STATE}) {
            if ((found.notes & kind) != 0) note({.notes = kind});
        }
        if (wants_clean_endings_ && (found.notes & SBST_LEFT_ITS_FOLDER) != 0)
            note({.notes = SBST_LEFT_ITS_FOLDER});
        if (found.ending != SBST_RETURNED) note({found.site, found.ending});
    }
}

void Search::watch() {
    const Targets& targets = version().targets();
    watched_ = surveyed_;
    for (const int condition : aim_.conditions) watched_[condition] |= SBST_WATCH_DISTANCE;
    if (targets.are_paths()) return;
    for (const std::uint32_t target : uncovered_)
        watched_[targets.slot(target) / 2] |= SBST_WATCH_COVERAGE;
}

bool Search::should_aim_anew() const {
    return !uncovered_.empty() && (aimed_ == no_target || is_covered(aimed_));
}

std::size_t Search::target_after(std::size_t last) const {
    const auto turn = [&](std::uint32_t target) {
        return std::tuple(!is_feasible(target), last != no_target && target <= last, target);
    };
    return uncovered_.empty() ? no_target : std::ranges::min(uncovered_, {}, turn);
}

void Search::aim_at_next() {
    if (uncovered_.empty()) return;
    aimed_ = target_after(aimed_);
    aim_ = version().targets().aim_at(aimed_);
    watch();
}

void Search::end_reuse(std::size_t old_tests) { reuse_ = {old_tests, tests_.size(), covered_}; }

}  // namespace sbstlab::generation
