#include "paddle/lowering/passes.h"

#include "paddle/lowering/inplace.h"
#include "paddle/lowering/lower_to_kernel.h"
#include "paddle/lowering/transfer_dtypes.h"

namespace pir {
namespace {

void ReplaceWithLowered(Program& program) {
  const std::unique_ptr<Program> lowered = PdOpLowerToKernelPass(program);
  program.module_op()->region(0).TakeBody(std::move(lowered->module_op()->region(0)));
}

}  // namespace

void RegisterLoweringPasses(PassRegistry& registry) {
  const auto add = [&](const char* name, void (*run)(Program&)) {
    registry.Insert(name, [=] { return MakePass(name, run); });
  };
  add("transfer_dtypes", TransferDtypes);
  add("pd_op_to_kernel_pass", ReplaceWithLowered);
  add("inplace_pass", InplacePass);
}

}  // namespace pir
