#include "runner/execute.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "core/cpu_time.hpp"
#include "runner/stop.hpp"
#include "store/source.hpp"

namespace sbstlab {
namespace {

/// The status column is as wide as its longest cell.
constexpr std::size_t longest_status = 200;

std::string one_short_line(std::string text) {
    if (text.size() > longest_status) text.replace(longest_status - 3, text.npos, "...");
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text.empty() ? "failed" : boost::locale::conv::utf_to_utf<char>(text);
}

bool fits(const std::vector<DetailColumn>& columns, const DetailTable& table) {
    const auto matches = [&](const DetailColumn& column, const DetailTable::Column& declared) {
        return column.index() == static_cast<std::size_t>(declared.type) &&
               std::visit([](const auto& cells) { return cells.size(); }, column) ==
                   row_count(columns);
    };
    return columns.empty() || std::ranges::equal(columns, table.columns, matches);
}

/// HDF5 ends a text at its first NUL.
void escape_nul(DetailColumn& column) {
    auto* const texts = std::get_if<std::vector<std::string>>(&column);
    if (texts == nullptr) return;
    for (std::string& text : *texts) {
        for (std::size_t at = 0; (at = text.find('\0', at)) != text.npos;) {
            text.replace(at, 1, "\\0");
        }
    }
}

/// A record of the wrong shape would stop every later merge, so it never reaches a journal.
void make_storable(Record& record, const Study& study) {
    const bool ok = record.status == "ok";
    if (!ok) record.status = one_short_line(record.status);
    if (record.metrics.size() != study.metrics.size() && (ok || !record.metrics.empty())) {
        throw std::logic_error("the method gave the wrong number of metrics");
    }
    for (std::size_t i = 0; i < record.details.size(); ++i) {
        if (i >= study.details.size() || !fits(record.details[i], study.details[i])) {
            throw std::logic_error("the method's details do not fit the study's tables");
        }
        std::ranges::for_each(record.details[i], escape_nul);
    }
}

Record untimed_record(const Run& run, const Study& study) {
    Record record;
    // Otherwise a thread that waits in a nested loop could start another run meanwhile.
    tbb::this_task_arena::isolate([&] { record = run.method.run(run); });
    make_storable(record, study);
    for (std::size_t i = record.metrics.size(); i-- > 0;) {
        if (study.metrics[i].is_time) record.metrics.erase(record.metrics.begin() + i);
    }
    return record;
}

Record timed_record(const Run& run, const Study& study) {
    Record record;
    double seconds = 0;
    // No other thread can join this arena, so the run's loops stay on the one whose clock is read.
    tbb::task_arena(1, 1).execute([&] {
        const double start = thread_cpu_seconds();
        record = run.method.run(run);
        seconds = thread_cpu_seconds() - start;
    });
    make_storable(record, study);
    if (record.metrics.size() == study.metrics.size()) record.metrics.push_back(seconds);
    return record;
}

}  // namespace

std::optional<TimedRecord> execute(const Experiment& experiment, Run run,
                                   std::optional<double> time_limit) {
    using Clock = std::chrono::steady_clock;
    const auto start = Clock::now();
    run.limits = {&stop_flag(), std::nullopt, experiment.memory_per_run};
    if (const auto own = experiment.seconds_per_run) {
        time_limit = std::min(*own, time_limit.value_or(*own));
    }
    if (time_limit) {
        run.limits.deadline = start + std::chrono::duration_cast<Clock::duration>(
                                          std::chrono::duration<double>(*time_limit));
    }
    Record record;
    try {
        record = (experiment.is_timed ? timed_record : untimed_record)(run, *experiment.study);
    } catch (const Interrupted&) {
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        record = {"out of memory"};
    } catch (const std::exception& error) {
        record = {one_short_line(error.what())};
    }
    // The signal may have reached the subject's process too, and changed the outcome.
    if (stop_flag()) return std::nullopt;
    return TimedRecord{std::move(record),
                       std::chrono::duration<double>(Clock::now() - start).count()};
}

}  // namespace sbstlab
