#pragma once

#include <functional>
#include <optional>

#include "runner/world.hpp"

namespace sbstlab {

/// Undoes the binding to one core that mpirun makes unasked. Call it before any thread starts.
void widen_default_binding();

/// This rank's share of the cores that it may use, unless the user asked for a number. Every
/// rank must call it.
int choose_threads(const World& world, std::optional<int> asked);

/// Refuses, or warns of, a launch that leaves most of a Slurm job's cores idle.
void check_launch(const World& world, int threads);

/// Does `work` with this many threads for its parallel loops.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace sbstlab
