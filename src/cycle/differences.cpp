#include "cycle/differences.hpp"

#include <algorithm>
#include <set>

#include "cycle/verdict.hpp"
#include "program/changes.hpp"

namespace sbstlab::cycle {
namespace {

constexpr std::size_t most_differences = 50;
constexpr std::size_t most_neighbours = 20'000;
constexpr std::size_t trials_at_a_time = 256;
constexpr int searches_per_version = 4;

struct Trial {
    Genome genome;
    Age from;
};

/// Faults at a boundary show one step away from the inputs that a search ends on.
Trial neighbour(Trial trial, const GenomeLayout& layout, Random& random) {
    const auto& genes = layout.genes();
    for (bool again = !genes.empty(); again; again = random.below(2) == 0) {
        const PackedGene& gene = genes[random.below(genes.size())];
        Word* const genome = trial.genome.data();
        const Word value = gene.get(genome);
        const std::array choices{value + 1, value - 1, random.next() & gene.mask(),
                                 genes[random.below(genes.size())].get(genome)};
        gene.set(genome, std::min(choices[random.below(choices.size())], gene.last));
    }
    return trial;
}

class Comparer {
public:
    explicit Comparer(Testbed& bed)
        : bed_(bed), before_(bed.code(Age::previous)), now_(bed.code(Age::current)) {}

    void compare(std::span<const Trial> trials) {
        while (!trials.empty() && !is_full()) {
            const auto some = trials.first(std::min(trials.size(), trials_at_a_time));
            trials = trials.subspan(some.size());
            compare_at_once(some);
        }
    }

    bool is_full() const { return found_.size() == most_differences; }

    /// What only varies is no difference.
    std::vector<Difference> confirmed() const {
        const auto observe_on = [&](Age age, const measure::Runnable& code) {
            std::vector<ProgramTest> tests;
            tests.reserve(found_.size());
            for (const Trial& trial : found_)
                tests.push_back(
                    bed_.test_of(trial.genome, trial.from, age).value_or(ProgramTest{}));
            return measure::observe(code, tests, bed_.is_function());
        };
        const auto before = observe_on(Age::previous, before_);
        const auto now = observe_on(Age::current, now_);
        std::vector<Difference> differences;
        for (std::size_t i = 0; i < found_.size(); ++i) {
            if (auto changes = describe_changes(before[i], now[i]); !changes.empty())
                differences.push_back(
                    {bed_.show(found_[i].genome, found_[i].from), std::move(changes)});
        }
        return differences;
    }

private:
    void compare_at_once(std::span<const Trial> trials) {
        std::vector<const Trial*> possible;
        std::vector<ProgramTest> old_tests;
        std::vector<ProgramTest> tests;
        for (const Trial& trial : trials) {
            auto old_test = bed_.test_of(trial.genome, trial.from, Age::previous);
            auto test = bed_.test_of(trial.genome, trial.from, Age::current);
            if (!old_test || !test) continue;
            possible.push_back(&trial);
            old_tests.push_back(std::move(*old_test));
            tests.push_back(std::move(*test));
        }
        const auto before = measure::glance_at_all(before_, old_tests, bed_.is_function());
        const auto now = measure::glance_at_all(now_, tests, bed_.is_function());
        for (std::size_t i = 0; i < possible.size() && !is_full(); ++i) {
            const std::size_t known = taken_.size();
            for (const std::size_t outcome : way_if_different(before[i], now[i]))
                taken_.insert(outcome);
            if (taken_.size() > known) found_.push_back(*possible[i]);
        }
    }

    /// The outcomes that the two executions took in changed functions, numbered apart.
    std::vector<std::size_t> way_if_different(const Observation& before,
                                              const Observation& now) const {
        if (before.escapes || now.escapes || describe_changes(before, now).empty()) return {};
        std::vector<std::size_t> way{0};
        before.outcomes.for_each([&](std::size_t outcome) {
            if (was_changed_[before_.description().conditions[outcome / 2].function])
                way.push_back(2 * outcome + 1);
        });
        now.outcomes.for_each([&](std::size_t outcome) {
            if (is_changed_[now_.description().conditions[outcome / 2].function])
                way.push_back(2 * outcome + 2);
        });
        return way;
    }

    const Testbed& bed_;
    const measure::Runnable& before_;
    const measure::Runnable& now_;
    std::vector<bool> was_changed_ = changed_functions(before_.description(), now_.description());
    std::vector<bool> is_changed_ = changed_functions(now_.description(), before_.description());
    std::set<std::size_t> taken_;
    std::vector<Trial> found_;
};

}  // namespace

std::vector<bool> changed_targets(const Testbed& bed, Age age) {
    const Version& version = bed.version(age);
    const Version& other = bed.version(age == Age::current ? Age::previous : Age::current);
    const auto changed = changed_functions(version.description(), other.description());
    std::vector<bool> targets(version.targets().size());
    for (std::size_t target = 0; target < targets.size(); ++target)
        targets[target] = changed[version.targets().function_of(target)];
    return targets;
}

std::vector<Difference> find_differences(Testbed& bed, std::span<const Genome> known,
                                         const SearchPlan& plan) {
    std::vector<Trial> trials;
    for (const Genome& genome : known) trials.push_back({genome, Age::current});
    SearchPlan part = plan;
    part.evaluations = std::max<std::int64_t>(plan.evaluations / (2L * searches_per_version), 1);
    part.patience /= 2L * searches_per_version;
    part.time_limit /= 2 * searches_per_version;
    for (const Age age : {Age::current, Age::previous}) {
        // All targets: changed code without conditions is reached through unchanged ones.
        const std::vector<bool> all(bed.version(age).targets().size(), true);
        const std::vector<Genome> seeds =
            bed.is_function() ? std::vector<Genome>{} : bed.old_tests(age);
        for (int i = 0; i < searches_per_version; ++i) {
            ++part.seed;
            for (Genome& genome : search_for(bed.version(age), all, seeds, part).genomes)
                trials.push_back({std::move(genome), age});
        }
    }
    if (trials.empty())
        trials.push_back({Genome(bed.version(Age::current).genome_width()), Age::current});

    Comparer comparer(bed);
    comparer.compare(trials);
    Random random(plan.seed);
    const auto deadline = plan.limits().deadline;
    const auto wanted = std::min<std::size_t>(most_neighbours, plan.evaluations / 10);
    for (std::size_t tried = 0;
         tried < wanted && !comparer.is_full() && std::chrono::steady_clock::now() < deadline;
         tried += trials_at_a_time) {
        std::vector<Trial> neighbours;
        while (neighbours.size() < trials_at_a_time) {
            const Trial& origin = trials[random.below(trials.size())];
            neighbours.push_back(
                neighbour(origin, bed.version(origin.from).inputs().layout, random));
        }
        comparer.compare(neighbours);
    }
    return comparer.confirmed();
}

}  // namespace sbstlab::cycle
