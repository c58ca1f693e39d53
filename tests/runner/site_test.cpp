#include "runner/site.hpp"

#include <gmock/gmock.h>

#include "core/process.hpp"
#include "runner/estimate.hpp"
#include "runner/shell.hpp"
#include "spec/document.hpp"

namespace sbstlab {
namespace {

using testing::HasSubstr;
using testing::Not;

Site site_from(const std::string& text) { return read_site(parse_document(text, "site.yaml")); }

TEST(Site, ReadsTimesAsSlurmDoes) {
    for (const auto& [text, seconds] : std::map<std::string, int>{{"30", 1800},
                                                                  {"10:30", 660},
                                                                  {"4:00:00", 14400},
                                                                  {"1-2", 93600},
                                                                  {"1-2:30", 95400},
                                                                  {"2-00:01:00", 172860},
                                                                  {"90min", 5400},
                                                                  {"4h", 14400}}) {
        EXPECT_EQ(site_from("time: " + text).seconds, seconds) << text;
    }
    for (const std::string text : {"0", "1:2:3:4", "1:2-3", "-5", "1-", "soon", "400-0", "1::2"}) {
        EXPECT_THROW(site_from("time: '" + text + "'"), InputError) << text;
    }
}

TEST(Site, WritesTheProfileIntoTheScript) {
    const Site site = site_from(
        "{partition: long, account: a b, memory: 2G, nodes: 16, threads_per_rank: 8, time: 4h,"
        " modules: [gcc/12], setup: ulimit -c 0, sbatch: --nice=5}");
    const std::string script = job_script(site, {"my\nname", "/r/jobs/1", "/r"});
    for (const char* line :
         {"#SBATCH --partition=long\n", "#SBATCH --account=\"a b\"\n", "#SBATCH --mem=2048M\n",
          "#SBATCH --nodes=16\n", "#SBATCH --time=4:00:00\n", "#SBATCH --signal=B:USR1@120\n",
          "#SBATCH --nice=5\n", "#SBATCH --job-name=my_name\n", "\nmodule load gcc/12\n",
          "\nulimit -c 0\n", "srun --mpi=pmix --kill-on-bad-exit=1 --cpus-per-task=8"}) {
        EXPECT_THAT(script, HasSubstr(line));
    }
    EXPECT_THAT(script, Not(HasSubstr("--exclusive")));
}

TEST(Site, AnArrayHasNoLauncherToTakeOptions) {
    const Site site = site_from("{launcher: array, launcher_options: --mpi=pmix_v3}");
    EXPECT_THAT(job_script(site, {"name", "/r/jobs/1", "/r"}), Not(HasSubstr("pmix")));
}

TEST(Site, RefusesLineBreaksThatWouldBecomeCommands) {
    EXPECT_THROW(site_from(R"(partition: "a\necho b")"), InputError);
    EXPECT_THROW(job_script({}, {"name", "/r\necho b/jobs/1", "/r\necho b"}), InputError);
}

TEST(ShellLine, SurvivesTheShell) {
    const std::string line = shell_line({"printf", "[%s]", "", "a b", "it's", "$HOME `x` \"\\*"});
    EXPECT_EQ(run_command({"sh", "-c", line}).output, "[][a b][it's][$HOME `x` \"\\*]");
}

TEST(Allocation, HoldsTheWorkAndTheLongestRun) {
    const auto wide = suggest_allocation({.longest_run_seconds = 1, .core_seconds = 1e6}, 1e6, 32);
    EXPECT_EQ(wide.nodes, 9);
    EXPECT_GT(wide.seconds * wide.nodes * 32, 1e6);
    const auto few = suggest_allocation({.longest_run_seconds = 1e5, .core_seconds = 1e6}, 10, 32);
    EXPECT_EQ(few.nodes, 1);
    EXPECT_GT(few.seconds, 1e5);
}

}  // namespace
}  // namespace sbstlab
