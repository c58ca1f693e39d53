#include "report/claims/detections.hpp"

#include <algorithm>

#include "report/data/details.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t runs_read_at_once = 2000;

/// None, if one that is named is not among them.
void keep_asked(const Claim::Things& asked, std::vector<Detections::Thing>& things) {
    things.resize(std::min(things.size(), asked.rarest));
    things.erase(things.begin(), things.begin() + std::min(things.size(), asked.except_rarest));
    if (asked.names.empty()) return;
    std::erase_if(things, [&](const auto& thing) { return !asked.names.contains(thing.name); });
    if (things.size() < asked.names.size()) things.clear();
}

}  // namespace

void Detections::read(const Claim::Things& asked, Rows rows) {
    std::erase_if(rows, [&](auto row) { return !runs_.ok(row) || positions_.contains(row); });
    std::ranges::sort(rows);
    for (std::size_t first = 0; first < rows.size(); first += runs_read_at_once) {
        const std::vector<std::size_t> batch(
            rows.begin() + first, rows.begin() + std::min(rows.size(), first + runs_read_at_once));
        const auto details = runs_.results().read_details(asked.table, batch);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const DetailRows found{runs_.results().details[asked.table], details[i]};
            const auto names = found.texts(asked.drawing.x);
            const auto positions = found.numbers(asked.drawing.y);
            const auto orders = found.numbers(asked.drawing.order);
            Subject& subject = subjects_[runs_.subject().codes[batch[i]]];
            const bool new_seed = subject.seeds.insert(runs_.seed().codes[batch[i]]).second;
            std::vector<double>& kept = positions_[batch[i]];
            for (std::size_t j = 0; j < names.size(); ++j) {
                const auto [at, fresh] =
                    subject.index_of.try_emplace(names[j], subject.things.size());
                if (fresh) subject.things.push_back({names[j], at->second});
                if (new_seed && !orders.empty()) subject.things[at->second].order += orders[j];
                kept.resize(subject.things.size());
                kept[at->second] = positions[j];
            }
        }
    }
}

Detections::Choice Detections::choose(const Claim::Things& asked, Rows rows) {
    const Rows examples = Groups(rows, {&runs_.subject()}).examples();
    read(asked, std::move(rows));
    Choice choice;
    for (const std::uint32_t row : examples) {
        const Subject& subject = subjects_[runs_.subject().codes[row]];
        std::vector<Thing>& things = choice[runs_.subject().codes[row]] = subject.things;
        for (Thing& thing : things) thing.order /= static_cast<double>(subject.seeds.size());
        std::ranges::stable_sort(things, {}, &Thing::order);
        keep_asked(asked, things);
    }
    return choice;
}

Gauge Detections::gauge(Choice choice, Statistic statistic) const {
    return {runs_, [this, choice = std::move(choice), statistic](std::size_t row) {
                const std::vector<double>& all = positions_.at(row);
                std::vector<double> found;
                for (const Thing& thing : choice.at(runs_.subject().codes[row])) {
                    if (thing.index < all.size() && all[thing.index] > 0)
                        found.push_back(all[thing.index]);
                }
                return statistic_of(stats::Sample(std::move(found)), statistic);
            }};
}

}  // namespace sbstlab::report
