// What the graph algebra matches: linear layers, and constants that vary only by channel.
#pragma once

#include <optional>

#include "paddle/dialect/nd/nd.h"
#include "paddle/ir/operation.h"

namespace pir {

// The value of a real constant of one element.
std::optional<double> ScalarOf(Value value);
// The int8, uint8 or int16 tensor that the value is a cast of, if any.
Value IntegersBehind(Value value);

// A convolution or matrix product with constant float weights. In both, channels are the last axis
// of the input and the output, and the weights end in [input channels / groups, output channels].
struct Layer {
  static std::optional<Layer> Of(Value value);

  bool is_conv() const { return !strides.empty(); }
  bool is_padded() const { return is_conv() && pads != Shape(4, 0); }
  // Whether each output pixel is a dense function of the same input pixel alone.
  bool is_pointwise() const;
  bool is_depthwise() const { return groups > 1 && inputs() == groups && outputs() == groups; }
  Value integers() const { return IntegersBehind(x); }
  // Whether its input is narrow integers and its weights are whole numbers that fit int8, so that
  // it can run on dot instructions, with sums that fit int32.
  bool IsQuantised() const;
  int64_t inputs() const { return weights.dim(-2).value() * groups; }
  int64_t outputs() const { return weights.dim(-1).value(); }

  // The same kind of layer on another input or with other weights.
  Var Apply(const Var& input, const Var& new_weights) const;
  Var Apply(const Var& input) const { return Apply(input, weights); }
  // A constant by input channel, arranged to broadcast against the weights.
  Var AlongInputs(const Var& channels) const;

  Value x;
  Var weights;
  Ints strides;
  Ints dilations;
  Shape pads;
  int64_t groups = 1;
};

// `x + constant` or `x * constant`, or a subtraction or division that amounts to one. The constant
// is finite, and is a vector of one element or of one for each channel.
struct ChannelOp {
  static std::optional<ChannelOp> Of(Value value, ScalarOp fn);

  Value x;
  Var constant;
};

// A layer that nothing else uses, plus a bias if it has one.
struct BiasedLayer {
  static std::optional<BiasedLayer> Of(Value value);

  Layer layer;
  Var bias;  // Zero if there is none.
};

}  // namespace pir
