#include "instrument/tool/signature.hpp"

#include <clang/AST/ASTContext.h>

#include "instrument/tool/mirror.hpp"

namespace sbstlab::instrument {
namespace {

class TypeTable {
public:
    TypeTable(const clang::ASTContext& context, std::vector<CType>& types, Mirror& mirror)
        : context_(context), types_(types), mirror_(mirror) {}

    int add(clang::QualType type) {
        const auto [known, fresh] = indices_.emplace(type.getAsOpaquePtr(), types_.size());
        if (fresh) {
            // Reserved first, because a struct may point to itself.
            types_.emplace_back();
            CType described = describe(type);
            described.spelling = type.getAsString(context_.getPrintingPolicy());
            described.mirror = mirror_.name(type);
            described.is_constant = type.isConstQualified();
            types_[known->second] = std::move(described);
        }
        return known->second;
    }

    int add_parameter(const clang::ParmVarDecl& parameter) {
        const clang::QualType declared = parameter.getOriginalType();
        const auto* array = context_.getAsArrayType(declared);
        if (array == nullptr) return add(parameter.getType().getUnqualifiedType());
        CType pointer = types_[add(context_.getPointerType(array->getElementType()))];
        pointer.is_written_as_array = true;
        if (const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(array)) {
            pointer.length = sized->getSExtSize();
        }
        return add_variant(std::move(pointer));
    }

private:
    int add_variant(CType type) {
        types_.push_back(std::move(type));
        return static_cast<int>(types_.size()) - 1;
    }

    CType describe(clang::QualType type) {
        if (type->isVoidType()) return {CType::Kind::nothing};
        if (type->isIntegerType()) return describe_integer(type);
        if (type->isRealFloatingType() && context_.getTypeSize(type) >= 32) {
            return {.kind = CType::Kind::real, .bits = context_.getTypeSize(type) == 32 ? 32 : 64};
        }
        if (const auto* array = context_.getAsConstantArrayType(type)) {
            return {.kind = CType::Kind::array,
                    .element = add(array->getElementType()),
                    .length = array->getSExtSize()};
        }
        if (type->isPointerType()) {
            return {.kind = CType::Kind::pointer, .element = add(type->getPointeeType())};
        }
        const clang::RecordDecl* record = type->getAsRecordDecl();
        if (record == nullptr || !record->isCompleteDefinition() ||
            record->getName() == "_IO_FILE") {
            return {};
        }
        CType described{CType::Kind::record};
        add_fields(*record, described.fields);
        return described;
    }

    CType describe_integer(clang::QualType type) const {
        CType integer{CType::Kind::integer};
        integer.bits = static_cast<int>(std::min(context_.getIntWidth(type), 64U));
        integer.is_signed = type->isSignedIntegerOrEnumerationType();
        integer.is_character = context_.hasSameUnqualifiedType(type, context_.CharTy);
        if (const auto* enumeration = type->getAs<clang::EnumType>()) {
            for (const auto* enumerator : enumeration->getDecl()->enumerators()) {
                integer.enumerators[enumerator->getNameAsString()] =
                    enumerator->getInitVal().extOrTrunc(64).getSExtValue();
            }
        }
        return integer;
    }

    void add_fields(const clang::RecordDecl& record, std::vector<CType::Field>& fields) {
        for (const clang::FieldDecl* field : record.fields()) {
            if (field->isUnnamedBitField() || field->getType()->isIncompleteArrayType()) continue;
            if (field->isAnonymousStructOrUnion()) {
                add_fields(*field->getType()->getAsRecordDecl(), fields);
            } else if (field->isBitField()) {
                CType narrow = types_[add(field->getType())];
                narrow.bits = static_cast<int>(field->getBitWidthValue(context_));
                fields.push_back({field->getNameAsString(), add_variant(std::move(narrow))});
            } else {
                fields.push_back({field->getNameAsString(), add(field->getType())});
            }
            if (record.isUnion()) return;
        }
    }

    const clang::ASTContext& context_;
    std::vector<CType>& types_;
    Mirror& mirror_;
    std::map<void*, int> indices_;
};

}  // namespace

Signature read_signature(const clang::FunctionDecl& function) {
    Signature signature;
    Mirror mirror(function.getASTContext());
    TypeTable table(function.getASTContext(), signature.types, mirror);
    signature.result = table.add(function.getReturnType());
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        signature.parameters.push_back(
            {parameter->getNameAsString(), table.add_parameter(*parameter)});
    }
    signature.is_static = !function.isGlobal() || function.isInlined();
    signature.mirror = mirror.declarations(function, signature.is_static);
    return signature;
}

}  // namespace sbstlab::instrument
