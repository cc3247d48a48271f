#pragma once

#include <optional>
#include <vector>

#include "paddle/dialect/op/var.h"

namespace pir {

// What several tensors have in common: those that reach a value by different paths, or the items
// of a tensor array.
struct ShapePattern {
  enum class Kind {
    kVacant,   // There are none yet, or only placeholders.
    kRanked,   // They share a dtype and a rank.
    kUnknown,  // They may be anything.
  };

  static ShapePattern Vacant() { return {Kind::kVacant}; }
  // An absent tensor is a placeholder.
  static ShapePattern Of(const Var& x);

  bool is_vacant() const { return kind == Kind::kVacant; }
  bool is_ranked() const { return kind == Kind::kRanked; }
  bool is_unknown() const { return kind == Kind::kUnknown; }
  bool operator==(const ShapePattern&) const = default;

  Kind kind = Kind::kUnknown;
  DataType dtype = DataType::kUndefined;
  std::vector<std::optional<Dim>> extents;  // A missing one varies.
  // Otherwise it is only expected, and must be checked where an op relies on it.
  bool certain = false;
};

// The pattern of the tensors of both.
ShapePattern Meet(ShapePattern a, ShapePattern b);

}  // namespace pir
