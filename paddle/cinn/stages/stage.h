// A stage is one loop nest: at each index of its domain it works out an optional anchor (a product,
// a stencil or a reduction), applies a scalar expression to that and to other operands, and stores
// the result.
#pragma once

#include <cmath>
#include <iosfwd>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/tiles/stage_program.h"

namespace pir::cinn {

// A node of the scalar expression.
struct Node {
  enum class Kind {
    kLoad,     // The element of `view`.
    kLiteral,  // `literal`; or, where that differs between users of one kernel, the bits of
               // `number`.
    kIndex,    // `number`, plus the position that `view`, if any, would address.
    kMap,      // `fn` of the operands.
    kCast,
    kGather,  // The element of `view`, `step` times the operand further on. That is below `number`.
    kAnchor,
  };

  // Whether it takes a polynomial, rather than an instruction or two.
  bool is_costly() const {
    using enum ScalarOp;
    return kind == Kind::kMap && (fn == kExp || fn == kLog || fn == kTanh || fn == kErf);
  }

  Kind kind = Kind::kAnchor;
  DataType dtype = DataType::kUndefined;
  std::vector<int> operands;
  ScalarOp fn = ScalarOp::kAdd;
  int view = -1;
  Scalar literal;
  Dim number;
  Dim step;
};

// Folds a node over the stage's `folded` axes.
struct Reduction {
  ScalarOp fn;
  int operand;
};

// How a product multiplies; see arithmetic.h.
struct Arithmetic {
  int per_word() const { return static_cast<int>(4 / SizeOf(operands)); }
  // For scaled int16: the longest that a vector may be before rounding, which adds up to half the
  // root of its size, and the largest element. 46300 is just under the root of 2^31.
  float MaxLength(int64_t size) const { return 46300 - std::sqrt(static_cast<float>(size)) / 2; }
  float MaxElement() const { return paired ? 16383 : 32767; }

  DataType operands = DataType::kFloat32;  // The input's elements.
  bool balanced = false;                   // The input comes from a Balance stage.
  bool paired = false;                     // Only if it is balanced.
};

// A matrix product or a convolution: the sum over the window's taps, if there is one, and over
// `depth`, of input times weights. Each group of columns has its own stretch of the input.
struct Product {
  int input;  // Views.
  int weights;
  Dim depth;
  Dim input_step;  // Along the depth.
  Dim weights_step;
  int64_t groups = 1;
  Dim group_step;       // From one group's input to the next.
  bool packed = false;  // The weights are a constant, rearranged by PackWeights.
  Arithmetic arithmetic;
  // A view of rows with a word for each column. If the product is balanced: minus the sum of the
  // pairs' products, and what the filter was divided by. For int8: what each row of the window adds
  // to a sum, to make up for the 128 that is added to its inputs.
  int statistics = -1;
};

// Copies each point's window for one group (a column) into a row, times `scales`, and brings it to
// about unit length, or to the length that int16 allows. Two words follow: minus the sum of the
// products of the pairs, which are neighbours in its first two thirds, and what it was divided by.
// It has no scalar expression.
struct Balance {
  int input;
  int scales;
  int64_t depth;
  Arithmetic arithmetic;
};

// A depthwise convolution, or a pooling if it has no weights.
struct Stencil {
  ScalarOp fn;
  int input;
  int weights = -1;                        // Always packed.
  DataType operands = DataType::kFloat32;  // The input's elements. Integers are converted.
};

using Matrix = std::vector<std::vector<double>>;

// For each point and column, reads a patch P and writes the patch `vertical * P * horizontal^T`.
// It has no scalar expression. Steps are between the elements of a patch.
struct Transform {
  int input;
  Matrix vertical;
  Matrix horizontal;
  Shape input_steps;
  Shape output_steps;
};

// The block of the domain that lives in registers.
struct Tile {
  int points = 1;
  int vectors = 1;
  // For a product with few columns: how many steps of the depth share one vector.
  int depth_lanes = 1;
  // The columns of a panel.
  int64_t columns = 0;
  // For a paired product: each vector of a pair's weights is stored less the one before, so that
  // `x + w` is carried along in one register.
  bool differences = false;
};

struct Stage {
  Shape domain;
  Shape folded;  // Further axes, for a Reduction. Views have strides for both.
  // The first is the output. One without a buffer only serves a kIndex node.
  std::vector<View> views;
  std::vector<Node> nodes;  // Operands come first, and the last is stored.
  std::variant<std::monostate, Reduction, Product, Balance, Stencil, Transform> anchor;
  std::optional<Window> window;

  // The schedule.
  Tile tile;
  bool folds_lanes = false;  // Vectors run along the last folded axis, not along the columns.

  std::string name;
  std::string sources;

  const Dim& columns() const { return domain.back(); }
  int64_t taps() const { return window ? window->taps[0] * window->taps[1] : 1; }
  bool has_anchor() const { return anchor.index() != 0; }
  // Whether the anchor is a convolution or a matrix product.
  bool has_weights() const;
};

// A group, as stages in the order in which they run.
struct StageGraph {
  std::vector<Stage> stages;
  std::vector<StageBuffer> buffers;
  std::vector<StageResult> results;

  int AddBuffer(DataType dtype, const Dim& size);
  int AddConstant(Tensor constant);
};

// A view with these strides and no divisors.
View StridedView(int buffer, Shape strides, Dim offset = 0);

// All that code generation reads, and nothing else. It is the key of the code cache.
std::ostream& operator<<(std::ostream& os, const Stage& stage);

}  // namespace pir::cinn
