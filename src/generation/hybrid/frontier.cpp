#include "generation/hybrid/frontier.hpp"

#include <array>

#include "generation/goals.hpp"

namespace sbstlab::generation {
namespace {

constexpr std::size_t most_visitors = 16;
/// Beside a new outcome's 1.
constexpr double worth_of_a_member = 0.1;
/// Longer traces are those of whole programs, whose corpus would fill the memory.
constexpr std::size_t longest_kept_trace = 1024;

/// One bit for 1, 2, 3, 4, 5 to 7, 8 to 15, 16 to 31, and more.
constexpr auto count_classes = [] {
    std::array<std::uint8_t, 256> classes{};
    for (unsigned count = 1; count < classes.size(); ++count)
        classes[count] =
            1 << (count <= 4 ? count - 1 : std::min<int>(std::bit_width(count) + 1, 7));
    return classes;
}();

std::uint16_t classes_of(const sbst_visit& visit) {
    return count_classes[visit.taken[0]] | count_classes[visit.taken[1]] << 8;
}

}  // namespace

Frontier::Frontier(const Task& task, Pacing& pacing, Frontier* elder)
    : search_(task.search),
      random_(task.random),
      pacing_(pacing),
      elder_(elder),
      width_(search_.version().genome_width()),
      leads_to_feasible_(elder ? elder->leads_to_feasible_ : steps_worth_taking(search_, true)),
      leads_to_target_(elder ? elder->leads_to_target_ : steps_worth_taking(search_, false)),
      forks_(search_.version().targets().fork_count()),
      goals_(forks_.size()) {
    search_.survey(Operands::all);
    if (is_of_program()) rarities_.emplace(forks_.size());
}

std::size_t Frontier::execute(std::span<const Word> genomes) {
    const std::size_t count = pacing_.execute(genomes);
    for (std::size_t i = 0; i < count; ++i) absorb(&genomes[i * width_], i);
    return count;
}

SharedSample Frontier::sample_of(const Word* genome, std::size_t execution) {
    auto sample = std::make_shared<Sample>();
    sample->genome.assign(genome, genome + width_);
    const Surveyed surveyed = search_.surveyed(execution);
    if (surveyed.comparisons().size() <= longest_kept_trace) sample->read(surveyed);
    return sample;
}

SharedSample Frontier::traced(SharedSample sample) {
    if (sample->is_traced || execute(sample->genome) == 0) return sample;
    auto copy = std::make_shared<Sample>(*sample);
    copy->read(surveyed(0));
    return copy;
}

SharedSample Frontier::draw_member() {
    if (rarities_ && !rarities_->is_empty() && random_.below(4) < 3)
        return rarities_->draw(random_);
    const auto draw = [&]() -> Member& {
        if (random_.below(2) == 0) return corpus_[draw_late(corpus_.size(), random_)];
        const std::uint32_t step = steps_[draw_late(steps_.size(), random_)];
        return corpus_[forks_[step / 2].holders[step % 2]];
    };
    Member& first = draw();
    Member& second = draw();
    Member& drawn = second.draws < first.draws ? second : first;
    ++drawn.draws;
    return drawn.sample;
}

void Frontier::absorb(const Word* genome, std::size_t execution) {
    const auto visits = search_.surveyed(execution).visits();
    const bool counts = search_.coverage_counts(execution);
    SharedSample sample;
    bool is_novel = false;
    for (const sbst_visit& visit : visits) {
        Fork& fork = forks_[visit.fork];
        const std::uint16_t classes = classes_of(visit);
        const bool has_news = (classes & ~(counts ? fork.seen : fork.ever_seen)) != 0 ||
                              visit.taken[0] > fork.most[0] || visit.taken[1] > fork.most[1];
        const bool is_closer = counts && visit.distance < fork.closest;
        if (!has_news && !is_closer) [[likely]]
            continue;
        if (!sample) sample = sample_of(genome, execution);
        is_novel |= has_news;
        fork.ever_seen |= classes;
        for (const int outcome : {0, 1}) {
            if (visit.taken[outcome] <= fork.most[outcome]) continue;
            if (fork.most[outcome] == 0) steps_.push_back(2 * visit.fork + outcome);
            fork.most[outcome] = visit.taken[outcome];
            fork.holders[outcome] = corpus_.size();
        }
        if (!counts) continue;
        fork.seen |= classes;
        advance(visit, sample);
    }
    if (is_novel) add_member(sample, visits);
    if (rarities_ && counts)
        rarities_->absorb(sample ? sample : sample_of(genome, execution), visits);
    if (elder_ != nullptr) elder_->absorb(genome, execution);
}

void Frontier::advance(const sbst_visit& visit, const SharedSample& sample) {
    Fork& fork = forks_[visit.fork];
    std::unique_ptr<Goal>& goal = goals_[visit.fork];
    const bool lacks_true = fork.seen >> 8 == 0;
    if (!lacks_true && fork.seen % 256 != 0) {
        if (is_open(visit.fork)) finds_ += static_cast<double>(std::erase(open_forks_, visit.fork));
        fork.closest = 0;
        return;
    }
    if (!goal) {
        const std::size_t step = 2 * visit.fork + (lacks_true ? 1 : 0);
        goal = std::make_unique<Goal>(visit.fork, lacks_true,
                                      leads_to_feasible_[step] ? 0
                                      : leads_to_target_[step] ? 1
                                                               : 2);
        open_forks_.push_back(visit.fork);
    } else if (visit.distance >= fork.closest) {
        return;
    }
    fork.closest = std::max(visit.distance, std::numeric_limits<double>::denorm_min());
    goal->champion = goal->walker = sample;
    goal->walker_distance = visit.distance;
    goal->stale_broods = 0;
    goal->closest = visit;
    goal->is_fresh = true;
}

void Frontier::add_member(const SharedSample& sample, std::span<const sbst_visit> visits) {
    corpus_.push_back({sample});
    finds_ += worth_of_a_member;
    for (const sbst_visit& visit : visits) {
        if (!is_open(visit.fork)) continue;
        std::vector<SharedSample>& visitors = goals_[visit.fork]->visitors;
        if (visitors.size() < most_visitors) {
            visitors.push_back(sample);
        } else {
            visitors[random_.below(most_visitors)] = sample;
        }
    }
}

}  // namespace sbstlab::generation
