#pragma once

#include "java/tester.hpp"

namespace sbstlab::java {

/// A class is initialised once, during the first test that uses it. This adds what ran then to each
/// of `results` that uses the class: by a method, or by a field that the project's code or its own
/// names.
void share_initialisers(const Initialisers& initialisers, const Classes& project,
                        const Classes& test_code, TestResults& results);

}  // namespace sbstlab::java
