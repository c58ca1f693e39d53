// Under `mpirun -n 2`, prints the seconds of a round trip of the runner's messages.

#include <fmt/format.h>

#include "runner/execute.hpp"
#include "runner/world.hpp"

int main() {
    constexpr int trips = 20'000;
    sbstlab::World world;
    if (world.size() != 2) return 2;
    const double start = sbstlab::steady_seconds();
    for (int trip = 0; trip < trips; ++trip) {
        if (world.rank() == 1) world.send(0, {sbstlab::Message::Kind::note});
        while (!world.try_receive()) {
        }
        if (world.rank() == 0) world.send(1, {sbstlab::Message::Kind::grant, {}, {{0, 1}}});
    }
    if (world.rank() == 0) fmt::print("{}\n", (sbstlab::steady_seconds() - start) / trips);
    if (world.rank() == 1) world.receive();
}
