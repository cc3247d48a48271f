// Lets a pass build primitives with the same functions as decompositions, folding as it goes:
//
//   IrTracer tracer(builder);
//   Value y = tracer.Materialize(nd::Matmul(VarOf(x), VarOf(weights) * 2));
#pragma once

#include <cmath>
#include <unordered_map>

#include "paddle/dialect/nd/nd.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/pattern_match.h"

namespace pir {

// The attribute that names the source op which an op came from. Only profiles ask for it.
inline constexpr std::string_view kSourceAttribute = "source";

// Whether a parameter or a prim.constant defines the value.
bool IsConstant(Value value);
// `value` must have an exact type.
Var VarOf(Value value);
Shape ShapeOf(Value value);

// It makes no guards, so what it builds must be valid wherever the ops that it replaces were.
class IrTracer : public Tracer {
 public:
  // New ops carry `source`, unless that is null.
  explicit IrTracer(Builder& builder, Attribute source = {}) : builder_(builder), source_(source) {}

  // The value of a Var. A constant becomes an op outside any loop or branch.
  Value Materialize(const Var& x);
  // From now on, works only in proportion to the program's ops and weights: past that, constants
  // are not folded, and applying an op throws. Otherwise a few ops could take for ever to load.
  void LimitEffort(const Program& program);

 protected:
  bool ShouldFold(const OpRecord& op, const Arguments& constants,
                  const MetaLists& results) override;
  VarLists Record(const OpRecord& op, const Arguments& arguments,
                  const MetaLists& results) override;
  // The Var that stands for a result of a new op.
  virtual Var Define(const Meta& meta, Value result) { return Var(meta, result); }

  // As one value of type `vec`.
  Value Materialize(const Vars& xs);
  // The results of a new op, with lists split into their elements.
  VarLists DefineResults(Operation* op, const MetaLists& results);
  std::vector<Type> ResultTypes(const OpRecord& op, const MetaLists& results) const;

  Builder& builder() const { return builder_; }
  void set_source(Attribute source) { source_ = source; }

 private:
  void CountPrimitive();
  Value MaterializeConstant(const Tensor& tensor);
  Value MaterializeMutable(const Argument& argument);

  Builder& builder_;
  Attribute source_;
  std::unordered_map<Var, Value> constants_;
  double folding_budget_ = HUGE_VAL;
  int64_t primitives_left_ = INT64_MAX;
};

// For patterns: replaces the op's one result with what `build` returns. Returns true.
bool ReplaceWith(Operation* op, PatternRewriter& rewriter, FunctionRef<Var()> build);

// Applies the patterns until none fires, and erases the ops and parameters that that leaves unused.
void Rewrite(Program& program, const RewritePatternSet& patterns);

}  // namespace pir
