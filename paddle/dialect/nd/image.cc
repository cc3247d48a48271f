#include "paddle/dialect/nd/image.h"

#include <algorithm>

#include "paddle/dialect/prim/prim.h"

namespace pir::nd {
namespace {

// Each tap along a third axis is an op of its own.
constexpr int64_t kMaxDepthTaps = 4096;

Ints Strides(const Window& window) { return {window[0].stride, window[1].stride}; }

Shape Pads(const Window& window) {
  return {window[0].before, window[1].before, window[0].after, window[1].after};
}

// Applies `op` with the first spatial axis as part of the batch.
template <typename Op>
Var ForEachPlane(const Var& image, const Op& op) {
  Shape shape(image.shape().begin() + 1, image.shape().end());
  shape[0] *= image.dim(0);
  const Var planes = op(Reshape(image, shape));
  shape = planes.shape();
  shape[0] = image.dim(1);
  shape.insert(shape.begin(), image.dim(0));
  return Reshape(planes, shape);
}

}  // namespace

int ChannelAxis(const Var& x, std::string_view data_format) {
  PIR_REQUIRE(x.rank() >= 2, x, " has no channel axis");
  if (data_format.starts_with("NC") || data_format == "AnyLayout") return 1;
  PIR_REQUIRE(data_format.starts_with('N') && data_format.ends_with('C'), "unknown data format '",
              data_format, "'");
  return x.rank() - 1;
}

Shape SpatialShape(const Var& image) {
  PIR_REQUIRE(image.rank() >= 2, image, " is not an image");
  return {image.shape().begin() + 1, image.shape().end() - 1};
}

void RequireSizes(const Ints& values, size_t count, int64_t least, std::string_view name) {
  const auto fits = [&](int64_t value) { return least <= value && value <= Symbol::kMaxExtent; };
  PIR_REQUIRE(values.size() == count && std::ranges::all_of(values, fits), name, " must be ", count,
              " numbers from ", least, " to ", Symbol::kMaxExtent, ", not ", values);
}

Dim Slide::Places(const Dim& extent) const {
  const Dim padded = extent + before + after;
  RequireAtLeast(padded, reach(), "a window of ", reach(), " does not fit in a padded extent of ",
                 padded);
  return FloorDiv(padded - reach(), stride) + 1;
}

Window MakeWindow(const Var& image, const Ints& sizes, const Ints& strides, const Ints& dilations,
                  const Ints& paddings, std::string_view padding_algorithm) {
  const Shape extents = SpatialShape(image);
  const size_t axes = extents.size();
  RequireSizes(sizes, axes, 1, "the window's size");
  RequireSizes(strides, axes, 1, "strides");
  RequireSizes(dilations, axes, 1, "dilations");
  Window window;
  for (size_t i = 0; i < axes; ++i) {
    Slide slide{sizes[i], strides[i], dilations[i], 0, 0};
    if (padding_algorithm == "SAME") {
      const Dim last = (CeilDiv(extents[i], strides[i]) - 1) * strides[i];
      const Dim total = Max(last + sizes[i] - extents[i], 0);
      slide.dilation = 1;  // As in Paddle.
      slide.before = FloorDiv(total, 2);
      slide.after = total - slide.before;
    } else if (padding_algorithm != "VALID") {
      PIR_REQUIRE(padding_algorithm == "EXPLICIT", "unknown padding_algorithm '", padding_algorithm,
                  "'");
      const bool in_pairs = paddings.size() == 2 * axes;
      RequireSizes(paddings, in_pairs ? 2 * axes : axes, 0, "paddings");
      slide.before = paddings[in_pairs ? 2 * i : i];
      slide.after = paddings[in_pairs ? 2 * i + 1 : i];
    }
    window.push_back(slide);
  }
  return window;
}

Var Conv(const Var& image, const Var& filter, const Window& window, int64_t groups) {
  if (window.size() == 2) {
    return prim::Conv(image, filter, Strides(window), {window[0].dilation, window[1].dilation},
                      Pads(window), groups);
  }
  const Slide& depth = window[0];
  PIR_REQUIRE(depth.size <= kMaxDepthTaps, "a filter's depth is limited to ", kMaxDepthTaps);
  const Window rest(window.begin() + 1, window.end());
  const Var padded = Pad(image, 1, depth.before, depth.after);
  Var sum;
  for (int64_t tap = 0; tap < depth.size; ++tap) {
    const Var met =
        Slice(padded, 1, tap * depth.dilation, depth.Places(image.dim(1)), depth.stride);
    const Var term = ForEachPlane(met, [&](const Var& planes) {
      return Conv(planes, Squeeze(Slice(filter, 0, tap, 1), 0), rest, groups);
    });
    sum = sum ? sum + term : term;
  }
  return sum;
}

Var Pool(const Var& image, ScalarOp fn, const Window& window) {
  if (window.size() == 2) {
    return prim::Pool(image, fn, {window[0].size, window[1].size}, Strides(window), Pads(window));
  }
  const Window rest(window.begin() + 1, window.end());
  const Var pooled = ForEachPlane(image, [&](const Var& planes) { return Pool(planes, fn, rest); });
  // Each plane is now one row of an image, whose columns are pooled.
  Shape shape = pooled.shape();
  const Dim plane = Product(std::span(shape).subspan(2, rest.size()));
  const Var rows = Pool(Reshape(pooled, {shape[0], shape[1], plane, shape.back()}), fn,
                        {window[0], {1, 1, 1, 0, 0}});
  shape[1] = rows.dim(1);
  return Reshape(rows, shape);
}

}  // namespace pir::nd
