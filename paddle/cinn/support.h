#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "paddle/dialect/pd_kernel/kernel_key.h"
#include "paddle/ir/operation.h"
#include "paddle/kernels/scalar_op.h"

namespace pir::cinn {

// Yes, or no and why.
struct Support {
  std::string reason;

  explicit operator bool() const { return reason.empty(); }
};

// Which of a model's ops may be fused: the values of FLAGS_allow_cinn_ops and FLAGS_deny_cinn_ops.
// Names have no dialect. An empty allow list allows all, and an op that is on both lists is denied.
struct OpFilter {
  Support Admits(const Operation& op) const;

  std::vector<std::string> allow;
  std::vector<std::string> deny;
};

struct CompatibleInfo {
  // Whether the compiler can generate code for the op: for a primitive, whether it has an emitter
  // for these operands; for any other op, whether all of its decomposition has. The answer depends
  // on the op's record, attributes and operands, and never on its users. Only a GPU has code for
  // 16-bit floats, which it computes with as float32.
  static Support IsSupportForCinn(const Operation& op, const OpFilter& filter = {},
                                  Place place = Place::kCPU);

  // What CINN calls the op, such as "reduce_sum" for pd_op.sum. The filter takes either name.
  // Having a name of its own has no bearing on whether an op is supported.
  static std::string_view OpName(const Operation& op);
};

// Whether there is generated code for `fn` on operands of `dtype`.
bool CanEmit(ScalarOp fn, DataType dtype);

}  // namespace pir::cinn
