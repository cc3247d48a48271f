#include "paddle/dialect/prim/sorting.h"

namespace pir::prim {

std::tuple<Meta, Meta> TopKInferMeta(const Var& x, const Dim& k, bool /*largest*/) {
  RequireAtLeast(k, 0, "k must not be negative, but is ", k);
  RequireAtLeast(x.dim(-1), k, "k is ", k, ", but there are only ", x.dim(-1), " elements");
  Shape shape = x.shape();
  shape.back() = k;
  return {{x.dtype(), shape}, {DataType::kInt64, shape}};
}

Meta SearchSortedInferMeta(const Var& sorted, const Var& values, bool /*right*/) {
  RequireRank(sorted, 2, "the sorted sequence");
  RequireRank(values, 2, "the values");
  PIR_REQUIRE(sorted.dtype() == values.dtype(), sorted, " and ", values, " differ in dtype");
  RequireEqual(sorted.dim(0), values.dim(0), sorted, " and ", values, " differ in rows");
  return {DataType::kInt64, values.shape()};
}

std::tuple<Meta, Meta, Meta> GroupRowsInferMeta(const Var& x, bool /*consecutive*/) {
  RequireRank(x, 2, "the rows");
  const Meta per_group{DataType::kInt64, {UnknownExtent()}};
  return {per_group, {DataType::kInt64, {x.dim(0)}}, per_group};
}

}  // namespace pir::prim
