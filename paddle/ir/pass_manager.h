#pragma once

#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "paddle/ir/pass.h"

namespace pir {

// Watches a PassManager. The `Before` calls go to instrumentations in the order they were added,
// and the `After` calls in reverse. No `After` call follows an exception.
class PassInstrumentation {
 public:
  virtual ~PassInstrumentation() = default;

  // Once per run, with the module.
  virtual void RunBeforePipeline(Operation* /*op*/) {}
  virtual void RunAfterPipeline(Operation* /*op*/) {}
  // Once per pass and op that it applies on.
  virtual void RunBeforePass(Pass* /*pass*/, Operation* /*op*/) {}
  virtual void RunAfterPass(Pass* /*pass*/, Operation* /*op*/) {}
};

struct IRPrinterOption {
  bool print_before = false;
  bool print_after = true;
  bool print_on_change = true;              // Say "unchanged" instead of repeating the IR.
  std::function<bool(const Pass&)> filter;  // Which passes; all, if empty.
};

// Runs its passes on the module, then all of them again on each nested op that they apply on.
class PassManager {
 public:
  // Passes above `opt_level` are skipped.
  explicit PassManager(IrContext* context, int opt_level = 2)
      : context_(context), opt_level_(opt_level) {}

  IrContext* context() const { return context_; }
  const std::vector<std::unique_ptr<Pass>>& passes() const { return passes_; }
  bool empty() const { return passes_.empty(); }

  void AddPass(std::unique_ptr<Pass> pass);
  void AddPass(std::string name, std::function<void(Program&)> run, int opt_level = 0);

  // False if a pass signalled failure. An Error from a pass, or from the verifier after it, is
  // rethrown with the pass's name.
  bool Run(Program* program);

  // The verifier runs after every pass, unless switched off here.
  void EnableVerifier(bool enable) { verify_ = enable; }

  // These write to std::clog by default; the last two at the end of each run.
  void EnableIRPrinting(IRPrinterOption option = {});
  void EnableIRPrinting(std::ostream& os, IRPrinterOption option = {});
  void EnablePassTiming();
  void EnablePassTiming(std::ostream& os);
  void EnablePrintStatistics();
  void EnablePrintStatistics(std::ostream& os);
  void AddInstrumentation(std::unique_ptr<PassInstrumentation> instrumentation);

 private:
  bool RunPipeline(const std::vector<Pass*>& passes, Operation* op);
  bool RunPass(Pass& pass, Operation* op, AnalysisManager& analyses);

  IrContext* context_;
  int opt_level_;
  bool verify_ = true;
  std::vector<std::unique_ptr<Pass>> passes_;
  std::vector<std::unique_ptr<PassInstrumentation>> instrumentations_;
};

}  // namespace pir
