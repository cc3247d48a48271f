#include "paddle/dialect/prim/factorization.h"

namespace pir::prim {
namespace {

void RequireSquare(const Var& x) { RequireEqual(x.dim(-2), x.dim(-1), x, " must be square"); }

}  // namespace

std::tuple<Meta, Meta, Meta> LuInferMeta(const Var& x) {
  const Dim steps = Min(x.dim(-2), x.dim(-1));
  const Meta order{DataType::kInt32, Shape(x.shape().begin(), x.shape().end() - 1)};
  Meta pivots = order;
  pivots.shape.back() = steps;
  return {x.meta(), pivots, order};
}

Meta CholeskyInferMeta(const Var& x) {
  RequireSquare(x);
  return x.meta();
}

Meta SolveLowerInferMeta(const Var& a, const Var& b, bool /*unit_diagonal*/) {
  RequireSquare(a);
  PIR_REQUIRE(a.rank() == b.rank() && a.dtype() == b.dtype(), a, " does not match ", b);
  for (int axis = 0; axis < a.rank() - 1; ++axis) {
    RequireEqual(a.dim(axis), b.dim(axis), a, " does not match ", b);
  }
  return b.meta();
}

}  // namespace pir::prim
