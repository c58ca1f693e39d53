// make_suite OUT random TESTS UNITS PERCENT writes a matrix in which each cell is set by chance.
// make_suite OUT grown SUITE TIMES writes TIMES variations of each test of SUITE. Each has its
// own way of flipping two units, so that distinct rows multiply as the tests do.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include "core/files.hpp"
#include "core/random.hpp"
#include "suite/suite.hpp"

namespace {

using namespace sbstlab;
using namespace sbstlab::suites;

void write_random(const std::filesystem::path& out, std::size_t tests, std::size_t units,
                  double percent) {
    Random random(1);
    std::ofstream file(out / "line.txt");
    std::vector<std::size_t> row;
    for (std::size_t test = 0; test < tests; ++test, row.clear()) {
        const auto gap = [&] {
            return static_cast<std::size_t>(std::log(1 - random.unit()) /
                                            std::log(1 - percent / 100));
        };
        for (std::size_t unit = gap(); unit < units; unit += 1 + gap()) row.push_back(unit);
        file << fmt::format("{}\n", fmt::join(row, " "));
    }
}

void write_grown(const std::filesystem::path& out, const Suite& suite, int times) {
    const Matrix& matrix = suite.coverage("line");
    Random random(1);
    std::map<std::string, std::string> files;
    for (int copy = 0; copy < times; ++copy) {
        const std::set flipped{random.below(matrix.columns()), random.below(matrix.columns())};
        for (TestIndex test = 0; test < suite.size(); ++test) {
            Order row;
            std::ranges::set_symmetric_difference(matrix[test], flipped, std::back_inserter(row));
            files["line.txt"] += fmt::format("{}\n", fmt::join(row, " "));
            files["faults.txt"] += fmt::format("{}\n", fmt::join(suite.faults()[test], " "));
            files["costs.txt"] += fmt::format("{}\n", suite.costs()[test] + copy);
            std::string input = suite.inputs()[test];
            input.insert(random.below(input.size() + 1), std::to_string(random.below(1000)));
            files["inputs.txt"] += escape_input(input) + '\n';
        }
    }
    for (const auto& [name, text] : files) write_file(out / name, text);
}

}  // namespace

int main(int /*count*/, char** words) {
    std::filesystem::create_directories(words[1]);
    if (std::string_view(words[2]) == "random") {
        write_random(words[1], std::stoul(words[3]), std::stoul(words[4]), std::stod(words[5]));
    } else {
        write_grown(words[1], Suite(words[3]), std::stoi(words[4]));
    }
}
