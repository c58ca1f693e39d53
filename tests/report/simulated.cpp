#include "simulated.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/table.hpp"

namespace sbstlab::report {
namespace {

Value value_of(const nlohmann::ordered_json& node, const std::string& name) {
    const Location where{"spec.yaml", 7};
    if (!node.is_structured())
        return Value::scalar(where, name, node.is_string() ? node.get<std::string>() : node.dump());
    std::vector<Value> items;
    std::vector<Value::Entry> entries;
    for (const auto& [key, item] : node.items()) {
        items.push_back(value_of(item, node.is_array() ? name : key));
        entries.push_back({key, where, items.back()});
    }
    return node.is_array() ? Value::list(where, name, items) : Value::map(where, name, entries);
}

}  // namespace

Value document(std::string json) {
    std::ranges::replace(json, '\'', '"');
    return value_of(nlohmann::ordered_json::parse(json), "analysis");
}

Simulated::Simulated(std::vector<std::string> subjects, int seeds)
    : subjects_(std::move(subjects)), seeds_(seeds) {
    using enum Metric::Better;
    results = {"simulated",
               "search",
               {{"cost", Metric::Kind::count, lower, "", true, "solved"},
                {"quality", Metric::Kind::share, higher, "", true},
                {"solved", Metric::Kind::flag, higher},
                {"size", Metric::Kind::count, neither}},
               {"weights"}};
}

Simulated& Simulated::add(const std::string& label, const Cost& cost,
                          const std::vector<Setting>& settings) {
    for (const std::string& subject : subjects_) {
        for (const Setting& setting : settings) {
            for (int seed = 1; seed <= seeds_; ++seed) {
                Random random(Digest().add(results.name).add(subject).add(label).add(seed));
                const double needed = cost({subject, setting, seed, random});
                const double spent = std::min(
                    needed, setting.contains("budget.cost") ? setting.at("budget.cost") : HUGE_VAL);
                Setting numbers = setting;
                numbers["seed"] = seed;
                if (needed >= 0)
                    numbers.insert({{"cost", spent},
                                    {"quality", 1 / spent},
                                    {"solved", spent == needed},
                                    {"size", 1.0 * subject.size()}});
                append({{"subject", subject},
                        {"group", subject.substr(0, 1)},
                        {"method", "m"},
                        {"label", label},
                        {"status", needed < 0 ? "crashed" : "ok"}},
                       numbers);
            }
        }
    }
    return *this;
}

void Simulated::append(const Line& texts, const Setting& numbers) {
    const auto column = [&](const std::string& name, auto empty) -> auto& {
        auto found = std::ranges::find(results.columns, name, &ResultColumn::name);
        if (found == results.columns.end()) found = results.columns.insert(found, {name, empty});
        return std::get<decltype(empty)>(found->cells);
    };
    for (const auto& [name, text] : texts) {
        TextColumn& cells = column(name, TextColumn());
        cells.codes.push_back(std::ranges::find(cells.levels, text) - cells.levels.begin());
        if (cells.codes.back() == cells.levels.size()) cells.levels.push_back(text);
    }
    for (const auto& [name, number] : numbers) {
        std::vector<double>& cells = column(name, std::vector<double>());
        cells.resize(results.planned_runs, not_applicable);
        cells.push_back(number);
    }
    ++results.planned_runs;
    for (ResultColumn& each : results.columns) {
        if (auto* cells = std::get_if<std::vector<double>>(&each.cells))
            cells->resize(results.planned_runs, not_applicable);
    }
}

Outcome Simulated::report(const std::string& analysis, const Request& request) {
    results.analysis = document(analysis);
    return write_report(results, folder(), request);
}

std::vector<Line> Simulated::table(const std::string& name) const {
    std::vector<std::string> headings;
    std::vector<Line> lines;
    const auto visit = [&](const TableRow& row) {
        if (headings.empty()) {
            headings = row.cells;
            return;
        }
        lines.emplace_back();
        for (std::size_t j = 0; j < headings.size(); ++j)
            lines.back()[headings[j]] = row.cells.at(j);
    };
    for_each_row(folder() / "tables" / (name + ".csv"), visit, ',');
    return lines;
}

Line Simulated::row(const std::string& name, const Line& keys) const {
    std::vector<Line> lines = table(name);
    std::erase_if(lines, [&](const Line& line) { return !std::ranges::includes(line, keys); });
    if (lines.size() != 1)
        throw std::logic_error(std::to_string(lines.size()) + " rows match in " + name);
    return lines[0];
}

Simulated::Cost around(double mean) {
    return [mean](const Simulated::Draw& draw) { return -mean * std::log(1 - draw.random.unit()); };
}

std::vector<Setting> simplex(int steps) {
    std::vector<Setting> settings;
    for (int a = 0; a <= steps; ++a) {
        for (int b = 0; a + b <= steps; ++b) {
            settings.push_back({{"param.weights.a", 1.0 * a / steps},
                                {"param.weights.b", 1.0 * b / steps},
                                {"param.weights.c", 1.0 * (steps - a - b) / steps}});
        }
    }
    return settings;
}

}  // namespace sbstlab::report
