#include "spec/schema.hpp"

#include "cli/command.hpp"

namespace sbstlab::cli {
namespace {

int print_schema(const Arguments&) {
    print(spec_schema(environment()));
    return exit_done;
}

const CommandRegistration schema_registration(
    {"schema", "", "Prints a JSON Schema of specs, for editors.", {plugin_option()}, print_schema});

}  // namespace
}  // namespace sbstlab::cli
