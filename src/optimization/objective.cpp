#include "optimization/objective.hpp"

#include <array>
#include <deque>

#include "core/registry.hpp"

namespace sbstlab::optimization {
namespace {

std::deque<Objective>& objectives() {
    static std::deque<Objective> all;
    return all;
}

std::vector<Form> forms_of(const Objective& objective) {
    using enum Form::Kind;
    if (!objective.optimum_at) return {{&objective, plain}};
    return {{&objective, plain}, {&objective, shifted}, {&objective, rotated}};
}

}  // namespace

ObjectiveRegistration::ObjectiveRegistration(Objective objective) {
    for (const Form& form : forms_of(objective)) {
        const bool is_taken = std::ranges::count(all_forms(), form.name(), &Form::name) > 0;
        if (!admits_name("objective", form.name(), is_taken)) return;
    }
    if (loading_plugin()) objective.plugin = loading_plugin()->content;
    objectives().push_back(std::move(objective));
}

std::string Form::name() const {
    constexpr std::array endings{"", "-shifted", "-rotated"};
    return objective->name + endings.at(static_cast<std::size_t>(kind));
}

std::string Form::summary() const {
    if (kind == Kind::plain) return objective->summary;
    return kind == Kind::shifted ? "The same with its optimum at a random place"
                                 : "The same, also rotated about that place";
}

std::vector<Form> all_forms() {
    std::vector<const Objective*> sorted;
    for (const Objective& objective : objectives()) sorted.push_back(&objective);
    std::ranges::sort(sorted, {}, &Objective::name);
    std::vector<Form> forms;
    for (const Objective* objective : sorted) {
        std::ranges::copy(forms_of(*objective), std::back_inserter(forms));
    }
    return forms;
}

}  // namespace sbstlab::optimization
