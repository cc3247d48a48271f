// Both functions serve two and three spatial axes.
#include "paddle/dialect/pd_op/conv.h"

#include <algorithm>

#include "paddle/dialect/nd/image.h"

namespace pir::pd {
namespace {

// The product of a transposed convolution's strides. With groups, each phase is an op of its own.
constexpr int64_t kMaxPhases = 1 << 14;
// A filter that has both a stride and a dilation is written out in full, zeros and all.
constexpr int64_t kMaxSpreadTaps = 1 << 10;

Ints Taps(const Var& x, const Var& filter, const Ints& strides) {
  PIR_REQUIRE(strides.size() == 2 || strides.size() == 3, "strides must be 2 or 3 numbers, not ",
              strides);
  RequireRank(x, static_cast<int>(strides.size()) + 2, "the input");
  RequireRank(filter, x.rank(), "the filter");
  return ToInts(std::span(filter.shape()).subspan(2));
}

// Channels last. The filter fixes their number, and generated code is better for knowing it.
Var ConvInput(const Var& x, const Dim& channels, const std::string& data_format) {
  const Var image = nd::ToChannelsLast(x, data_format);
  if (image.dim(-1).is_constant() || !channels.is_constant()) return image;
  Shape shape = image.shape();
  shape.back() = RequireEqual(shape.back(), channels, x, " must have ", channels, " channels");
  return nd::Reshape(image, shape);
}

// One axis of `x` as several.
Var SplitAxis(const Var& x, int64_t axis, const Shape& parts) {
  Shape shape = x.shape();
  shape.insert(shape.erase(shape.begin() + axis), parts.begin(), parts.end());
  return nd::Reshape(x, shape);
}

// Puts `gap` zeros between the elements along an axis.
Var Spread(const Var& x, int64_t axis, int64_t gap) {
  if (gap == 0) return x;
  Shape shape = x.shape();
  shape[axis] *= gap + 1;
  RequireAtLeast(kMaxSpreadTaps, shape[axis], "with a stride, a dilated filter is limited to ",
                 kMaxSpreadTaps, " taps");
  const Var spread = nd::Reshape(nd::Pad(nd::Unsqueeze(x, axis + 1), axis + 1, 0, gap), shape);
  return nd::Slice(spread, axis, 0, shape[axis] - gap);
}

// With stride s, output q * s + r of a transposed convolution is the sum of x[q - t] * w[t * s + r]
// over t: for each phase r, a plain convolution. Returns [taps..., in / groups, phases, out].
Var PhaseFilters(const Var& filter, const nd::Window& window, int64_t groups) {
  const int64_t axes = std::ssize(window);
  const Dim inputs = FloorDiv(filter.dim(0), groups);
  Var w = SplitAxis(filter, 0, {groups, inputs});
  Ints tap_axes;
  Ints phase_axes;
  Shape shape;
  Dim phases = 1;
  for (int64_t i = 0; i < axes; ++i) {
    const nd::Slide& slide = window[i];
    const int64_t axis = 3 + 2 * i;
    if (slide.stride > 1) w = Spread(w, axis, slide.dilation - 1);
    const Dim taps = CeilDiv(w.dim(axis), slide.stride);
    w = nd::Pad(w, axis, 0, taps * slide.stride - w.dim(axis));
    w = nd::Flip(SplitAxis(w, axis, {taps, slide.stride}), axis);
    tap_axes.push_back(axis);
    phase_axes.push_back(axis + 1);
    shape.push_back(taps);
    phases *= slide.stride;
  }
  Ints perm = tap_axes;
  perm.push_back(1);
  perm.insert(perm.end(), phase_axes.begin(), phase_axes.end());
  perm.insert(perm.end(), {0, 2});
  shape.insert(shape.end(), {inputs, phases, filter.dim(1) * groups});
  return nd::Reshape(nd::Transpose(w, perm), shape);
}

// Gives channels in the order (phase, out). A group's channels must be adjacent in a filter, so
// groups need a convolution for each phase.
Var ConvPhases(const Var& image, const Var& filters, const nd::Window& window, int64_t groups) {
  const int64_t phases = filters.dim(-2).value();
  const int64_t together = groups == 1 ? phases : 1;
  Shape shape(filters.shape().begin(), filters.shape().end() - 1);
  shape.back() = together * filters.dim(-1);
  Vars parts;
  for (int64_t phase = 0; phase < phases; phase += together) {
    const Var filter = nd::Reshape(nd::Slice(filters, -2, phase, together), shape);
    parts.push_back(nd::Conv(image, filter, window, groups));
  }
  return nd::Concat(parts, -1);
}

// [N, H, W, (sy, sx, C)] => [N, (H, sy), (W, sx), C]
Var InterleavePhases(const Var& x, const Ints& strides) {
  if (std::ranges::max(strides) == 1) return x;
  const int64_t axes = std::ssize(strides);
  Shape parts = ToShape(strides);
  parts.push_back(FloorDiv(x.dim(-1), Product(parts)));
  Shape shape = x.shape();
  shape.back() = parts.back();
  Ints perm = {0};
  for (int64_t i = 0; i < axes; ++i) {
    perm.insert(perm.end(), {1 + i, 1 + axes + i});
    shape[1 + i] *= strides[i];
  }
  perm.push_back(1 + 2 * axes);
  return nd::Reshape(nd::Transpose(SplitAxis(x, 1 + axes, parts), perm), shape);
}

Shape TransposedShape(const Var& image, const nd::Window& window, const Ints& output_padding,
                      const Shape& output_size) {
  const size_t axes = window.size();
  if (!output_padding.empty()) nd::RequireSizes(output_padding, axes, 0, "output_padding");
  PIR_REQUIRE(output_size.empty() || output_size.size() == axes, "output_size must be ", axes,
              " numbers, not ", output_size);
  Shape shape = nd::SpatialShape(image);
  for (size_t i = 0; i < axes; ++i) {
    const nd::Slide& slide = window[i];
    const Dim least = (shape[i] - 1) * slide.stride + slide.reach() - slide.before - slide.after;
    shape[i] = !output_size.empty() ? output_size[i]
                                    : least + (output_padding.empty() ? 0 : output_padding[i]);
    const Dim most = least + std::max(slide.stride, slide.dilation) - 1;
    for (const Dim& room : {shape[i] - least, most - shape[i], shape[i] - 1}) {
      RequireAtLeast(room, 0, "the output's extent must be positive and from ", least, " to ", most,
                     ", not ", shape[i]);
    }
  }
  return shape;
}

}  // namespace

Var Conv2d(const Var& input, const Var& filter, const Ints& strides, const Ints& paddings,
           const std::string& padding_algorithm, const Ints& dilations, int64_t groups,
           const std::string& data_format) {
  const Ints taps = Taps(input, filter, strides);
  const Var image = ConvInput(input, filter.dim(1) * groups, data_format);
  const nd::Window window =
      nd::MakeWindow(image, taps, strides, dilations, paddings, padding_algorithm);
  Ints perm = nd::AxisRange(2, filter.rank());
  perm.insert(perm.end(), {1, 0});
  return nd::FromChannelsLast(nd::Conv(image, nd::Transpose(filter, perm), window, groups),
                              data_format);
}

Var Conv2dTranspose(const Var& x, const Var& filter, const Ints& strides, const Ints& paddings,
                    const Ints& output_padding, const Shape& output_size,
                    const std::string& padding_algorithm, int64_t groups, const Ints& dilations,
                    const std::string& data_format) {
  const Ints taps = Taps(x, filter, strides);
  const Var image = ConvInput(x, filter.dim(0), data_format);
  const nd::Window window =
      nd::MakeWindow(image, taps, strides, dilations, paddings, padding_algorithm);
  PIR_REQUIRE(Product(ToShape(strides)).value() <= kMaxPhases, "the product of the strides ",
              strides, " is above the limit of ", kMaxPhases);
  PIR_REQUIRE(groups > 0 && Mod(filter.dim(0), groups) == 0, filter.dim(0),
              " channels do not divide into ", groups, " groups");
  const Shape shape = TransposedShape(image, window, output_padding, output_size);
  const Var filters = PhaseFilters(filter, window, groups);

  // Padding crops the output. Whole pixels of the phases that it would crop are not computed.
  nd::Window plain;
  Shape starts;
  for (int i = 0; i < std::ssize(window); ++i) {
    const nd::Slide& slide = window[i];
    nd::Slide unit{filters.dim(i).value(), 1, slide.stride == 1 ? slide.dilation : 1, 0, 0};
    const Dim skipped = Min(FloorDiv(slide.before, slide.stride), unit.reach() - 1);
    unit.before = unit.reach() - 1 - skipped;
    unit.after = Max(CeilDiv(slide.before + shape[i], slide.stride) - image.dim(i + 1), 0);
    plain.push_back(unit);
    starts.push_back(slide.before - skipped * slide.stride);
  }
  Var out = InterleavePhases(ConvPhases(image, filters, plain, groups), strides);
  for (int i = 0; i < std::ssize(window); ++i) out = nd::Slice(out, i + 1, starts[i], shape[i]);
  return nd::FromChannelsLast(out, data_format);
}

}  // namespace pir::pd
