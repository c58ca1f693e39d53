#pragma once

#include "cli/command.hpp"
#include "generation/generator.hpp"
#include "spec/subject_entry.hpp"

namespace sbstlab::cli {

/// The function subject that a command's first operand names.
inline SubjectEntry function_operand(const Arguments& arguments) {
    const Study& study = find_study(Value::scalar({}, "", generation::study_name));
    return read_subject_entry(study, Value::scalar({}, "", arguments.operands[0]), ".",
                              environment());
}

}  // namespace sbstlab::cli
