#include "paddle/lowering/inplace.h"

#include <algorithm>

#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/lowering/liveness.h"

namespace pir {
namespace {

bool CanWorkInPlace(PhiKernelOp op, const Liveness& liveness) {
  const OpRecord& record = op.record();
  if (record.inplace_arg < 0) return false;
  const size_t index = OperandIndex(record, record.inplace_arg);
  if (index >= op.num_operands() || !liveness.IsLastUse(*op.operation(), index)) return false;
  const Value x = Liveness::Root(op.operand_source(index));
  return !x.defining_op<pd::DataOp>() &&
         std::ranges::count(op->operands_source(), x, Liveness::Root) == 1;
}

}  // namespace

void InplacePass(Program& program) {
  const Liveness liveness(program);
  program.module_op()->Walk([&](Operation* op) {
    const auto kernel = op->dyn_cast<PhiKernelOp>();
    if (kernel && CanWorkInPlace(kernel, liveness)) kernel.set_inplace();
  });
}

}  // namespace pir
