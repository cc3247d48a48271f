#pragma once

#include <vector>

#include "paddle/shape/dim.h"

namespace pir::prim {

// Axes of a reshape's operand, and the axes of its result that hold the same elements.
struct ReshapeGroup {
  std::vector<int> from;
  std::vector<int> to;
};

// The finest such groups that can be proved, in order. Axes of extent 1 are in none.
std::vector<ReshapeGroup> ReshapeGroups(const Shape& from, const Shape& to);

}  // namespace pir::prim
