#include "spec/schema.hpp"

#include <nlohmann/json.hpp>

#include "core/registry.hpp"

namespace sbstlab {
namespace {

using Schema = nlohmann::json;

/// The keys that are the same in every study. The report checks `analysis` in depth.
constexpr const char* common_schema = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "sbstlab spec",
  "type": "object",
  "required": ["study", "methods"],
  "properties": {
    "name": {"description": "Names the report and the result folder", "type": ["string", "number"]},
    "study": {"description": "The kind of experiment"},
    "subjects": {"description": "Shipped names, or folders relative to this file"},
    "methods": {"description": "Names, or maps of a method and its parameters"},
    "seeds": {
      "description": "50 for 1 to 50, a list, or {from, to}",
      "type": ["integer", "array", "object"], "minimum": 1, "items": {"type": "integer"},
      "required": ["from", "to"]},
    "budget": {"$ref": "#/definitions/budget"},
    "limits": {
      "description": "For one run, such as {time: 90s, memory: 512M}",
      "type": "object", "properties": {"time": {}, "memory": {}}, "additionalProperties": false},
    "timing": {
      "description": "exclusive gives each run one thread, and stores CPU times",
      "enum": ["shared", "exclusive"]},
    "plugins": {
      "description": "C++ files or libraries with your own methods and objectives",
      "type": ["string", "array"], "items": {"type": "string"}},
    "analysis": {"description": "The baseline, tables and claims of the report", "type": "object"}
  },
  "definitions": {
    "range": {
      "type": "object", "required": ["from", "to"], "additionalProperties": false,
      "properties": {
        "from": {"type": "number"}, "to": {"type": "number"}, "step": {"type": "number"},
        "count": {"type": "integer"}, "scale": {"enum": ["linear", "log"]}}},
    "simplex": {"type": "object", "required": ["simplex"]},
    "budget": {
      "description": "A run stops at the first limit that it meets",
      "type": "object", "additionalProperties": false}
  }
})";

constexpr const char* entry_keys = R"({
  "method": {},
  "label": {"description": "The entry's name in tables", "type": ["string", "number"]},
  "budget": {"$ref": "#/definitions/budget"},
  "zip": {"description": "Parameters whose values advance together", "type": "array"},
  "design": {
    "description": "Samples several parameters at once",
    "type": "object", "required": ["kind", "points", "vary"], "additionalProperties": false,
    "properties": {
      "kind": {"enum": ["latin-hypercube", "sobol"]}, "points": {"type": "integer"},
      "seed": {"type": "integer"}, "vary": {"type": "object"}}}
})";

Schema definition(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Schema any_of(std::vector<Schema> schemas) { return {{"anyOf", std::move(schemas)}}; }

Schema one_or_list(const Schema& one) {
    return {{"if", {{"type", "array"}}}, {"then", {{"items", one}}}, {"else", one}};
}

Schema closed_map(Schema properties) {
    return {
        {"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

/// `then` applies to a map in which `key` has this value.
Schema where_key_is(const std::string& key, const std::string& value, Schema then) {
    const Schema condition{
        {"type", "object"}, {"required", {key}}, {"properties", {{key, {{"const", value}}}}}};
    return {{"if", condition}, {"then", std::move(then)}};
}

Schema single_value(const Parameter& parameter) {
    using enum Parameter::Kind;
    if (parameter.kind == flag) return {{"type", "boolean"}};
    if (parameter.kind == choice) return {{"enum", parameter.names}};
    if (parameter.kind == text) return {{"type", Schema::array({"string", "number"})}};
    Schema number{{"type", parameter.kind == integer ? "integer" : "number"},
                  {"minimum", parameter.min},
                  {"maximum", parameter.max}};
    if (parameter.kind != weights) return number;
    Schema components;
    for (const std::string& name : parameter.names) components[name] = number;
    Schema point = closed_map(components);
    point["required"] = parameter.names;
    return point;
}

Schema described(Schema schema, const Parameter& parameter) {
    schema["description"] =
        parameter.help + " (default " + parameter.show(parameter.fallback) + ")";
    return schema;
}

Schema swept_value(const Parameter& parameter) {
    using enum Parameter::Kind;
    Schema one = single_value(parameter);
    if (parameter.kind == weights) one = any_of({one, definition("simplex")});
    if (parameter.kind == integer || parameter.kind == real)
        one = any_of({one, definition("range")});
    return described(one_or_list(one), parameter);
}

Schema subjects_schema(const Study& study, const Environment& environment) {
    std::vector<std::string> shipped;
    if (study.shipped) {
        std::ranges::transform(study.shipped(environment), std::back_inserter(shipped),
                               &ShippedSubject::name);
    }
    const Schema path{{"type", "string"}, {"examples", shipped}};
    Schema keys{{"path", path}, {"name", true}, {"group", true}};
    for (const std::string& key : study.subject_keys) keys[key] = true;
    return one_or_list(any_of({path, closed_map(keys)}));
}

/// Any name passes, since a plugin may bring it. Those known are offered, and their keys checked.
Schema methods_schema(const Study& study) {
    Schema name{{"type", "string"}, {"examples", Schema::array()}};
    Schema entry{{"type", "object"}, {"required", {"method"}}};
    for (const Method* method : methods_of(study.name)) {
        Schema keys = Schema::parse(entry_keys);
        keys["method"]["description"] = method->summary;
        keys["subjects"] = definition(study.name + "-subjects");
        for (const Parameter& parameter : method->parameters) {
            keys[parameter.name] = swept_value(parameter);
        }
        name["examples"].push_back(method->name);
        entry["allOf"].push_back(where_key_is("method", method->name, closed_map(keys)));
    }
    entry["properties"]["method"] = name;
    return one_or_list({{"if", {{"type", "object"}}}, {"then", entry}, {"else", name}});
}

}  // namespace

std::string spec_schema(const Environment& environment) {
    Schema schema = Schema::parse(common_schema);
    for (const char* unit : {"generations", "evaluations"}) {
        const Parameter limit{unit, Parameter::Kind::integer, {}, {}, 0, 1e15};
        schema["definitions"]["budget"]["properties"][unit] =
            one_or_list(any_of({single_value(limit), definition("range")}));
    }
    for (const Study* study : all_studies()) {
        Schema keys;
        for (const auto& common : schema["properties"].items()) keys[common.key()] = true;
        for (const Parameter& parameter : study->parameters) {
            keys[parameter.name] = described(single_value(parameter), parameter);
        }
        keys["subjects"] = definition(study->name + "-subjects");
        keys["methods"] = methods_schema(*study);
        schema["definitions"][study->name + "-subjects"] = subjects_schema(*study, environment);
        schema["properties"]["study"]["enum"].push_back(study->name);
        schema["allOf"].push_back(where_key_is("study", study->name, closed_map(keys)));
    }
    return schema.dump(-1, ' ', false, Schema::error_handler_t::replace) + "\n";
}

}  // namespace sbstlab
