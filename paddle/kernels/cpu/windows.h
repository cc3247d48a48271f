#pragma once

#include <algorithm>
#include <cstdint>

#include "paddle/runtime/tensor.h"

namespace pir::cpu {

// Which pixels of an NHWC image lie under the window of each pixel of the result. Pixels are
// numbered through the whole batch, and the taps of a window row by row.
class Windows {
 public:
  Windows(const Tensor& x, const Tensor& out, const Ints& window, const Ints& strides,
          const Ints& dilations, const Ints& pads)
      : rows_{x.dim(1), out.dim(1), window[0], strides[0], dilations[0], pads[0]},
        columns_{x.dim(2), out.dim(2), window[1], strides[1], dilations[1], pads[1]},
        count_(out.dim(0) * out.dim(1) * out.dim(2)) {}

  // The pixels of the result.
  int64_t count() const { return count_; }
  // The most taps of a window that can lie inside the image.
  int64_t max_taps() const {
    return std::min(rows_.taps, rows_.extent) * std::min(columns_.taps, columns_.extent);
  }
  // Whether each window is just the pixel of the same number.
  bool IsIdentity() const { return rows_.IsIdentity() && columns_.IsIdentity(); }

  // Calls `body(tap, input pixel)` for each tap that is not on padding.
  template <typename Body>
  void ForEachTap(int64_t pixel, const Body& body) const {
    const int64_t line = pixel / columns_.results;
    const int64_t image = line / rows_.results;
    const Span ys = rows_.Clip(line % rows_.results);
    const Span xs = columns_.Clip(pixel % columns_.results);
    for (int64_t i = ys.begin; i < ys.end; ++i) {
      const int64_t row =
          (image * rows_.extent + (ys.origin + i * rows_.dilation)) * columns_.extent;
      for (int64_t j = xs.begin; j < xs.end; ++j) {
        body(i * columns_.taps + j, row + (xs.origin + j * columns_.dilation));
      }
    }
  }

 private:
  // Taps [begin, end) are inside the image; tap 0 is at `origin`.
  struct Span {
    int64_t origin, begin, end;
  };

  struct Axis {
    int64_t extent, results, taps, stride, dilation, pad;

    bool IsIdentity() const { return taps == 1 && stride == 1 && pad == 0 && results == extent; }
    Span Clip(int64_t result) const {
      const int64_t origin = result * stride - pad;
      const auto taps_before = [&](int64_t edge) {
        return edge > origin ? std::min((edge - origin - 1) / dilation + 1, taps) : 0;
      };
      return {origin, taps_before(0), taps_before(extent)};
    }
  };

  Axis rows_;
  Axis columns_;
  int64_t count_;
};

}  // namespace pir::cpu
