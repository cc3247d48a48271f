// Images with any number of spatial axes, and windows that slide over them. Every image op works
// channels-last, between a pair of transposes that the compiler cancels against its neighbours'.
#pragma once

#include <string_view>

#include "paddle/dialect/nd/nd.h"

namespace pir::nd {

// The axis that holds channels under a `data_format` such as "NCHW" or "NDHWC".
int ChannelAxis(const Var& x, std::string_view data_format);

inline Var ToChannelsLast(const Var& x, std::string_view data_format) {
  return MoveAxis(x, ChannelAxis(x, data_format), -1);
}
inline Var FromChannelsLast(const Var& image, std::string_view data_format) {
  return MoveAxis(image, -1, ChannelAxis(image, data_format));
}

// The extents between the first axis and the last.
Shape SpatialShape(const Var& image);

// Throws unless there are `count` values, each from `least` to the largest extent.
void RequireSizes(const Ints& values, size_t count, int64_t least, std::string_view name);

// How a window moves along one axis.
struct Slide {
  int64_t size;
  int64_t stride;
  int64_t dilation;
  Dim before;  // Padding.
  Dim after;

  int64_t reach() const { return (size - 1) * dilation + 1; }
  // How many places it takes along an axis of this extent.
  Dim Places(const Dim& extent) const;
};
using Window = std::vector<Slide>;

// Checks Paddle's attributes. `paddings` holds one number for each axis, or a pair for each.
Window MakeWindow(const Var& image, const Ints& sizes, const Ints& strides, const Ints& dilations,
                  const Ints& paddings, std::string_view padding_algorithm = "EXPLICIT");

// prim.conv and prim.pool, for two or more spatial axes. The filter is [taps..., in, out].
Var Conv(const Var& image, const Var& filter, const Window& window, int64_t groups);
Var Pool(const Var& image, ScalarOp fn, const Window& window);

}  // namespace pir::nd
