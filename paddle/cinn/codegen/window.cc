#include "paddle/cinn/codegen/window.h"

namespace pir::cinn {

Slider::Slider(const Kernel& kernel, int input, const Position& at, DataType dtype)
    : kernel_(kernel),
      window_(kernel.stage().window.value()),
      input_(input),
      dtype_(dtype),
      at_(at) {
  top_ = at.indices[1].value() * window_.strides[0] - kernel.Size(window_.pads[0]);
  const int64_t dilation = window_.dilations[0];
  const auto taps_within = [&](const Val& distance) {
    return Min(Quotient(Max(distance, 0) + (dilation - 1), dilation), window_.taps[0]);
  };
  first_tap_ = window_.pads[0] == 0 ? Val(0) : taps_within(-top_);
  end_tap_ = window_.pads[2] == 0 ? Val(window_.taps[0])
                                  : taps_within(kernel.Size(window_.image[0]) - top_);
}

Ptr Slider::Row(const Val& tap) const {
  return kernel_.ImageRow(input_, at_, top_ + tap * window_.dilations[0], dtype_);
}

void Slider::ForEachRow(Vals& state, FunctionRef<void(const Val&, const Ptr&)> body) const {
  For(first_tap_, end_tap_, 1, state, [&](const Val& tap) { body(tap, Row(tap)); });
}

Val Slider::Left(const Val& x) const {
  return x * window_.strides[1] - kernel_.Size(window_.pads[1]);
}

Val Slider::pixel_stride() const { return kernel_.Size(kernel_.stage().views[input_].strides[2]); }

bool Slider::MayBeOutside(int64_t column, int points) const {
  const int64_t width = (points - 1) * window_.strides[1] + window_.reach(1);
  return column < window_.pads[1].bounds().max || width - 1 - column < window_.pads[3].bounds().max;
}

Val Slider::IsInside(const Val& column) const {
  return InRange(column, kernel_.Size(window_.image[1]));
}

}  // namespace pir::cinn
