#include "paddle/ir/pattern_match.h"

#include <algorithm>

#include "paddle/common/errors.h"

namespace pir {
namespace {

class FunctionPattern : public RewritePattern {
 public:
  FunctionPattern(PatternRoot root, PatternBenefit benefit, IrContext* context,
                  RewritePatternSet::Function function)
      : RewritePattern(std::move(root), benefit, context), function_(std::move(function)) {}

  bool MatchAndRewrite(Operation* op, PatternRewriter& rewriter) const override {
    return function_(op, rewriter);
  }

 private:
  RewritePatternSet::Function function_;
};

bool EveryUse(OpOperand) { return true; }

}  // namespace

bool PatternRewriter::Decline(std::string_view reason) {
  NotifyDeclined(reason);
  return false;
}

bool PatternRewriter::ReplaceOp(Operation* op, const std::vector<Value>& values) {
  ReplaceOpWithIf(op, values, &EveryUse);
  EraseOp(op);
  return true;
}

bool PatternRewriter::ReplaceOpWithIf(Operation* op, const std::vector<Value>& values,
                                      FunctionRef<bool(OpOperand)> should_replace) {
  PIR_REQUIRE(values.size() == op->num_results(), "cannot replace the ", op->num_results(),
              " results of ", op->name(), " with ", values.size(), " values");
  for (size_t i = 0; i < values.size(); ++i) ReplaceUseIf(op->result(i), values[i], should_replace);
  return op->use_empty();
}

void PatternRewriter::ReplaceAllUsesWith(Value from, Value to) {
  ReplaceUseIf(from, to, &EveryUse);
}

void PatternRewriter::ReplaceUseIf(Value from, Value to,
                                   FunctionRef<bool(OpOperand)> should_replace) {
  from.ReplaceUsesWithIf(to, [&](OpOperand use) {
    if (!should_replace(use)) return false;
    NotifyChanged(use.owner());
    return true;
  });
  if (from) NotifyUseDropped(from);
}

void PatternRewriter::EraseOp(Operation* op) {
  PIR_REQUIRE(op->use_empty(), "cannot erase ", op->name(), ": a result is still used");
  InsertionPoint point = insertion_point();
  if (point.before == op || (point.block && op->IsAncestorOf(point.block->GetParentOp()))) {
    SetInsertionPointAfter(op);
  }
  std::vector<Value> used = GetUsedExternalValues(*op);
  op->Walk([&](Operation* doomed) { NotifyErasing(doomed); });
  op->Erase();
  for (Value value : used) NotifyUseDropped(value);
}

void PatternRewriter::UpdateRootInPlace(Operation* op, FunctionRef<void()> update) {
  update();
  NotifyChanged(op);
}

Operation* PatternRewriter::Insert(Operation* op) {
  Builder::Insert(op)->Walk([&](Operation* added) { NotifyChanged(added); });
  return op;
}

bool PatternRoot::Matches(OpInfo info) const {
  if (id_ != TypeId()) return info.id() == id_ || info.HasTrait(id_);
  return op_name_.empty() || op_name_ == info.name();
}

bool RewritePattern::MatchAndRewrite(Operation* op, PatternRewriter& rewriter) const {
  if (!Match(op)) return false;
  Rewrite(op, rewriter);
  return true;
}

bool RewritePattern::Match(Operation*) const {
  Throw<Unimplemented>("a pattern must override MatchAndRewrite, or Match and Rewrite");
}

void RewritePattern::Rewrite(Operation*, PatternRewriter&) const {
  Throw<Unimplemented>("a pattern that overrides Match must override Rewrite too");
}

RewritePatternSet& RewritePatternSet::Add(std::unique_ptr<RewritePattern> pattern) {
  if (pattern->debug_name().empty()) pattern->SetDebugName(StrCat("pattern ", patterns_.size()));
  patterns_.push_back(std::move(pattern));
  return *this;
}

RewritePatternSet& RewritePatternSet::Add(PatternRoot root, Function function,
                                          PatternBenefit benefit, std::string debug_name) {
  auto pattern =
      std::make_unique<FunctionPattern>(std::move(root), benefit, context_, std::move(function));
  pattern->SetDebugName(std::move(debug_name));
  return Add(std::move(pattern));
}

FrozenRewritePatternSet::FrozenRewritePatternSet(const RewritePatternSet& set) {
  for (const auto& pattern : set.patterns_) {
    auto position = std::ranges::upper_bound(patterns_, pattern->benefit(), std::greater(),
                                             &RewritePattern::benefit);
    patterns_.insert(position, pattern);
  }
}

std::vector<const RewritePattern*> FrozenRewritePatternSet::PatternsFor(OpInfo info) const {
  std::vector<const RewritePattern*> patterns;
  for (const auto& pattern : patterns_) {
    if (pattern->root().Matches(info)) patterns.push_back(pattern.get());
  }
  return patterns;
}

}  // namespace pir
