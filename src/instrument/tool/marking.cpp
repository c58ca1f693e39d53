#include "instrument/tool/marking.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>

namespace sbstlab::instrument {
namespace {

using clang::Expr;
using clang::SourceLocation;
using clang::Stmt;
using llvm::dyn_cast;

constexpr std::size_t longest_condition_text = 60;

class Marker {
public:
    Marker(clang::ASTContext& context, TypedKeywords& keywords, Marks& marks)
        : context_(context),
          sources_(context.getSourceManager()),
          keywords_(keywords),
          marks_(marks) {}

    int mark(clang::FunctionDecl& declaration) {
        const int index = static_cast<int>(marks_.functions.size());
        marks_.functions.push_back(describe(declaration));
        Stmt* body = declaration.getBody();
        walk(body);
        std::vector<Stmt*> statements{call(function_marker, index, nullptr, body->getBeginLoc())};
        claim_keywords(declaration.getSourceRange(), statements);
        statements.push_back(body);
        declaration.setBody(block(statements, body->getSourceRange()));
        return index;
    }

private:
    Function describe(const clang::FunctionDecl& declaration) {
        const auto place = sources_.getPresumedLoc(sources_.getFileLoc(declaration.getLocation()));
        Function function{declaration.getNameAsString(), place.getFilename(),
                          static_cast<int>(place.getLine())};
        for (const auto& keyword : keywords_in(declaration.getSourceRange())) {
            keyword_indices_[keyword.first] = static_cast<int>(function.keywords.size());
            function.keywords.push_back(keyword.second);
        }
        function.last_line = static_cast<int>(
            sources_.getPresumedLineNumber(sources_.getFileLoc(declaration.getEndLoc())));
        return function;
    }

    llvm::iterator_range<TypedKeywords::iterator> keywords_in(clang::SourceRange range) const {
        const SourceLocation begin = sources_.getExpansionLoc(range.getBegin());
        const SourceLocation end = sources_.getExpansionRange(range.getEnd()).getEnd();
        return {keywords_.lower_bound(begin), keywords_.upper_bound(std::max(begin, end))};
    }

    /// Inner statements claim first, so a keyword goes to the smallest statement around it.
    void claim_keywords(clang::SourceRange range, std::vector<Stmt*>& statements) {
        const auto claimed = keywords_in(range);
        for (const auto& keyword : claimed) {
            statements.push_back(
                call(keyword_marker, keyword_indices_[keyword.first], nullptr, keyword.first));
        }
        keywords_.erase(claimed.begin(), claimed.end());
    }

    void walk(Stmt*& statement) {
        if (statement == nullptr || is_marker(statement)) return;
        if (auto* compound = dyn_cast<clang::CompoundStmt>(statement)) {
            statement = walk_block(*compound);
            return;
        }
        for (Stmt*& child : statement->children()) {
            if (child == nullptr) continue;
            const bool decides = is_decided_by(*statement, child);
            const SourceLocation body_start = start_if_body(*statement, child);
            if (decides) {
                walk_decision(child);
            } else {
                walk(child);
            }
            if (body_start.isValid()) child = with_keywords(child, body_start);
        }
        if (auto* choice = dyn_cast<clang::SwitchStmt>(statement)) mark_switch(*choice);
    }

    Stmt* walk_block(clang::CompoundStmt& compound) {
        std::vector<Stmt*> statements;
        for (Stmt*& child : compound.body()) {
            walk(child);
            claim_keywords(child->getSourceRange(), statements);
            statements.push_back(child);
        }
        return block(statements, compound.getSourceRange());
    }

    Stmt* with_keywords(Stmt* body, SourceLocation start) {
        std::vector<Stmt*> statements;
        claim_keywords({start, body->getEndLoc()}, statements);
        if (statements.empty()) return body;
        statements.push_back(body);
        return block(statements, body->getSourceRange());
    }

    static bool is_decided_by(const Stmt& parent, const Stmt* child) {
        if (const auto* s = dyn_cast<clang::IfStmt>(&parent)) return child == s->getCond();
        if (const auto* s = dyn_cast<clang::WhileStmt>(&parent)) return child == s->getCond();
        if (const auto* s = dyn_cast<clang::DoStmt>(&parent)) return child == s->getCond();
        if (const auto* s = dyn_cast<clang::ForStmt>(&parent)) return child == s->getCond();
        if (const auto* s = dyn_cast<clang::AbstractConditionalOperator>(&parent)) {
            return child == s->getCond();
        }
        return is_logical(parent);
    }

    static bool is_logical(const Stmt& statement) {
        const auto* operation = dyn_cast<clang::BinaryOperator>(&statement);
        return operation != nullptr && operation->isLogicalOp();
    }

    /// Where the keywords start that pass when `child` runs: `else` and `case` go with their body.
    static SourceLocation start_if_body(const Stmt& parent, const Stmt* child) {
        const Stmt* body = nullptr;
        if (const auto* s = dyn_cast<clang::IfStmt>(&parent)) {
            if (child == s->getElse()) return s->getElseLoc();
            body = s->getThen();
        }
        if (const auto* s = dyn_cast<clang::SwitchCase>(&parent)) {
            if (child == s->getSubStmt()) return s->getKeywordLoc();
        }
        if (const auto* s = dyn_cast<clang::WhileStmt>(&parent)) body = s->getBody();
        if (const auto* s = dyn_cast<clang::DoStmt>(&parent)) body = s->getBody();
        if (const auto* s = dyn_cast<clang::ForStmt>(&parent)) body = s->getBody();
        if (const auto* s = dyn_cast<clang::LabelStmt>(&parent)) body = s->getSubStmt();
        return child == body ? child->getBeginLoc() : SourceLocation();
    }

    static const Expr& without_negation(const Expr& expression) {
        const Expr* const bare = expression.IgnoreParenImpCasts();
        const auto* operation = dyn_cast<clang::UnaryOperator>(bare);
        const bool negated = operation != nullptr && operation->getOpcode() == clang::UO_LNot;
        return negated ? without_negation(*operation->getSubExpr()) : *bare;
    }

    void walk_decision(Stmt*& decision) {
        auto* const test = llvm::cast<Expr>(decision);
        const Expr& core = without_negation(*test);
        bool constant = false;
        if (is_marker(test) || is_logical(core) || !test->getType()->isScalarType() ||
            (!test->HasSideEffects(context_) &&
             test->EvaluateAsBooleanCondition(constant, context_))) {
            walk(decision);
            return;
        }
        const auto* comparison = dyn_cast<clang::BinaryOperator>(&core);
        const Expr& operand = comparison != nullptr ? *comparison->getLHS() : core;
        const int index = add_condition(test->getBeginLoc(), text_of(*test),
                                        operand.getType()->isUnsignedIntegerOrEnumerationType());
        walk(decision);
        const auto to_truth = clang::Sema::ScalarTypeToBooleanCastKind(test->getType());
        decision = call(condition_marker, index, cast(test, context_.BoolTy, to_truth),
                        test->getBeginLoc());
    }

    void mark_switch(clang::SwitchStmt& choice) {
        Expr* const value = choice.getCond();
        if (value->isEvaluatable(context_) || context_.getIntWidth(value->getType()) > 64) return;
        std::vector<const clang::CaseStmt*> cases;
        for (auto* label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
            if (const auto* with_value = dyn_cast<clang::CaseStmt>(label))
                cases.push_back(with_value);
        }
        std::vector<MarkedLabel> labels;
        for (const clang::CaseStmt* label : llvm::reverse(cases)) {
            const Expr* const last = label->getRHS() ? label->getRHS() : label->getLHS();
            const int index =
                add_condition(label->getKeywordLoc(), "case " + text_of(*label->getLHS()),
                              value->getType()->isUnsignedIntegerOrEnumerationType());
            marks_.conditions[index].condition.false_is_branch = label == cases.front();
            labels.push_back({index, bits_of(*label->getLHS()), bits_of(*last)});
        }
        Expr* const marked = call(switch_marker, static_cast<int>(marks_.switches.size()),
                                  cast(value, context_.UnsignedLongTy, clang::CK_IntegralCast),
                                  value->getBeginLoc());
        choice.setCond(cast(marked, value->getType(), clang::CK_IntegralCast));
        marks_.switches.push_back(std::move(labels));
    }

    std::uint64_t bits_of(const Expr& constant) const {
        return constant.EvaluateKnownConstInt(context_).extOrTrunc(64).getZExtValue();
    }

    int add_condition(SourceLocation where, std::string text, bool compares_unsigned) {
        const auto place = sources_.getPresumedLoc(sources_.getFileLoc(where));
        marks_.conditions.push_back({{0, static_cast<int>(place.getLine()),
                                      static_cast<int>(place.getColumn()), std::move(text)},
                                     compares_unsigned});
        return static_cast<int>(marks_.conditions.size()) - 1;
    }

    std::string text_of(const Expr& expression) const {
        const auto typed =
            clang::Lexer::getSourceText(sources_.getExpansionRange(expression.getSourceRange()),
                                        sources_, context_.getLangOpts());
        llvm::SmallVector<llvm::StringRef> words;
        llvm::SplitString(typed.take_front(4 * longest_condition_text), words);
        return llvm::join(words, " ").substr(0, longest_condition_text);
    }

    static bool is_marker(const Stmt* statement) {
        const auto* invocation = dyn_cast<clang::CallExpr>(statement);
        const auto* callee = invocation ? invocation->getDirectCallee() : nullptr;
        return callee != nullptr && callee->getName().starts_with("sbst_mark_");
    }

    Expr* cast(Expr* value, clang::QualType type, clang::CastKind kind) const {
        return clang::ImplicitCastExpr::Create(context_, type, kind, value, nullptr,
                                               clang::VK_PRValue, {});
    }

    Expr* call(const char* marker, int index, Expr* value, SourceLocation where) const {
        auto* const function = context_.getTranslationUnitDecl()
                                   ->lookup(&context_.Idents.get(marker))
                                   .find_first<clang::FunctionDecl>();
        auto* const name = clang::DeclRefExpr::Create(context_, {}, {}, function, false, where,
                                                      function->getType(), clang::VK_PRValue);
        std::vector<Expr*> arguments{
            clang::IntegerLiteral::Create(context_, llvm::APInt(32, index), context_.IntTy, where)};
        if (value != nullptr) arguments.push_back(value);
        Expr* const callee = cast(name, context_.getPointerType(function->getType()),
                                  clang::CK_FunctionToPointerDecay);
        return clang::CallExpr::Create(context_, callee, arguments, function->getReturnType(),
                                       clang::VK_PRValue, value ? value->getEndLoc() : where, {});
    }

    Stmt* block(const std::vector<Stmt*>& statements, clang::SourceRange range) const {
        return clang::CompoundStmt::Create(context_, statements, {}, range.getBegin(),
                                           range.getEnd());
    }

    clang::ASTContext& context_;
    const clang::SourceManager& sources_;
    TypedKeywords& keywords_;
    Marks& marks_;
    std::map<SourceLocation, int> keyword_indices_;
};

}  // namespace

int mark_function(clang::FunctionDecl& function, TypedKeywords& keywords, Marks& marks) {
    return Marker(function.getASTContext(), keywords, marks).mark(function);
}

}  // namespace sbstlab::instrument
