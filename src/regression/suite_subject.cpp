#include "regression/suite_subject.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "suite/metrics.hpp"

namespace sbstlab::suites {
namespace {

std::optional<Value> key_of(const SubjectEntry& entry, std::string_view key) {
    return entry.item.is_map() ? entry.item.find(key) : std::nullopt;
}

std::string unit_of(const SubjectEntry& entry) {
    const auto unit = key_of(entry, "unit");
    return unit && lower_case(unit->text()) != "auto" ? unit->text() : "";
}

}  // namespace

SuiteSubject::SuiteSubject(const SubjectEntry& entry, const Environment& environment,
                           GivenChange given)
    : pool_(entry.folder, unit_of(entry)), tools_(environment.tools), given_(std::move(given)) {
    const auto sample = key_of(entry, "sample");
    if (!sample) return;
    adequate_sample_ = lower_case(sample->text()) == "adequate";
    if (!adequate_sample_) {
        if (!parse_integer(sample->text())) sample->fail("expected a number of tests, or adequate");
        sample_size_ = sample->integer(1, static_cast<std::int64_t>(pool_.size()));
    } else if (pool_.coverage(pool_.default_unit()).columns() == 0) {
        sample->fail("no test covers anything, so an adequate sample is empty");
    }
}

Digest SuiteSubject::digest() const {
    return *shared("digest", [&] {
        Digest digest;
        digest.add(pool_.default_unit());
        digest.add(adequate_sample_ ? -1 : static_cast<std::int64_t>(sample_size_));
        for (const auto& [name, path] : pool_.files()) digest.add(name).add(read_file(path));
        return digest;
    });
}

void SuiteSubject::freeze(const std::filesystem::path& folder) const {
    std::filesystem::create_directories(folder);
    for (const auto& [name, path] : pool_.files()) std::filesystem::copy_file(path, folder / name);
}

Order SuiteSubject::draw_sample(Random random) const {
    Order tests = first_tests(pool_.size());
    random.shuffle(tests);
    if (adequate_sample_) {
        tests = tests_that_add(pool_.coverage(pool_.default_unit()), tests);
    } else {
        tests.resize(sample_size_);
    }
    std::ranges::sort(tests);
    return tests;
}

std::shared_ptr<const Change> SuiteSubject::change(const std::string& unit) const {
    return shared("change " + unit, [&] { return read_change(unit); });
}

bool SuiteSubject::has_change(const std::string& unit) const {
    if (given_.ids) return unit == pool_.default_unit();
    if (!given_.diff && pool_.find_unit_file(unit, "changed")) return true;
    return (given_.diff || pool_.find_file("change.diff")) && places_diffs(unit) &&
           pool_.find_file("locations.tsv");
}

const WeightedNetwork* SuiteSubject::network() const {
    // The cache never forgets its one entry.
    const auto& held = *network_.get(0, [&] {
        auto network = read_network(pool_);
        return network ? std::optional<WeightedNetwork>(std::move(*network)) : std::nullopt;
    });
    return held ? &*held : nullptr;
}

Change SuiteSubject::read_change(const std::string& unit) const {
    // Ids and a diff that are given together both count.
    GivenChange given = given_;
    if (given.ids && unit != pool_.default_unit()) {
        throw InputError(
            fmt::format("the changed ids are taken as {} ids, but the method needs {} "
                        "ids; give those, with --set unit={}",
                        pool_.default_unit(), unit, unit));
    }
    if (!given.ids && !given.diff) {
        if (const auto path = pool_.find_unit_file(unit, "changed")) given.ids = read_ids(*path);
        if (const auto path = pool_.find_file("change.diff")) {
            given.diff = parse_diff(read_text(within(largest_listing, *path)), path->string());
        }
    }
    if (!given.ids && !given.diff) {
        const bool first = unit == pool_.first_unit();
        throw InputError({pool_.folder().string()},
                         fmt::format("no change is given for the unit '{}': it needs {}changed.txt "
                                     "with the changed ids, or change.diff",
                                     unit, first ? "" : unit + "."));
    }
    Change change{unit};
    if (given.diff) {
        const auto locations = pool_.file("locations.tsv", "placing a diff");
        change = place_diff(*given.diff, read_locations(locations, pool_.first_unit()), unit);
    }
    if (given.ids) change.ids.insert(change.ids.end(), given.ids->begin(), given.ids->end());
    sort_unique(change.ids);
    return change;
}

std::vector<ShippedSubject> shipped_suites(const Environment& environment) {
    std::vector<ShippedSubject> suites;
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(environment.shipped_subjects, ignored)) {
        if (!std::filesystem::exists(entry.path() / "faults.txt")) continue;
        const Suite suite(entry.path());
        suites.push_back({entry.path().filename(),
                          fmt::format("{} tests and {} faults; units: {}", suite.size(),
                                      suite.faults().columns(), fmt::join(suite.units(), ", "))});
    }
    std::ranges::sort(suites, {}, &ShippedSubject::name);
    return suites;
}

}  // namespace sbstlab::suites
