// Turns a declarative rule into a RewritePattern.
#include <algorithm>
#include <set>

#include "paddle/common/errors.h"
#include "paddle/ir/drr_pattern.h"
#include "paddle/ir/drr_pattern_graph.h"
#include "paddle/ir/infer_type_interface.h"
#include "paddle/ir/op_trait.h"

namespace pir::drr {
namespace {

using Names = std::set<std::string>;
using Values = std::map<std::string, Value, std::less<>>;

// One source op, and how to find it from those matched before: it produces or uses `tensor`.
struct Step {
  OpCall call;
  std::string tensor;
  bool is_producer = false;
};

// Starts at the last op. Producers go first, since a value has one of those but many users.
std::vector<Step> PlanMatch(std::vector<OpCall> calls) {
  std::vector<Step> steps;
  Names bound;
  auto take = [&](std::vector<OpCall>::iterator call, std::string tensor, bool is_producer) {
    bound.insert(call->inputs.begin(), call->inputs.end());
    bound.insert(call->outputs.begin(), call->outputs.end());
    bound.erase("");
    steps.push_back({std::move(*call), std::move(tensor), is_producer});
    calls.erase(call);
  };
  auto take_neighbour = [&](bool is_producer) {
    for (auto call = calls.begin(); call != calls.end(); ++call) {
      for (const std::string& tensor : is_producer ? call->outputs : call->inputs) {
        if (!bound.contains(tensor)) continue;
        take(call, tensor, is_producer);
        return true;
      }
    }
    return false;
  };
  take(calls.end() - 1, "", false);
  while (!calls.empty()) {
    PIR_REQUIRE(take_neighbour(true) || take_neighbour(false),
                "the source pattern is not connected");
  }
  return steps;
}

// Binds a name, or checks that it is bound to `value` already.
template <typename Map>
bool Bind(Map& bindings, const std::string& name, typename Map::mapped_type value) {
  return bindings.try_emplace(name, value).first->second == value;
}

// The op in `block` that is `op` or holds it.
Operation* AncestorIn(const Block* block, Operation* op) {
  while (op && op->GetParent() != block) op = op->GetParentOp();
  return op;
}

bool IsBefore(const Operation* a, const Operation* b) { return a->IsBeforeInBlock(b); }

std::vector<Type> InferTypes(OpInfo info, const std::vector<Value>& operands,
                             const AttributeMap& attributes, size_t num_outputs) {
  if (auto* model = info.GetInterfaceImpl<InferTypeInterface>()) {
    return model->infer_types(info, operands, attributes);
  }
  bool like_operand = info.HasTrait<SameOperandsAndResultTypeTrait>() && !operands.empty();
  return std::vector<Type>(num_outputs, like_operand ? operands[0].type() : Type());
}

}  // namespace

class Rule : public RewritePattern {
 public:
  Rule(IrContext* context, std::unique_ptr<DrrPatternBase> definition, PatternGraph source,
       PatternGraph result)
      : RewritePattern(source.calls.back().name, definition->benefit(), context),
        definition_(std::move(definition)),
        steps_(PlanMatch(source.calls)),
        constraints_(std::move(source.constraints)),
        new_ops_(std::move(result.calls)),
        aliases_(std::move(result.aliases)) {
    SetDebugName(definition_->name());
    PIR_REQUIRE(source.aliases.empty(), "a source pattern can only assign the results of ops");
    CheckSource();
    CheckResult();
  }

  bool MatchAndRewrite(Operation* root, PatternRewriter& rewriter) const override {
    MatchContext match;
    match.context_ = ir_context();
    return Extend(match, root, rewriter);
  }

 private:
  void CheckSource() {
    for (const Step& step : steps_) {
      ir_context()->GetOpInfo(step.call.name);
      for (const std::string& name : step.call.outputs) {
        PIR_REQUIRE(name.empty() || produced_.insert(name).second, "'", name, "' is defined twice");
      }
      for (const auto& [key, spec] : step.call.attributes) captured_.insert(spec.name);
    }
    for (const Step& step : steps_) {
      for (const std::string& name : step.call.inputs) {
        if (!name.empty() && !produced_.contains(name)) inputs_.insert(name);
      }
    }
  }

  void CheckResult() {
    Names known = inputs_;
    auto use = [&](const std::string& name) {
      PIR_REQUIRE(name.empty() || known.contains(name), "the result pattern uses '", name,
                  "', which is neither an input of the source pattern nor defined earlier");
      if (inputs_.contains(name)) used_inputs_.insert(name);
    };
    auto define = [&](const std::string& name) {
      PIR_REQUIRE(name.empty() || known.insert(name).second, "'", name, "' is defined twice");
      if (produced_.contains(name)) replaced_.insert(name);
    };
    for (const OpCall& call : new_ops_) {
      ir_context()->GetOpInfo(call.name);
      std::ranges::for_each(call.inputs, use);
      std::ranges::for_each(call.outputs, define);
      for (const auto& [key, spec] : call.attributes) {
        PIR_REQUIRE(spec.make || captured_.contains(spec.name),
                    "the source pattern captures no attribute '", spec.name, "'");
      }
    }
    for (const auto& [name, target] : aliases_) use(target);
    for (const auto& [name, target] : aliases_) define(name);
    PIR_REQUIRE(!replaced_.empty() || produced_.empty(),
                "the result pattern defines no output of the source pattern");
  }

  // Takes `op` as the next step's, and searches on. Returns whether that led to a rewrite.
  bool Extend(const MatchContext& so_far, Operation* op, PatternRewriter& rewriter) const {
    const OpCall& call = steps_[so_far.ops_.size()].call;
    if (!op || op->name() != call.name || IsMatched(so_far, op)) return false;
    if (!so_far.ops_.empty() && op->GetParent() != so_far.ops_[0]->GetParent()) return false;
    MatchContext match = so_far;
    if (!BindOp(match, call, op)) return false;
    if (match.ops_.size() == steps_.size()) return Apply(match, rewriter);

    const Step& next = steps_[match.ops_.size()];
    Value link = match.Tensor(next.tensor);
    if (next.is_producer) return Extend(match, link.defining_op(), rewriter);
    return std::ranges::any_of(link.users(),
                               [&](Operation* user) { return Extend(match, user, rewriter); });
  }

  static bool IsMatched(const MatchContext& match, const Operation* op) {
    return std::ranges::count(match.ops_, op) > 0;
  }

  static bool BindOp(MatchContext& match, const OpCall& call, Operation* op) {
    if (op->num_operands() != call.inputs.size() || op->num_results() < call.outputs.size()) {
      return false;
    }
    match.ops_.push_back(op);
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      Value value = op->operand_source(i);
      if (call.inputs[i].empty() ? !!value : !Bind(match.values_, call.inputs[i], value))
        return false;
    }
    for (size_t i = 0; i < call.outputs.size(); ++i) {
      const std::string& name = call.outputs[i];
      if (!name.empty() && !Bind(match.values_, name, op->result(i))) return false;
    }
    return std::ranges::all_of(call.attributes, [&](const auto& entry) {
      Attribute found = op->attribute(entry.first);
      const AttrSpec& spec = entry.second;
      if (spec.make) return found == spec.make(match);
      return found && Bind(match.attributes_, spec.name, found);
    });
  }

  bool Apply(const MatchContext& match, PatternRewriter& rewriter) const {
    for (const Constraint& constraint : constraints_) {
      if (!constraint.holds(match)) return rewriter.Decline(constraint.reason);
    }
    if (LeaksValue(match))
      return rewriter.Decline("an interior value has a user outside the match");
    Operation* position = FindPosition(match);
    if (!position) return rewriter.Decline("an output is needed before all the inputs exist");

    rewriter.set_insertion_point(position);
    Values values = {{"", Value()}};
    for (const std::string& name : used_inputs_) values[name] = match.Tensor(name);
    for (const OpCall& call : new_ops_) BuildOp(call, match, values, rewriter);
    for (const auto& [name, target] : aliases_) values[name] = values.at(target);
    for (const std::string& name : replaced_) {
      rewriter.ReplaceAllUsesWith(match.Tensor(name), values.at(name));
    }

    std::vector<Operation*> old_ops = match.ops_;
    std::sort(old_ops.rbegin(), old_ops.rend(), IsBefore);  // Users go before their producers.
    for (Operation* op : old_ops) rewriter.EraseOp(op);
    return true;
  }

  bool LeaksValue(const MatchContext& match) const {
    auto leaks = [&](Value value) {
      auto names_it = [&](const std::string& name) { return match.Tensor(name) == value; };
      if (std::ranges::any_of(replaced_, names_it)) return false;
      for (OpOperand use = value.first_use(); use; use = use.next_use()) {
        if (!IsMatched(match, use.owner())) return true;
      }
      return false;
    };
    return std::ranges::any_of(
        match.ops_, [&](Operation* op) { return std::ranges::any_of(op->results(), leaks); });
  }

  // The op before which the new ops follow their inputs and precede their users, if there is one.
  Operation* FindPosition(const MatchContext& match) const {
    Operation* position = std::ranges::max(match.ops_, IsBefore);
    const Block* block = position->GetParent();
    for (const std::string& name : replaced_) {
      for (OpOperand use : match.Tensor(name).uses()) {
        Operation* user = AncestorIn(block, use.owner());
        if (user && !IsMatched(match, user) && IsBefore(user, position)) position = user;
      }
    }
    for (const std::string& name : used_inputs_) {
      Operation* producer = match.Tensor(name).defining_op();
      if (!producer || producer->GetParent() != block) continue;
      if (IsMatched(match, producer) || !IsBefore(producer, position)) return nullptr;
    }
    return position;
  }

  void BuildOp(const OpCall& call, const MatchContext& match, Values& values,
               PatternRewriter& rewriter) const {
    std::vector<Value> operands;
    for (const std::string& name : call.inputs) operands.push_back(values.at(name));
    AttributeMap attributes;
    for (const auto& [key, spec] : call.attributes) {
      attributes[key] = spec.make ? spec.make(match) : match.Attr(spec.name);
    }

    OpInfo info = ir_context()->GetOpInfo(call.name);
    std::vector<Type> types = InferTypes(info, operands, attributes, call.outputs.size());
    PIR_REQUIRE(types.size() >= call.outputs.size(), "rule ", debug_name(), " names ",
                call.outputs.size(), " results of ", call.name, ", which has ", types.size());
    for (size_t i = 0; i < call.outputs.size(); ++i) {
      const std::string& name = call.outputs[i];
      if (replaced_.contains(name)) types[i] = match.Tensor(name).type();
      PIR_REQUIRE(types[i] || name.empty(), "rule ", debug_name(), " cannot tell the type of '",
                  name, "': give ", call.name, " an InferTypeInterface");
    }

    Operation* op = rewriter.Create(info, operands, std::move(attributes), types);
    for (size_t i = 0; i < call.outputs.size(); ++i) values.emplace(call.outputs[i], op->result(i));
  }

  std::unique_ptr<DrrPatternBase> definition_;  // Its lambdas may have captured `this`.
  std::vector<Step> steps_;
  std::vector<Constraint> constraints_;
  std::vector<OpCall> new_ops_;
  std::map<std::string, std::string> aliases_;
  Names inputs_;       // The source's tensors that no source op produces,
  Names used_inputs_;  // and those of them that the result uses.
  Names produced_;     // The source's other tensors,
  Names replaced_;     // and those of them that the result defines again.
  Names captured_;     // The source's attributes.
};

std::unique_ptr<RewritePattern> Create(IrContext* context, std::unique_ptr<DrrPatternBase> rule) {
  std::string place = "rule " + rule->name();
  try {
    PatternGraph source;
    PatternGraph result;
    DrrPatternContext pattern_context(&source, &result);
    (*rule)(&pattern_context);
    PIR_REQUIRE(!source.calls.empty(), "the source pattern has no op");
    return std::make_unique<Rule>(context, std::move(rule), std::move(source), std::move(result));
  } catch (Error& error) {
    error.AddContext(place);
    throw;
  }
}

}  // namespace pir::drr
