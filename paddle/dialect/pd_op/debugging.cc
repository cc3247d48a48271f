#include "paddle/dialect/pd_op/debugging.h"

#include "paddle/dialect/pd_op/reduction.h"

namespace pir::pd {

Var Assert(const Var& cond, const Vars& /*data*/) {
  const Dim holds = Elements(nd::Cast(All(cond, {}, false), DataType::kInt64))[0];
  RequireEqual(holds, 1, "an assertion in the model does not hold");
  return cond;
}

}  // namespace pir::pd
