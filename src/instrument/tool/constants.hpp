#pragma once

#include "instrument/tool/flow.hpp"

namespace sbstlab::instrument {

/// The numbers that the observed functions compare with or pass on, and the numbers and strings in
/// the initialised globals that they use.
Constants find_constants(const Observed& observed);

}  // namespace sbstlab::instrument
