// Sliding a window over an image without copying or padding it: rows outside are skipped, and
// pixels outside are read from a constant.
#pragma once

#include "paddle/cinn/codegen/kernel.h"

namespace pir::cinn {

class Slider {
 public:
  // For the output row at `at`.
  Slider(const Kernel& kernel, int input, const Position& at, DataType dtype = DataType::kFloat32);

  // Whether a row of the window is in the image, and if so where that starts.
  Val HasRow(const Val& tap) const { return (tap >= first_tap_) & (tap < end_tap_); }
  Ptr Row(const Val& tap) const;
  // Calls `body(tap, start of the image row)` for each row of the window that is in the image.
  void ForEachRow(Vals& state, FunctionRef<void(const Val&, const Ptr&)> body) const;

  // The image column under the first tap of output `x`.
  Val Left(const Val& x) const;
  Val pixel_stride() const;
  // Whether, in some tile of `points` outputs, the pixel `column` right of the tile's Left is
  // outside the image. Only those at a tile's ends can be.
  bool MayBeOutside(int64_t column, int points) const;
  Val IsInside(const Val& column) const;

 private:
  const Kernel& kernel_;
  const Window& window_;
  int input_;
  DataType dtype_;
  Position at_;
  Val top_;
  Val first_tap_;
  Val end_tap_;
};

}  // namespace pir::cinn
