#include "generation/goals.hpp"
#include "generation/pacing.hpp"
#include "generation/variable_search.hpp"
#include "program/genome_view.hpp"

namespace sbstlab::generation {
namespace {

struct AvmOptions {
    enum class Start { random, zero };
    enum class WideSteps { scaled, least };

    LocalSearch local_search = LocalSearch::lattice;
    Start start = Start::random;
    WideSteps wide_steps = WideSteps::scaled;
    std::int64_t restarts = 3;
    std::int64_t patience = 2000;
    std::int64_t generation_size = 100;
    bool reuse = false;

    void declare(Declaration& d) {
        d.choice("local_search", local_search, {"pattern", "geometric", "lattice"},
                 "How one variable is optimised: Korel's iterated pattern search, or one of "
                 "Kempka et al.");
        d.choice("start", start, {"random", "zero"},
                 "The first input for each target; restarts are random");
        d.choice("wide_steps", wide_steps, {"scaled", "least"},
                 "Where its least step changes nothing, a real or 64-bit variable tries larger "
                 "ones, or gives up");
        d.integer("restarts", restarts, 0, 1e9, "For one target, before the next gets its turn");
        d.integer("patience", patience, 1, 1e9, "Executions after which a turn ends in any case");
        d.integer("generation_size", generation_size, 1, 1e6,
                  "Executions that count as a generation");
        d.flag("reuse", reuse,
               "Replay the old tests, and start each target from the closest of them");
    }
};

class AlternatingVariables {
public:
    AlternatingVariables(const Task& task, const AvmOptions& options)
        : task_(task),
          search_(task.search),
          options_(options),
          view_(search_.version().inputs()),
          pacing_(search_, options.generation_size),
          levels_(2 * search_.version().targets().fork_count(), off_the_way),
          was_tried_(search_.version().targets().size()),
          genome_(view_.layout().width()) {}

    void run() {
        search_.survey(Operands::closest);
        execute_known_tests(task_, options_.reuse, [&](const Word* genome, std::size_t execution) {
            const auto visits = search_.surveyed(execution).visits();
            known_.push_back({{genome, genome + genome_.size()}, {visits.begin(), visits.end()}});
        });
        while (!pacing_.is_over()) {
            turn_to_next_target();
            for (std::int64_t restart = 0; restart <= options_.restarts && can_go_on(); ++restart) {
                start(restart == 0);
                descend();
            }
        }
    }

private:
    static constexpr std::uint32_t off_the_way = ~0U;

    struct KnownTest {
        std::vector<Word> genome;
        std::vector<sbst_visit> visits;
    };

    void turn_to_next_target() {
        left_ = options_.patience;
        for (const Waypoint& waypoint : way_) levels_[waypoint.step] = off_the_way;
        way_.clear();
        target_ = search_.target_after(target_);
        const Targets& targets = search_.version().targets();
        if (target_ != no_target && !targets.steps_of(target_).empty())
            way_ = way_to(targets, targets.steps_of(target_).back());
        std::vector<int> conditions;
        for (const Waypoint& waypoint : way_) {
            levels_[waypoint.step] = waypoint.level;
            conditions.push_back(targets.condition_of(waypoint.step / 2));
        }
        search_.survey(conditions);
    }

    bool can_go_on() const {
        return left_ > 0 && !pacing_.is_over() &&
               (target_ == no_target || !search_.is_covered(target_));
    }

    void start(bool is_first_of_turn) {
        view_.layout().randomise(genome_, task_.random);
        if (!is_first_of_turn || target_ == no_target || was_tried_[target_]) return;
        was_tried_[target_] = true;
        if (!known_.empty()) {
            const auto miss = [&](const KnownTest& test) { return miss_of(test.visits); };
            genome_ = std::ranges::min_element(known_, {}, miss)->genome;
        } else if (options_.start == AvmOptions::Start::zero) {
            for (std::size_t i = 0; i < view_.variables().size(); ++i)
                view_.set_value(genome_.data(), i, 0);
        }
    }

    Miss miss_of(std::span<const sbst_visit> visits) const {
        Miss closest = farthest_miss;
        for (const sbst_visit& visit : visits) {
            for (const std::uint32_t step : {2 * visit.fork, 2 * visit.fork + 1}) {
                if (levels_[step] != off_the_way)
                    closest = std::min(closest, miss_at({step, levels_[step]}, visit));
            }
        }
        return closest;
    }

    /// Once the turn is over nothing improves, which ends every loop.
    Miss evaluate() {
        if (!can_go_on() || pacing_.execute(genome_) == 0) return farthest_miss;
        --left_;
        return miss_of(search_.surveyed(0).visits());
    }

    /// Takes the variables in turn until none of them can be improved.
    void descend() {
        Miss miss = evaluate();
        const std::size_t count = view_.variables().size();
        for (std::size_t i = 0, fruitless = 0; fruitless < count && can_go_on();
             i = (i + 1) % count) {
            ++fruitless;
            if (!view_.is_in_use(genome_.data(), i)) continue;
            const PackedGene& gene = view_.variables()[i].gene;
            const bool is_wide = gene.bits() > 32 || view_.variables()[i].number->is_real();
            const Line line{gene.last,
                            is_wide && options_.wide_steps == AvmOptions::WideSteps::scaled,
                            [&](Word value) {
                                gene.set(genome_.data(), value);
                                return evaluate();
                            }};
            const LinePoint best =
                search_line(options_.local_search, line, {gene.get(genome_.data()), miss});
            gene.set(genome_.data(), best.value);
            if (best.cost < std::exchange(miss, best.cost)) fruitless = 0;
        }
    }

    const Task& task_;
    Search& search_;
    const AvmOptions& options_;
    GenomeView view_;
    Pacing pacing_;
    std::vector<KnownTest> known_;
    std::size_t target_ = no_target;
    std::vector<Waypoint> way_;
    /// Per step.
    std::vector<std::uint32_t> levels_;
    std::vector<bool> was_tried_;
    std::int64_t left_ = 0;
    std::vector<Word> genome_;
};

void generate_by_alternating(const Task& task, const AvmOptions& options) {
    AlternatingVariables(task, options).run();
}

const Registration avm_method = register_generator(
    {"avm", "The alternating variable method: local search on one input at a time",
     "Korel 1990; Kempka, McMinn and Sudholt 2015", __FILE__},
    generate_by_alternating);

}  // namespace
}  // namespace sbstlab::generation
