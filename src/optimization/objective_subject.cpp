#include "optimization/objective_subject.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/files.hpp"
#include "search/portable_math.hpp"

namespace sbstlab::optimization {
namespace {

constexpr std::int64_t usual_dimensions = 30;
constexpr std::int64_t most_rotated_dimensions = 1000;
/// Keeps squares and sums of coordinates finite, and their sines accurate.
constexpr double furthest_bound = 1e12;
/// What a frozen subject holds: the name of its form.
constexpr const char* form_file = "objective";

bool is_usable(Interval interval) {
    return interval.low <= interval.high && std::isfinite(interval.width());
}

std::vector<Interval> read_bounds(const Form& form, const Value& item) {
    std::vector<Interval> bounds = form.objective->bounds;
    if (form.objective->value == nullptr || bounds.empty() ||
        !std::ranges::all_of(bounds, is_usable)) {
        item.fail(
            fmt::format("the objective '{}' needs a value, and finite bounds with low <= high",
                        form.objective->name));
    }
    const auto dimensions = item.find("dimensions");
    if (bounds.size() == 1) {
        const auto most =
            form.kind == Form::Kind::rotated ? most_rotated_dimensions : most_dimensions;
        const auto least = std::max<std::int64_t>(form.objective->least_dimensions, 1);
        bounds.resize(
            dimensions ? dimensions->integer(least, most) : std::max(usual_dimensions, least),
            bounds[0]);
    } else if (dimensions && dimensions->integer() != std::ssize(bounds)) {
        dimensions->fail(fmt::format("{} always has {}", form.name(), bounds.size()));
    }
    if (const auto range = item.find("range")) {
        if (range->one_or_many().size() != 2) range->fail("expected [LOW, HIGH]");
        const double low = range->items()[0].real(-furthest_bound, furthest_bound);
        std::ranges::fill(bounds, Interval{low, range->items()[1].real(low, furthest_bound)});
    }
    return bounds;
}

/// Gram and Schmidt's process on normal draws makes every rotation or reflection equally likely.
SBSTLAB_CLONED std::vector<double> random_rotation(std::size_t size, Random& random) {
    std::vector<double> rows(size * size);
    for (double& cell : rows) cell = portable::normal(random);
    for (double* row = rows.data(); row < rows.data() + rows.size(); row += size) {
        for (const double* earlier = rows.data(); earlier < row; earlier += size) {
            add_scaled(row, -dot(row, earlier, size), earlier, size);
        }
        const double length = std::sqrt(dot(row, row, size));
        for (std::size_t j = 0; j < size; ++j) row[j] /= length;
    }
    return rows;
}

/// moved = rotation (point - shift) + centre. `moved` has room for two points.
SBSTLAB_CLONED void move_point(std::span<const double> point, const double* shift,
                               std::span<const double> rotation, double centre, double* moved) {
    const std::size_t size = point.size();
    double* const offset = rotation.empty() ? moved : moved + size;
    const double added = rotation.empty() ? centre : 0;
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE {
        at.store(offset, (at(point.data()) - at(shift)) + added);
    });
    for (std::size_t i = 0; i * size < rotation.size(); ++i) {
        moved[i] = dot(&rotation[i * size], offset, size) + centre;
    }
}

}  // namespace

ObjectiveSubject::ObjectiveSubject(Form form, const Value& item)
    : form_(form), bounds_(read_bounds(form, item)) {
    const auto instance = item.find("instance");
    if (form.kind == Form::Kind::plain) {
        if (instance) instance->fail("only the shifted and rotated forms have instances");
        return;
    }
    Random random(Digest().add(form.objective->name).add(instance ? instance->integer(1) : 1));
    for (const Interval interval : bounds_)
        shift_.push_back(interval.at(0.1 + 0.8 * random.unit()));
    if (form.kind == Form::Kind::rotated) rotation_ = random_rotation(bounds_.size(), random);
}

Digest ObjectiveSubject::digest() const {
    return Digest().add(form_.name()).add(form_.objective->plugin);
}

void ObjectiveSubject::freeze(const std::filesystem::path& folder) const {
    write_file(folder / form_file, form_.name());
}

std::span<const double> ObjectiveSubject::moved(std::span<const double> point,
                                                std::vector<double>& scratch) const {
    scratch.resize(2 * point.size());
    move_point(point, shift_.data(), rotation_, *form_.objective->optimum_at, scratch.data());
    return {scratch.data(), point.size()};
}

std::shared_ptr<const Subject> open_objective(const SubjectEntry& entry, const Environment&) {
    const auto frozen = entry.folder / form_file;
    const std::string name =
        is_regular_file(frozen) ? read_file(frozen) : entry.item.at("path").text();
    std::vector<std::string> names;
    for (const Form& form : all_forms()) {
        if (form.name() == name) return std::make_shared<ObjectiveSubject>(form, entry.item);
        names.push_back(form.name());
    }
    throw InputError(unknown_name("objective", name, names) + ", or one from `plugins`");
}

}  // namespace sbstlab::optimization
