// Pooling the bins of boxes. Images are NHWC, so the inner loops run along channels.
#include <cmath>

#include "paddle/kernels/cpu/boxes.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

template <typename T>
struct Image {
  const T* data;
  int64_t height;
  int64_t width;
  int64_t channels;

  const T* Pixel(int64_t y, int64_t x) const { return data + (y * width + x) * channels; }
};

// Calls `pool(image, box, bins)` for each box, with the place of its result.
template <typename Pool>
void ForEachRegion(const Tensor& x, const Tensor& boxes, const Tensor& counts, const Tensor& out,
                   const Pool& pool) {
  const Ints offsets = BoxOffsets(counts, boxes.dim(0));
  if (out.numel() == 0) return;
  Dispatch<DataTypeSet::kWideFloat>(x.dtype(), [&]<typename T>() {
    ParallelFor(boxes.dim(0), [&](int64_t i, int /*slot*/) {
      const int64_t owner = std::ranges::upper_bound(offsets, i) - offsets.begin() - 1;
      const Image<T> image{x.data<T>() + owner * (x.numel() / x.dim(0)), x.dim(1), x.dim(2),
                           x.dim(3)};
      pool(image, boxes.data<Box<T>>()[i], out.data<T>() + i * (out.numel() / out.dim(0)));
    });
  });
}

// The rows, or the columns, that a bin reads. Bilinear sampling is separable, so a pixel's weight
// is that of its row times that of its column, and it is read once however many samples touch it.
template <typename T>
struct Taps {
  Ints indices;
  std::vector<T> weights;

  // Samples come in order, so an index can only be one of the last two.
  void Add(int64_t index, T weight) {
    const auto recent = indices.end() - std::min<int64_t>(std::ssize(indices), 2);
    if (const auto known = std::find(recent, indices.end(), index); known != indices.end()) {
      weights[known - indices.begin()] += weight;
    } else {
      indices.push_back(index);
      weights.push_back(weight);
    }
  }
};

template <typename T>
std::vector<Taps<T>> SampledBins(T low, T high, int64_t bins, int64_t extent, int64_t ratio,
                                 bool aligned) {
  const T start = aligned ? low - T(0.5) : low;
  const T size = aligned ? high - T(0.5) - start : std::max<T>(high - start, 1);
  const T bin_size = size / bins;
  const T samples = ratio > 0 ? ratio : std::ceil(bin_size);
  // Left to the bin's size, samples are from half a pixel to one apart. Of a huge box, only the few
  // that can lie in the image are visited.
  const int64_t visited = ratio > 0 ? ratio : std::min(Convert<int64_t>(samples), 2 * extent + 8);
  std::vector<Taps<T>> all(bins);
  for (int64_t bin = 0; bin < bins && extent > 0; ++bin) {
    const T edge = start + bin * bin_size;
    const T first =
        visited < samples ? std::max<T>(std::floor((-2 - edge) * samples / bin_size), 0) : 0;
    for (int64_t i = 0; i < visited && first + i < samples; ++i) {
      T place = edge + (first + i + T(0.5)) * bin_size / samples;
      if (!(-1 <= place && place <= extent)) continue;
      place = std::clamp<T>(place, 0, extent - 1);
      const int64_t index = std::min(static_cast<int64_t>(place), extent - 1);
      all[bin].Add(index, (1 - (place - index)) / samples);
      all[bin].Add(std::min(index + 1, extent - 1), (place - index) / samples);
    }
  }
  return all;
}

// Sums `kCount` channels of a bin, in registers.
template <int kCount, typename T>
PIR_INLINE inline void Blend(const Image<T>& image, const Taps<T>& rows, const Taps<T>& columns,
                             int64_t channel, T* out) {
  T sums[kCount] = {};
  for (size_t i = 0; i < rows.indices.size(); ++i) {
    for (size_t j = 0; j < columns.indices.size(); ++j) {
      const T weight = rows.weights[i] * columns.weights[j];
      const T* pixel = image.Pixel(rows.indices[i], columns.indices[j]) + channel;
#pragma GCC unroll 64
      for (int c = 0; c < kCount; ++c) sums[c] += weight * pixel[c];
    }
  }
  std::copy_n(sums, kCount, out + channel);
}

// Whole pixels, cut to the image.
struct Range {
  template <typename T>
  Range(T low, T high, int64_t extent)
      : begin(std::clamp<int64_t>(Convert<int64_t>(low), 0, extent)),
        end(std::clamp<int64_t>(Convert<int64_t>(high), begin, extent)) {}

  int64_t size() const { return end - begin; }

  int64_t begin;
  int64_t end;
};

template <typename T, typename Visit>
void ForEachPixel(const Image<T>& image, Range rows, Range columns, const Visit& visit) {
  for (int64_t y = rows.begin; y < rows.end; ++y) {
    for (int64_t x = columns.begin; x < columns.end; ++x) visit(image.Pixel(y, x));
  }
}

}  // namespace

void SampleRegions(const Tensor& x, const Tensor& boxes, const Tensor& counts, const Ints& bins,
                   double scale, int64_t ratio, bool aligned, Tensor* out) {
  ForEachRegion(x, boxes, counts, *out, [&]<typename T>(const Image<T>& image, Box<T> box, T* bin) {
    const auto s = static_cast<T>(scale);
    const auto all_rows =
        SampledBins(box.top * s, box.bottom * s, bins[0], image.height, ratio, aligned);
    const auto all_columns =
        SampledBins(box.left * s, box.right * s, bins[1], image.width, ratio, aligned);
    WithWidestVectors([&]<int kBytes>() PIR_INLINE {
      constexpr int kCount = 4 * kBytes / sizeof(T);
      for (const Taps<T>& rows : all_rows) {
        for (const Taps<T>& columns : all_columns) {
          int64_t c = 0;
          for (; c + kCount <= image.channels; c += kCount)
            Blend<kCount>(image, rows, columns, c, bin);
          for (; c < image.channels; ++c) Blend<1>(image, rows, columns, c, bin);
          bin += image.channels;
        }
      }
    });
  });
}

void MaxOfRegions(const Tensor& x, const Tensor& boxes, const Tensor& counts, const Ints& bins,
                  double scale, Tensor* out) {
  ForEachRegion(x, boxes, counts, *out, [&]<typename T>(const Image<T>& image, Box<T> box, T* bin) {
    const auto range = [&](T low, T high, int64_t i, int64_t count, int64_t extent) {
      const T start = std::round(low * static_cast<T>(scale));
      const T size = std::max<T>(std::round(high * static_cast<T>(scale)) - start + 1, 1) / count;
      return Range(start + std::floor(i * size), start + std::ceil((i + 1) * size), extent);
    };
    for (int64_t i = 0; i < bins[0] * bins[1]; ++i, bin += image.channels) {
      const Range rows = range(box.top, box.bottom, i / bins[1], bins[0], image.height);
      const Range columns = range(box.left, box.right, i % bins[1], bins[1], image.width);
      const bool is_empty = rows.size() * columns.size() == 0;
      std::fill_n(bin, image.channels, is_empty ? 0 : std::numeric_limits<float>::lowest());
      ForEachPixel(image, rows, columns, [&](const T* pixel) {
        for (int64_t c = 0; c < image.channels; ++c) bin[c] = std::max(bin[c], pixel[c]);
      });
    }
  });
}

void MeanOfRegions(const Tensor& x, const Tensor& boxes, const Tensor& counts, const Ints& bins,
                   double scale, Tensor* out) {
  const int64_t channels = out->dim(3);
  const int64_t bin_count = bins[0] * bins[1];
  ForEachRegion(x, boxes, counts, *out, [&]<typename T>(const Image<T>& image, Box<T> box, T* bin) {
    const auto range = [&](T low, T high, int64_t i, int64_t count, int64_t extent) {
      const T start = std::round(low) * static_cast<T>(scale);
      const T size =
          std::max<T>((std::round(high) + 1) * static_cast<T>(scale) - start, 0.1) / count;
      return Range(std::floor(i * size + start), std::ceil((i + 1) * size + start), extent);
    };
    for (int64_t i = 0; i < bin_count; ++i, bin += channels) {
      const Range rows = range(box.top, box.bottom, i / bins[1], bins[0], image.height);
      const Range columns = range(box.left, box.right, i % bins[1], bins[1], image.width);
      const T share = T{1} / std::max<int64_t>(rows.size() * columns.size(), 1);
      std::fill_n(bin, channels, 0);
      ForEachPixel(image, rows, columns, [&](const T* pixel) {
        for (int64_t c = 0; c < channels; ++c) bin[c] += pixel[c * bin_count + i] * share;
      });
    }
  });
}

}  // namespace pir::cpu
