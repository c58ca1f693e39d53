#include "generation/code_subject.hpp"

#include <oneapi/tbb/parallel_invoke.h>

#include "generation/function_subject.hpp"
#include "generation/program_subject.hpp"

namespace sbstlab::generation {
namespace {

constexpr std::size_t inputs_to_trace = 100;

std::vector<std::vector<bool>> trace_all(const Version& version, std::span<const Word> genomes,
                                         const Limits& limits, CallPatterns& patterns) {
    std::vector<std::vector<bool>> reached;
    for (std::size_t at = 0; at < genomes.size(); at += version.genome_width()) {
        limits.check();
        version.trace(&genomes[at], limits,
                      [&](auto events) { reached.push_back(patterns.add_trace(events)); });
    }
    return reached;
}

}  // namespace

void CodeSubject::open_both(const std::function<void()>& current,
                            const std::function<void()>& previous) {
    std::exception_ptr previous_error;
    tbb::parallel_invoke(current, [&] {
        try {
            previous();
        } catch (const InputError&) {
            previous_error = std::current_exception();
        }
    });
    if (previous_error) std::rethrow_exception(previous_error);
}

std::optional<Problem> CodeSubject::previous() const {
    if (!previous_) return std::nullopt;
    return Problem{*previous_, previously_feasible_};
}

std::shared_ptr<const OldTests> CodeSubject::old_tests(const Run& run) const {
    return old_tests_.get(
        Digest().add(run.subject_name).add(are_old_tests_generated() ? run.seed : 0),
        [&] { return make_old_tests(run); });
}

std::shared_ptr<const CallAnalysis> CodeSubject::call_analysis(const Run& run,
                                                               Repeat repeat) const {
    const auto old = old_tests(run);
    const std::int64_t seed = are_old_tests_generated() || old->count == 0 ? run.seed : 0;
    return analyses_.get(
        Digest().add(run.subject_name).add(seed).add(static_cast<int>(repeat)), [&] {
            const Version& before = previous_ ? *previous_ : *current_;
            CallAnalysis analysis;
            CallPatterns previous_patterns(before.description().functions.size(), repeat);
            analysis.reached =
                trace_all(before, old->previous_genomes, run.limits, previous_patterns);
            analysis.previous_calls = previous_patterns.calls();

            std::vector<Word> genomes = old->genomes;
            if (genomes.empty()) {
                Random random = run.shared_random("traced inputs");
                genomes.resize(inputs_to_trace * current_->genome_width());
                current_->inputs().layout.randomise(genomes, random);
            }
            CallPatterns patterns(current_->description().functions.size(), repeat);
            trace_all(*current_, genomes, run.limits, patterns);
            analysis.calls = patterns.calls();
            analysis.distinct_patterns = patterns.distinct_patterns();
            return analysis;
        });
}

std::shared_ptr<const CodeSubject> open_code_subject(const std::filesystem::path& folder,
                                                     const Environment& environment) {
    if (subject_kind(folder, environment) == SubjectKind::program)
        return std::make_shared<ProgramSubject>(read_program_manifest(folder, environment),
                                                environment);
    return std::make_shared<FunctionSubject>(read_manifest(folder, environment), environment);
}

}  // namespace sbstlab::generation
