// program_rate restore|fork BUILT_FOLDER TESTS SECONDS, or program_rate afl EXECUTABLE TESTS
// SECONDS Prints the executions per second on the tests' standard inputs, with the first test's
// arguments.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/shm.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "program/executor.hpp"
#include "program/whole/runner.hpp"
#include "program/whole/work_folder.hpp"

namespace {

using namespace sbstlab;

void require(bool holds) {
    if (!holds) throw std::runtime_error("the execution failed");
}

/// Drives the fork server of a program that afl-clang-fast built. Unlike afl-fuzz it neither clears
/// nor reads the coverage map, so this is the most that AFL++ can reach.
class AflClient {
public:
    AflClient(const std::string& executable, std::vector<std::string> words)
        : input_(memory_file("")) {
        constexpr int control = 198;
        const int map = shmget(IPC_PRIVATE, 8 << 20, IPC_CREAT | 0600);
        shmat(map, nullptr, 0);
        shmctl(map, IPC_RMID, nullptr);
        std::array<int, 4> ends{};
        require(pipe(ends.data()) == 0 && pipe(&ends[2]) == 0);
        std::vector descriptors(control + 2, -1);
        descriptors[0] = input_.number();
        descriptors[control] = ends[0];
        descriptors[control + 1] = ends[3];
        // Left open, the descriptors in between would be copied by every fork.
        const std::string close_others =
            R"(for ((i = 3; i < 198; ++i)); do exec {i}>&-; done; exec "$@")";
        words.insert(words.begin(),
                     {"/bin/bash", "-c", close_others, "-", "/usr/bin/env", "LC_ALL=C",
                      "LD_BIND_NOW=1", fmt::format("__AFL_SHM_ID={}", map), executable});
        start_process({.words = words, .descriptors = descriptors, .empty_environment = true});
        close(ends[3]);
        requests_ = Descriptor(ends[1], "pipe");
        replies_ = Descriptor(ends[2], "pipe");
        reply();
    }

    void run(const ProgramTest& test) const {
        write_input(input_, test.input);
        lseek(input_.number(), 0, SEEK_SET);
        const int go = 0;
        require(write(requests_.number(), &go, sizeof go) == sizeof go);
        reply();
        require(reply() == 0);
    }

private:
    int reply() const {
        int number = 0;
        require(read(replies_.number(), &number, sizeof number) == sizeof number);
        return number;
    }

    Descriptor input_;
    Descriptor requests_;
    Descriptor replies_;
};

double rate(const std::vector<ProgramTest>& tests, double seconds, const auto& run) {
    using Clock = std::chrono::steady_clock;
    run(tests[0]);
    const auto start = Clock::now();
    for (std::size_t done = 1;; ++done) {
        run(tests[done % tests.size()]);
        const double taken = std::chrono::duration<double>(Clock::now() - start).count();
        if (taken >= seconds) return static_cast<double>(done) / taken;
    }
}

}  // namespace

int main(int count, char** words) try {
    if (count != 5) throw std::invalid_argument("see the top of program_rate.cpp");
    const std::string way = words[1];
    const auto tests = read_program_tests(words[3]);
    const double seconds = std::stod(words[4]);
    if (way == "afl") {
        const AflClient client(words[2], tests[0].arguments);
        fmt::print("{}\n", rate(tests, seconds, [&](const auto& test) { client.run(test); }));
        return 0;
    }
    const BuiltProgram built = BuiltProgram::load(words[2]);
    ProgramRunner runner(built, {.name = "program", .always_forks = way == "fork"});
    fmt::print("{}\n", rate(tests, seconds,
                            [&](const auto& test) { require(runner.run(test).status == 0); }));
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "program_rate: {}\n", error.what());
    return 1;
}
