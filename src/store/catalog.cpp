#include "store/catalog.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "store/results_reader.hpp"

namespace sbstlab {
namespace {

std::vector<std::unique_ptr<JournalReader>> open_journals(const ResultFolder& folder) {
    std::vector<std::filesystem::path> paths;
    if (is_directory(folder.journals())) {
        for (const auto& file : std::filesystem::directory_iterator(folder.journals())) {
            if (file.path().extension() == ".journal") paths.push_back(file.path());
        }
    }
    std::ranges::sort(paths);
    // Each stays open, and there is one for every rank.
    if (rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files) == 0 && paths.size() > files.rlim_cur / 2) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    std::vector<std::unique_ptr<JournalReader>> journals;
    for (const auto& path : paths) {
        try {
            journals.push_back(std::make_unique<JournalReader>(path));
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::no_such_file_or_directory) throw;
        }
    }
    return journals;
}

/// Moves runs from the shelves of other plans to the current one wherever their ids are equal. It
/// compares whole series of seeds, which is quicker than comparing ids.
class RunMatcher {
public:
    RunMatcher(Shelf& current, std::vector<Shelf>& others) : current_(current), others_(others) {
        for (const Plan::Block& block : current.plan->blocks) wanted_.insert(block.identity);
        const auto& listed = current.plan->seeds.listed;
        for (std::size_t i = 0; i < listed.size(); ++i) seed_positions_[listed[i]] = i;
        for (std::size_t shelf = 0; shelf < others.size(); ++shelf) index_series(shelf);
        std::ranges::sort(series_, {}, &Series::digest);
    }

    void move_runs() {
        const Plan& plan = *current_.plan;
        PlanCursor cursor(plan);
        for (const Plan::Block& block : plan.blocks) {
            if (!offered_.contains(block.identity)) continue;
            const std::uint64_t settings = setting_count(plan.outline.entries[block.entry]);
            for (std::uint64_t setting = 0; setting < settings; ++setting) {
                const std::uint64_t first = block.first_run + setting * plan.seeds.count;
                cursor.seek(first);
                for (const Series& series : std::ranges::equal_range(
                         series_, cursor.series_digest(), {}, &Series::digest)) {
                    copy_series(series, first);
                }
            }
        }
        for (std::size_t shelf = 0; shelf < others_.size(); ++shelf) drop_moved(shelf);
    }

private:
    struct Series {
        Digest digest;
        std::uint64_t first_row : 42;
        std::uint64_t shelf : 22;
    };

    void index_series(std::size_t shelf) {
        const auto& runs = others_[shelf].runs;
        moved_.emplace_back(runs.size());
        PlanCursor cursor(*others_[shelf].plan);
        for (std::size_t row = 0; row < runs.size(); ++row) {
            if (cursor.seek(runs[row].index) && wanted_.contains(cursor.block().identity)) {
                offered_.insert(cursor.block().identity);
                series_.push_back({cursor.series_digest(), row, shelf});
            }
        }
    }

    std::optional<std::uint64_t> position_of(std::int64_t seed) const {
        const Seeds& seeds = current_.plan->seeds;
        if (seeds.listed.empty()) {
            const auto position = static_cast<std::uint64_t>(seed - seeds.first);
            return position < seeds.count ? std::optional(position) : std::nullopt;
        }
        const auto found = seed_positions_.find(seed);
        return found != seed_positions_.end() ? std::optional(found->second) : std::nullopt;
    }

    void copy_series(const Series& series, std::uint64_t first_index) {
        const Shelf& shelf = others_[series.shelf];
        const Seeds& seeds = shelf.plan->seeds;
        const std::uint64_t start = shelf.runs[series.first_row].index / seeds.count * seeds.count;
        for (std::size_t row = series.first_row; row < shelf.runs.size(); ++row) {
            StoredRun run = shelf.runs[row];
            if (run.index - start >= seeds.count) break;
            if (const auto position = position_of(seeds.at(run.index - start))) {
                run.index = first_index + *position;
                current_.runs.push_back(run);
                moved_[series.shelf][row] = true;
            }
        }
        current_.longest_status = std::max(current_.longest_status, shelf.longest_status);
    }

    void drop_moved(std::size_t shelf) {
        auto& runs = others_[shelf].runs;
        std::size_t kept = 0;
        for (std::size_t row = 0; row < runs.size(); ++row) {
            if (!moved_[shelf][row]) runs[kept++] = runs[row];
        }
        runs.resize(kept);
        runs.shrink_to_fit();
    }

    Shelf& current_;
    std::vector<Shelf>& others_;
    std::set<Digest> wanted_;
    std::set<Digest> offered_;
    std::unordered_map<std::int64_t, std::uint64_t> seed_positions_;
    std::vector<Series> series_;
    std::vector<std::vector<bool>> moved_;
};

}  // namespace

std::uint64_t Shelf::failures() const {
    return std::ranges::count_if(runs, [](const StoredRun& run) { return run.ok == 0; });
}

Catalog::Catalog(const ResultFolder& folder, SharedPlan plan) {
    if (exists(folder.path()) && !is_directory(folder.path())) {
        throw InputError({folder.path()}, "is not a folder; name the one that holds results.h5");
    }
    // In this order, because a merge replaces results.h5 before it removes anything.
    const std::string announced = plan ? "" : folder.announced();
    auto journals = open_journals(folder);
    auto parts =
        exists(folder.results()) ? open_results(folder.results()) : std::vector<ResultsPart>();

    std::map<std::string, SharedPlan> plans;
    for (const ResultsPart& part : parts) plans[part.plan->key] = part.plan;
    if (plan) plans[plan->key] = plan;
    const auto find_plan = [&](const std::string& key) {
        if (!plans.contains(key)) plans[key] = folder.find_plan(key);
        return plans[key];
    };
    if (!plan && !announced.empty()) plan = find_plan(announced);
    if (!plan && !parts.empty()) plan = parts.front().plan;
    if (!plan) throw InputError({folder.path()}, "no results here; `sbstlab run` writes them");
    current_.plan = plan;

    parts_ = parts.size();
    results_show_plan_ = !parts.empty() && parts.front().plan->key == plan->key;
    for (ResultsPart& part : parts) add_source(std::move(part.runs), part.plan);
    for (auto& journal : journals) {
        if (const SharedPlan its_plan = find_plan(journal->plan_key())) {
            journals_.push_back(journal.get());
            add_source(std::move(journal), its_plan);
        }
    }
    for (Shelf& shelf : superseded_) keep_best_of_each(shelf);
    RunMatcher(current_, superseded_).move_runs();
    std::erase_if(superseded_, [](const Shelf& shelf) { return shelf.runs.empty(); });
    keep_best_of_each(current_);
}

void Catalog::add_source(std::unique_ptr<RunSource> source, const SharedPlan& plan) {
    Shelf* shelf = &current_;
    if (plan->key != current_.plan->key) {
        const auto found = std::ranges::find(superseded_, plan->key,
                                             [](const Shelf& other) { return other.plan->key; });
        shelf = found != superseded_.end() ? &*found : &superseded_.emplace_back(Shelf{{}, plan});
    }
    source->list(static_cast<std::uint32_t>(sources_.size()), *shelf);
    sources_.push_back(std::move(source));
}

/// Of the copies of a run, the first success stands, or else the last failure.
void Catalog::keep_best_of_each(Shelf& shelf) const {
    auto& runs = shelf.runs;
    const auto before = [](const StoredRun& a, const StoredRun& b) {
        if (a.index != b.index) return a.index < b.index;
        if (a.ok != b.ok) return a.ok > b.ok;
        return a.ok ? a.source < b.source : a.source > b.source;
    };
    if (!std::ranges::is_sorted(runs, before)) std::ranges::sort(runs, before);
    const auto copies = std::ranges::unique(
        runs, [](const StoredRun& a, const StoredRun& b) { return a.index == b.index; });
    runs.erase(copies.begin(), copies.end());
    if (!runs.empty() && runs.back().index >= shelf.plan->size) {
        throw std::runtime_error("a stored run lies outside its plan");
    }
}

bool Catalog::is_merged() const {
    const auto all_below = [](const Shelf& shelf, std::size_t sources) {
        return std::ranges::all_of(shelf.runs,
                                   [&](const auto& run) { return run.source < sources; });
    };
    return results_show_plan_ && all_below(current_, 1) &&
           std::ranges::all_of(superseded_, [&](auto& shelf) { return all_below(shelf, parts_); });
}

}  // namespace sbstlab
