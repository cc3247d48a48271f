#include "paddle/dialect/pd_op/normalization.h"

#include "paddle/dialect/nd/image.h"

namespace pir::pd {
namespace {

// A parameter with one value for each element of axes [begin, end) of `x`, made to broadcast
// against it. An absent one is `neutral`.
Var Parameter(const Var& values, const Var& x, int begin, int end, double neutral) {
  if (!values) return nd::Constant(neutral, x.dtype());
  Shape shape(x.rank(), 1);
  for (int axis = begin; axis < end; ++axis) shape[axis] = x.dim(axis);
  const Dim count = RequireEqual(values.numel(), Product(shape), "the input ", x, " needs ",
                                 Product(shape), " values in each parameter, not ", values);
  if (end == begin + 1) shape[begin] = count;
  return nd::Cast(nd::Reshape(values, shape), x.dtype());
}

Var PerChannel(const Var& values, const Var& x, int axis, double neutral = 0) {
  return Parameter(values, x, axis, axis + 1, neutral);
}

Var InverseDeviation(const Var& variance, double epsilon) {
  return 1 / nd::Sqrt(variance + epsilon);
}

// The mean over the pixels and the group of each channel of a channels-last image. Pixels are
// summed first, since that runs along whole vectors of channels.
Var GroupMean(const Var& image, int64_t groups) {
  const Var means = nd::Mean(image, nd::AxisRange(1, image.rank() - 1));
  if (image.dim(-1) == groups) return means;
  const Shape grouped = {image.dim(0), groups, FloorDiv(image.dim(-1), groups)};
  return nd::Reshape(nd::BroadcastTo(nd::Mean(nd::Reshape(means, grouped), {2}), grouped),
                     means.shape());
}

}  // namespace

Var BatchNorm(const Var& x, const Var& mean, const Var& variance, const Var& scale, const Var& bias,
              bool is_test, double epsilon, const std::string& data_format, bool use_global_stats,
              bool trainable_statistics) {
  const Var wide = nd::Widen(x);
  const int axis = nd::ChannelAxis(x, data_format);
  Var centre = PerChannel(mean, wide, axis);
  Var spread = PerChannel(variance, wide, axis);
  if (!use_global_stats && (!is_test || trainable_statistics)) {
    Ints others = nd::AxisRange(0, x.rank());
    others.erase(others.begin() + axis);
    if (x.numel() == x.dim(axis)) return x;  // Paddle leaves a single sample as it is.
    centre = nd::Mean(wide, others);
    const Var centred = wide - centre;
    spread = nd::Mean(centred * centred, others);
  }
  const Var factor = PerChannel(scale, wide, axis, 1) * InverseDeviation(spread, epsilon);
  return nd::Cast(wide * factor + (PerChannel(bias, wide, axis) - centre * factor), x.dtype());
}

Var AffineChannel(const Var& x, const Var& scale, const Var& bias, const std::string& data_layout) {
  const int axis = nd::ChannelAxis(x, data_layout);
  return x * PerChannel(scale, x, axis) + PerChannel(bias, x, axis);
}

Var LayerNorm(const Var& x, const Var& scale, const Var& bias, double epsilon,
              int64_t begin_norm_axis) {
  const int begin = NormalizeAxis(begin_norm_axis, x.rank());
  const Ints axes = nd::AxisRange(begin, x.rank());
  const Var wide = nd::Widen(x);
  const Var centred = wide - nd::Mean(wide, axes);
  Var out = centred * InverseDeviation(nd::Mean(centred * centred, axes), epsilon);
  if (scale) out = out * Parameter(scale, wide, begin, x.rank(), 1);
  if (bias) out = out + Parameter(bias, wide, begin, x.rank(), 0);
  return nd::Cast(out, x.dtype());
}

Var RmsNorm(const Var& x, const Var& scale, const Ints& normalized_shape, double epsilon) {
  const int begin = x.rank() - static_cast<int>(normalized_shape.size());
  PIR_REQUIRE(0 <= begin && begin < x.rank(), x, " does not end in ", normalized_shape);
  for (int axis = begin; axis < x.rank(); ++axis) {
    RequireEqual(x.dim(axis), normalized_shape[axis - begin], x, " does not end in ",
                 normalized_shape);
  }
  const Var wide = nd::Widen(x);
  const Var out =
      wide * InverseDeviation(nd::Mean(wide * wide, nd::AxisRange(begin, x.rank())), epsilon);
  return nd::Cast(scale ? out * Parameter(scale, wide, begin, x.rank(), 1) : out, x.dtype());
}

Var GroupNorm(const Var& x, const Var& scale, const Var& bias, double epsilon, int64_t groups,
              const std::string& data_format) {
  const Var image = nd::ToChannelsLast(nd::Widen(x), data_format);
  const int axis = x.rank() - 1;
  PIR_REQUIRE(groups > 0, "groups must be positive, not ", groups);
  RequireEqual(Mod(image.dim(axis), groups), 0, image.dim(axis), " channels do not divide into ",
               groups, " groups");
  const Var centred = image - GroupMean(image, groups);
  const Var factor = PerChannel(scale, image, axis, 1) *
                     InverseDeviation(GroupMean(centred * centred, groups), epsilon);
  const Var out = centred * factor + PerChannel(bias, image, axis);
  return nd::Cast(nd::FromChannelsLast(out, data_format), x.dtype());
}

Var Lrn(const Var& x, int64_t n, double k, double alpha, double beta,
        const std::string& data_format) {
  RequireRank(x, 4, "the input");
  PIR_REQUIRE(n > 0 && n % 2 == 1, "n must be positive and odd, not ", n);
  const Var image = nd::ToChannelsLast(nd::Widen(x), data_format);
  const Dim& channels = image.dim(3);
  const int64_t side = Min(n / 2, channels).value();
  const Var squares = nd::Pad(image * image, 3, side, side);
  Var sum = nd::Slice(squares, 3, 0, channels);
  for (int64_t i = 1; i <= 2 * side; ++i) sum = sum + nd::Slice(squares, 3, i, channels);
  const Var out = image * nd::Pow(k + alpha * sum, -beta);
  return nd::Cast(nd::FromChannelsLast(out, data_format), x.dtype());
}

Var SpectralNorm(const Var& weight, const Var& u, const Var& v, int64_t dim, int64_t power_iters,
                 double eps) {
  constexpr int64_t kMaxIterations = 1000;
  PIR_REQUIRE(0 <= power_iters && power_iters <= kMaxIterations, "power_iters must be from 0 to ",
              kMaxIterations, ", not ", power_iters);
  RequireEqual(u.numel(), weight.dim(dim), u, " does not fit axis ", dim, " of ", weight);
  const Var matrix = nd::Reshape(nd::MoveAxis(weight, dim, 0), {u.numel(), v.numel()});
  const auto unit = [&](const Var& x) { return x / (nd::Sqrt(nd::Sum(x * x, {0})) + eps); };
  Var left = nd::Reshape(u, {u.numel()});
  Var right = nd::Reshape(v, {v.numel()});
  for (int64_t i = 0; i < power_iters; ++i) {
    right = unit(nd::Matmul(left, matrix));
    left = unit(nd::Matmul(matrix, right));
  }
  return weight / nd::Matmul(left, nd::Matmul(matrix, right));
}

}  // namespace pir::pd
