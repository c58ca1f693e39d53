#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "core/files.hpp"
#include "core/random.hpp"
#include "store/frame.hpp"
#include "store/merge.hpp"
#include "store/views.hpp"

namespace sbstlab {
namespace {

/// One method with the given values of x, on one subject.
SharedPlan plan_of(const std::vector<double>& xs, const Seeds& seeds, int content = 0) {
    Plan plan;
    plan.outline = {{{"value"}}, {{"subject"}}, {{"method", "label", {{{"param.x", xs}}}}}};
    plan.details = {{"rows", {{"n", DetailTable::Type::integer}, {"s", DetailTable::Type::text}}}};
    plan.columns = {{"param.x"}};
    plan.seeds = seeds;
    plan.blocks = {{.identity = Digest().add(content)}};
    plan.size = xs.size() * seeds.count;
    return store_plan(plan);
}

/// Depends on all that the id does.
Record record_at(const Plan& plan, std::uint64_t index) {
    PlanCursor cursor(plan);
    cursor.seek(index);
    const std::size_t rows = cursor.seed() % 3;
    Record record{"ok", {std::get<double>(cursor.cell(0)) * 1000 + cursor.seed()}, {{}}};
    if (rows > 0) {
        record.details[0] = {std::vector(rows, cursor.seed()), std::vector(rows, cursor.id())};
    }
    return record;
}

class Store : public testing::Test {
protected:
    void journal(const SharedPlan& plan, std::uint64_t first, std::uint64_t end,
                 const std::string& status = "ok") {
        folder.announce(*plan);
        JournalWriter writer(folder, plan->key, {{"host", "here"}});
        for (std::uint64_t index = first; index < end; ++index) {
            Record record = record_at(*plan, index);
            record.status = status;
            std::string bytes;
            frame::append_run(bytes, index, record, 0);
            writer.append(bytes);
        }
    }

    void merge(const SharedPlan& plan) {
        merge_journals(folder, plan, [] {});
    }

    /// The ids on a shelf, after checking that each holds its own record.
    static std::vector<std::string> checked_ids(const Catalog& catalog, const Shelf& shelf) {
        std::vector<std::string> ids;
        PlanCursor cursor(*shelf.plan);
        Outcome outcome;
        for (const StoredRun& run : shelf.runs) {
            catalog.read(run, true, outcome);
            const Record expected = record_at(*shelf.plan, run.index);
            EXPECT_EQ(outcome.record.metrics, expected.metrics);
            EXPECT_EQ(outcome.record.details, expected.details);
            cursor.seek(run.index);
            ids.push_back(cursor.id());
        }
        return ids;
    }

    std::size_t intact_runs() {
        const Catalog catalog(folder);
        return checked_ids(catalog, catalog.current()).size();
    }

    std::filesystem::path only_journal() const {
        return *std::filesystem::directory_iterator(folder.journals());
    }

    ScratchFolder scratch;
    ResultFolder folder{scratch.path()};
};

TEST_F(Store, ATornJournalKeepsEveryWholeRecord) {
    journal(plan_of({1}, {1, 6}), 0, 6);
    const auto path = only_journal();
    std::size_t before = 6;
    for (auto size = file_size(path); size-- > 0;) {
        resize_file(path, size);
        const std::size_t runs = intact_runs();
        ASSERT_THAT(before - runs, testing::AnyOf(0, 1));
        before = runs;
    }
    EXPECT_EQ(before, 0);
}

TEST_F(Store, AFlippedBitCostsOneRunAtMost) {
    journal(plan_of({1}, {1, 6}), 0, 6);
    const auto path = only_journal();
    const std::string bytes = read_file(path);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string damaged = bytes;
        damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
        write_file(path, damaged);
        ASSERT_GE(intact_runs(), 5) << at;
    }
}

TEST_F(Store, RunsFollowTheirIdsThroughAnyChangeOfPlan) {
    Random random(1);
    std::set<std::string> ever_stored;
    for (int step = 0; step < 30; ++step) {
        std::vector<double> xs{1, 2, 3, 4};
        random.shuffle(xs);
        xs.resize(1 + random.below(4));
        const Seeds seeds = random.chance(0.3) ? Seeds{0, 3, {9, 2, 4}}
                                               : Seeds{1 + std::int64_t(random.below(4)), 4};
        const SharedPlan plan = plan_of(xs, seeds, static_cast<int>(random.below(2)));
        const std::uint64_t done = random.up_to(plan->size);
        journal(plan, 0, done);
        if (random.chance(0.5)) merge(plan);

        std::vector<std::string> expected;
        PlanCursor cursor(*plan);
        for (std::uint64_t index = 0; index < plan->size; ++index) {
            cursor.seek(index);
            if (index < done) ever_stored.insert(cursor.id());
            if (ever_stored.contains(cursor.id())) expected.push_back(cursor.id());
        }
        const Catalog catalog(folder);
        ASSERT_EQ(checked_ids(catalog, catalog.current()), expected);
        std::set<std::string> kept(expected.begin(), expected.end());
        for (const Shelf& shelf : catalog.superseded()) {
            for (const std::string& id : checked_ids(catalog, shelf)) kept.insert(id);
        }
        ASSERT_EQ(kept, ever_stored);
    }
}

TEST_F(Store, ColumnsLongerThanAChunkSurviveReordering) {
    journal(plan_of({1, 2}, {1, 9000}), 0, 18'000);
    merge(plan_of({1, 2}, {1, 9000}));
    merge(plan_of({2, 1}, {2, 9000}));
    EXPECT_TRUE(is_empty(folder.journals()));
    EXPECT_EQ(intact_runs(), 17'998);
}

TEST_F(Store, SuccessReplacesFailureButNotTheReverse) {
    const SharedPlan plan = plan_of({1}, {1, 3});
    journal(plan, 0, 1);
    journal(plan, 1, 3, "first failure");
    merge(plan);
    journal(plan, 0, 3, "second failure");
    journal(plan, 2, 3);
    merge(plan);
    const Results results = load_results(folder);
    const auto& status = std::get<TextColumn>(
        std::ranges::find(results.columns, "status", &ResultColumn::name)->cells);
    EXPECT_THAT(status.levels, testing::ElementsAre("ok", "second failure"));
    EXPECT_THAT(status.codes, testing::ElementsAre(0, 1, 0));
    EXPECT_EQ(results.read_details(0, {1})[0], record_at(*plan, 1).details[0]);
}

TEST_F(Store, AMergeThatIsOvertakenWithoutLocksLosesNothing) {
    const SharedPlan plan = plan_of({1}, {1, 8});
    journal(plan, 0, 4);
    bool overtaken = false;
    merge_journals(folder, plan, [&] {
        if (std::exchange(overtaken, true)) return;
        // Another job then finds no lock, as on a file system that has none.
        remove(folder.plans() / "merge.lock");
        journal(plan, 4, 8);
        merge(plan);
    });
    EXPECT_TRUE(is_empty(folder.journals()));
    EXPECT_EQ(intact_runs(), 8);
}

TEST_F(Store, AMergeLeavesALiveJournalInPlace) {
    const SharedPlan plan = plan_of({1}, {1, 2});
    folder.announce(*plan);
    const JournalWriter live(folder, plan->key, {{"host", "elsewhere"}, {"pid", "1"}});
    while (is_empty(folder.journals())) std::this_thread::yield();
    merge(plan);
    EXPECT_FALSE(is_empty(folder.journals()));
}

TEST(StoredPlan, ALaterFormatIsRefusedByName) {
    EXPECT_THAT([] { parse_plan(R"({"format_version": 2})", "results.h5"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("has format 2")));
}

}  // namespace
}  // namespace sbstlab
