#include "report/output/cells.hpp"

#include <fmt/format.h>

#include <cmath>

namespace sbstlab::report {
namespace {

std::string rounded_text(double value, int digits) {
    const double size = std::abs(value);
    if (std::isnan(value)) return no_number;
    if (std::isinf(value)) return value > 0 ? "∞" : "-∞";
    if (size == 0) return "0";
    if (size < 1e-3 || size >= 1e10) return fmt::format("{:.{}e}", value, digits - 1);
    if (size < std::pow(10, digits - 1) - 0.05) return fmt::format("{:#.{}g}", value, digits);
    return fmt::format("{}{}", value < 0 ? "-" : "", fmt::group_digits(std::llround(size)));
}

std::string ratio_text(double value) {
    if (!(std::abs(value) < 1000)) return number_text(value);
    return fmt::format("{:.2f}", std::abs(value) < 0.005 ? 0 : value);
}

Cell estimate_cell(const stats::Estimate& estimate, std::string (*text)(double)) {
    Cell cell{text(estimate.value), estimate};
    if (!std::isnan(estimate.low) && !std::isnan(estimate.high)) {
        cell.interval = fmt::format("[{}, {}]", text(estimate.low), text(estimate.high));
    }
    return cell;
}

}  // namespace

std::string number_text(double value) { return rounded_text(value, 4); }

std::string p_text(double p) {
    if (std::isnan(p)) return no_number;
    return p < 0.001 ? "<0.001" : fmt::format("{:.3f}", p);
}

std::string percent_text(double share) { return fmt::format("{:.6g}%", 100 * share); }

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& names) {
    if (names.size() < 2) return names.empty() ? "" : names[0];
    const std::size_t shown = names.size() > 6 ? 4 : names.size() - 1;
    const std::size_t rest = names.size() - shown;
    return fmt::format("{} and {}", fmt::join(names.begin(), names.begin() + shown, ", "),
                       rest == 1 ? names.back() : fmt::format("{} more", rest));
}

Cell word_cell(std::string text, Tone tone) { return {.text = std::move(text), .tone = tone}; }

Cell count_cell(std::size_t count) {
    return {fmt::format("{}", fmt::group_digits(count)), {static_cast<double>(count)}};
}

Cell number_cell(const stats::Estimate& estimate, bool capped) {
    Cell cell = estimate_cell(estimate, number_text);
    cell.capped = capped && !std::isnan(estimate.value);
    return cell;
}

Cell number_cell(double value, bool capped) { return number_cell(stats::Estimate{value}, capped); }

Cell rough_cell(const stats::Estimate& estimate, bool capped) {
    Cell cell = estimate_cell(estimate, [](double value) { return rounded_text(value, 2); });
    cell.capped = capped && !std::isnan(estimate.value);
    return cell;
}

Cell ratio_cell(const stats::Estimate& estimate) { return estimate_cell(estimate, ratio_text); }

Cell ratio_cell(double value) { return ratio_cell(stats::Estimate{value}); }

Cell p_cell(double p) { return estimate_cell({p}, p_text); }

std::string full_text(const Cell& cell) {
    return cell.text + (cell.capped ? "†" : "") + cell.mark + (cell.interval.empty() ? "" : " ") +
           cell.interval;
}

}  // namespace sbstlab::report
