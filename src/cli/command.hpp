#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/study.hpp"
#include "core/value.hpp"
#include "runner/exit_code.hpp"

namespace sbstlab::cli {

struct Option {
    /// Without the dashes.
    std::string name;
    /// What help calls its value, such as "DIR". Empty for a flag.
    std::string value;
    std::string help;
    bool repeats = false;
};

struct Arguments {
    std::vector<std::string> operands;
    std::map<std::string, std::vector<std::string>> options;

    bool has(const std::string& option) const { return options.contains(option); }
    /// As a Value, whose integer(), choice() and so on name the option in their errors.
    std::optional<Value> find(const std::string& option) const;
    std::vector<std::string> all(const std::string& option) const;
    /// `map` with every `--set KEY=VALUE` applied, such as for read_settings.
    Value assignments(const Value& map = {}) const;
};

struct Command {
    std::string name;
    /// One word each, such as "DIR RUN_ID". "[X]" may be left out, and "X..." may repeat.
    std::string operands;
    std::string summary;
    std::vector<Option> options;
    /// Returns an ExitCode. An InputError exits 2, and any other exception 1.
    std::function<int(const Arguments&)> run;
};

/// A file in commands/ adds its command by defining one of these at namespace scope.
struct CommandRegistration {
    explicit CommandRegistration(Command command);
};

Option set_option();
/// Its plugins are loaded before the command runs.
Option plugin_option();
Option threads_option();
/// What `--threads` asks for.
std::optional<int> asked_threads(const Arguments& arguments);

/// The folders and the YAML reader that studies work with.
const Environment& environment();
/// share/sbstlab beside the folder of the executable, in a build as in an install prefix.
std::filesystem::path shared_files();
std::filesystem::path own_executable();

/// Writes to standard output. Throws if that fails.
void print(std::string_view text);
/// Rows of cells in aligned columns.
std::string aligned(const std::vector<std::vector<std::string>>& rows,
                    std::string_view indent = "");

/// The whole program. `words` leaves out its name.
int run_program(const std::vector<std::string>& words);

}  // namespace sbstlab::cli
