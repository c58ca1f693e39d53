#include "generation/reuse.hpp"

#include <algorithm>

namespace sbstlab::generation {

Changes compare_versions(const CodeSubject& subject, const CallAnalysis& calls,
                         const AnalysisOptions& options) {
    const auto& functions = subject.current().version.description().functions;
    if (!subject.previous()) return Changes::none(functions.size());
    return compare_functions(subject.previous()->version.description().functions, functions,
                             [&](int was, int now) {
                                 return options.match == AnalysisOptions::Match::name ||
                                        calls.previous_calls[was].level(options.level) ==
                                            calls.calls[now].level(options.level);
                             });
}

std::vector<std::size_t> order_reusable(const CallAnalysis& calls, const Changes& changes,
                                        const ReuseOptions& options) {
    std::vector<int> similar = critical_sequence(calls.previous_calls, options.analysis.level);
    std::erase_if(similar, [&](int was) {
        const auto now = std::ranges::find(changes.old_functions, was);
        return now == changes.old_functions.end() ||
               changes.changes[now - changes.old_functions.begin()] != Change::similar;
    });
    std::vector<std::pair<std::size_t, std::size_t>> ranked;
    for (std::size_t test = 0; test < calls.reached.size(); ++test) {
        const auto first = std::ranges::find_if(
            similar, [&](int function) { return calls.reached[test][function]; });
        if (first != similar.end() || options.reusable == ReuseOptions::Reusable::all) {
            ranked.emplace_back(first - similar.begin(), test);
        }
    }
    std::ranges::sort(ranked);
    std::vector<std::size_t> order;
    order.reserve(ranked.size());
    for (const auto& [rank, test] : ranked) order.push_back(test);
    return order;
}

std::vector<Word> replay_old_tests(const Task& task, const ReuseOptions& options) {
    if (options.reuse == ReuseOptions::Reuse::none || task.subject == nullptr) return {};
    const auto old = task.subject->old_tests(*task.run);
    if (old->count == 0) return {};
    const auto calls = task.subject->call_analysis(*task.run, options.analysis.repeat);
    const std::size_t width = task.search.version().genome_width();
    std::vector<Word> genomes;
    for (const std::size_t test : order_reusable(
             *calls, compare_versions(*task.subject, *calls, options.analysis), options)) {
        const std::span genome = std::span(old->genomes).subspan(test * width, width);
        genomes.insert(genomes.end(), genome.begin(), genome.end());
    }
    // An edit of an operator or a constant leaves a function similar, so no old coverage is
    // trusted.
    if (!genomes.empty()) task.search.execute(genomes);
    task.search.end_reuse(old->count);
    return genomes;
}

}  // namespace sbstlab::generation
