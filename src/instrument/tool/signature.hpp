#pragma once

#include <clang/AST/Decl.h>

#include "instrument/description.hpp"

namespace sbstlab::instrument {

Signature read_signature(const clang::FunctionDecl& function);

}  // namespace sbstlab::instrument
