#include <algorithm>

#include "spec/experiment.hpp"

namespace sbstlab {

Run RunBuilder::build(std::uint64_t index) {
    if (cursor_.seek(index)) {
        if (const Method* method = experiment_->methods[cursor_.block().entry]; method != method_) {
            method_ = method;
            find_columns();
        }
        read_setting();
    }
    return {*experiment_->opened[cursor_.block().subject],
            cursor_.subject().name,
            *method_,
            settings_,
            experiment_->study_settings,
            cursor_.seed(),
            budget_};
}

void RunBuilder::find_columns() {
    const auto& columns = experiment_->plan.columns;
    const auto add = [&](const std::string& name) {
        columns_.push_back(std::ranges::find(columns, name, &Plan::Column::name) - columns.begin());
    };
    columns_.clear();
    add("budget.generations");
    add("budget.evaluations");
    for (const Parameter& parameter : method_->parameters) {
        const std::string name = "param." + parameter.name;
        if (parameter.kind != Parameter::Kind::weights) {
            add(name);
            continue;
        }
        for (const std::string& component : parameter.names) add((name + '.').append(component));
    }
    settings_ = default_settings(method_->parameters);
}

void RunBuilder::read_setting() {
    auto column = columns_.begin();
    for (auto* limit : {&budget_.generations, &budget_.evaluations}) {
        const Cell cell =
            *column < experiment_->plan.columns.size() ? cursor_.cell(*column) : Cell();
        const auto* number = std::get_if<double>(&cell);
        *limit = number != nullptr ? std::optional<std::int64_t>(*number) : std::nullopt;
        ++column;
    }
    const auto read = [&]<class Held>(Held& held) {
        if constexpr (std::is_same_v<Held, std::vector<double>>) {
            for (double& weight : held) weight = std::get<double>(cursor_.cell(*column++));
        } else if constexpr (std::is_same_v<Held, std::string>) {
            held = std::get<std::string_view>(cursor_.cell(*column++));
        } else if constexpr (std::is_same_v<Held, bool>) {
            held = std::get<std::string_view>(cursor_.cell(*column++)) == "true";
        } else {
            held = static_cast<Held>(std::get<double>(cursor_.cell(*column++)));
        }
    };
    for (ParameterValue& value : settings_) std::visit(read, value);
}

}  // namespace sbstlab
