#include "paddle/transforms/shape_pattern.h"

#include <utility>

namespace pir {

ShapePattern ShapePattern::Of(const Var& x) {
  if (!x) return Vacant();
  return {Kind::kRanked, x.dtype(), {x.shape().begin(), x.shape().end()}, true};
}

ShapePattern Meet(ShapePattern a, ShapePattern b) {
  if (a.is_vacant()) std::swap(a, b);
  a.certain = a.certain && b.certain;
  if (b.is_vacant()) return a;
  if (a.is_unknown() || b.is_unknown() || a.dtype != b.dtype ||
      a.extents.size() != b.extents.size()) {
    return {};
  }
  for (size_t i = 0; i < a.extents.size(); ++i) {
    if (a.extents[i] != b.extents[i]) a.extents[i].reset();
  }
  return a;
}

}  // namespace pir
