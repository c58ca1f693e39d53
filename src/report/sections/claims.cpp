#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/claims/verdicts.hpp"
#include "report/sections/contrasts.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

Cell verdict_cell(Verdict verdict) {
    constexpr std::array tones{Tone::good, Tone::bad, Tone::plain};
    return word_cell(name_of(verdict), tones.at(static_cast<std::size_t>(verdict)));
}

Cell holds_cell(const Judgement& judgement) {
    return word_cell(judgement.withheld()
                         ? "not judged"
                         : fmt::format("{} of {}", judgement.holding, judgement.cases));
}

std::string published_figure(const Claim& claim) {
    std::vector<std::string> parts;
    if (claim.kind == Claim::Kind::value || claim.kind == Claim::Kind::gain) {
        parts.push_back(fmt::format("{} ± {}", claim.value, claim.tolerance));
    }
    for (const Claim::Range& range : claim.ranges) {
        parts.push_back(fmt::format("{} {}–{}", range.key.substr(range.key.rfind('.') + 1),
                                    range.low, range.high));
    }
    if (!claim.published.empty()) parts.push_back(claim.published);
    if (parts.empty()) return claim.kind == Claim::Kind::correlation ? "a sign" : "an ordering";
    return fmt::to_string(fmt::join(parts, ", "));
}

/// The check that speaks least for the claim.
Check weakest_check(const Judgement& judgement) {
    if (judgement.checks.empty()) return {.remark = "no runs"};
    return std::ranges::max(judgement.checks, {}, [&](const Check& check) {
        return std::tuple(check.judged, check.verdict == Verdict::contradicted,
                          check.verdict == Verdict::inconclusive,
                          std::isnan(check.doubt) ? HUGE_VAL : check.doubt);
    });
}

Row verdict_row(const Claim& claim, const Judgement& judgement, const Check& check) {
    constexpr std::array measures{"A12", "mean", "gain", "excess", "correlation"};
    const bool by_order = check.basis == Check::Basis::a12;
    return {{word_cell(claim.name), verdict_cell(judgement.verdict), holds_cell(judgement),
             word_cell(published_figure(claim)), word_cell(check.place),
             word_cell(measures.at(static_cast<std::size_t>(check.basis))),
             by_order ? ratio_cell(check.a12) : number_cell(check.amount, check.capped),
             by_order ? ratio_cell(check.detectable_a12) : number_cell(check.detectable_amount),
             word_cell(check.remark), word_cell(name_of(claim.expected))}};
}

Row check_row(const Claim& claim, const Check& check) {
    return {{word_cell(claim.name), word_cell(check.place), word_cell(check.question),
             verdict_cell(check.verdict), number_cell(check.amount, check.capped),
             number_cell(check.detectable_amount), ratio_cell(check.a12),
             ratio_cell(check.detectable_a12), p_cell(check.p), word_cell(check.remark)}};
}

Section empty_claims(const Rules& rules) {
    const char* weakest = "weakest case";
    Table verdicts{"claims",
                   "Verdicts under the default readings",
                   1,
                   {{"claim"},
                    {"verdict"},
                    {"holds on"},
                    {"published"},
                    {"subject", Reach::page, false, weakest},
                    {"measure", Reach::terminal, false, weakest},
                    {"measured", Reach::terminal, true, weakest},
                    {"detectable", Reach::terminal, false, weakest},
                    {"remark", Reach::page},
                    {"expected", Reach::csv}}};
    verdicts.notes = {
        "A12: the chance that the side claimed better is so. Detectable: the smallest A12, "
        "correlation, or distance from the claimed amount, that these seeds find four times in "
        "five; a dash if none."};
    Table checks{"claim-checks",
                 "Every check of every claim",
                 3,
                 {{"claim"},
                  {"subject"},
                  {"check"},
                  {"verdict"},
                  {"amount", Reach::page, true},
                  {"detectable"},
                  {"A12", Reach::page, true},
                  {"detectable A12"},
                  {adjusted_heading(rules)},
                  {"remark"}},
                 Reach::page};
    Table readings{"claim-readings",
                   "Verdicts under each reading",
                   2,
                   {{"claim"}, {"reading"}, {"verdict"}, {"holds on"}},
                   Reach::page};
    return {"Claims",
            {fmt::format(
                "An ordering is reproduced or contradicted if it passes {} in that direction. A "
                "number is reproduced if its whole interval lies within the tolerance, and "
                "contradicted if none of it does.",
                criterion(rules))},
            {std::move(verdicts), std::move(checks), std::move(readings)}};
}

/// Adds the rows of the readings, and says how many disagree with the default one.
std::string add_readings(const Claim& claim, const std::vector<Judgement>& judgements,
                         Table& table) {
    if (judgements.size() < 2) return {};
    std::vector<std::string> holding;
    for (const Judgement& judgement : judgements) {
        const std::string name = judgement.reading.empty() ? "default" : judgement.reading;
        table.rows.push_back({{word_cell(claim.name), word_cell(name),
                               verdict_cell(judgement.verdict), holds_cell(judgement)}});
        if (judgement.verdict == Verdict::reproduced) holding.push_back(name);
    }
    if (judgements.size() == most_readings) {
        table.notes.push_back(fmt::format("'{}' is judged under its first {} readings only.",
                                          claim.name, most_readings));
    }
    if (holding.empty() || holding.size() == judgements.size()) return {};
    return fmt::format("'{}' holds under {} of {} readings: {}.", claim.name, holding.size(),
                       judgements.size(), listed(holding));
}

}  // namespace

std::size_t add_claims(const Inquiry& inquiry, Document& document) {
    const Analysis& analysis = inquiry.analysis;
    if (analysis.claims.empty()) return 0;
    Section section = empty_claims(analysis.rules);
    std::array<std::vector<std::string>, 3> by_verdict;
    std::size_t withheld = 0;
    std::vector<std::string> findings;
    std::size_t unmet = 0;
    Detections detections(inquiry.runs);
    for (const Claim& claim : analysis.claims) {
        const std::vector<Judgement> judgements = judge(claim, inquiry.runs, analysis, detections);
        const Judgement& headline = judgements[0];
        const Check weakest = weakest_check(headline);
        section.tables[0].rows.push_back(verdict_row(claim, headline, weakest));
        if (std::isnan(weakest.amount.value))
            section.tables[0].notes.push_back(fmt::format("'{}': {}.", claim.name, weakest.remark));
        for (const Check& check : headline.checks)
            section.tables[1].rows.push_back(check_row(claim, check));
        const std::string readings = add_readings(claim, judgements, section.tables[2]);
        if (!readings.empty()) findings.push_back(readings);
        if (headline.withheld()) {
            ++withheld;
            continue;
        }
        by_verdict.at(static_cast<std::size_t>(headline.verdict)).push_back("'" + claim.name + "'");
        if (headline.verdict != claim.expected) ++unmet;
    }
    const auto& [reproduced, contradicted, inconclusive] = by_verdict;
    document.findings.push_back(fmt::format(
        "Of {}, reproduced: {}; contradicted: {}{}; inconclusive: {}{}.",
        counted(analysis.claims.size(), "claim"), reproduced.size(), contradicted.size(),
        contradicted.empty() ? "" : " (" + listed(contradicted) + ")", inconclusive.size(),
        withheld == 0 ? "" : fmt::format("; not judged: {}", withheld)));
    if (analysis.substitutes) {
        const char* note =
            "On substitute subjects only orderings are judged, not the published numbers.";
        document.findings.back() += fmt::format(" {}", note);
        section.tables[0].notes.emplace_back(note);
    }
    std::ranges::move(findings, std::back_inserter(document.findings));
    document.sections.push_back(std::move(section));
    return unmet;
}

}  // namespace sbstlab::report
