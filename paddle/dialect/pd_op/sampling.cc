// Samples are gathers of whole channel vectors from an image whose pixels lie along one axis.
#include "paddle/dialect/pd_op/sampling.h"

#include "paddle/dialect/nd/image.h"
#include "paddle/dialect/prim/prim.h"

namespace pir::pd {
namespace {

// One of the pixels that make up a sample.
struct Tap {
  Var index;
  Var weight;
};

// A pixel outside the image gets the weight 0, and an index that is safe to read.
Tap TapAt(const Var& place, const Var& weight, const Dim& extent) {
  const Var inside = (place >= 0) & (place < nd::FromDim(extent, place.dtype()));
  const Var last = nd::FromDim(extent - 1, DataType::kInt32);
  return {nd::Clamp(nd::Cast(place, DataType::kInt32), 0, last), nd::Where(inside, weight, 0)};
}

std::vector<Tap> AxisTaps(const Var& place, const Dim& extent, bool nearest) {
  if (nearest) return {TapAt(nd::Round(place), nd::Constant(1, place.dtype()), extent)};
  const Var low = nd::Floor(place);
  const Var fraction = place - low;
  return {TapAt(low, 1 - fraction, extent), TapAt(low + 1, fraction, extent)};
}

// `axis` of `pixels` is an image of these extents, and `places` has a coordinate for each of them.
// Each sample is multiplied by `gain`, if there is one.
Var Sample(const Var& pixels, int axis, const Shape& extents, const Vars& places, bool nearest,
           const Var& gain = {}) {
  RequireAtLeast(INT32_MAX, Product(extents), "an image of ", extents, " is too large to sample");
  std::vector<Tap> taps = AxisTaps(places[0], extents[0], nearest);
  for (Tap& tap : taps) tap.weight = gain ? tap.weight * gain : tap.weight;
  for (size_t i = 1; i < extents.size(); ++i) {
    const Var stride = nd::FromDim(extents[i], DataType::kInt32);
    std::vector<Tap> corners;
    for (const Tap& inner : AxisTaps(places[i], extents[i], nearest)) {
      for (const Tap& outer : taps) {
        corners.push_back({outer.index * stride + inner.index, outer.weight * inner.weight});
      }
    }
    taps = std::move(corners);
  }
  Var sum;
  for (const Tap& tap : taps) {
    const Var term = prim::Gather(pixels, tap.index, axis) * tap.weight;
    sum = sum ? sum + term : term;
  }
  return sum;
}

// From [-1, 1] to pixels.
Var GridPlace(const Var& coordinate, const Dim& extent, const std::string& padding_mode,
              bool align_corners) {
  const auto real = [&](const Dim& dim) { return nd::FromDim(dim, coordinate.dtype()); };
  const Dim span = align_corners ? extent - 1 : extent;
  Var place = (coordinate + 1) * (real(span) * 0.5);
  if (padding_mode == "reflection") {
    const Var period = real(2 * Max(span, 1));
    const Var distance = nd::Abs(place);
    const Var phase = distance - nd::Floor(distance / period) * period;
    place = nd::Minimum(phase, period - phase);
  }
  if (!align_corners) place = place - 0.5;
  return padding_mode == "zeros" ? place : nd::Clamp(place, 0, real(extent - 1));
}

}  // namespace

Var GridSample(const Var& x, const Var& grid, const std::string& mode,
               const std::string& padding_mode, bool align_corners) {
  PIR_REQUIRE(mode == "bilinear" || mode == "nearest", "unknown mode '", mode, "'");
  PIR_REQUIRE(padding_mode == "zeros" || padding_mode == "border" || padding_mode == "reflection",
              "unknown padding_mode '", padding_mode, "'");
  PIR_REQUIRE(x.rank() == 4 || x.rank() == 5, "the input must have rank 4 or 5, but is ", x);
  const int axes = x.rank() - 2;
  RequireRank(grid, x.rank(), "the grid");
  RequireEqual(grid.dim(-1), axes, "the grid ", grid, " must end in ", axes, " coordinates");
  RequireEqual(grid.dim(0), x.dim(0), x, " and the grid ", grid, " differ in batch size");

  const Var image = nd::ToChannelsLast(nd::Widen(x), "NCHW");
  const Shape extents = nd::SpatialShape(image);
  Vars places;
  for (int i = 0; i < axes; ++i) {
    const Var coordinate = nd::Cast(nd::Slice(grid, -1, axes - 1 - i, 1), image.dtype());
    places.push_back(GridPlace(coordinate, extents[i], padding_mode, align_corners));
  }
  Shape flat = image.shape();
  std::fill(flat.begin() + 1, flat.begin() + axes, 1);
  flat[axes] = Product(extents);
  const Var out = Sample(nd::Reshape(image, flat), axes, extents, places, mode == "nearest");
  return nd::Cast(nd::FromChannelsLast(out, "NCHW"), x.dtype());
}

Var AffineGrid(const Var& input, const Shape& output_shape, bool align_corners) {
  PIR_REQUIRE(output_shape.size() == 4 || output_shape.size() == 5,
              "output_shape must be 4 or 5 numbers, not ", output_shape);
  const int rank = static_cast<int>(output_shape.size());
  const int axes = rank - 2;
  RequireRank(input, 3, "theta");
  RequireEqual(input.dim(1), axes, input, " does not suit a grid of ", output_shape);
  RequireEqual(input.dim(2), axes + 1, input, " does not suit a grid of ", output_shape);
  const Var theta = nd::Widen(input);
  const auto column = [&](int index) {
    Shape shape(rank, 1);
    shape.front() = theta.dim(0);
    shape.back() = axes;
    return nd::Reshape(nd::Slice(theta, 2, index, 1), shape);
  };
  Var grid = column(axes);
  for (int i = 0; i < axes; ++i) {
    const Dim& extent = output_shape[2 + i];
    const Var doubled = 2 * nd::Iota(extent, theta.dtype(), 1 + i, rank);
    const Var steps = align_corners ? doubled / nd::FromDim(Max(extent - 1, 1), theta.dtype())
                                    : (doubled + 1) / nd::FromDim(extent, theta.dtype());
    grid = grid + (steps - 1) * column(axes - 1 - i);
  }
  return nd::Cast(grid, input.dtype());
}

Var DeformableConv(const Var& x, const Var& offset, const Var& filter, const Var& mask,
                   const Ints& strides, const Ints& paddings, const Ints& dilations,
                   int64_t deformable_groups, int64_t groups) {
  RequireRank(x, 4, "the input");
  RequireRank(filter, 4, "the filter");
  const Var image = nd::ToChannelsLast(nd::Widen(x), "NCHW");
  const Dim& batch = image.dim(0);
  const Dim& channels = image.dim(3);
  for (const int64_t count : {groups, deformable_groups}) {
    PIR_REQUIRE(count > 0, "a number of groups must be positive, not ", count);
    RequireEqual(Mod(channels, count), 0, channels, " channels do not divide into ", count,
                 " groups");
  }
  RequireEqual(channels, filter.dim(1) * groups, "the input has ", channels,
               " channels, but the filter expects ", filter.dim(1) * groups);
  const Ints sizes = ToInts(std::span(filter.shape()).subspan(2));
  const nd::Window window = nd::MakeWindow(image, sizes, strides, dilations, paddings);
  const int64_t taps = sizes[0] * sizes[1];
  const Dim height = window[0].Places(image.dim(1));
  const Dim width = window[1].Places(image.dim(2));

  // The axes from here on are [batch, height, width, tap, deformable group, channel].
  const auto by_tap = [&](const Var& field, int64_t values, std::string_view name) {
    const Shape expected = {batch, deformable_groups * Dim(taps) * values, height, width};
    RequireRank(field, 4, name);
    for (int i = 0; i < 4; ++i) {
      RequireEqual(field.dim(i), expected[i], name, " must be ", expected, ", not ", field);
    }
    const Var last = nd::ToChannelsLast(nd::Cast(field, image.dtype()), "NCHW");
    return nd::SwapAxes(nd::Reshape(last, {batch, height, width, deformable_groups, taps, values}),
                        3, 4);
  };
  const Var shifts = by_tap(offset, 2, "the offset");
  Vars places;
  for (int i = 0; i < 2; ++i) {
    const nd::Slide& slide = window[i];
    const Var within = nd::BroadcastTo(nd::Iota(slide.size, image.dtype(), i, 2), ToShape(sizes));
    const Var tap = nd::AlongAxis(within * slide.dilation - slide.before.value(), 3, 6);
    const Var origin = nd::Iota(i == 0 ? height : width, image.dtype(), 1 + i, 6) * slide.stride;
    places.push_back(origin + tap + nd::Slice(shifts, -1, i, 1));
  }
  const Shape extents = nd::SpatialShape(image);
  const Var pixels = nd::Reshape(image, {batch, 1, 1, Product(extents), deformable_groups,
                                         FloorDiv(channels, deformable_groups)});
  const Var samples =
      Sample(pixels, 3, extents, places, false, mask ? by_tap(mask, 1, "the mask") : Var());

  // What is left is a pointwise convolution over the channels (group, tap, channel).
  const Var columns =
      groups == 1
          ? samples
          : nd::SwapAxes(nd::Reshape(samples, {batch, height, width, taps, groups, filter.dim(1)}),
                         3, 4);
  const Var weights = nd::Reshape(nd::Transpose(nd::Widen(filter), {2, 3, 1, 0}),
                                  {1, 1, taps * filter.dim(1), filter.dim(0)});
  const Var out = prim::Conv(nd::Reshape(columns, {batch, height, width, taps * channels}), weights,
                             {1, 1}, {1, 1}, {0, 0, 0, 0}, groups);
  return nd::Cast(nd::FromChannelsLast(out, "NCHW"), x.dtype());
}

}  // namespace pir::pd
