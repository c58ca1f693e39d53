#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>

#include <map>
#include <string>

#include "instrument/tool/marks.hpp"

namespace sbstlab::instrument {

/// The keywords that a user typed and no statement has claimed yet.
using TypedKeywords = std::map<clang::SourceLocation, std::string>;

/// Adds marker calls to a function's syntax tree, before code is generated from it. Returns the
/// function's index in `marks`.
int mark_function(clang::FunctionDecl& function, TypedKeywords& keywords, Marks& marks);

}  // namespace sbstlab::instrument
