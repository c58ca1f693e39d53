#include "report/claims/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sbstlab::report {
namespace {

/// What splits a claim's runs, or nothing. The points of a correlation lie within one case.
const Factor* pooling_factor(const Claim& claim, const Runs& runs) {
    if (claim.by == Unit::thing) return &runs.subject();
    if (claim.by == Unit::all || claim.kind == Claim::Kind::correlation) return nullptr;
    return &points_factor(runs, claim.by);
}

}  // namespace

Cases::Cases(const Claim& claim, const Runs& runs, const Analysis& analysis, Detections& detections)
    : claim_(claim), runs_(runs) {
    const Factor* unit = pooling_factor(claim, runs);
    const Groups pools(claim.where.filter(runs, runs.all()), unit ? Factors{unit} : Factors());
    std::vector<Rows> used(pools.size());
    for (const Selector& selector : claim.sides) {
        std::vector<Rows> picked;
        for (std::size_t i = 0; i < pools.size(); ++i) {
            picked.push_back(selector.pick(runs, pools[i]));
            std::ranges::copy(picked[i], std::back_inserter(used[i]));
        }
        sides_.push_back(side_of(selector, picked));
    }
    for (std::size_t i = 0; i < pools.size(); ++i) {
        const bool substitute =
            analysis.substitutes &&
            !analysis.substitutes->pick(runs, used[i].empty() ? pools[i] : used[i]).empty();
        if (claim.things) things_.push_back(detections.choose(*claim.things, std::move(used[i])));
        add_cases({unit ? unit->text(pools[i][0]) : "all", i, {runs, claim.metric}, substitute},
                  detections);
    }
}

void Cases::add_cases(Case whole, const Detections& detections) {
    if (claim_.things) {
        const Detections::Choice& choice = things_[whole.pool];
        const std::string& noun = claim_.things->drawing.x;
        whole.gauge = detections.gauge(choice, claim_.things->statistic);
        if (std::ranges::any_of(choice, [](const auto& of) { return of.second.empty(); })) {
            whole.obstacle = fmt::format("no such {}s", noun);
        } else if (claim_.by == Unit::thing && claim_.kind != Claim::Kind::correlation &&
                   !choice.empty()) {
            const auto& [subject, things] = *choice.begin();
            for (const Detections::Thing& thing : things) {
                cases_.push_back({fmt::format("{} {} {}", whole.name, noun, thing.name), whole.pool,
                                  detections.gauge({{subject, {thing}}}, Statistic::mean),
                                  whole.substitute});
            }
            return;
        }
    }
    cases_.push_back(std::move(whole));
}

Cases::Side Cases::side_of(const Selector& selector, const std::vector<Rows>& pools) const {
    std::set<std::string> varying;
    for (const Rows& rows : pools) {
        // A value that differs from subject to subject is no reading.
        const Groups subjects(rows, {&runs_.subject()});
        for (const Factor* parameter : runs_.parameters()) {
            for (std::size_t s = 0; s < subjects.size(); ++s) {
                if (parameter->varies_in(subjects[s])) varying.insert(parameter_of(*parameter));
            }
        }
    }
    for (const Claim::Range& range : claim_.ranges) {
        for (const Factor* parameter : runs_.named(range.key))
            varying.erase(parameter_of(*parameter));
    }
    Side side{selector.text()};
    std::ranges::copy_if(runs_.parameters(), std::back_inserter(side.open),
                         [&](auto f) { return varying.contains(parameter_of(*f)); });
    for (const Rows& rows : pools) side.settings.emplace_back(rows, side.open);
    return side;
}

std::vector<Reading> Cases::readings() const {
    std::vector<Reading> found(1);
    std::set<std::string> seen;
    for (const Side& side : sides_) {
        for (const Groups& settings : side.settings) {
            for (const std::uint32_t row : settings.examples()) {
                if (found.size() == most_readings) return found;
                const bool usual = std::ranges::all_of(
                    side.open, [&](auto f) { return runs_.is_default(*f, row); });
                if (!usual && seen.insert(describe(side.open, row)).second)
                    found.push_back({side.open, row});
            }
        }
    }
    return found;
}

Cases::Sides Cases::sides(const Case& one, const Reading& reading) const {
    Sides result{{}, one.obstacle};
    for (const Side& side : sides_) {
        Rows& kept = result.rows.emplace_back();
        const Groups& settings = side.settings[one.pool];
        for (std::size_t i = 0; i < settings.size() && one.obstacle.empty(); ++i) {
            const std::uint32_t row = settings[i][0];
            const auto agrees = [&](const Factor* parameter) {
                return std::ranges::count(reading.parameters, parameter) > 0
                           ? parameter->codes[row] == parameter->codes[reading.row]
                           : runs_.is_default(*parameter, row);
            };
            if (std::ranges::all_of(side.open, agrees))
                kept.insert(kept.end(), settings[i].begin(), settings[i].end());
        }
        if (!kept.empty() || !one.obstacle.empty()) continue;
        result.obstacle = settings.size() == 0
                              ? "no runs of " + side.name
                              : fmt::format("{} was not run under {} reading", side.name,
                                            reading.parameters.empty() ? "the default" : "this");
    }
    return result;
}

}  // namespace sbstlab::report
