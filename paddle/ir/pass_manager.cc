#include "paddle/ir/pass_manager.h"

#include <algorithm>

#include "paddle/common/errors.h"
#include "paddle/ir/program.h"
#include "paddle/ir/verify.h"

namespace pir {

void PassManager::AddPass(std::unique_ptr<Pass> pass) {
  PIR_REQUIRE(pass, "cannot add a null pass");
  passes_.push_back(std::move(pass));
}

void PassManager::AddPass(std::string name, std::function<void(Program&)> run, int opt_level) {
  AddPass(MakePass(std::move(name), std::move(run), opt_level));
}

void PassManager::AddInstrumentation(std::unique_ptr<PassInstrumentation> instrumentation) {
  instrumentations_.push_back(std::move(instrumentation));
}

bool PassManager::Run(Program* program) {
  PIR_REQUIRE(program->ir_context() == context_,
              "the program and the pass manager have different contexts");
  std::vector<Pass*> enabled;
  for (const std::unique_ptr<Pass>& pass : passes_) {
    if (pass->opt_level() > opt_level_) continue;
    pass->statistics_.clear();
    if (!pass->Initialize(context_)) return false;
    enabled.push_back(pass.get());
  }

  Operation* module = program->module_op();
  for (auto& watcher : instrumentations_) watcher->RunBeforePipeline(module);
  bool succeeded = RunPipeline(enabled, module);
  std::for_each(instrumentations_.rbegin(), instrumentations_.rend(),
                [&](auto& watcher) { watcher->RunAfterPipeline(module); });
  return succeeded;
}

bool PassManager::RunPipeline(const std::vector<Pass*>& passes, Operation* op) {
  AnalysisManager analyses(op);
  for (Pass* pass : passes) {
    if (pass->CanApplyOn(op) && !RunPass(*pass, op, analyses)) return false;
  }
  for (Block* block : op->blocks()) {
    for (Operation& nested : *block) {
      if (!RunPipeline(passes, &nested)) return false;
    }
  }
  return true;
}

bool PassManager::RunPass(Pass& pass, Operation* op, AnalysisManager& analyses) {
  for (auto& watcher : instrumentations_) watcher->RunBeforePass(&pass, op);
  pass.failed_ = false;
  pass.analyses_ = &analyses;
  try {
    pass.Run(op);
  } catch (Error& error) {
    error.AddContext("pass " + pass.name());
    throw;
  }
  pass.analyses_ = nullptr;
  analyses.Invalidate();

  // Before verifying, so that IR printing shows what a faulty pass did.
  std::for_each(instrumentations_.rbegin(), instrumentations_.rend(),
                [&](auto& watcher) { watcher->RunAfterPass(&pass, op); });
  if (pass.failed_) return false;
  try {
    if (verify_) Verify(op);
  } catch (Error& error) {
    error.AddContext("invalid IR after pass " + pass.name());
    throw;
  }
  return true;
}

}  // namespace pir
