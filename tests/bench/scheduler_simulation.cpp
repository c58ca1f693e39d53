// Prints the efficiency of the real scheduler on a simulated cluster.
// Usage: scheduler_simulation RANKS THREADS RUNS SHORTEST_SECONDS PATTERN LATENCY MESSAGE_COST

#include <fmt/format.h>

#include <cmath>

#include "../runner/simulation.hpp"
#include "core/random.hpp"

int main(int count, char** words) {
    if (count != 8) return 2;
    const sbstlab::Simulation::Cluster cluster{.ranks = std::stoi(words[1]),
                                               .threads = std::stoul(words[2]),
                                               .latency = std::stod(words[6]),
                                               .message_cost = std::stod(words[7])};
    const std::uint64_t runs = std::stoul(words[3]);
    const double shortest = std::stod(words[4]);
    const bool mixed = std::string_view(words[5]) == "mixed";
    // The longest runs take a thousand times as long. They are strewn about, or all come last.
    const auto length = [&](std::uint64_t index) {
        if (!mixed) return index < runs - runs / 50 ? shortest : 1000 * shortest;
        return shortest * std::pow(1000, sbstlab::Random(static_cast<std::int64_t>(index)).unit());
    };
    const auto result = sbstlab::Simulation(cluster, runs, length).run();
    fmt::print("{} {} {}\n", result.efficiency, result.seconds, result.messages);
}
