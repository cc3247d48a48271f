#pragma once

#include <string>

#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace pir::pd {

// Shows a tensor to the executor's tap hook, as the tensor `name` that the op `op` made.
class TapOp : public Op<TapOp, SideEffectTrait, ImmutableLayoutTrait> {
 public:
  using Op::Op;
  static const char* name() { return "pd_op.tap"; }
  static constexpr uint32_t attributes_num = 2;
  static constexpr const char* attributes_name[] = {"op", "name"};
  static void Build(Builder& builder, OperationArgument& argument, Value x, std::string_view op,
                    std::string_view name);
  void VerifySig() const;

  Value x() const { return operand_source(0); }
  const std::string& op_label() const;
  const std::string& tensor_name() const;
};

}  // namespace pir::pd
