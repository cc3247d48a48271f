#include "toy_passes.h"

#include <iostream>

#include "paddle/ir/drr_pattern.h"
#include "paddle/ir/pattern_rewrite_driver.h"
#include "paddle/ir/program.h"
#include "toy_dialect.h"

namespace toy {
namespace {

// op(constant, x) => op(x, constant)
bool MoveConstantRight(CommutativeTrait op, pir::PatternRewriter& rewriter) {
  pir::Value left = op.operand_source(0);
  pir::Value right = op.operand_source(1);
  if (!left.defining_op<pir::ConstantOp>()) return rewriter.Decline("left is not constant");
  if (right.defining_op<pir::ConstantOp>()) return rewriter.Decline("right is constant too");
  rewriter.UpdateRootInPlace(op, [&] {
    op->operand(0).set_source(right);
    op->operand(1).set_source(left);
  });
  return true;
}

// mul(x, 2) => add(x, x)
bool DoubleByAdding(MulOp mul, pir::PatternRewriter& rewriter) {
  auto factor = mul.operand_source(1).defining_op<pir::ConstantOp>();
  if (!factor || factor.value() != rewriter.int32_attr(2)) return rewriter.Decline("not times 2");
  pir::Value x = mul.operand_source(0);
  return rewriter.ReplaceOp(mul, rewriter.Build<AddOp>(x, x));
}

// add(mul(a, b), c) => fma(a, b, c)
class FuseMulAdd : public pir::drr::DrrPatternBase {
 public:
  std::string name() const override { return "FuseMulAdd"; }

  void operator()(pir::drr::DrrPatternContext* context) const override {
    pir::drr::SourcePattern src = context->SourcePattern();
    src.Tensor("ab") = src.Op(MulOp::name())(src.Tensor("a"), src.Tensor("b"));
    src.Tensor("out") = src.Op(AddOp::name())(src.Tensor("ab"), src.Tensor("c"));

    pir::drr::ResultPattern res = src.ResultPattern();
    res.Tensor("out") = res.Op(FmaOp::name())(res.Tensor("a"), res.Tensor("b"), res.Tensor("c"));
  }
};

class SimplifyPass : public pir::PatternRewritePass {
 public:
  SimplifyPass() : PatternRewritePass("simplify", /*opt_level=*/1) {}

 private:
  pir::RewritePatternSet InitializePatterns(pir::IrContext* context) override {
    pir::RewritePatternSet patterns(context);
    patterns.Add(MoveConstantRight).Add(DoubleByAdding).Add(pir::drr::Create<FuseMulAdd>(context));
    return patterns;
  }

  pir::GreedyRewriteConfig InitializeConfig() override { return {.erase_dead_ops = true}; }
};

}  // namespace

std::unique_ptr<pir::Pass> CreateSimplifyPass() { return std::make_unique<SimplifyPass>(); }

void PrintCost(pir::Program& program) {
  int cycles = 0;
  program.module_op()->Walk([&](pir::Operation* op) {
    if (auto costly = op->dyn_cast<CostInterface>()) cycles += costly.Cost();
  });
  std::cout << "// " << cycles << " cycles\n";
}

}  // namespace toy
