#pragma once

#include "cycle/argument_repair.hpp"
#include "cycle/testbed.hpp"

namespace sbstlab::cycle {

struct ProgramReview {
    /// Its verdicts have no genomes yet.
    Review review;
    /// After any repair.
    std::vector<ProgramTest> tests;
    std::optional<ArgumentEdit> usual_edit;
};

/// `is_writable` tells the tests whose file has the format that repairs are written in.
ProgramReview review_tests(Testbed& bed, std::vector<ProgramTest> tests,
                           const std::function<bool(const ProgramTest&)>& is_writable);

}  // namespace sbstlab::cycle
