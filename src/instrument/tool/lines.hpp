#pragma once

#include "instrument/tool/flow.hpp"

namespace sbstlab::instrument {

/// Lists the lines that gcov would count in a whole program, and marks each where it is reached.
/// The code still has its markers and its locals in memory.
void probe_lines(const Observed& observed, const std::string& root, Description& description);

}  // namespace sbstlab::instrument
