#include "store/stored_plan.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace sbstlab {

using Json = nlohmann::json;

// These names are part of the stored format. A key that is missing leaves its member's default,
// so a member can be added without a new format version.
// NOLINTBEGIN
#define STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

NLOHMANN_JSON_SERIALIZE_ENUM(Metric::Kind, {{Metric::Kind::real, "real"},
                                            {Metric::Kind::share, "share"},
                                            {Metric::Kind::count, "count"},
                                            {Metric::Kind::flag, "flag"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Metric::Better, {{Metric::Better::neither, "neither"},
                                              {Metric::Better::higher, "higher"},
                                              {Metric::Better::lower, "lower"}})
NLOHMANN_JSON_SERIALIZE_ENUM(DetailTable::Type, {{DetailTable::Type::integer, "integer"},
                                                 {DetailTable::Type::real, "real"},
                                                 {DetailTable::Type::text, "text"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Drawing::Kind, {{Drawing::Kind::curve, "curve"},
                                             {Drawing::Kind::detections, "detections"},
                                             {Drawing::Kind::network, "network"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SampledDesign::Kind,
                             {{SampledDesign::Kind::latin_hypercube, "latin-hypercube"},
                              {SampledDesign::Kind::sobol, "sobol"}})

void to_json(Json& json, const Digest& digest) { json = digest.words(); }

void from_json(const Json& json, Digest& digest) {
    digest = std::bit_cast<Digest>(json.get<std::array<std::uint64_t, 2>>());
}

void to_json(Json& json, const ResultColumn& column) {
    json["name"] = column.name;
    if (const auto* text = std::get_if<TextColumn>(&column.cells)) {
        json["levels"] = text->levels;
        json["codes"] = text->codes;
    } else {
        json["numbers"] = std::get<std::vector<double>>(column.cells);
    }
}

void from_json(const Json& json, ResultColumn& column) {
    json.at("name").get_to(column.name);
    if (json.contains("numbers")) {
        column.cells = json.at("numbers").get<std::vector<double>>();
    } else {
        column.cells = TextColumn{json.at("levels"), json.at("codes")};
    }
}

void to_json(Json& json, const Value& value) {
    json = {
        {"file", value.location().file}, {"line", value.location().line}, {"name", value.name()}};
    if (value.is_scalar()) json["text"] = value.text();
    if (value.is_list()) json["items"] = value.items();
    if (!value.is_map()) return;
    json["entries"] = Json::array();
    for (const Value::Entry& entry : value.entries()) {
        json["entries"].push_back(
            {{"key", entry.key}, {"line", entry.where.line}, {"value", entry.value}});
    }
}

void from_json(const Json& json, Value& value) {
    const Location where{json.at("file"), json.at("line")};
    const std::string name = json.at("name");
    value = Value::empty(where, name);
    if (json.contains("text")) value = Value::scalar(where, name, json.at("text"));
    if (json.contains("items")) value = Value::list(where, name, json.at("items"));
    if (!json.contains("entries")) return;
    std::vector<Value::Entry> entries;
    for (const Json& entry : json.at("entries")) {
        entries.push_back({entry.at("key"), {where.file, entry.at("line")}, entry.at("value")});
    }
    value = Value::map(where, name, std::move(entries));
}

STORED(Metric, name, kind, better, help, headline, censored_unless, is_time)
STORED(Drawing, kind, x, y, order)
STORED(DetailTable::Column, name, type)
STORED(DetailTable, name, columns, help, drawings)
STORED(SampledDesign, kind, label, factors, points)
STORED(MethodDefaults, method, point)
STORED(PlanOutline::Subject, name, group)
STORED(PlanOutline::Entry, method, label, axes)
STORED(PlanOutline, metrics, subjects, entries)
STORED(Seeds, first, count, listed)
STORED(Plan::Block, subject, entry, first_run, identity)
STORED(Plan::Column, name, is_text)
STORED(Plan, name, study, typed_spec, resolved_spec, analysis, outline, details, mixtures, defaults,
       designs, columns, seeds, blocks, size)
// NOLINTEND

std::string plan_key(const std::string& json) { return Digest().add(json).hex().substr(0, 16); }

SharedPlan store_plan(const Plan& plan) {
    Json json = plan;
    json["format_version"] = format_version;
    auto stored = std::make_shared<StoredPlan>(StoredPlan{plan});
    stored->json = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    stored->key = plan_key(stored->json);
    return stored;
}

SharedPlan parse_plan(std::string text, const std::string& origin) try {
    const Json json = Json::parse(text);
    if (const int version = json.at("format_version"); version > format_version) {
        throw InputError({origin}, fmt::format("has format {}; this sbstlab reads formats up to {}",
                                               version, format_version));
    }
    std::string key = plan_key(text);
    return std::make_shared<StoredPlan>(
        StoredPlan{json.get<Plan>(), std::move(text), std::move(key)});
} catch (const Json::exception&) {
    throw InputError({origin}, "the stored plan is damaged");
}

}  // namespace sbstlab
