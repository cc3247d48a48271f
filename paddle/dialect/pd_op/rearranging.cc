#include "paddle/dialect/pd_op/rearranging.h"

#include "paddle/dialect/nd/image.h"
#include "paddle/dialect/nd/indexing.h"

namespace pir::pd {
namespace {

int ChannelAxis(const Var& x, int rank, const std::string& data_format) {
  RequireRank(x, rank, "x");
  return nd::ChannelAxis(x, data_format);
}

Dim DivideAxis(const Var& x, int axis, const Dim& parts) {
  RequireAtLeast(parts, 1, "axis ", axis, " of ", x, " cannot be divided by ", parts);
  RequireEqual(Mod(x.dim(axis), parts), 0, "axis ", axis, " of ", x, " is no multiple of ", parts);
  return FloorDiv(x.dim(axis), parts);
}

// Negative amounts cut.
Var PadWithValue(const Var& x, int axis, const Dim& before, const Dim& after,
                 const nd::Operand& value) {
  const Dim head = before.bounds().max < 0 ? -before : 0;
  const Dim tail = after.bounds().max < 0 ? -after : 0;
  const Var kept = nd::Slice(x, axis, head, x.dim(axis) - head - tail);
  return nd::Pad(kept, axis, before + head, after + tail, value);
}

Var PadAxis(const Var& x, int axis, const Dim& before, const Dim& after, const std::string& mode,
            double value) {
  if (mode == "constant") return PadWithValue(x, axis, before, after, value);
  PIR_REQUIRE(mode == "reflect" || mode == "replicate" || mode == "edge" || mode == "circular",
              "mode must be constant, reflect, replicate or circular, not ", mode);
  if (before == 0 && after == 0) return x;
  const Dim& extent = x.dim(axis);
  RequireAtLeast(extent, 1, "the empty axis ", axis, " of ", x, " has nothing to pad with");
  if (mode == "circular") {
    const DataType type = DataType::kInt64;
    const Var positions = nd::Iota(before + extent + after, type) - nd::FromDim(before, type);
    return nd::Take(x, nd::Map(ScalarOp::kRem, {positions, nd::FromDim(extent, type)}), axis);
  }
  const auto border = [&](const Dim& size, const Dim& edge, const Dim& mirror) {
    if (mode == "reflect") {
      RequireAtLeast(extent - 1, size, "axis ", axis, " of ", x, " is too short to reflect ", size);
      return nd::Slice(x, axis, mirror, size, -1);
    }
    Shape shape = x.shape();
    shape[axis] = size;
    return nd::BroadcastTo(nd::Slice(x, axis, edge, 1), shape);
  };
  const auto cut = [](const Dim& amount) { return amount.bounds().max < 0 ? amount : 0; };
  Vars parts = {PadWithValue(x, axis, cut(before), cut(after), 0)};
  if (before != cut(before)) parts.insert(parts.begin(), border(before, 0, before));
  if (after != cut(after)) parts.push_back(border(after, extent - 1, extent - 2));
  return nd::Concat(parts, axis);
}

// [N, C, H, W] as [N, C, kernel height, kernel width, rows of windows, columns of windows].
Var ImageWindows(const Var& x, const Ints& kernel, const Ints& strides, const Ints& paddings,
                 const Ints& dilations, const nd::Operand& fill) {
  PIR_REQUIRE(kernel.size() == 2 && strides.size() == 2 && dilations.size() == 2,
              "kernel_sizes, strides and dilations must be two numbers each");
  PIR_REQUIRE(paddings.size() == 4, "paddings must be four numbers, not ", paddings);
  Var result = x;
  for (int i = 1; i >= 0; --i) {
    result = nd::Pad(result, 2 + i, paddings[i], paddings[2 + i], fill);
    result = nd::Windows(result, 2 + i, kernel[i], strides[i], dilations[i]);
  }
  return nd::SwapAxes(result, 3, 4);
}

}  // namespace

Var Pad(const Var& x, const Ints& paddings, const Var& pad_value) {
  PIR_REQUIRE(std::ssize(paddings) == 2 * x.rank(), "paddings ", paddings,
              " must hold two numbers for each axis of ", x);
  Var result = x;
  for (int i = x.rank() - 1; i >= 0; --i) {
    result = PadWithValue(result, i, paddings[2 * i], paddings[2 * i + 1], pad_value);
  }
  return result;
}

// Paddings are [left, right, top, bottom, front, back].
Var Pad3d(const Var& x, const Shape& paddings, const std::string& mode, double pad_value,
          const std::string& data_format) {
  const int width = ChannelAxis(x, 5, data_format) == 1 ? 4 : 3;
  PIR_REQUIRE(paddings.size() == 6, "paddings must be six numbers, not ", paddings);
  Var result = x;
  for (int i = 0; i < 3; ++i) {
    result = PadAxis(result, width - i, paddings[2 * i], paddings[2 * i + 1], mode, pad_value);
  }
  return result;
}

// Paddings are [top, bottom, left, right].
Var Pad2d(const Var& x, const Shape& paddings, const std::string& mode, double pad_value,
          const std::string& data_format) {
  const int height = ChannelAxis(x, 4, data_format) == 1 ? 2 : 1;
  PIR_REQUIRE(paddings.size() == 4, "paddings must be four numbers, not ", paddings);
  const Var wide = PadAxis(x, height + 1, paddings[2], paddings[3], mode, pad_value);
  return PadAxis(wide, height, paddings[0], paddings[1], mode, pad_value);
}

Var PixelShuffle(const Var& x, int64_t upscale_factor, const std::string& data_format) {
  const Dim r = upscale_factor;
  const int axis = ChannelAxis(x, 4, data_format);
  const Dim channels = DivideAxis(x, axis, r * r);
  const Var split = nd::Transpose(nd::SplitAxis(x, axis, {channels, r, r}), {0, 1, 4, 2, 5, 3});
  const int height = axis == 1 ? 2 : 1;
  return nd::MergeAxes(nd::MergeAxes(split, height + 2, height + 4), height, height + 2);
}

Var PixelUnshuffle(const Var& x, int64_t downscale_factor, const std::string& data_format) {
  const Dim r = downscale_factor;
  const int axis = ChannelAxis(x, 4, data_format);
  const int height = axis == 1 ? 2 : 1;
  Var split = nd::SplitAxis(x, height + 1, {DivideAxis(x, height + 1, r), r});
  split = nd::SplitAxis(split, height, {DivideAxis(x, height, r), r});
  return nd::MergeAxes(nd::Transpose(split, {0, 1, 3, 5, 2, 4}), axis, axis + 3);
}

Var ChannelShuffle(const Var& x, int64_t groups, const std::string& data_format) {
  const int axis = ChannelAxis(x, 4, data_format);
  const Var split = nd::SplitAxis(x, axis, {groups, DivideAxis(x, axis, groups)});
  return nd::Reshape(nd::SwapAxes(split, axis, axis + 1), x.shape());
}

// The first channels come from the frame before, as many from the frame after, and the rest stay.
Var TemporalShift(const Var& x, int64_t seg_num, double shift_ratio,
                  const std::string& data_format) {
  PIR_REQUIRE(0 <= shift_ratio && shift_ratio <= 0.5, "shift_ratio must be from 0 to 0.5, not ",
              shift_ratio);
  const int axis = ChannelAxis(x, 4, data_format) + 1;
  const Var clips = nd::SplitAxis(x, 0, {DivideAxis(x, 0, seg_num), seg_num});
  const int64_t channels = clips.dim(axis).value();
  // Paddle rounds this product to float32.
  const float share = static_cast<float>(channels) * static_cast<float>(shift_ratio);
  const int64_t delayed = ToInteger(share);
  const int64_t moved = ToInteger(2 * share);
  const Var past = PadWithValue(nd::Slice(clips, axis, 0, delayed), 1, 1, -1, 0);
  const Var future = PadWithValue(nd::Slice(clips, axis, delayed, moved - delayed), 1, -1, 1, 0);
  const Var present = nd::Slice(clips, axis, moved, channels - moved);
  return nd::Reshape(nd::Concat({past, future, present}, axis), x.shape());
}

Var Unfold(const Var& x, const Ints& kernel_sizes, const Ints& strides, const Ints& paddings,
           const Ints& dilations) {
  RequireRank(x, 4, "x");
  const Var windows = ImageWindows(x, kernel_sizes, strides, paddings, dilations, 0);
  return nd::MergeAxes(nd::MergeAxes(windows, 4, 6), 1, 4);
}

// Unfolding the pixels' numbers tells where each element goes. Padding goes to one spare pixel.
Var Fold(const Var& x, const Ints& output_sizes, const Ints& kernel_sizes, const Ints& strides,
         const Ints& paddings, const Ints& dilations) {
  RequireRank(x, 3, "x");
  PIR_REQUIRE(output_sizes.size() == 2, "output_sizes must be two numbers, not ", output_sizes);
  const Shape image = ToShape(output_sizes);
  const Dim pixels = Product(image);
  const Var numbers = nd::ToRank(nd::Reshape(nd::Iota(pixels, DataType::kInt64), image), 4);
  const Var windows =
      ImageWindows(numbers, kernel_sizes, strides, paddings, dilations, pixels.value());
  const Var targets = nd::MergeAxes(nd::MergeAxes(windows, 4, 6), 0, 4);
  RequireEqual(x.dim(2), targets.dim(1), x, " must hold ", targets.dim(1), " windows");
  const Dim channels = DivideAxis(x, 1, targets.dim(0));
  const Var sums = nd::Put(nd::Full({x.dim(0), channels, pixels + 1}, 0, x.dtype()), targets,
                           nd::SplitAxis(x, 1, {channels, targets.dim(0)}), 2, ScalarOp::kAdd);
  return nd::SplitAxis(nd::Slice(sums, 2, 0, pixels), 2, image);
}

}  // namespace pir::pd
