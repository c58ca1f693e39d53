#pragma once

#include <memory>
#include <vector>

#include "store/folder.hpp"
#include "store/journal.hpp"
#include "store/source.hpp"

namespace sbstlab {

/// Stored runs of one plan, in its order and each once.
struct Shelf : Listing {
    SharedPlan plan;

    std::uint64_t failures() const;
};

/// Everything that a result folder holds at one moment, whatever other jobs do to it afterwards.
/// Takes 16 bytes a run. For one thread.
class Catalog {
public:
    /// Sorts the runs into those of `plan`, by their ids, and the rest. Without a plan it takes the
    /// one that was run last, and throws an InputError if there is none.
    explicit Catalog(const ResultFolder& folder, SharedPlan plan = nullptr);

    const Plan& plan() const { return *current_.plan; }
    const Shelf& current() const { return current_; }
    const std::vector<Shelf>& superseded() const { return superseded_; }
    /// Those whose plan is known.
    const std::vector<const JournalReader*>& journals() const { return journals_; }
    /// Whether results.h5 holds all this already, in this arrangement.
    bool is_merged() const;

    void read(const StoredRun& run, bool with_details, Outcome& outcome) const {
        sources_[run.source]->read(run.position, with_details, outcome);
    }
    std::vector<DetailColumn> read_table(const StoredRun& run, std::size_t table) const {
        return sources_[run.source]->read_table(run.position, table);
    }

private:
    void add_source(std::unique_ptr<RunSource> source, const SharedPlan& plan);
    void keep_best_of_each(Shelf& shelf) const;

    /// The parts of results.h5, then journals from oldest to newest.
    std::vector<std::unique_ptr<RunSource>> sources_;
    std::size_t parts_ = 0;
    bool results_show_plan_ = false;
    std::vector<const JournalReader*> journals_;
    Shelf current_;
    std::vector<Shelf> superseded_;
};

}  // namespace sbstlab
