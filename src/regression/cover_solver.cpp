#include "regression/cover_solver.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "core/files.hpp"
#include "core/process.hpp"

namespace sbstlab::suites {
namespace {

/// A requirement is the set of rows that have a column. One that includes another is met with it.
std::vector<std::span<const std::uint32_t>> least_requirements(const Matrix& matrix,
                                                               const Lists& rows_with,
                                                               const Limits& limits) {
    Order columns = first_tests(rows_with.size());
    std::ranges::stable_sort(columns, {}, [&](auto column) { return rows_with[column].size(); });
    std::vector<bool> implied(columns.size());
    std::vector<std::span<const std::uint32_t>> requirements;
    for (const std::uint32_t column : columns) {
        if (implied[column]) continue;
        limits.check();
        requirements.push_back(rows_with[column]);
        const auto first = matrix.rows()[rows_with[column][0]];
        Order in_all(first.begin(), first.end());
        for (const std::uint32_t row : rows_with[column]) {
            std::erase_if(in_all, [&](std::uint32_t other) {
                return implied[other] || !std::ranges::binary_search(matrix.rows()[row], other);
            });
            if (in_all.size() == 1) break;
        }
        for (const std::uint32_t other : in_all) implied[other] = true;
    }
    return requirements;
}

/// Waits for the end of `pipe`, which the solver holds open while it lives.
void wait_for_solver(pid_t solver, const Descriptor& pipe, const Limits& limits) {
    try {
        for (pollfd ended{pipe.number(), POLLIN, 0}; poll(&ended, 1, 20) <= 0;) limits.check();
    } catch (...) {
        kill(solver, SIGKILL);
        wait_for_process(solver);
        throw;
    }
    if (const int code = wait_for_process(solver); code != 0) {
        throw std::runtime_error(fmt::format("sbstlab-solver ended with code {}", code));
    }
}

}  // namespace

Cover solve_cover(const Matrix& matrix, std::span<const double> costs, std::int64_t nodes,
                  const std::filesystem::path& tools, const Limits& limits) {
    if (matrix.columns() == 0) return {{}, true};
    const Lists rows_with = matrix.rows().inverted(matrix.columns());
    std::string problem = fmt::format("{} {}\n{}\n", nodes, costs.size(), fmt::join(costs, " "));
    for (const auto rows : least_requirements(matrix, rows_with, limits)) {
        problem += fmt::format("{} {}\n", rows.size(), fmt::join(rows, " "));
    }
    const ScratchFolder folder;
    write_file(folder.path() / "problem", problem);

    std::array<int, 2> ends{-1, -1};
    const Descriptor reading(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "pipe");
    Descriptor writing(ends[1], "pipe");
    const pid_t solver = start_process({.words = {tools / "sbstlab-solver", "problem", "answer"},
                                        .folder = folder.path(),
                                        .descriptors = {-1, -1, STDERR_FILENO, writing.number()}});
    writing = {};
    wait_for_solver(solver, reading, limits);

    std::istringstream answer(read_file(folder.path() / "answer"));
    Cover cover;
    answer >> cover.proven;
    for (std::uint32_t row = 0; answer >> row;) cover.rows.push_back(row);
    return cover;
}

}  // namespace sbstlab::suites
