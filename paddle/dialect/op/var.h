#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <vector>

#include "paddle/ir/value.h"
#include "paddle/runtime/tensor.h"
#include "paddle/shape/dim.h"

namespace pir {

// What InferMeta computes. An undefined dtype stands for an absent result.
struct Meta {
  DataType dtype = DataType::kUndefined;
  Shape shape;

  bool operator==(const Meta&) const = default;
};

// Prints `float32[1, 3, S0, S1]`.
std::ostream& operator<<(std::ostream& os, const Meta& meta);

// A tensor as decompositions and InferMeta see it. Its dtype and rank are always known, and its
// extents are numbers or expressions. Its contents are one of:
//  - a constant: always so in the reference plan, and for weights in the compiler;
//  - dim expressions, for the small integer tensors of shape arithmetic;
//  - unknown, and then it may stand for a Value of the program being built.
class Var {
 public:
  // An absent optional operand or result.
  Var() = default;
  explicit Var(Tensor constant);
  explicit Var(Meta meta, Value value = {});
  // A constant if all the elements are numbers.
  Var(Meta meta, Shape elements);

  explicit operator bool() const { return node_ != nullptr; }
  const Meta& meta() const { return node().meta; }
  DataType dtype() const { return meta().dtype; }
  const Shape& shape() const { return meta().shape; }
  int rank() const { return static_cast<int>(shape().size()); }
  // A negative axis counts from the end. Throws if there is no such axis.
  const Dim& dim(int64_t axis) const;
  Dim numel() const { return Product(shape()); }

  bool is_constant() const { return static_cast<bool>(node().tensor); }
  // Throws NotStatic unless it is a constant.
  const Tensor& tensor() const;
  // The elements of a small integer tensor, if they are numbers or expressions.
  std::optional<Shape> known_elements() const;
  Value value() const { return node().value; }

  // Copies of one Var are equal, and nothing else.
  bool operator==(const Var&) const = default;
  size_t Hash() const { return std::hash<const void*>()(node_.get()); }

  // Shape arithmetic never needs more; it bounds the cost of tracking elements.
  static constexpr int64_t kMaxKnownElements = 64;

 private:
  struct Node {
    Meta meta;
    Tensor tensor;
    std::optional<Shape> elements;
    Value value;
  };

  const Node& node() const {
    PIR_REQUIRE(node_, "a required operand is absent");
    return *node_;
  }

  std::shared_ptr<const Node> node_;
};

using Vars = std::vector<Var>;

std::ostream& operator<<(std::ostream& os, const Var& var);

// The whole part of a number. Throws if int64_t cannot hold it.
int64_t ToInteger(const Scalar& value);

// The axis in [0, rank) that `axis` in [-rank, rank) means.
int NormalizeAxis(int64_t axis, int64_t rank);

}  // namespace pir

template <>
struct std::hash<pir::Var> {
  size_t operator()(const pir::Var& var) const { return var.Hash(); }
};
