#include "paddle/dialect/pd_op/linalg.h"

#include "paddle/dialect/pd_op/diagonal.h"
#include "paddle/dialect/pd_op/unary.h"
#include "paddle/dialect/prim/factorization.h"
#include "paddle/dialect/prim/prim.h"

namespace pir::pd {
namespace {

Var Transposed(const Var& x) { return nd::SwapAxes(x, -1, -2); }

// `x`, with leading axes that are broadcast against those of `other`.
Var MatchBatch(const Var& x, const Var& other) {
  PIR_REQUIRE(x.rank() >= 2 && other.rank() >= 2, x, " and ", other, " must hold matrices");
  Shape shape = nd::BroadcastShapes(Shape(x.shape().begin(), x.shape().end() - 2),
                                    Shape(other.shape().begin(), other.shape().end() - 2));
  shape.insert(shape.end(), x.shape().end() - 2, x.shape().end());
  return nd::BroadcastTo(x, shape);
}

// Whether the right-hand side `y` is a vector, or one vector for each matrix of `x`.
bool HoldsVectors(const Var& y, const Var& x) {
  if (y.rank() == 1) return true;
  if (y.rank() != x.rank() - 1) return false;
  const Shape rows(x.shape().begin(), x.shape().end() - 1);
  return y.shape() == rows || ToInts(y.shape()) == ToInts(rows);
}

// Numbers whose product is the determinant: the pivots, negated where rows were exchanged.
Var DeterminantFactors(const Var& x) {
  RequireEqual(x.dim(-2), x.dim(-1), x, " must be square");
  const auto [lu, pivots, order] = prim::Lu(x);
  const Var diagonal = Diagonal(lu, 0, -2, -1);
  return nd::Where(nd::Equal(pivots, nd::Iota(x.dim(-1), pivots.dtype())), diagonal, -diagonal);
}

}  // namespace

std::tuple<Var, Var, Var> Lu(const Var& x, bool pivot) {
  if (!pivot) Throw<Unimplemented>("lu without pivoting is not supported");
  const auto [lu, pivots, order] = prim::Lu(x);
  const Var steps = nd::Iota(pivots.dim(-1), pivots.dtype()) + 1;
  const Var failed = nd::Where(nd::Equal(Diagonal(lu, 0, -2, -1), 0), steps, INT32_MAX);
  const Var first = nd::Reduce(ScalarOp::kMin, failed, {-1}, false);
  return {lu, pivots + 1, nd::Where(first < INT32_MAX, first, 0)};
}

Var Cholesky(const Var& x, bool upper) {
  return upper ? Transposed(prim::Cholesky(Transposed(x))) : prim::Cholesky(x);
}

Var TriangularSolve(const Var& x, const Var& y, bool upper, bool transpose, bool unitriangular) {
  const Var a = MatchBatch(transpose ? Transposed(x) : x, y);
  const Var b = MatchBatch(y, x);
  if (upper == transpose) return prim::SolveLower(a, b, unitriangular);
  // With its equations and its unknowns reversed, an upper system is a lower one.
  const Var lower = nd::Flip(nd::Flip(a, -1), -2);
  return nd::Flip(prim::SolveLower(lower, nd::Flip(b, -2), unitriangular), -2);
}

Var Solve(const Var& x, const Var& y) {
  if (HoldsVectors(y, x))
    return nd::Squeeze(Solve(x, nd::ToRank(nd::Unsqueeze(y, -1), x.rank())), -1);
  const Var b = MatchBatch(y, x);
  RequireEqual(x.dim(-2), y.dim(-2), x, " does not match ", y);
  const auto [lu, pivots, order] = prim::Lu(x);
  const Var exchanged =
      prim::Gather(b, nd::ToRank(nd::Unsqueeze(order, -1), b.rank()), b.rank() - 2);
  return TriangularSolve(lu, TriangularSolve(lu, exchanged, false, false, true), true, false,
                         false);
}

Var Inverse(const Var& x) {
  return Solve(x, nd::ToRank(Eye(x.dim(-2), x.dim(-1), x.dtype()), x.rank()));
}

Var Det(const Var& x) { return nd::Reduce(ScalarOp::kMul, DeterminantFactors(x), {-1}, false); }

Var Slogdet(const Var& x) {
  const Var factors = DeterminantFactors(x);
  return nd::Stack({nd::Reduce(ScalarOp::kMul, Sign(factors), {-1}, false),
                    nd::Sum(nd::Log(nd::Abs(factors)), {-1}, false)},
                   0);
}

}  // namespace pir::pd
