#include "instrument/tool/flow.hpp"

#include <llvm/Analysis/ConstantFolding.h>

#include <set>

#include "instrument/tool/fingerprint.hpp"
#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::Instruction;

void lower_switch(llvm::CallInst& marker, const std::vector<MarkedLabel>& labels) {
    llvm::User* user = marker.user_back();
    if (!llvm::isa<llvm::SwitchInst>(user)) user = user->user_back();
    auto* const choice = dyn_cast<llvm::SwitchInst>(user);
    if (choice == nullptr) return;
    auto* const type = llvm::cast<llvm::IntegerType>(choice->getCondition()->getType());
    llvm::IRBuilder<> builder(choice);
    llvm::Value* const value = builder.CreateTrunc(marker.getArgOperand(1), type);
    const auto mark = marker.getModule()->getOrInsertFunction(
        condition_marker, builder.getInt1Ty(), builder.getInt32Ty(), builder.getInt1Ty());
    for (const MarkedLabel& label : labels) {
        auto* const first = llvm::ConstantInt::get(type, label.first);
        llvm::Value* const matches =
            label.first == label.last
                ? builder.CreateICmpEQ(value, first)
                : builder.CreateICmpULE(builder.CreateSub(value, first),
                                        llvm::ConstantInt::get(type, label.last - label.first));
        auto* const otherwise = BasicBlock::Create(marker.getContext(), "", marker.getFunction());
        builder.CreateCondBr(builder.CreateCall(mark, {builder.getInt32(label.condition), matches}),
                             choice->findCaseValue(first)->getCaseSuccessor(), otherwise);
        builder.SetInsertPoint(otherwise);
    }
    builder.CreateBr(choice->getDefaultDest());
    choice->eraseFromParent();
}

/// The functions that `value` names, also through the tables that it names.
void collect_functions(llvm::Value* value, std::set<llvm::Value*>& seen,
                       std::vector<llvm::Function*>& found) {
    auto* const constant = dyn_cast<llvm::Constant>(value);
    if (constant == nullptr || !seen.insert(constant).second) return;
    if (auto* function = dyn_cast<llvm::Function>(constant)) {
        found.push_back(function);
        return;
    }
    for (llvm::Value* part : constant->operands()) collect_functions(part, seen, found);
}

std::set<llvm::Function*> reachable_from(llvm::Function* root) {
    std::set<llvm::Value*> seen{root};
    std::vector<llvm::Function*> found{root};
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (Instruction* instruction : instructions_of(*found[next])) {
            for (llvm::Value* part : instruction->operands()) collect_functions(part, seen, found);
        }
    }
    return {found.begin(), found.end()};
}

/// Which of the observed functions a call may enter.
class Callees {
public:
    explicit Callees(const std::vector<llvm::Function*>& observed) {
        for (int i = 0; i < std::ssize(observed); ++i) {
            indices_[observed[i]] = i;
            if (observed[i]->hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true))
                pointed_to_.emplace_back(i, observed[i]);
        }
    }

    std::vector<int> of(const llvm::CallInst& call) const {
        std::set<int> callees;
        // A function passed as an argument, as to qsort, counts as called there.
        for (const llvm::Value* operand : call.operand_values()) {
            if (const auto named = indices_.find(operand); named != indices_.end())
                callees.insert(named->second);
        }
        if (call.isIndirectCall()) {
            for (const auto& [index, function] : pointed_to_) {
                if (function->isVarArg() || function->arg_size() == call.arg_size())
                    callees.insert(index);
            }
        }
        return {callees.begin(), callees.end()};
    }

private:
    llvm::DenseMap<const llvm::Value*, int> indices_;
    std::vector<std::pair<int, const llvm::Function*>> pointed_to_;
};

/// Reduces a function's blocks to its conditions and calls.
class FlowReader {
public:
    FlowReader(llvm::Function& function, const Callees& callees)
        : callees_(callees), layout_(function.getDataLayout()) {
        find_jump_variables(function);
        nodes_.emplace_back();
        steps_.push_back(nullptr);
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            Instruction* const step = steps_[node];
            Instruction* const from =
                step ? step->getNextNode() : &function.getEntryBlock().front();
            std::vector<std::vector<int>> next;
            if (nodes_[node].condition < 0) {
                next = {successors(from, {})};
            } else {
                next = {successors(from, {{step, llvm::ConstantInt::getFalse(step->getType())}}),
                        successors(from, {{step, llvm::ConstantInt::getTrue(step->getType())}})};
            }
            nodes_[node].next = std::move(next);
        }
    }

    std::vector<FlowNode> take() { return std::move(nodes_); }

private:
    /// The temporaries of `&&` and `||` that an outcome decides. Variables are not followed.
    using Known = std::map<llvm::Value*, llvm::Constant*>;

    std::vector<int> successors(Instruction* from, const Known& known) {
        std::set<int> found;
        std::set<std::pair<BasicBlock*, BasicBlock*>> walked;
        walk(from, nullptr, known, walked, found);
        return {found.begin(), found.end()};
    }

    void walk(Instruction* at, BasicBlock* previous, Known known,
              std::set<std::pair<BasicBlock*, BasicBlock*>>& walked, std::set<int>& found) {
        for (; !at->isTerminator(); at = at->getNextNode()) {
            if (const auto node = node_at(at)) {
                found.insert(*node);
                return;
            }
            evaluate(*at, previous, known);
        }
        if (at->getNumSuccessors() == 0) found.insert(FlowNode::leaves);
        for (BasicBlock* next : possible_blocks(*at, known)) {
            if (walked.emplace(at->getParent(), next).second) {
                walk(&next->front(), at->getParent(), known, walked, found);
            }
        }
    }

    static llvm::Constant* value_of(llvm::Value* value, const Known& known) {
        if (auto* constant = dyn_cast<llvm::ConstantInt>(value)) return constant;
        const auto found = known.find(value);
        return found == known.end() ? nullptr : found->second;
    }

    /// Clang leaves a scope with a variable-length array through a number that it then switches on.
    void find_jump_variables(llvm::Function& function) {
        for (BasicBlock& block : function) {
            auto* const choice = dyn_cast<llvm::SwitchInst>(block.getTerminator());
            auto* const load = choice ? dyn_cast<llvm::LoadInst>(choice->getCondition()) : nullptr;
            if (load && load->hasOneUse() && llvm::isa<llvm::AllocaInst>(load->getPointerOperand()))
                jump_variables_.insert(load->getPointerOperand());
        }
    }

    void evaluate(Instruction& instruction, BasicBlock* previous, Known& known) const {
        if (auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
            known[phi] = value_of(phi->getIncomingValueForBlock(previous), known);
        } else if (auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
            llvm::Value* const variable = store->getPointerOperand();
            if (jump_variables_.contains(variable)) {
                known[variable] = value_of(store->getValueOperand(), known);
            }
        } else if (auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
            known[load] = value_of(load->getPointerOperand(), known);
        } else if (llvm::isa<llvm::CastInst, llvm::BinaryOperator, llvm::CmpInst>(instruction)) {
            std::vector<llvm::Constant*> operands;
            for (llvm::Value* part : instruction.operands())
                operands.push_back(value_of(part, known));
            if (!llvm::is_contained(operands, nullptr)) {
                known[&instruction] =
                    llvm::ConstantFoldInstOperands(&instruction, operands, layout_);
            }
        }
    }

    static std::vector<BasicBlock*> possible_blocks(Instruction& jump, const Known& known) {
        auto* const branch = dyn_cast<llvm::BranchInst>(&jump);
        auto* const choice = dyn_cast<llvm::SwitchInst>(&jump);
        if ((branch != nullptr && branch->isConditional()) || choice != nullptr) {
            if (auto* value = llvm::dyn_cast_or_null<llvm::ConstantInt>(
                    value_of(jump.getOperand(0), known))) {
                return {choice ? choice->findCaseValue(value)->getCaseSuccessor()
                               : branch->getSuccessor(value->isZero() ? 1 : 0)};
            }
        }
        const auto all = llvm::successors(&jump);
        return {all.begin(), all.end()};
    }

    std::optional<int> node_at(Instruction* instruction) {
        auto* const call = dyn_cast<llvm::CallInst>(instruction);
        if (call == nullptr) return std::nullopt;
        if (const auto known = indices_.find(call); known != indices_.end()) return known->second;
        FlowNode node;
        if (as_call_of(call, condition_marker)) node.condition = index_argument(*call);
        node.callees = callees_.of(*call);
        if (node.condition < 0 && node.callees.empty()) return std::nullopt;
        steps_.push_back(call);
        nodes_.push_back(std::move(node));
        return indices_[call] = static_cast<int>(nodes_.size()) - 1;
    }

    const Callees& callees_;
    const llvm::DataLayout& layout_;
    std::set<const llvm::Value*> jump_variables_;
    std::vector<FlowNode> nodes_;
    std::vector<Instruction*> steps_;
    std::map<Instruction*, int> indices_;
};

/// By the index of their marks. Switches are lowered on the way.
std::map<int, llvm::Function*> marked_functions(llvm::Module& module, const Marks& marks) {
    std::map<int, llvm::Function*> functions;
    for (llvm::Function* function : defined_functions(module)) {
        std::vector<llvm::CallInst*> switches;
        for (Instruction* instruction : instructions_of(*function)) {
            if (auto* marker = as_call_of(instruction, switch_marker)) switches.push_back(marker);
            if (auto* marker = as_call_of(instruction, function_marker)) {
                functions[index_argument(*marker)] = function;
            }
        }
        for (llvm::CallInst* marker : switches) {
            if (!marker->use_empty())
                lower_switch(*marker, marks.switches[index_argument(*marker)]);
        }
    }
    return functions;
}

void number_conditions(int function, const Marks& marks, Observed& observed,
                       Description& description) {
    std::vector<FlowNode>& flow = description.functions[function].flow;
    std::set<std::tuple<int, int, int>> in_source_order;
    for (const FlowNode& node : flow) {
        if (node.condition < 0) continue;
        const Condition& condition = marks.conditions[node.condition].condition;
        in_source_order.emplace(condition.line, condition.column, node.condition);
    }
    for (const auto& [line, column, marked] : in_source_order) {
        observed.conditions[marked] = static_cast<int>(description.conditions.size());
        description.conditions.push_back(marks.conditions[marked].condition);
        description.conditions.back().function = function;
    }
    for (FlowNode& node : flow) {
        if (node.condition >= 0) node.condition = observed.conditions.at(node.condition);
    }
}

}  // namespace

Observed describe_flow(llvm::Module& module, const Marks& marks, Description& description) {
    const auto marked = marked_functions(module, marks);
    const auto reachable = reachable_from(marked.at(marks.tested));
    Observed observed{{marked.at(marks.tested)}};
    if (marks.setup >= 0) observed.setup = marked.at(marks.setup);
    description.functions = {marks.functions[marks.tested]};
    for (const auto& [index, function] : marked) {
        if (index == marks.tested || !reachable.contains(function)) continue;
        observed.functions.push_back(function);
        description.functions.push_back(marks.functions[index]);
    }
    Fingerprints fingerprints;
    const Callees callees(observed.functions);
    for (int i = 0; i < static_cast<int>(observed.functions.size()); ++i) {
        description.functions[i].fingerprint = fingerprints.of(*observed.functions[i]);
        description.functions[i].flow = FlowReader(*observed.functions[i], callees).take();
        number_conditions(i, marks, observed, description);
    }
    return observed;
}

}  // namespace sbstlab::instrument
