#pragma once

#include <cstdint>
#include <iosfwd>
#include <limits>

#include "paddle/ir/pass.h"
#include "paddle/ir/pattern_match.h"

namespace pir {

enum class GreedyRewriteStrictness {
  kAnyOp,
  kExistingOps,  // Ops that patterns create are not rewritten again.
};

struct GreedyRewriteConfig {
  static constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

  // Erases unused ops on the way, but not terminators or ops with side effects.
  bool erase_dead_ops = false;
  bool use_top_down_traversal = true;
  int64_t max_iterations = 10;  // Sweeps over all the ops.
  int64_t max_num_rewrites = kNoLimit;
  GreedyRewriteStrictness strict_mode = GreedyRewriteStrictness::kAnyOp;
  // Gets a line for each pattern that fires, or declines with a reason.
  std::ostream* log = nullptr;
};

struct GreedyRewriteResult {
  bool converged = false;
  int64_t num_rewrites = 0;
};

// Sweeps all the ops within, at any depth, until a sweep changes nothing. Ops near a change are
// visited again in the same sweep. Patterns that undo each other do not hang: they fail to
// converge.
GreedyRewriteResult ApplyPatternsGreedily(Region& region, const FrozenRewritePatternSet& patterns,
                                          const GreedyRewriteConfig& config = {});
GreedyRewriteResult ApplyPatternsGreedily(Operation* op, const FrozenRewritePatternSet& patterns,
                                          const GreedyRewriteConfig& config = {});
GreedyRewriteResult ApplyPatternsGreedily(Program& program, const FrozenRewritePatternSet& patterns,
                                          const GreedyRewriteConfig& config = {});

// A pass that applies patterns to the whole program. It warns if they do not converge.
class PatternRewritePass : public Pass {
 public:
  using Pass::Pass;

 protected:
  // Must give at least one pattern.
  virtual RewritePatternSet InitializePatterns(IrContext* context) = 0;
  virtual GreedyRewriteConfig InitializeConfig() { return {}; }

  bool Initialize(IrContext* context) override;
  bool CanApplyOn(Operation* op) const override { return !op->GetParentOp(); }
  void Run(Operation* op) override;

 private:
  FrozenRewritePatternSet patterns_;
};

}  // namespace pir
