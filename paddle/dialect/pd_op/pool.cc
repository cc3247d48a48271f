// These functions serve two and three spatial axes.
#include "paddle/dialect/pd_op/pool.h"

#include <algorithm>

#include "paddle/dialect/nd/image.h"
#include "paddle/dialect/prim/scattering.h"

namespace pir::pd {
namespace {

constexpr DataType kIndex = DataType::kInt64;

Var Index(const Dim& value) { return nd::FromDim(value, kIndex); }

// The windows along one axis: where each starts and ends, and a bound on their lengths.
struct Ranges {
  Var starts;
  Var ends;
  Dim longest;

  // [windows, longest]. It runs past the ends of shorter windows.
  Var Positions() const { return nd::Unsqueeze(starts, 1) + nd::Iota(longest, kIndex); }
  // The same, with a window's last position in place of those past it.
  Var Members() const {
    return nd::Maximum(nd::Minimum(Positions(), nd::Unsqueeze(ends, 1) - 1), 0);
  }
};

Ranges AdaptiveRanges(const Dim& extent, const Dim& count) {
  RequireAtLeast(count, 1, "the output's extent must be positive, not ", count);
  const Var scaled = nd::Iota(count, kIndex) * Index(extent);
  return {scaled / Index(count), (scaled + Index(extent + count - 1)) / Index(count),
          Min(CeilDiv(extent, count) + 1, extent)};
}

// Windows are cut to [low, high).
Ranges SlidingRanges(const Dim& extent, const nd::Slide& slide, const Dim& low, const Dim& high) {
  const Var starts = nd::Iota(slide.Places(extent), kIndex) * slide.stride - Index(slide.before);
  return {nd::Maximum(starts, Index(low)), nd::Minimum(starts + slide.size, Index(high)),
          Min(slide.size, high - low)};
}

nd::Window PoolWindow(const Var& image, const Shape& sizes, const Ints& strides,
                      const Ints& paddings, const std::string& padding_algorithm, bool ceil_mode) {
  nd::Window window = nd::MakeWindow(image, ToInts(sizes), strides, Ints(sizes.size(), 1), paddings,
                                     padding_algorithm);
  for (int i = 0; i < std::ssize(window); ++i) {
    nd::Slide& slide = window[i];
    if (ceil_mode) slide.after += slide.stride - 1;
    // Paddle's division truncates, so a first window may overhang by less than a stride.
    const Dim overhang = slide.size - image.dim(i + 1) - slide.before - slide.after;
    if (slide.stride == 1 || overhang.bounds().min >= slide.stride) continue;
    if (!overhang.is_constant())
      RequireAtLeast(slide.stride - 1, overhang, "the image is too small");
    // Spelt so that the image's extent cancels from the padded one, which then names it only once.
    const Dim padded = slide.size - overhang;
    slide.after += Max(padded, slide.size) - padded;
  }
  return window;
}

// Paddle counts padding, where it does, as if both sides had as much as the first.
Var WindowCounts(const Var& image, const nd::Window& window, bool exclusive) {
  Var counts = nd::Constant(1, image.dtype());
  for (int i = 0; i < std::ssize(window); ++i) {
    const nd::Slide& slide = window[i];
    const Dim& extent = image.dim(i + 1);
    const Dim margin = exclusive ? 0 : slide.before;
    const Dim last_end = (slide.Places(extent) - 1) * slide.stride + slide.size - slide.before;
    const bool all_whole =
        slide.before == margin && ((slide.after - margin).bounds().max <= 0 ||
                                   (last_end - extent - margin).bounds().max <= 0);
    if (all_whole) {
      counts = counts * slide.size;
      continue;
    }
    const Ranges ranges = SlidingRanges(extent, slide, -margin, extent + margin);
    const Var lengths = nd::Cast(ranges.ends - ranges.starts, image.dtype());
    counts = counts * nd::AlongAxis(lengths, i + 1, image.rank());
  }
  return counts;
}

Var SlidingPool(const Var& image, ScalarOp fn, const nd::Window& window, bool exclusive) {
  const Var folded = nd::Pool(image, fn, window);
  return fn == ScalarOp::kMax ? folded : folded * (1 / WindowCounts(image, window, exclusive));
}

Var GlobalPool(const Var& image, ScalarOp fn) {
  const Var folded = nd::Reduce(fn, image, nd::AxisRange(1, image.rank() - 1));
  if (fn == ScalarOp::kMax) return folded;
  return folded * (1 / nd::FromDim(Product(nd::SpatialShape(image)), image.dtype()));
}

Var AdaptiveAlong(const Var& image, ScalarOp fn, int axis, const Dim& count) {
  if (image.dim(axis) == count) return image;
  const Ranges ranges = AdaptiveRanges(image.dim(axis), count);
  const Var members = nd::Take(image, ranges.Members(), axis);
  if (fn == ScalarOp::kMax) return nd::Reduce(fn, members, {axis + 1}, false);
  Shape shape(members.rank(), 1);
  shape[axis] = count;
  shape[axis + 1] = ranges.longest;
  const Var inside = nd::Reshape(ranges.Positions() < nd::Unsqueeze(ranges.ends, 1), shape);
  const Var lengths = nd::Cast(ranges.ends - ranges.starts, image.dtype());
  return nd::Sum(nd::Where(inside, members, 0), {axis + 1}, false) *
         nd::AlongAxis(1 / lengths, axis, image.rank());
}

Var AdaptivePool(Var image, ScalarOp fn, const Shape& counts) {
  const Shape extents = nd::SpatialShape(image);
  if (counts == Shape(extents.size(), 1)) return GlobalPool(image, fn);
  nd::Window window;
  for (size_t i = 0; i < extents.size() && IsStatic(extents) && IsStatic(counts); ++i) {
    if (counts[i].value() <= 0 || extents[i] == 0 || Mod(extents[i], counts[i]) != 0) break;
    const int64_t size = FloorDiv(extents[i], counts[i]).value();
    window.push_back({size, size, 1, 0, 0});
  }
  if (window.size() == extents.size()) return SlidingPool(image, fn, window, true);
  for (int i = 0; i < std::ssize(counts); ++i) image = AdaptiveAlong(image, fn, i + 1, counts[i]);
  return image;
}

// Paddle's pool2d and pool3d never adapt a maximum: `counts` is the size of the result and of the
// window too. Its adaptive layers export max_pool2d_with_index, which does.
Var UnadaptedMaxPool(const Var& image, const Shape& counts, const Ints& strides) {
  nd::Window window = PoolWindow(image, counts, strides, {}, "VALID", false);
  for (int i = 0; i < std::ssize(window); ++i) {
    window[i].after = Max((counts[i] - 1) * strides[i] + counts[i] - image.dim(i + 1), 0);
  }
  Var out = nd::Pool(image, ScalarOp::kMax, window);
  for (int i = 0; i < std::ssize(window); ++i) out = nd::Slice(out, i + 1, 0, counts[i]);
  return out;
}

Var PoolInput(const Var& x, const Shape& kernel_size, const std::string& data_format) {
  PIR_REQUIRE(kernel_size.size() == 2 || kernel_size.size() == 3,
              "kernel_size must be 2 or 3 numbers, not ", kernel_size);
  RequireRank(x, static_cast<int>(kernel_size.size()) + 2, "the input");
  return nd::ToChannelsLast(nd::Widen(x), data_format);
}

// The position in its plane of each window's first maximum, or -1 for an empty window.
Var FirstMaxima(Var values, const std::vector<Ranges>& ranges) {
  Shape plane = values.shape();
  plane.front() = plane.back() = 1;
  Var positions = nd::Reshape(nd::Iota(Product(plane), DataType::kInt32), plane);
  Var filled = nd::Constant(true, DataType::kBool);
  for (int axis = values.rank() - 2; axis >= 1; --axis) {
    const Ranges& along = ranges[axis - 1];
    const Var members = along.Members();
    const Var candidates = nd::Take(values, members, axis);
    const Var best = nd::Reduce(ScalarOp::kMax, candidates, {axis + 1});
    const Var hits = nd::Where(candidates < best, INT32_MAX, nd::Take(positions, members, axis));
    positions = nd::Reduce(ScalarOp::kMin, hits, {axis + 1}, false);
    values = nd::Squeeze(best, axis + 1);
    filled = filled & nd::AlongAxis(along.starts < along.ends, axis, values.rank());
  }
  return nd::Where(filled, positions, -1);
}

}  // namespace

Var Pool2d(const Var& x, const Shape& kernel_size, const Ints& strides, const Ints& paddings,
           bool ceil_mode, bool exclusive, const std::string& data_format,
           const std::string& pooling_type, bool global_pooling, bool adaptive,
           const std::string& padding_algorithm) {
  PIR_REQUIRE(pooling_type == "max" || pooling_type == "avg", "unknown pooling_type '",
              pooling_type, "'");
  const ScalarOp fn = pooling_type == "max" ? ScalarOp::kMax : ScalarOp::kAdd;
  Var image = PoolInput(x, kernel_size, data_format);
  if (adaptive) {
    // Paddle takes `global_pooling` to mean that `kernel_size` is the image's size, even here.
    const Shape counts = global_pooling ? nd::SpatialShape(image) : kernel_size;
    image = fn == ScalarOp::kMax ? UnadaptedMaxPool(image, counts, strides)
                                 : AdaptivePool(image, fn, counts);
  } else if (global_pooling) {
    image = GlobalPool(image, fn);
  } else {
    const nd::Window window =
        PoolWindow(image, kernel_size, strides, paddings, padding_algorithm, ceil_mode);
    image = SlidingPool(image, fn, window, exclusive);
  }
  return nd::Cast(nd::FromChannelsLast(image, data_format), x.dtype());
}

Var LpPool2d(const Var& x, const Shape& kernel_size, const Ints& strides, const Ints& paddings,
             bool ceil_mode, const std::string& data_format, const std::string& padding_algorithm,
             double norm_type) {
  PIR_REQUIRE(norm_type != 0, "norm_type must not be 0");
  const Var image = PoolInput(x, kernel_size, data_format);
  const Var sums =
      nd::Pool(nd::Pow(image, norm_type), ScalarOp::kAdd,
               PoolWindow(image, kernel_size, strides, paddings, padding_algorithm, ceil_mode));
  return nd::Cast(nd::FromChannelsLast(nd::Pow(sums, 1 / norm_type), data_format), x.dtype());
}

std::tuple<Var, Var> MaxPool2dWithIndex(const Var& x, const Shape& kernel_size, const Ints& strides,
                                        const Ints& paddings, bool global_pooling, bool adaptive,
                                        bool ceil_mode) {
  const Var image = PoolInput(x, kernel_size, "NCHW");
  const Shape extents = nd::SpatialShape(image);
  Var out;
  std::vector<Ranges> ranges;
  if (adaptive || global_pooling) {
    const Shape counts = !global_pooling ? kernel_size
                         : adaptive      ? extents
                                         : Shape(extents.size(), 1);
    out = AdaptivePool(image, ScalarOp::kMax, counts);
    std::ranges::transform(extents, counts, std::back_inserter(ranges), AdaptiveRanges);
  } else {
    const nd::Window window =
        PoolWindow(image, kernel_size, strides, paddings, "EXPLICIT", ceil_mode);
    out = nd::Pool(image, ScalarOp::kMax, window);
    for (size_t i = 0; i < window.size(); ++i) {
      ranges.push_back(SlidingRanges(extents[i], window[i], 0, extents[i]));
    }
  }
  return {nd::Cast(nd::FromChannelsLast(out, "NCHW"), x.dtype()),
          nd::FromChannelsLast(FirstMaxima(image, ranges), "NCHW")};
}

Var Unpool(const Var& x, const Var& indices, const Ints& ksize, const Ints& strides,
           const Ints& padding, const Shape& output_size) {
  const Var image = nd::ToChannelsLast(x, "NCHW");
  const nd::Window window = nd::MakeWindow(image, ksize, strides, Ints(ksize.size(), 1), padding);
  PIR_REQUIRE(output_size.empty() || output_size.size() == window.size(), "output_size must be ",
              window.size(), " numbers, not ", output_size);
  Shape shape = x.shape();
  for (size_t i = 0; i < window.size(); ++i) {
    const nd::Slide& slide = window[i];
    const Dim least = (shape[i + 2] - 1) * slide.stride + slide.size - slide.before - slide.after;
    shape[i + 2] =
        output_size.empty() ? least : IfNegative(output_size[i] - 1, least, output_size[i]);
  }
  const auto planes = [](const Shape& all) {
    return Shape{all[0], all[1], Product(std::span(all).subspan(2))};
  };
  const Var scattered =
      prim::Scatter(nd::Full(planes(shape), 0, x.dtype()), nd::Reshape(indices, planes(x.shape())),
                    nd::Reshape(x, planes(x.shape())), 2, ScalarOp::kSelect);
  return nd::Reshape(scattered, shape);
}

}  // namespace pir::pd
