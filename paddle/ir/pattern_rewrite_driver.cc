#include "paddle/ir/pattern_rewrite_driver.h"

#include <algorithm>
#include <iostream>
#include <unordered_map>

#include "paddle/common/errors.h"
#include "paddle/ir/op_trait.h"
#include "paddle/ir/program.h"

namespace pir {
namespace {

// A stack of distinct ops, from which any can be removed in constant time.
class Worklist {
 public:
  void Push(Operation* op) {
    if (slots_.try_emplace(op, stack_.size()).second) stack_.push_back(op);
  }

  void Remove(Operation* op) {
    if (auto slot = slots_.extract(op)) stack_[slot.mapped()] = nullptr;
  }

  // Null when empty.
  Operation* Pop() {
    while (!stack_.empty() && !stack_.back()) stack_.pop_back();
    Operation* op = stack_.empty() ? nullptr : stack_.back();
    Remove(op);
    return op;
  }

 private:
  std::vector<Operation*> stack_;
  std::unordered_map<Operation*, size_t> slots_;
};

class GreedyDriver : public PatternRewriter {
 public:
  GreedyDriver(std::span<Region> scope, const FrozenRewritePatternSet& patterns,
               const GreedyRewriteConfig& config)
      : PatternRewriter(ContextOf(scope)), scope_(scope), patterns_(patterns), config_(config) {}

  GreedyRewriteResult Run() {
    std::vector<Operation*> ops = OpsInScope();
    for (Operation* op : ops) last_existing_id_ = std::max(last_existing_id_, op->id());
    // Far above what converging patterns need. It only cuts a sweep short; the next one goes on.
    const size_t max_visits = 100 * ops.size() + 10000;

    for (int64_t sweep = 0; sweep < config_.max_iterations; ++sweep, ops = OpsInScope()) {
      if (config_.use_top_down_traversal) std::ranges::reverse(ops);
      for (Operation* op : ops) worklist_.Push(op);
      bool changed = false;
      for (size_t visits = 0; visits < max_visits; ++visits) {
        if (num_rewrites_ >= config_.max_num_rewrites) return {false, num_rewrites_};
        Operation* op = worklist_.Pop();
        if (!op && !changed) return {true, num_rewrites_};
        if (!op) break;
        changed |= Visit(op);
      }
    }
    return {false, num_rewrites_};
  }

 private:
  static IrContext* ContextOf(std::span<Region> scope) {
    Operation* parent = scope.empty() ? nullptr : scope.front().GetParent();
    PIR_REQUIRE(parent && parent->ir_context(), "patterns apply to the regions of a registered op");
    return parent->ir_context();
  }

  std::vector<Operation*> OpsInScope() const {
    std::vector<Operation*> ops;
    for (Region& region : scope_) {
      for (Block& block : region) {
        for (Operation& op : block) {
          op.Walk([&](Operation* nested) { ops.push_back(nested); }, WalkOrder::kPreOrder);
        }
      }
    }
    return ops;
  }

  bool InScope(const Operation* op) const {
    for (; op; op = op->GetParentOp()) {
      auto holds_op = [&](const Region& region) { return &region == op->GetParentRegion(); };
      if (std::ranges::any_of(scope_, holds_op)) return true;
    }
    return false;
  }

  // Returns whether the IR changed.
  bool Visit(Operation* op) {
    if (!InScope(op)) return false;
    set_insertion_point(op);
    if (config_.erase_dead_ops && IsTriviallyDead(*op)) {
      EraseOp(op);
      return true;
    }
    bool is_new = op->id() > last_existing_id_;
    if (is_new && config_.strict_mode == GreedyRewriteStrictness::kExistingOps) return false;

    auto [candidates, first_time] = candidates_.try_emplace(op->info());
    if (first_time) candidates->second = patterns_.PatternsFor(op->info());
    return std::ranges::any_of(candidates->second, [&](auto* pattern) { return Try(pattern, op); });
  }

  bool Try(const RewritePattern* pattern, Operation* op) {
    pattern_ = pattern;
    root_info_ = op->info();
    set_insertion_point(op);
    if (!pattern->MatchAndRewrite(op, *this)) return false;
    Log("fired", "");
    ++num_rewrites_;
    return true;
  }

  void Log(std::string_view outcome, std::string_view reason) const {
    if (!config_.log) return;
    *config_.log << pattern_->debug_name() << " on " << root_info_.name() << ": " << outcome
                 << reason << '\n';
  }

  void NotifyChanged(Operation* op) override { worklist_.Push(op); }
  void NotifyErasing(Operation* op) override { worklist_.Remove(op); }
  void NotifyDeclined(std::string_view reason) override { Log("declined, ", reason); }

  // The producer may now be dead, or fusible with its one remaining user.
  void NotifyUseDropped(Value value) override {
    if (value.HasOneUse()) worklist_.Push(value.first_use().owner());
    bool few_uses = value.use_empty() || value.HasOneUse();
    if (few_uses && value.defining_op()) worklist_.Push(value.defining_op());
  }

  std::span<Region> scope_;
  const FrozenRewritePatternSet& patterns_;
  const GreedyRewriteConfig& config_;
  std::unordered_map<OpInfo, std::vector<const RewritePattern*>> candidates_;
  Worklist worklist_;
  uint64_t last_existing_id_ = 0;
  int64_t num_rewrites_ = 0;
  const RewritePattern* pattern_ = nullptr;  // The one being tried, and its root.
  OpInfo root_info_;
};

}  // namespace

GreedyRewriteResult ApplyPatternsGreedily(Region& region, const FrozenRewritePatternSet& patterns,
                                          const GreedyRewriteConfig& config) {
  return GreedyDriver({&region, 1}, patterns, config).Run();
}

GreedyRewriteResult ApplyPatternsGreedily(Operation* op, const FrozenRewritePatternSet& patterns,
                                          const GreedyRewriteConfig& config) {
  if (op->num_regions() == 0) return {.converged = true};
  return GreedyDriver(op->regions(), patterns, config).Run();
}

GreedyRewriteResult ApplyPatternsGreedily(Program& program, const FrozenRewritePatternSet& patterns,
                                          const GreedyRewriteConfig& config) {
  return ApplyPatternsGreedily(program.module_op(), patterns, config);
}

bool PatternRewritePass::Initialize(IrContext* context) {
  RewritePatternSet patterns = InitializePatterns(context);
  PIR_REQUIRE(!patterns.Empty(), "pass ", name(), " has no patterns");
  patterns_ = patterns;
  return true;
}

void PatternRewritePass::Run(Operation* op) {
  auto [converged, num_rewrites] = ApplyPatternsGreedily(op, patterns_, InitializeConfig());
  AddStatistics(num_rewrites);
  if (!converged) std::clog << "warning: the patterns of pass " << name() << " did not converge\n";
}

}  // namespace pir
