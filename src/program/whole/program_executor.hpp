#pragma once

#include "program/executor.hpp"
#include "program/whole/program_inputs.hpp"
#include "program/whole/program_manifest.hpp"

namespace sbstlab {

/// Runs batches of genomes on a program of Flavour::search. All arguments outlive it.
std::unique_ptr<Executor> start_program(const std::string& executable,
                                        const Description& description, const ProgramInputs& inputs,
                                        const Surroundings& surroundings, bool is_detailed);

}  // namespace sbstlab
