#include "paddle/dialect/op/type_tracer.h"

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/ir/builtin_op.h"

namespace pir {
namespace {

bool IsSmall(Type type) {
  const auto dense = type.dyn_cast<DenseTensorType>();
  return dense && dense.rank() <= 1 &&
         (dense.rank() == 0 || Interval{0, Var::kMaxKnownElements}.Contains(dense.dims()[0]));
}

Var VarOf(Value value) {
  const Operation* producer = value.defining_op();
  const OpRecord* record = producer != nullptr ? RecordOf(producer) : nullptr;
  if (record != nullptr && producer->num_operands() == 0 && IsSmall(value.type())) {
    return Tracer::Current().Apply(*record, ReadAttributes(*record, producer->attributes()))[0][0];
  }
  return Var(MetaOf(value.type()));
}

}  // namespace

bool TypeTracer::ShouldFold(const OpRecord& /*op*/, const Arguments& /*constants*/,
                            const MetaLists& results) {
  return results.size() == 1 && results[0].size() == 1 && IsStatic(results[0][0].shape) &&
         Product(results[0][0].shape).value() <= Var::kMaxKnownElements;
}

Vars AbstractOperand(Value value) {
  Vars vars;
  if (auto combine = value.defining_op<CombineOp>()) {
    for (const Value element : combine.inputs()) vars.push_back(VarOf(element));
  } else if (auto vector = value.type().dyn_cast<VectorType>()) {
    for (const Type element : vector.data()) vars.emplace_back(MetaOf(element));
  } else {
    vars.push_back(VarOf(value));
  }
  return vars;
}

}  // namespace pir
