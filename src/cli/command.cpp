#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <sstream>

#include "runner/log.hpp"
#include "runner/provenance.hpp"
#include "spec/overrides.hpp"
#include "spec/plugins.hpp"

namespace sbstlab::cli {
namespace {

namespace po = boost::program_options;

std::map<std::string, Command>& commands() {
    static std::map<std::string, Command> registered;
    return registered;
}

std::string program_help() {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [name, command] : commands()) {
        rows.push_back({name + " " + command.operands, command.summary});
    }
    return "sbstlab runs experiments on regression testing and search-based test generation.\n\n"
           "Usage: sbstlab COMMAND [OPTIONS]\n\n" +
           aligned(rows, "  ") + "\n`sbstlab COMMAND --help` shows a command's options.\n";
}

std::string usage(const Command& command) {
    return fmt::format("sbstlab {} {}{}", command.name, command.operands,
                       command.options.empty() ? "" : " [OPTIONS]");
}

std::string command_help(const Command& command) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(command.options.size());
    for (const Option& option : command.options) {
        rows.push_back({"--" + option.name + " " + option.value, option.help});
    }
    return fmt::format("Usage: {}\n\n{}\n{}{}", usage(command), command.summary,
                       rows.empty() ? "" : "\n", aligned(rows, "  "));
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
    std::istringstream words(command.operands);
    std::size_t count = 0;
    bool repeats = false;
    for (std::string word; words >> word; ++count) {
        if (count >= operands.size() && !word.starts_with('[')) {
            throw InputError(fmt::format("{} is missing. Usage: {}", word, usage(command)));
        }
        repeats = repeats || word.find("...") != std::string::npos;
    }
    if (operands.size() > count && !repeats) {
        throw InputError(
            fmt::format("unexpected '{}'. Usage: {}", operands[count], usage(command)));
    }
}

std::vector<po::option> parse_words(const Command& command, const std::vector<std::string>& words) {
    po::options_description description;
    description.add_options()("help,h", "");
    std::vector<std::string> names;
    for (const Option& option : command.options) {
        description.add_options()(option.name.c_str(), new po::untyped_value(option.value.empty()));
        names.push_back("--" + option.name);
    }
    try {
        using namespace po::command_line_style;
        return po::command_line_parser(words)
            .options(description)
            .style(default_style ^ allow_guessing)
            .run()
            .options;
    } catch (const po::unknown_option& error) {
        throw InputError(unknown_name("option", error.get_option_name(), names));
    } catch (const po::error& error) {
        throw InputError(error.what());
    }
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
    Arguments arguments;
    for (const po::option& given : parse_words(command, words)) {
        const std::string value = given.value.empty() ? "" : given.value.front();
        (given.string_key.empty() ? arguments.operands : arguments.options[given.string_key])
            .push_back(value);
    }
    for (const Option& option : command.options) {
        if (!option.repeats && arguments.all(option.name).size() > 1) {
            throw InputError(fmt::format("--{} is given twice", option.name));
        }
    }
    return arguments;
}

int dispatch(std::vector<std::string> words) {
    if (words.empty()) {
        std::fputs(program_help().c_str(), stderr);
        return exit_bad_input;
    }
    if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
    if (words[0] == "help" || words[0] == "--help" || words[0] == "-h" || words[0] == "--version") {
        print(words[0] == "--version" ? fmt::format("sbstlab {}\n", version()) : program_help());
        return exit_done;
    }
    if (!commands().contains(words[0])) {
        std::vector<std::string> names;
        for (const auto& [name, command] : commands()) names.push_back(name);
        throw InputError(unknown_name("command", words[0], names));
    }
    const Command& command = commands().at(words[0]);
    const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
    if (arguments.has("help")) {
        print(command_help(command));
        return exit_done;
    }
    check_operands(command, arguments.operands);
    for (const std::string& path : arguments.all("plugin")) {
        load_plugin(Value::scalar({}, "--plugin", path), "", environment());
    }
    return command.run(arguments);
}

}  // namespace

std::optional<Value> Arguments::find(const std::string& option) const {
    if (!has(option)) return std::nullopt;
    return Value::scalar({}, "--" + option, options.at(option).back());
}

std::vector<std::string> Arguments::all(const std::string& option) const {
    return has(option) ? options.at(option) : std::vector<std::string>();
}

Value Arguments::assignments(const Value& map) const { return with_assignments(map, all("set")); }

CommandRegistration::CommandRegistration(Command command) {
    const std::string name = command.name;
    commands().emplace(name, std::move(command));
}

Option set_option() { return {"set", "KEY=VALUE", "Sets a key; VALUE is YAML. May repeat.", true}; }

Option plugin_option() {
    return {"plugin", "FILE", "Adds the methods or objectives of a plugin. May repeat.", true};
}

Option threads_option() {
    return {"threads", "N", "Threads for each process. Default: the cores that it was given."};
}

std::optional<int> asked_threads(const Arguments& arguments) {
    const auto threads = arguments.find("threads");
    if (!threads) return std::nullopt;
    return static_cast<int>(threads->integer(1, 1024));
}

int run_program(const std::vector<std::string>& words) {
    try {
        return dispatch(words);
    } catch (const InputError& error) {
        log_line("error: {}", error.what());
        return exit_bad_input;
    } catch (const std::bad_alloc&) {
        log_line("error: out of memory");
        return exit_error;
    } catch (const std::exception& error) {
        log_line("error: {}", error.what());
        return exit_error;
    } catch (const Interrupted&) {
        return exit_stopped;
    }
}

}  // namespace sbstlab::cli
