// A pattern looks at one op, its root, and either declines or rewrites. A plain function will do:
//
//   // neg(neg(x)) => x
//   bool FoldDoubleNeg(NegOp outer, PatternRewriter& rewriter) {
//     auto inner = outer.x().defining_op<NegOp>();
//     if (!inner) return rewriter.Decline("input is not a neg");
//     return rewriter.ReplaceOp(outer, inner.x());
//   }
//   patterns.Add(FoldDoubleNeg);
//
// A pattern changes nothing before its last check, and erases ops only through the rewriter.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/ir/builder.h"

namespace pir {

// A builder that tells its driver what changes. It starts out inserting before the root.
class PatternRewriter : public Builder {
 public:
  using Builder::Builder;

  // Returns false. The reason goes to the driver's log, if there is one.
  bool Decline(std::string_view reason);

  // Replaces the uses of the op's results, and erases it. Returns true.
  bool ReplaceOp(Operation* op, const std::vector<Value>& values);
  bool ReplaceOp(Operation* op, Value value) { return ReplaceOp(op, std::vector{value}); }
  bool ReplaceOp(Operation* op, Operation* other) { return ReplaceOp(op, other->results()); }

  template <typename OpT, typename... Args>
  OpT ReplaceOpWithNewOp(Operation* op, Args&&... args) {
    OpT replacement = Build<OpT>(std::forward<Args>(args)...);
    ReplaceOp(op, replacement.operation());
    return replacement;
  }

  // Replaces the chosen uses and keeps the op. Returns whether no use is left.
  bool ReplaceOpWithIf(Operation* op, const std::vector<Value>& values,
                       FunctionRef<bool(OpOperand)> should_replace);
  void ReplaceAllUsesWith(Value from, Value to);
  void ReplaceUseIf(Value from, Value to, FunctionRef<bool(OpOperand)> should_replace);

  // Throws if a result is still used.
  void EraseOp(Operation* op);

  // Calls `update`, which changes the op's operands, attributes or types.
  void UpdateRootInPlace(Operation* op, FunctionRef<void()> update);

  Operation* Insert(Operation* op) override;

 protected:
  // The op is new, or has changed.
  virtual void NotifyChanged(Operation* /*op*/) {}
  // The op is about to be erased.
  virtual void NotifyErasing(Operation* /*op*/) {}
  // The value may have lost a use.
  virtual void NotifyUseDropped(Value /*value*/) {}
  virtual void NotifyDeclined(std::string_view /*reason*/) {}
};

// Of the patterns for an op, higher benefits are tried first, and then those added first.
using PatternBenefit = int;

// The ops that a pattern is tried on.
class PatternRoot {
 public:
  static PatternRoot AnyOp() { return PatternRoot("", TypeId()); }
  // T is an op class, a trait or an interface; Operation* means any op.
  template <typename T>
  static PatternRoot Of() {
    return std::is_same_v<T, Operation*> ? AnyOp() : PatternRoot("", TypeId::get<T>());
  }
  // NOLINTBEGIN(google-explicit-constructor)
  PatternRoot(std::string op_name) : op_name_(std::move(op_name)) {}
  PatternRoot(const char* op_name) : op_name_(op_name) {}
  // NOLINTEND(google-explicit-constructor)

  bool Matches(OpInfo info) const;

 private:
  PatternRoot(std::string op_name, TypeId id) : op_name_(std::move(op_name)), id_(id) {}

  std::string op_name_;
  TypeId id_;
};

class RewritePattern {
 public:
  RewritePattern(PatternRoot root, PatternBenefit benefit, IrContext* context)
      : root_(std::move(root)), benefit_(benefit), context_(context) {}
  virtual ~RewritePattern() = default;

  const PatternRoot& root() const { return root_; }
  PatternBenefit benefit() const { return benefit_; }
  IrContext* ir_context() const { return context_; }
  const std::string& debug_name() const { return debug_name_; }
  void SetDebugName(std::string name) { debug_name_ = std::move(name); }

  // Override this, which returns whether it rewrote, or else the two below.
  virtual bool MatchAndRewrite(Operation* op, PatternRewriter& rewriter) const;
  virtual bool Match(Operation* op) const;
  virtual void Rewrite(Operation* op, PatternRewriter& rewriter) const;

 private:
  PatternRoot root_;
  PatternBenefit benefit_;
  IrContext* context_;
  std::string debug_name_;
};

// A pattern whose root is an op class, a trait or an interface.
template <typename OpT>
class OpRewritePattern : public RewritePattern {
 public:
  explicit OpRewritePattern(IrContext* context, PatternBenefit benefit = 1)
      : RewritePattern(PatternRoot::Of<OpT>(), benefit, context) {}

  virtual bool MatchAndRewrite(OpT op, PatternRewriter& rewriter) const {
    return RewritePattern::MatchAndRewrite(op, rewriter);
  }
  virtual bool Match(OpT op) const { return RewritePattern::Match(op); }
  virtual void Rewrite(OpT op, PatternRewriter& rewriter) const {
    RewritePattern::Rewrite(op, rewriter);
  }

 private:
  bool MatchAndRewrite(Operation* op, PatternRewriter& rewriter) const final {
    return MatchAndRewrite(op->dyn_cast<OpT>(), rewriter);
  }
  bool Match(Operation* op) const final { return Match(op->dyn_cast<OpT>()); }
  void Rewrite(Operation* op, PatternRewriter& rewriter) const final {
    Rewrite(op->dyn_cast<OpT>(), rewriter);
  }
};

namespace detail {

// The type of the first parameter of a function or lambda.
template <typename OpT>
OpT RootOf(const std::function<bool(OpT, PatternRewriter&)>&);
template <typename F>
using RootType = decltype(RootOf(std::function(std::declval<F>())));

}  // namespace detail

class RewritePatternSet {
 public:
  using Function = std::function<bool(Operation*, PatternRewriter&)>;

  explicit RewritePatternSet(IrContext* context) : context_(context) {}

  IrContext* ir_context() const { return context_; }
  bool Empty() const { return patterns_.empty(); }

  RewritePatternSet& Add(std::unique_ptr<RewritePattern> pattern);

  // Constructs each of the classes from `args`: `Add<A, B>(context)`.
  template <typename... Patterns, typename... Args>
    requires(sizeof...(Patterns) > 0 && (std::is_base_of_v<RewritePattern, Patterns> && ...))
  RewritePatternSet& Add(const Args&... args) {
    (Add(std::make_unique<Patterns>(args...)), ...);
    return *this;
  }

  // A function or lambda `bool(OpT, PatternRewriter&)`. OpT, the root, is an op class, a trait, an
  // interface or Operation*.
  template <typename F, typename OpT = detail::RootType<F>>
  RewritePatternSet& Add(F function, PatternBenefit benefit = 1, std::string debug_name = {}) {
    auto typed = [function](Operation* op, PatternRewriter& rewriter) {
      if constexpr (std::is_same_v<OpT, Operation*>) {
        return function(op, rewriter);
      } else {
        return function(op->dyn_cast<OpT>(), rewriter);
      }
    };
    return Add(PatternRoot::Of<OpT>(), typed, benefit, std::move(debug_name));
  }
  RewritePatternSet& Add(PatternRoot root, Function function, PatternBenefit benefit = 1,
                         std::string debug_name = {});

 private:
  friend class FrozenRewritePatternSet;

  IrContext* context_;
  std::vector<std::shared_ptr<const RewritePattern>> patterns_;
};

// An immutable set, in the order in which its patterns are tried. Threads may share it.
class FrozenRewritePatternSet {
 public:
  FrozenRewritePatternSet() = default;
  FrozenRewritePatternSet(const RewritePatternSet& set);  // NOLINT(google-explicit-constructor)

  std::vector<const RewritePattern*> PatternsFor(OpInfo info) const;

 private:
  std::vector<std::shared_ptr<const RewritePattern>> patterns_;
};

}  // namespace pir
