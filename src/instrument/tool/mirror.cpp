#include "instrument/tool/mirror.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "instrument/cpp_name.hpp"

namespace sbstlab::instrument {

std::string Mirror::identifier(const std::string& name) {
    std::string spelled = cpp_name(name);
    // The test needs these, which as macros with arguments leave other uses alone.
    const bool is_needed = spelled == "TEST" || spelled == "SCOPED_TRACE" ||
                           spelled.starts_with("EXPECT_") || spelled.starts_with("ASSERT_");
    if (spelled.size() > 1 && llvm::none_of(spelled, llvm::isLower) && !is_needed)
        macro_like_.insert(spelled);
    return spelled;
}

std::string Mirror::name(clang::QualType type) {
    define(type);
    const std::string spelled = llvm::StringRef(declare(type, "")).rtrim().str();
    return spelled.ends_with(']') ? "__typeof__(" + spelled + ")" : spelled;
}

std::string Mirror::declare(clang::QualType type, const std::string& declarator) {
    type = type.getCanonicalType().getAtomicUnqualifiedType();
    if (type->isFunctionType()) return "void " + declarator;
    if (type->isPointerType()) {
        const clang::QualType target = type->getPointeeType();
        return declare(target, target->isArrayType() ? "(*" + declarator + ")" : "*" + declarator);
    }
    if (const auto* array = context_.getAsArrayType(type)) {
        const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
        return declare(
            array->getElementType(),
            declarator + "[" + (sized ? std::to_string(sized->getZExtSize()) : "") + "]");
    }
    if (const auto* record = type->getAsRecordDecl())
        return record_name(*record) + " " + declarator;
    if (const auto* enumeration = type->getAs<clang::EnumType>()) {
        define_enumerators(*enumeration->getDecl());
        const clang::QualType integer = enumeration->getDecl()->getIntegerType();
        return declare(integer.isNull() ? context_.IntTy : integer, declarator);
    }
    return (type->isBooleanType() ? "bool" : type.getAsString()) + " " + declarator;
}

std::string Mirror::record_name(const clang::RecordDecl& record) {
    const auto [known, fresh] = record_names_.emplace(record.getCanonicalDecl(), "");
    if (!fresh) return known->second;
    const auto* alias = record.getTypedefNameForAnonDecl();
    std::string tag = identifier(alias ? alias->getNameAsString() : record.getNameAsString());
    if (tag.empty()) tag = "unnamed";
    while (!taken_names_.insert(tag).second) tag += "_2";
    known->second = record.getKindName().str() + " " + tag;
    text_ += known->second + ";\n";
    return known->second;
}

void Mirror::define_enumerators(const clang::EnumDecl& enumeration) {
    if (!defined_.insert(&enumeration).second) return;
    for (const auto* enumerator : enumeration.enumerators()) {
        text_ += "constexpr " +
                 declare(enumeration.getIntegerType(), identifier(enumerator->getNameAsString())) +
                 " = " + llvm::toString(enumerator->getInitVal(), 10) + ";\n";
    }
}

/// A record that is only pointed to stays incomplete until `name` is asked for it.
void Mirror::define(clang::QualType type) {
    const clang::RecordDecl* record = context_.getBaseElementType(type)->getAsRecordDecl();
    if (record == nullptr || !record->isCompleteDefinition() || !defined_.insert(record).second)
        return;
    const std::string tag = record_name(*record);
    std::string body = " {\n" + members(*record, "    ") + "}";
    if (record->hasAttr<clang::PackedAttr>()) body += " __attribute__((packed))";
    if (record->hasAttr<clang::AlignedAttr>())
        body += " __attribute__((aligned(" + std::to_string(record->getMaxAlignment() / 8) + ")))";
    const auto* pack = record->getAttr<clang::MaxFieldAlignmentAttr>();
    if (pack) text_ += "#pragma pack(push, " + std::to_string(pack->getAlignment() / 8) + ")\n";
    // The declaration just before the definition is needless.
    if (text_.ends_with("\n" + tag + ";\n") || text_ == tag + ";\n")
        text_.resize(text_.size() - tag.size() - 2);
    text_ += tag + body + ";\n" + (pack ? "#pragma pack(pop)\n" : "");
}

std::string Mirror::members(const clang::RecordDecl& record, const std::string& indent) {
    std::string text;
    for (const clang::FieldDecl* field : record.fields()) {
        text += indent;
        if (field->isAnonymousStructOrUnion()) {
            const clang::RecordDecl& inner = *field->getType()->getAsRecordDecl();
            text += inner.getKindName().str() + " {\n" + members(inner, indent + "    ");
            text.append(indent).append("};\n");
            continue;
        }
        define(field->getType());
        text += declare(field->getType(), identifier(field->getNameAsString()));
        if (field->isBitField()) text += " : " + std::to_string(field->getBitWidthValue(context_));
        if (field->hasAttr<clang::PackedAttr>()) text += " __attribute__((packed))";
        if (const unsigned bits = field->getMaxAlignment())
            text += " __attribute__((aligned(" + std::to_string(bits / 8) + ")))";
        text += ";\n";
    }
    return text;
}

std::string Mirror::declarations(const clang::FunctionDecl& function, bool is_static) {
    std::vector<std::string> parameters;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        clang::QualType type = parameter->getType();
        if (parameter->isKNRPromoted())
            type = type->isRealFloatingType() ? context_.DoubleTy : context_.IntTy;
        parameters.push_back(declare(type, identifier(parameter->getNameAsString())));
    }
    if (function.isVariadic()) parameters.emplace_back("...");
    const std::string symbol = function.getNameAsString();
    const std::string name = is_static ? "(*const " + identifier(symbol) + ")" : identifier(symbol);
    const std::string prototype =
        declare(function.getReturnType(), name + "(" + llvm::join(parameters, ", ") + ")");
    const std::string label = is_static ? "tested_" + symbol : symbol;
    std::string text;
    for (const std::string& macro : macro_like_) text.append("#undef ").append(macro).append("\n");
    // With C linkage, it would clash with a function of that name in the test's headers.
    return text + text_ + "extern " + prototype + " asm(\"" + label + "\");\n";
}

}  // namespace sbstlab::instrument
