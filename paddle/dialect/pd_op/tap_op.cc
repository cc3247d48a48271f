#include "paddle/dialect/pd_op/tap_op.h"

#include "paddle/common/errors.h"
#include "paddle/ir/builder.h"

namespace pir::pd {

void TapOp::Build(Builder& builder, OperationArgument& argument, Value x, std::string_view op,
                  std::string_view name) {
  argument.AddInput(x);
  argument.AddAttribute("op", builder.str_attr(op));
  argument.AddAttribute("name", builder.str_attr(name));
}

void TapOp::VerifySig() const {
  VerifyCounts(operation(), 1, 0);
  PIR_REQUIRE(attribute<StrAttribute>("op") && attribute<StrAttribute>("name"),
              "the attributes op and name must be strings");
}

const std::string& TapOp::op_label() const { return attribute<StrAttribute>("op").data(); }

const std::string& TapOp::tensor_name() const { return attribute<StrAttribute>("name").data(); }

}  // namespace pir::pd
