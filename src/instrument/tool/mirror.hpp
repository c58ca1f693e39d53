#pragma once

#include <clang/AST/Decl.h>

#include <map>
#include <set>
#include <string>

namespace sbstlab::instrument {

/// Declares C types again in C++, with the same layout and without const. The C itself may not be
/// valid C++, and may keep its types out of any header.
class Mirror {
public:
    explicit Mirror(const clang::ASTContext& context) : context_(context) {}

    /// What stands before a variable of the type.
    std::string name(clang::QualType type);
    /// All types named so far, and the function.
    std::string declarations(const clang::FunctionDecl& function, bool is_static);

private:
    std::string identifier(const std::string& name);
    std::string declare(clang::QualType type, const std::string& declarator);
    std::string record_name(const clang::RecordDecl& record);
    void define(clang::QualType type);
    void define_enumerators(const clang::EnumDecl& enumeration);
    std::string members(const clang::RecordDecl& record, const std::string& indent);

    const clang::ASTContext& context_;
    std::map<const clang::Decl*, std::string> record_names_;
    std::set<std::string> taken_names_;
    /// The test includes headers that the C does not, and these may be macros there.
    std::set<std::string> macro_like_;
    std::set<const clang::Decl*> defined_;
    std::string text_;
};

}  // namespace sbstlab::instrument
