#include "paddle/dialect/prim/scattering.h"

#include "paddle/dialect/prim/prim.h"

namespace pir::prim {

Meta UpdateSliceInferMeta(const Var& x, const Var& update, const Shape& starts, const Shape& sizes,
                          const Ints& steps) {
  SliceInferMeta(x, starts, sizes, steps);
  BroadcastInferMeta(update, sizes);
  PIR_REQUIRE(update.dtype() == x.dtype(), update, " cannot be written into ", x);
  return x.meta();
}

Meta ScatterInferMeta(const Var& x, const Var& index, const Var& updates, int64_t axis,
                      ScalarOp fn) {
  if (fn != ScalarOp::kSelect) ReduceInferMeta(x, fn, {});
  GatherInferMeta(x, index, axis);
  Shape written = x.shape();
  written[axis] = index.dim(axis);
  BroadcastInferMeta(index, written);
  BroadcastInferMeta(updates, written);
  PIR_REQUIRE(updates.dtype() == x.dtype(), updates, " cannot be written into ", x);
  return x.meta();
}

Meta NonzeroInferMeta(const Var& x) {
  PIR_REQUIRE(x.dtype() == DataType::kBool, x, " must be bool");
  return {DataType::kInt64, {UnknownExtent(), x.rank()}};
}

}  // namespace pir::prim
