// sbstlab-solver PROBLEM ANSWER solves weighted set cover with CBC.
//
// PROBLEM holds the node limit, the number of sets, their costs, and then for each requirement
// how many sets meet it and which. ANSWER gets 1 if the cover is proven cheapest, else 0, and the
// sets of the cover.

#include <CbcModel.hpp>
#include <CbcSolver.hpp>
#include <OsiClpSolverInterface.hpp>
#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <vector>

namespace {

void load_problem(std::istream& input, OsiClpSolverInterface& solver) {
    int sets = 0;
    input >> sets;
    std::vector<double> costs(sets);
    for (double& cost : costs) input >> cost;
    // CBC's tolerances are absolute, and seconds can be far below them.
    const double unit = std::max(std::ranges::min(costs), std::ranges::max(costs) * 1e-9);
    for (double& cost : costs) cost /= unit;

    std::vector<int> members, sizes;
    std::vector<CoinBigIndex> starts{0};
    for (int size = 0; input >> size;) {
        for (int i = 0; i < size; ++i) input >> members.emplace_back();
        sizes.push_back(size);
        starts.push_back(static_cast<CoinBigIndex>(members.size()));
    }
    const std::vector<double> ones(std::max<std::size_t>(members.size(), sets), 1);
    const CoinPackedMatrix matrix(false, sets, static_cast<int>(sizes.size()), starts.back(),
                                  ones.data(), members.data(), starts.data(), sizes.data());
    solver.loadProblem(matrix, nullptr, ones.data(), costs.data(), ones.data(), nullptr);
    for (int set = 0; set < sets; ++set) solver.setInteger(set);
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3) return 2;
    std::ifstream input(arguments[1]);
    std::string nodes;
    if (!(input >> nodes)) return 2;
    OsiClpSolverInterface solver;
    load_problem(input, solver);

    CbcModel model(solver);
    CbcMain0(model);
    std::array words{"cbc", "-log", "0", "-maxNodes", nodes.c_str(), "-solve", "-quit"};
    CbcMain1(words.size(), words.data(), model);

    std::ofstream answer(arguments[2]);
    answer << model.isProvenOptimal();
    for (int set = 0; model.bestSolution() != nullptr && set < solver.getNumCols(); ++set) {
        if (model.bestSolution()[set] > 0.5) answer << ' ' << set;
    }
    return answer.flush() ? 0 : 1;
}
