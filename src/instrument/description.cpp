#include "instrument/description.hpp"

#include <nlohmann/json.hpp>

namespace sbstlab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CType::Field, name, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CType, kind, spelling, bits, is_signed, is_character,
                                   is_constant, is_written_as_array, enumerators, element, length,
                                   fields, mirror)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, source, setup_source, result, parameters, types,
                                   mirror, is_static)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Condition, function, line, column, text, false_is_branch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlowNode, condition, callees, next)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, name, file, line, keywords, fingerprint, flow,
                                   last_line, globals, written_globals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mutant, function, line, column, before, after, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MutantSample, count, seed, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compilation, folder, source, flags, library)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Constants, integers, reals, texts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ForeignUse, name, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, signature, functions, conditions, files, foreign,
                                   frees_memory, missing_function, defined_functions, globals,
                                   lines, mutants, constants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentRequest, sources, flags, function, setup, driver,
                                   driver_source, constants, path_table, path_strides, path_starts,
                                   output, compilations, root, flavour, mutants)

namespace {

std::string dump(const nlohmann::json& json) {
    // The text of a condition may quote a source that is not UTF-8.
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::size_t Description::feature_words() const {
    std::size_t bits = first_keyword_bit();
    for (const Function& function : functions) bits += function.keywords.size();
    return (bits + 63) / 64;
}

std::string to_json_text(const Description& description) { return dump(description); }

std::string to_json_text(const InstrumentRequest& request) { return dump(request); }

Description parse_description(const std::string& json) { return nlohmann::json::parse(json); }

InstrumentRequest parse_instrument_request(const std::string& json) {
    return nlohmann::json::parse(json);
}

}  // namespace sbstlab
