// The order of the arithmetic is Paddle's: one bit can move a value to the next level.
#include "paddle/dialect/pd_op/quantization.h"

#include <cmath>

#include "paddle/dialect/nd/math.h"

namespace pir::pd {
namespace {

using Quantized = std::tuple<Var, Var>;  // The values and their scale.

constexpr int64_t kPerTensor = -1;

double TopLevel(int64_t bit_length, int64_t qmax = 0) {
  if (qmax == 448 || qmax == 57344) Throw<Unimplemented>("float8 quantisation is not supported");
  if (qmax > 0) return static_cast<double>(qmax);
  PIR_REQUIRE(bit_length >= 1 && bit_length <= 16, "bit_length must be from 1 to 16, not ",
              bit_length);
  return (1 << (bit_length - 1)) - 1;
}

// The scales of `x`, shaped to broadcast against it.
Var Spread(const Var& scale, const Var& x, int64_t axis) {
  if (axis < 0) return nd::Reshape(nd::Slice(nd::Flatten(scale), 0, 0, 1), {});
  RequireEqual(scale.numel(), x.dim(axis), "the scales ", scale, " do not match axis ", axis,
               " of ", x);
  return nd::AlongAxis(scale, axis, x.rank());
}

Var AbsMax(const Var& x, int64_t axis) {
  Ints axes = nd::AxisRange(0, x.rank());
  if (axis >= 0) std::erase(axes, NormalizeAxis(axis, x.rank()));
  return nd::Flatten(nd::Reduce(ScalarOp::kMax, nd::Abs(x), axes));
}

// One step on from the stored state, which inference does not update.
Var MovingAverage(const Var& x, const Var& accum, const Var& state, double rate) {
  PIR_REQUIRE(accum && state, "in_accum and in_state are needed unless is_test is set");
  return (accum * rate + AbsMax(x, kPerTensor)) / (state * rate + 1);
}

// Adding the number just below a half rounds correctly where adding a half would not.
Var RoundHalfAway(const Var& x) {
  const double almost_half =
      x.dtype() == DataType::kFloat64 ? std::nextafter(0.5, 0.0) : std::nextafter(0.5f, 0.0f);
  const Var magnitude = nd::Floor(nd::Abs(x) + almost_half);
  return nd::Where(x < 0, -magnitude, magnitude);
}

Var Quantize(const Var& x, const Var& scale, int64_t axis, double top, int64_t round_type) {
  return nd::Widened(x, [&](const Var& v) {
    const Var s = nd::Cast(Spread(scale, x, axis), v.dtype());
    const Var factor = top * (1 / nd::Where(s <= 1e-30, s + 1e-6, s));
    if (round_type == 0) return nd::Clamp(nd::Round(v * factor), -top - 1, top);
    return RoundHalfAway(nd::Clamp(v, -s, s) * factor);
  });
}

Var Dequantize(const Var& x, const Var& scale, int64_t axis, double top) {
  return nd::Cast(x * nd::Widen(Spread(scale, x, axis)) / top, scale.dtype());
}

Quantized Restore(const Quantized& quantized, int64_t axis, int64_t bit_length) {
  const auto& [levels, scale] = quantized;
  return {nd::Cast(Dequantize(levels, scale, axis, TopLevel(bit_length)), levels.dtype()), scale};
}

}  // namespace

Var QuantizeLinear(const Var& x, const Var& scale, const Var& /*zero_point*/, const Var& in_accum,
                   const Var& in_state, int64_t quant_axis, int64_t bit_length, int64_t qmax,
                   int64_t round_type, bool is_test, bool only_observer, double moving_rate) {
  if (only_observer) return x;
  Var used = scale;
  if (!is_test) {
    used =
        quant_axis < 0 ? MovingAverage(x, in_accum, in_state, moving_rate) : AbsMax(x, quant_axis);
  }
  return Quantize(x, used, quant_axis, TopLevel(bit_length, qmax), round_type);
}

Var DequantizeLinear(const Var& x, const Var& scale, const Var& /*zero_point*/,
                     const Var& /*in_accum*/, const Var& /*in_state*/, int64_t quant_axis,
                     int64_t bit_length, int64_t qmax, bool only_observer) {
  if (only_observer) return nd::Cast(x, scale.dtype());
  return Dequantize(x, scale, quant_axis, TopLevel(bit_length, qmax));
}

Quantized FakeQuantizeAbsMax(const Var& x, int64_t bit_length, int64_t round_type) {
  return FakeChannelWiseQuantizeAbsMax(x, {}, bit_length, round_type, kPerTensor);
}

Quantized FakeQuantizeDequantizeAbsMax(const Var& x, int64_t bit_length, int64_t round_type) {
  return FakeChannelWiseQuantizeDequantizeAbsMax(x, bit_length, round_type, kPerTensor);
}

Quantized FakeChannelWiseQuantizeAbsMax(const Var& x, const Var& stored_scale, int64_t bit_length,
                                        int64_t round_type, int64_t quant_axis) {
  const Var scale = stored_scale ? stored_scale : AbsMax(x, quant_axis);
  return {Quantize(x, scale, quant_axis, TopLevel(bit_length), round_type), scale};
}

Quantized FakeChannelWiseQuantizeDequantizeAbsMax(const Var& x, int64_t bit_length,
                                                  int64_t round_type, int64_t quant_axis) {
  return Restore(FakeChannelWiseQuantizeAbsMax(x, {}, bit_length, round_type, quant_axis),
                 quant_axis, bit_length);
}

Quantized FakeQuantizeRangeAbsMax(const Var& x, const Var& in_scale, const Var& /*iter*/,
                                  int64_t bit_length, bool is_test, int64_t round_type) {
  if (!is_test) Throw<Unimplemented>("a window of past scales is for training; set is_test");
  return {Quantize(x, in_scale, kPerTensor, TopLevel(bit_length), round_type), in_scale};
}

Quantized FakeQuantizeMovingAverageAbsMax(const Var& x, const Var& in_scale, const Var& in_accum,
                                          const Var& in_state, double moving_rate,
                                          int64_t bit_length, bool is_test, int64_t round_type) {
  const Var scale = is_test ? in_scale : MovingAverage(x, in_accum, in_state, moving_rate);
  return {Quantize(x, scale, kPerTensor, TopLevel(bit_length), round_type), scale};
}

Quantized FakeQuantizeDequantizeMovingAverageAbsMax(const Var& x, const Var& in_scale,
                                                    const Var& in_accum, const Var& in_state,
                                                    double moving_rate, int64_t bit_length,
                                                    bool is_test, int64_t round_type) {
  return Restore(FakeQuantizeMovingAverageAbsMax(x, in_scale, in_accum, in_state, moving_rate,
                                                 bit_length, is_test, round_type),
                 kPerTensor, bit_length);
}

Var FakeDequantizeMaxAbs(const Var& x, const Var& scale, double max_range) {
  return Dequantize(x, scale, kPerTensor, max_range);
}

// A second scale is that of the activation, after a product with quantised weights.
Var FakeChannelWiseDequantizeMaxAbs(const Var& x, const Vars& scales, const Ints& quant_bits,
                                    int64_t quant_axis, int64_t x_num_col_dims) {
  PIR_REQUIRE((scales.size() == 1 || scales.size() == 2) && quant_bits.size() >= scales.size(),
              "there must be one or two scales, and quant_bits for each");
  const double top = TopLevel(quant_bits[0]);
  if (scales.size() == 1) return Dequantize(x, scales[0], quant_axis, top);
  return Dequantize(x * Spread(scales[0], x, x_num_col_dims), scales[1], kPerTensor,
                    top * TopLevel(quant_bits[1]));
}

}  // namespace pir::pd
