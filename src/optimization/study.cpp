#include "optimization/optimizer.hpp"
#include "optimization/trial.hpp"

namespace sbstlab::optimization {
namespace {

std::vector<ShippedSubject> shipped_objectives(const Environment&) {
    std::vector<ShippedSubject> subjects;
    for (const Form& form : all_forms()) subjects.push_back({form.name(), form.summary()});
    return subjects;
}

const Registration optimization_study(Study{.name = study_name,
                                            .summary = "Minimise a function of real numbers",
                                            .metrics = trial_metrics(),
                                            .details = trial_details(),
                                            .parameters = parameters_of<StudyOptions>(),
                                            .subject_keys = {"dimensions", "range", "instance"},
                                            .default_budget = {.evaluations = 100'000},
                                            .layers = {"core", "search", "optimization"},
                                            .shipped = shipped_objectives,
                                            .open = open_objective});

}  // namespace

Record run_trial(const Run& run, const std::function<void(Landscape&, Random&)>& minimise) {
    Random random = run.random();
    Trial trial(dynamic_cast<const ObjectiveSubject&>(run.subject), run.budget,
                options_from<StudyOptions>(run.study_settings), run.limits);
    minimise(trial, random);
    if (trial.next_generation()) {
        throw std::logic_error("the method returned before next_generation gave false");
    }
    return trial.record();
}

}  // namespace sbstlab::optimization
