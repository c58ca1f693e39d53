// Between what a program's test expects and what it was seen to give.
#pragma once

#include "measure/observer.hpp"

namespace sbstlab::measure {

Results stated_expectations(const ProgramTest& test);
bool meets_expectations(const ProgramTest& test, const Execution& execution);

/// `test`, expecting the status, the output and the files that `seen` has. After a finding it
/// expects nothing.
ProgramTest with_expectations(ProgramTest test, const Observation& seen);
/// The same, but a test that states some results goes on stating those alone.
ProgramTest with_new_expectations(const ProgramTest& old, const Observation& seen);

}  // namespace sbstlab::measure
