#pragma once

#include <span>
#include <vector>

#include "paddle/cinn/codegen/code.h"
#include "paddle/cinn/stages/stage.h"

namespace pir::cinn {

// Writes the kMap and kCast nodes of a scalar expression, for a CPU's vectors and a GPU's threads
// alike.
class MapEmitter {
 public:
  // `inexact` says that the anchor is a sum of products, whose last bit is uncertain anyway.
  MapEmitter(std::span<const Node> nodes, const Target& target, bool inexact = false);

  // `evaluate` gives the value of another node. `fail_if` is told of a zero divisor.
  Val Emit(const Node& node, FunctionRef<Val(int)> evaluate,
           FunctionRef<void(const Val&)> fail_if) const;

  // The same for a kCast node.
  Val EmitCast(const Node& node, FunctionRef<Val(int)> evaluate) const;

 private:
  // The bounds that literals put on a node.
  std::pair<double, double> Bounds(int node) const;

  std::span<const Node> nodes_;
  const Target& target_;
  std::vector<int> uses_;
  bool contracts_;  // Whether a product and a sum may be rounded once.
};

}  // namespace pir::cinn
