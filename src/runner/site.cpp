#include "runner/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "runner/shell.hpp"
#include "spec/quantity.hpp"

namespace sbstlab {
namespace {

constexpr std::int64_t longest_job_seconds = 365 * 86400;

/// Slurm's forms are M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. 90min and 4h are read too.
std::int64_t read_job_time(const Value& value) {
    const std::string& text = value.text();
    if (text.find_first_not_of("0123456789:-") != text.npos) {
        return static_cast<std::int64_t>(std::ceil(read_duration(value)));
    }
    const bool has_days = text.find('-') != text.npos;
    const std::vector<std::int64_t> units{86400, 3600, 60, 1};
    std::size_t unit = has_days ? 0 : std::ranges::count(text, ':') == 2 ? 1 : 2;
    std::int64_t seconds = 0;
    const char* const last = text.data() + text.size();
    for (const char* at = text.data(); unit < units.size(); ++unit) {
        std::uint32_t field = 0;
        const auto [end, error] = std::from_chars(at, last, field);
        if (error != std::errc()) break;
        seconds += field * units[unit];
        if (end == last && seconds > 0 && seconds <= longest_job_seconds) return seconds;
        if (end == last || *end != (unit == 0 ? '-' : ':')) break;
        at = end + 1;
    }
    value.fail(fmt::format(
        "'{}' is not a time of at most a year; write it as 4:00:00, 2-12:00:00, 90min or 4h",
        text));
}

/// A key that is left empty counts as not given.
std::optional<Value> given(const Value& profile, std::string_view key) {
    const auto value = profile.find(key);
    return value && !value->is_empty() ? value : std::nullopt;
}

bool has_control_character(const std::string& text) {
    return std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; });
}

std::string one_line(const Value& value) {
    if (has_control_character(value.text())) value.fail("must be a single line");
    return value.text();
}

std::vector<Value> given_items(const Value& profile, std::string_view key) {
    const auto value = given(profile, key);
    return value ? value->one_or_many() : std::vector<Value>();
}

/// sbatch reads double quotes and backslashes in its directives, and nothing else of the shell.
std::string directive(std::string_view option, const std::string& value) {
    if (value.find_first_of(" \"'\\#") == value.npos) return fmt::format("--{}={}", option, value);
    std::string quoted;
    for (const char letter : value) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += letter;
    }
    return fmt::format("--{}=\"{}\"", option, quoted);
}

std::vector<std::string> read_directives(const Value& profile) {
    std::vector<std::string> directives;
    for (const std::string_view key : {"partition", "account", "qos", "constraint"}) {
        if (const auto value = given(profile, key)) {
            directives.push_back(directive(key, one_line(*value)));
        }
    }
    if (const auto memory = given(profile, "memory")) {
        directives.push_back(fmt::format("--mem={}M", (read_byte_size(*memory) + 0xfffff) >> 20));
    }
    for (const Value& option : given_items(profile, "sbatch")) {
        if (!option.text().starts_with('-')) option.fail("expected an option, such as --nice=10");
        directives.push_back(one_line(option));
    }
    return directives;
}

std::vector<std::string> all_directives(const Site& site, const Submission& submission) {
    std::string name = submission.name.substr(0, 64);
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
    std::string log;
    for (const char letter : submission.job_folder.string())
        log.append(letter == '%' ? 2 : 1, letter);
    const bool is_array = site.launcher == Site::Launcher::array;
    std::vector<std::string> lines{
        "--job-name=" + (name.empty() ? "sbstlab" : name),
        fmt::format("--nodes={}", is_array ? 1 : site.nodes),
        is_array ? fmt::format("--array=1-{}", site.nodes)
                 : fmt::format("--ntasks-per-node={}", site.ranks_per_node),
        site.threads_per_rank ? fmt::format("--cpus-per-task={}", *site.threads_per_rank)
                              : "--exclusive",
        "--time=" + slurm_time(site.seconds),
        fmt::format("--signal=B:USR1@{}", site.warning_seconds),
        "--requeue",
        directive("chdir", submission.job_folder),
        directive("output", log + (is_array ? "/slurm-%A_%a.log" : "/slurm-%j.log")),
        "--open-mode=append"};
    lines.insert(lines.end(), site.directives.begin(), site.directives.end());
    return lines;
}

std::string launcher_line(const Site& site) {
    if (site.launcher == Site::Launcher::array) return "";
    std::vector<std::string> words;
    if (site.launcher == Site::Launcher::srun) {
        words = {"srun", "--mpi=pmix", "--kill-on-bad-exit=1"};
        // srun does not inherit this from the job.
        if (site.threads_per_rank) {
            words.push_back(fmt::format("--cpus-per-task={}", *site.threads_per_rank));
        }
    } else {
        words = {"mpirun", "--bind-to", "none", "--map-by",
                 fmt::format("ppr:{}:node", site.ranks_per_node)};
    }
    words.insert(words.end(), site.launcher_options.begin(), site.launcher_options.end());
    return "    " + shell_line(words) + " \\\n";
}

}  // namespace

Site read_site(const Value& profile) {
    profile.allow_keys({"partition", "account", "qos", "constraint", "memory", "sbatch", "nodes",
                        "time", "warning", "ranks_per_node", "threads_per_rank", "launcher",
                        "launcher_options", "modules", "setup"});
    Site site;
    if (const auto value = given(profile, "launcher")) {
        site.launcher = static_cast<Site::Launcher>(value->choice({"srun", "mpirun", "array"}));
    }
    if (const auto value = given(profile, "nodes")) site.nodes = value->integer(1, 100'000);
    if (const auto value = given(profile, "ranks_per_node")) {
        site.ranks_per_node = value->integer(1, 1024);
    }
    if (const auto value = given(profile, "threads_per_rank")) {
        site.threads_per_rank = value->integer(1, 1024);
    }
    if (const auto value = given(profile, "time")) site.seconds = read_job_time(*value);
    // Slurm counts in whole minutes.
    site.seconds = (site.seconds + 59) / 60 * 60;
    if (const auto value = given(profile, "warning")) {
        site.warning_seconds = std::llround(std::clamp(read_duration(*value), 1.0, 65535.0));
    }
    site.warning_seconds = std::min(site.warning_seconds, site.seconds / 4);
    site.directives = read_directives(profile);
    std::ranges::transform(given_items(profile, "launcher_options"),
                           std::back_inserter(site.launcher_options), one_line);
    std::ranges::transform(given_items(profile, "modules"), std::back_inserter(site.modules),
                           one_line);
    std::ranges::transform(given_items(profile, "setup"), std::back_inserter(site.setup),
                           &Value::text);
    return site;
}

std::string slurm_time(std::int64_t seconds) {
    return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string job_script(const Site& site, const Submission& submission) {
    if (const std::string path = submission.job_folder;
        has_control_character(path) || path.find('\\') != path.npos) {
        throw InputError("Slurm cannot take a folder with a line break or backslash in its path");
    }
    // A login shell has the `module` command.
    std::string script = site.modules.empty() ? "#!/bin/bash\n" : "#!/bin/bash -l\n";
    for (const auto& line : all_directives(site, submission)) script += "#SBATCH " + line + "\n";
    script += "\nset -e\ntrap 'echo \"error: the job script failed at: $BASH_COMMAND\" >&2' ERR\n";
    for (const auto& name : site.modules) script += shell_line({"module", "load", name}) + "\n";
    for (const auto& line : site.setup) script += line + "\n";

    std::string options = shell_line(submission.run_options);
    if (site.launcher == Site::Launcher::array) {
        options += fmt::format("{}--shard \"$SLURM_ARRAY_TASK_ID/{}\"", options.empty() ? "" : " ",
                               site.nodes);
    }
    return script + fmt::format(R"(
# What `sbstlab submit` froze, and where the results go.
job={}
results={}

# `supervise` passes on Slurm's warning of the time limit, and requeues the job while it gets on.
exec "$job/bin/sbstlab" supervise "$results" -- \
{}    "$job/bin/sbstlab" run "$job/spec.yaml" --typed "$job/typed.yaml" --out "$results"{}
)",
                                shell_word(submission.job_folder.string()),
                                shell_word(submission.result_folder.string()), launcher_line(site),
                                options.empty() ? "" : " \\\n    " + options);
}

}  // namespace sbstlab
