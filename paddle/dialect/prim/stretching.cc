#include "paddle/dialect/prim/stretching.h"

#include <algorithm>

#include "paddle/dialect/prim/prim.h"

namespace pir::prim {
namespace {

// The largest of the symbols in `a` and `b`. It is spelt one way, however it was reached.
Dim LargestSymbol(const Dim& a, const Dim& b) {
  std::vector<Symbol> symbols;
  a.CollectSymbols(symbols);
  b.CollectSymbols(symbols);
  std::ranges::sort(symbols);
  Dim largest = 1;
  for (const Symbol& symbol : symbols) largest = Max(largest, Dim(symbol));
  return largest;
}

// An input's extent, or what broadcasting made of several.
bool IsInputExtent(const Dim& dim) { return !dim.is_constant() && dim == LargestSymbol(dim, dim); }

enum class Firmness { kOne, kFromInput, kFirm };

Firmness FirmnessOf(const Dim& dim) {
  return dim == 1 ? Firmness::kOne : IsInputExtent(dim) ? Firmness::kFromInput : Firmness::kFirm;
}

// Whether `x` is to `y` as features are to a mask or a scale. Stretching features would cost a
// pass over them, so they are taken to have the result's extents.
bool Dominates(const Var& x, const Var& y) {
  bool has_firm_axis = false;
  bool is_firmer = false;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const Firmness own = FirmnessOf(x.dim(axis));
    const Firmness other = FirmnessOf(y.dim(axis));
    if (own < other) return false;
    has_firm_axis = has_firm_axis || own == Firmness::kFirm;
    is_firmer = is_firmer || own > other;
  }
  return has_firm_axis && is_firmer;
}

// What the extent of `x` along an axis becomes on meeting `y`.
Dim Stretched(const Var& x, const Var& y, int axis) {
  const Dim& own = x.dim(axis);
  const Dim& other = y.dim(axis);
  // Weights are made for one size.
  if (own == other || other == 1 || y.is_constant() || !IsInputExtent(own)) return own;
  if (!IsInputExtent(other) || Dominates(y, x)) return other;
  return Dominates(x, y) ? own : LargestSymbol(own, other);
}

}  // namespace

void StretchInputExtents(Vars& xs, int axes) {
  for (Var& x : xs) {
    for (const Var& y : xs) {
      if (x.rank() == 0 || y.rank() == 0 || IsStatic(x.shape())) continue;
      Shape shape = x.shape();
      for (int axis = 0; axis < axes; ++axis) shape[axis] = Stretched(x, y, axis);
      if (shape != x.shape()) x = Broadcast(x, shape);
    }
  }
}

}  // namespace pir::prim
