#include "generation/hybrid/solver.hpp"

#include <algorithm>
#include <cmath>

namespace sbstlab::generation {
namespace {

constexpr std::size_t most_substitutions = 8;
constexpr int most_repairs_in_a_row = 6;
constexpr int most_fruitless_steps = 3;
constexpr int most_secant_steps = 80;

struct Point {
    Number value;
    Number difference;
};

/// Halves the number of doubles between them, which finds the magnitude first.
Number middle_of(Number low, Number high, bool is_real) {
    if (!is_real) return (low + high) / 2;
    if (low * high < 0) return 0;
    const auto bits = [](Number value) {
        return std::bit_cast<Word>(std::abs(static_cast<double>(value)));
    };
    return std::copysign(std::bit_cast<double>((bits(low) + bits(high)) / 2),
                         static_cast<double>(low + high));
}

}  // namespace

Flip Flip::of(std::span<const sbst_visit> comparisons, std::size_t index) {
    const sbst_visit& own = comparisons[index];
    const auto earlier = std::ranges::count(comparisons.first(index), own.fork, &sbst_visit::fork);
    return {own.fork, static_cast<int>(earlier), !outcome_of(own)};
}

Solver::Solver(const GenomeView& view, Frontier& frontier, Random& random,
               const SolverOptions& options)
    : view_(view),
      frontier_(frontier),
      random_(random),
      options_(options),
      levels_(deepest_repair + 1, Level(view)),
      movers_(frontier.fork_count(), GenomeView::none) {}

bool Solver::solve(const Sample& sample, const Flip& flip, const sbst_visit& comparison,
                   std::int64_t allowance, bool is_thorough) {
    last_ = frontier_.evaluations() + allowance;
    is_thorough_ = is_thorough;
    Level& level = levels_[0];
    level.flip = flip;
    level.base = sample;
    level.comparison = comparison;
    return work(level);
}

bool Solver::work(Level& level) {
    if ((level.comparison.kind & SBST_OPAQUE) != 0 && level.comparison.texts == 0) return false;
    level.substituter.load(level.base);
    level.best_comparison = level.comparison;
    return (options_.substitutes && substitute(level)) ||
           (options_.descends && has_numbers(level.comparison) && descend(level));
}

Solver::Reading Solver::read(const Flip& flip) const {
    const Surveyed surveyed = frontier_.surveyed(0);
    int earlier = flip.occurrence;
    for (const sbst_visit& visit : earlier < 0 ? surveyed.visits() : surveyed.comparisons()) {
        if (visit.fork != flip.fork || earlier-- > 0) continue;
        return {visit.taken[flip.outcome] > 0 ? Reading::Kind::flipped : Reading::Kind::missed,
                visit};
    }
    return {};
}

Solver::Reading Solver::try_out(Level& level, bool may_repair) {
    level.was_repaired = false;
    if (!can_go_on() || frontier_.execute(level.trial) == 0) return {};
    Reading reading = read(level.flip);
    if (reading.kind == Reading::Kind::lost && options_.repairs && exchange(level)) {
        if (!can_go_on() || frontier_.execute(level.exchanged) == 0) return {};
        reading = read(level.flip);
        may_repair = false;
        level.trial.swap(level.exchanged);
    }
    may_repair &= options_.repairs && &level != &levels_.back();
    for (int repairs = 0; reading.kind == Reading::Kind::lost; ++repairs) {
        if (!may_repair || repairs == most_repairs_in_a_row || !repair(level)) return {};
        level.was_repaired = true;
        reading = read(level.flip);
    }
    if (reading.kind == Reading::Kind::missed &&
        reading.comparison.distance < level.best_comparison.distance) {
        level.best.genome = level.trial;
        level.best.read(frontier_.surveyed(0));
        level.best_comparison = reading.comparison;
    }
    return reading;
}

bool Solver::exchange(Level& level) {
    if (!level.moved || level.moved->form != Knob::Form::variable) return false;
    const std::uint32_t moved = level.moved->index;
    const GenomeView::Variable& variable = view_.variables()[moved];
    if (variable.sequence == GenomeView::none || random_.below(2) == 0) return false;
    const GenomeView::Sequence& sequence = view_.sequences()[variable.sequence];
    if (sequence.is_bytes) return false;
    const Word* const base = level.base.genome.data();
    const Number taken = view_.value(level.trial.data(), moved);
    for (std::size_t element = 0; element < view_.length(base, sequence); ++element) {
        const std::size_t other = moved + (element - variable.element) * sequence.stride;
        if (view_.value(base, other) != taken) continue;
        level.exchanged = level.trial;
        view_.copy_value(base, moved, level.exchanged.data(), other);
        return true;
    }
    return false;
}

/// On success the trial is the repaired one, and was the last to be executed.
bool Solver::repair(Level& level) {
    const auto comparisons = frontier_.surveyed(0).comparisons();
    const auto [strayed, kept] = std::ranges::mismatch(
        comparisons, level.base.comparisons, [](const sbst_visit& a, const sbst_visit& b) {
            return a.fork == b.fork && outcome_of(a) == outcome_of(b);
        });
    if (comparisons.empty() || !can_go_on()) return false;
    // The first difference may be harmless. The last comparison is often the one that gave up.
    const bool takes_last = strayed == comparisons.end() || (is_thorough_ && random_.below(2) == 0);
    const std::size_t index = takes_last ? comparisons.size() - 1 : strayed - comparisons.begin();
    Level& below = *(&level + 1);
    below.flip = Flip::of(comparisons, index);
    below.comparison = comparisons[index];
    below.base.genome = level.trial;
    below.base.read(frontier_.surveyed(0));
    below.held = level.moved;
    if (!work(below)) return false;
    level.trial = below.trial;
    return true;
}

bool Solver::substitute(Level& level) {
    level.substituter.list_edits(level.comparison, level.edits);
    if (level.held) {
        std::erase_if(level.edits,
                      [&](const auto& edit) { return !edit.is_text && edit.knob == *level.held; });
    }
    if (is_thorough_ || level.edits.size() > most_substitutions) random_.shuffle(level.edits);
    for (std::size_t i = 0; i < std::min(level.edits.size(), most_substitutions); ++i) {
        const Substituter::Edit& edit = level.edits[i];
        level.trial = level.base.genome;
        level.substituter.apply(edit, level.trial.data());
        level.moved = edit.is_text ? std::nullopt : std::optional(edit.knob);
        if (level.trial == level.base.genome) continue;
        const bool may_repair = level.edits.size() <= 2 || is_thorough_;
        if (try_out(level, may_repair).kind == Reading::Kind::flipped) return true;
    }
    return false;
}

void Solver::order_knobs(Level& level) {
    std::vector<Knob>& knobs = level.knobs;
    knobs = level.substituter.numerals();
    random_.shuffle(knobs);
    const std::size_t numerals = knobs.size();
    for (const std::uint32_t variable : level.substituter.free_variables())
        knobs.push_back({.index = variable});
    random_.shuffle(std::span(knobs).subspan(numerals));
    // A loop's nth round mostly reads the nth element.
    const int round = level.flip.occurrence >= 0
                          ? level.flip.occurrence
                          : level.comparison.taken[0] + level.comparison.taken[1] - 1;
    const auto rest = std::span(knobs).subspan(numerals);
    const auto unlike =
        std::ranges::partition(rest, [&](const Knob& knob) { return is_like_mover(level, knob); });
    std::ranges::sort(rest.begin(), unlike.begin(), {}, [&](const Knob& knob) {
        return std::pair(std::abs(static_cast<int>(view_.variables()[knob.index].element) - round),
                         knob.index);
    });
    if (level.held && std::erase(knobs, *level.held) > 0) knobs.push_back(*level.held);
}

bool Solver::is_like_mover(const Level& level, const Knob& knob) const {
    const std::uint32_t mover = movers_[level.flip.fork];
    if (mover == GenomeView::none || knob.index == mover) return knob.index == mover;
    const std::uint32_t sequence = view_.variables()[mover].sequence;
    if (sequence == GenomeView::none || view_.variables()[knob.index].sequence != sequence)
        return false;
    const std::uint32_t stride = view_.sequences()[sequence].stride;
    return stride > 1 && knob.index % stride == mover % stride;
}

bool Solver::descend(Level& level) {
    for (bool has_improved = true; has_improved;) {
        has_improved = false;
        order_knobs(level);
        for (std::size_t i = 0; i < level.knobs.size() && can_go_on(); ++i) {
            if (move(level, level.knobs[i])) return true;
            if (level.best_comparison.distance >= level.comparison.distance) continue;
            has_improved = true;
            std::swap(level.base, level.best);
            level.comparison = level.best_comparison;
            level.substituter.load(level.base);
            if (!has_numbers(level.comparison)) return false;
            // The numerals may have moved.
            const auto& numerals = level.substituter.numerals();
            level.knobs.erase(
                std::remove_if(level.knobs.begin() + static_cast<long>(i) + 1, level.knobs.end(),
                               [&](const Knob& knob) {
                                   return knob.form != Knob::Form::variable &&
                                          std::ranges::count(numerals, knob) == 0;
                               }),
                level.knobs.end());
        }
    }
    return false;
}

Number Solver::real_step(const Level& level, const Knob& knob, int attempt) {
    const Number size = std::abs(level.substituter.value_of(knob));
    const auto scale = static_cast<Number>(Word{1} << (is_thorough_ ? random_.below(16) : 6));
    return (attempt > 0 || size == 0 ? std::max<Number>(size, 1) : size) / scale;
}

Number Solver::wide_step(const Level& level, const Knob& knob) {
    // Steps of the value's own size keep it in the range that the code accepts.
    const int own =
        std::ilogb(std::abs(static_cast<double>(level.substituter.value_of(knob))) + 256);
    const int most =
        std::min(random_.below(4) == 0 ? 64 : own, view_.variables()[knob.index].gene.bits() - 1);
    return Word{2} << std::max(random_.below(most), random_.below(most));
}

Number Solver::probing_step(const Level& level, const Knob& knob, int attempt) {
    const Number sign = random_.below(2) == 0 ? 1 : -1;
    if (knob.form != Knob::Form::variable) return attempt == 0 ? sign : 0;
    const GenomeView::Variable& variable = view_.variables()[knob.index];
    const bool is_likely = is_thorough_ || level.knobs.size() == 1 || is_like_mover(level, knob);
    if (attempt >= (!is_likely ? 1 : level.knobs.size() <= 2 ? 4 : 2)) return 0;
    if (variable.number->is_real()) return sign * real_step(level, knob, attempt);
    if (attempt == 0) return sign;
    const Gap gap(level.comparison);
    const bool may_be_masked =
        (level.comparison.kind & (SBST_ORDERING | SBST_REAL)) == 0 && attempt == 1;
    if (may_be_masked && (variable.gene.bits() <= 8 || random_.below(2) == 0)) {
        // Under a mask, adding the difference sets exactly the bits that are wrong.
        if (gap.a != gap.b) return gap.b - gap.a;
        const Word gene = variable.gene.get(level.base.genome.data());
        return static_cast<Number>(gene ^
                                   (variable.gene.mask() >> (variable.gene.bits() > 8 ? 1 : 0))) -
               gene;
    }
    return variable.gene.bits() > 8 ? sign * wide_step(level, knob) : 0;
}

bool Solver::move(Level& level, const Knob& knob) {
    const Number start = level.substituter.value_of(knob);
    const Number difference = Gap(level.comparison).difference();
    level.moved = knob;
    for (int attempt = 0; can_go_on(); ++attempt) {
        const Number step = probing_step(level, knob, attempt);
        if (step == 0) break;
        for (const Number value : {start + step, start - step}) {
            level.trial = level.base.genome;
            const Number probed = level.substituter.turn(knob, value, level.trial.data());
            if (probed == start) continue;
            const Reading reading = try_out(level, attempt > 0);
            if (reading.kind == Reading::Kind::lost) continue;
            const Number now =
                has_numbers(reading.comparison) ? Gap(reading.comparison).difference() : difference;
            if (reading.kind == Reading::Kind::missed && now == difference) break;
            if (knob.form == Knob::Form::variable) movers_[level.flip.fork] = knob.index;
            return reading.kind == Reading::Kind::flipped ||
                   follow_secants(level, knob, probed, now);
        }
    }
    return false;
}

bool Solver::follow_secants(Level& level, const Knob& knob, Number probed, Number difference) {
    const bool is_real =
        knob.form == Knob::Form::variable && view_.variables()[knob.index].number->is_real();
    const Gap gap(level.comparison);
    Number wanted = gap.wanted;
    Point near{level.substituter.value_of(knob), gap.difference()};
    Point far{probed, difference};
    std::optional<Number> wall;
    bool must_halve = false;
    for (int step = 0, fruitless = 0; step < most_secant_steps && fruitless < most_fruitless_steps;
         ++step) {
        if (std::abs(far.difference - wanted) < std::abs(near.difference - wanted))
            std::swap(near, far);
        const bool is_bracketed = (near.difference < wanted) != (far.difference < wanted);
        Number shift = (wanted - near.difference) * (far.value - near.value) /
                       (far.difference - near.difference);
        if (!std::isfinite(shift) || !can_go_on()) return false;
        // An ordering is still right beyond the wanted difference.
        if (!is_real && (level.comparison.kind & SBST_ORDERING) != 0)
            shift += std::copysign(0.4999L, shift);
        Number next = near.value + shift;
        if (is_bracketed && must_halve) next = middle_of(near.value, far.value, is_real);
        if (wall && (next - *wall) * (near.value - *wall) <= 0)
            next = middle_of(near.value, *wall, is_real);
        level.trial = level.base.genome;
        next = level.substituter.turn(knob, next, level.trial.data());
        if (next == near.value || next == far.value || next == wall) {
            if (!is_bracketed || std::exchange(must_halve, true)) return false;
            continue;
        }
        const Reading reading = try_out(level, !wall);
        if (reading.kind == Reading::Kind::flipped) return true;
        if (reading.kind == Reading::Kind::lost || level.was_repaired ||
            !has_numbers(reading.comparison)) {
            if (level.best_comparison.distance < level.comparison.distance && level.was_repaired &&
                reading.kind == Reading::Kind::missed)
                return false;
            wall = next;
            ++fruitless;
            continue;
        }
        const Gap now(reading.comparison);
        const Point found{next, now.difference()};
        wanted = now.wanted;
        const Number before = std::abs(near.difference - wanted);
        const Number after = std::abs(found.difference - wanted);
        must_halve = !must_halve && after > before / 2;
        if (!is_bracketed && after >= before) ++fruitless;
        const bool replaces_near =
            is_bracketed && (found.difference < wanted) == (near.difference < wanted);
        (replaces_near ? near : far) = found;
    }
    return false;
}

}  // namespace sbstlab::generation
