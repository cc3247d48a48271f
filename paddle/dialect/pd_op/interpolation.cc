// Every method is separable: one axis after another, samples are gathered and blended.
#include "paddle/dialect/pd_op/interpolation.h"

#include <cmath>

#include "paddle/dialect/nd/image.h"

namespace pir::pd {
namespace {

// Paddle places samples in single precision, whatever the image holds.
constexpr DataType kCoordinate = DataType::kFloat32;

enum class Method { kNearest, kLinear, kCubic };

struct Sampling {
  Method method;
  bool align_corners;
  bool half_pixel;  // Pixels are squares, and samples lie at their centres.
  bool antialias = false;
};

// What becomes of the spatial axes.
struct Target {
  Shape shape;
  Vars scales;  // Of rank 0; absent where only a size is given.
};

Sampling ParseSampling(const std::string& name, bool align_corners, int64_t align_mode) {
  if (name == "nearest") return {Method::kNearest, align_corners, false};
  if (name == "bicubic") return {Method::kCubic, align_corners, !align_corners};
  PIR_REQUIRE(name == "linear" || name == "bilinear" || name == "trilinear",
              "unknown interp_method '", name, "'");
  return {Method::kLinear, align_corners, !align_corners && align_mode == 0};
}

Dim ScaledExtent(const Dim& extent, const Var& scale) {
  if (scale.is_constant()) {
    // With so few bits the product is exact, and can stay an expression.
    constexpr int64_t kUnit = 256;
    const double units = scale.tensor().At(0).ToDouble() * kUnit;
    PIR_REQUIRE(units > 0, "a scale must be positive, not ", units / kUnit);
    if (units == std::floor(units)) return FloorDiv(extent * ToInteger(units), kUnit);
  }
  return Elements(nd::Cast(nd::FromDim(extent, scale.dtype()) * scale, DataType::kInt64))[0];
}

Target ResolveTarget(const Var& image, const Var& out_size, const Vars& size_tensor,
                     const Var& scale_tensor, const Floats& scale, const Ints& sizes) {
  const Shape extents = nd::SpatialShape(image);
  const int axes = image.rank() - 2;
  PIR_REQUIRE(1 <= axes && axes <= 3, "the input must have rank 3, 4 or 5, but is ", image);
  Target target{ToShape(std::span(sizes).last(axes)), Vars(axes)};
  if (!size_tensor.empty()) {
    target.shape.clear();
    for (const Var& size : size_tensor) target.shape.push_back(Elements(nd::Reshape(size, {}))[0]);
  } else {
    for (int i = 0; i < axes; ++i) {
      if (scale_tensor) {
        const Var all = nd::Reshape(scale_tensor, {scale_tensor.numel()});
        const Var one = nd::Slice(all, 0, all.numel() == 1 ? 0 : i, 1);
        target.scales[i] = nd::Cast(nd::Reshape(one, {}), kCoordinate);
      } else if (std::ssize(scale) >= axes) {
        // Files from before Paddle 3.3 hold floats, and mean sizes to be worked out in them.
        const bool is_single = static_cast<float>(scale[i]) == scale[i];
        target.scales[i] = nd::Constant(scale[i], is_single ? kCoordinate : DataType::kFloat64);
      }
      if (target.scales[i] && !out_size)
        target.shape[i] = ScaledExtent(extents[i], target.scales[i]);
    }
    if (out_size) target.shape = Elements(out_size);
  }
  PIR_REQUIRE(std::ssize(target.shape) == axes, "the size ", target.shape, " does not suit ",
              image);
  for (const Dim& extent : target.shape) {
    RequireAtLeast(extent, 1, "the size ", target.shape, " must be positive");
  }
  return target;
}

// The factor by which nearest sampling repeats every pixel, or 0 if it does something else.
int64_t RepeatFactor(const Dim& from, const Dim& to, const Var& scale) {
  constexpr int64_t kLargest = 64;
  if (scale && !scale.is_constant()) return 0;
  for (int64_t factor = 1; factor <= kLargest; ++factor) {
    if (from * factor != to) continue;
    const auto whole = static_cast<double>(factor);
    if (scale && scale.tensor().At(0).ToDouble() != whole) return 0;
    // A step that was rounded down too far makes some runs start a pixel late.
    return static_cast<float>(1 / whole) * whole >= 1 - 0x1p-25 ? factor : 0;
  }
  return 0;
}

// The distance between samples. `change` is 0 if no axis changes its extent.
Var Step(const Dim& from, const Dim& to, const Var& scale, const Dim& change, bool align_corners) {
  const auto real = [](const Dim& dim) { return nd::FromDim(dim, kCoordinate); };
  Var step;
  if (align_corners) {
    step = real(IfNegative(to - 2, 0, from - 1)) / real(Max(to - 1, 1));
  } else if (!scale) {
    step = real(from) / real(to);
  } else {
    step = nd::Cast(1 / scale, kCoordinate);
    if (change.bounds().min <= 0) step = nd::Where(real(change) > 0, step, 1);
  }
  return step;
}

// The weight of a pixel at a distance, in Keys' cubic convolution.
Var CubicWeight(const Var& distance, bool is_near, double a = -0.75) {
  const Var& d = distance;
  return is_near ? ((a + 2) * d - (a + 3)) * d * d + 1 : ((a * d - 5 * a) * d + 8 * a) * d - 4 * a;
}

Var ResizeAxis(const Var& image, int axis, const Dim& to, const Var& step, const Sampling& how) {
  const Var last = nd::FromDim(image.dim(axis) - 1, DataType::kInt32);
  const auto pixels = [&](const Var& place) {
    return nd::Take(image, nd::Clamp(nd::Cast(place, DataType::kInt32), 0, last), axis);
  };
  const auto weigh = [&](const Var& place, const Var& weight) {
    return pixels(place) * nd::AlongAxis(nd::Cast(weight, image.dtype()), axis, image.rank());
  };
  const Var counts = nd::Iota(to, kCoordinate);
  // With two spatial axes, and only then, Paddle takes the step of a lone sample to be 0.
  const Var stride = image.rank() == 4 ? step * nd::FromDim(Min(to - 1, 1), kCoordinate) : step;
  Var place = how.half_pixel ? stride * (counts + 0.5) - 0.5 : stride * counts;
  if (how.method == Method::kNearest) return pixels(how.align_corners ? place + 0.5 : place);
  if (how.method == Method::kLinear) place = nd::Maximum(place, 0);
  const Var low = nd::Floor(place);
  const Var t = place - low;
  if (how.method == Method::kLinear) return weigh(low, 1 - t) + weigh(low + 1, t);
  return weigh(low - 1, CubicWeight(t + 1, false)) + weigh(low, CubicWeight(t, true)) +
         weigh(low + 1, CubicWeight(1 - t, true)) + weigh(low + 2, CubicWeight(2 - t, false));
}

// The filter is stretched to the step, so that in shrinking every pixel counts.
Var FilterAxis(const Var& image, int axis, const Dim& to, const Var& step, const Sampling& how) {
  const Dim& from = image.dim(axis);
  const int radius = how.method == Method::kCubic ? 2 : 1;
  const Dim taps = Min(2 * radius * (CeilDiv(from, Max(to - 1, 1)) + 1), from);
  const Var stretch = nd::Maximum(step, 1);
  const Var centres = step * (nd::Iota(to, kCoordinate, 0, 2) + 0.5);
  const Var first = nd::Clamp(nd::Floor(centres - radius * stretch + 0.5), 0,
                              nd::FromDim(from - taps, kCoordinate));
  const Var places = first + nd::Iota(taps, kCoordinate);
  const Var d = nd::Minimum(nd::Abs(places + 0.5 - centres) / stretch, radius);
  const Var weights =
      radius == 1 ? 1 - d
                  : nd::Where(d < 1, CubicWeight(d, true, -0.5), CubicWeight(d, false, -0.5));
  Shape shape(image.rank() + 1, 1);
  shape[axis] = to;
  shape[axis + 1] = taps;
  const Var shares = nd::Cast(nd::Reshape(weights / nd::Sum(weights, {1}), shape), image.dtype());
  return nd::Sum(nd::Take(image, nd::Cast(places, DataType::kInt32), axis) * shares, {axis + 1},
                 false);
}

Var Resize(const Var& image, const Target& target, const Sampling& how) {
  const Shape extents = nd::SpatialShape(image);
  if (extents == target.shape) return image;
  Dim change = 0;
  for (size_t i = 0; i < extents.size(); ++i) {
    change += Max(target.shape[i] - extents[i], extents[i] - target.shape[i]);
  }
  const bool is_nearest = how.method == Method::kNearest;
  Var out = is_nearest ? image : nd::Cast(image, PromoteTypes(image.dtype(), DataType::kFloat32));
  for (int i = 0; i < std::ssize(extents); ++i) {
    const Dim& from = extents[i];
    const Dim& to = target.shape[i];
    const Var& scale = target.scales[i];
    const int64_t factor = RepeatFactor(from, to, scale);
    if (factor == 1 || (factor > 1 && is_nearest && !how.align_corners)) {
      out = nd::Repeat(out, i + 1, factor);
    } else if (from == 1) {
      Shape shape = out.shape();
      shape[i + 1] = to;
      out = nd::BroadcastTo(out, shape);
    } else {
      const Var step = Step(from, to, scale, change, how.align_corners);
      out = (how.antialias ? FilterAxis : ResizeAxis)(out, i + 1, to, step, how);
    }
  }
  return nd::Cast(out, image.dtype());
}

}  // namespace

Var NearestInterp(const Var& x, const Var& out_size, const Vars& size_tensor,
                  const Var& scale_tensor, const std::string& data_format, int64_t out_d,
                  int64_t out_h, int64_t out_w, const Floats& scale,
                  const std::string& interp_method, bool align_corners, int64_t align_mode) {
  const Var image = nd::ToChannelsLast(x, data_format);
  const Target target =
      ResolveTarget(image, out_size, size_tensor, scale_tensor, scale, {out_d, out_h, out_w});
  const Sampling how = ParseSampling(interp_method, align_corners, align_mode);
  return nd::FromChannelsLast(Resize(image, target, how), data_format);
}

Var InterpAntialias(const Var& x, const Var& out_size, const Vars& size_tensor,
                    const Var& scale_tensor, const std::string& data_format, int64_t out_d,
                    int64_t out_h, int64_t out_w, const Floats& scale,
                    const std::string& interp_method, bool align_corners, int64_t align_mode) {
  const Var image = nd::ToChannelsLast(x, data_format);
  const Target target =
      ResolveTarget(image, out_size, size_tensor, scale_tensor, scale, {out_d, out_h, out_w});
  Sampling how = ParseSampling(interp_method, align_corners, align_mode);
  PIR_REQUIRE(how.method != Method::kNearest, "nearest sampling cannot be antialiased");
  how.antialias = true;
  return nd::FromChannelsLast(Resize(image, target, how), data_format);
}

Var LegacyNearestInterp(const Var& x, const Var& out_size, const Vars& size_tensor,
                        const Var& scale_tensor, const std::string& data_format, int64_t out_d,
                        int64_t out_h, int64_t out_w, double scale,
                        const std::string& interp_method, bool align_corners, int64_t align_mode) {
  const Var image = nd::ToChannelsLast(x, data_format);
  Target target = ResolveTarget(image, out_size, size_tensor, scale_tensor,
                                Floats(scale > 0 ? 3 : 0, scale), {out_d, out_h, out_w});
  target.scales = Vars(target.scales.size());
  const Sampling how = ParseSampling(interp_method, align_corners, align_mode);
  return nd::FromChannelsLast(Resize(image, target, how), data_format);
}

}  // namespace pir::pd
