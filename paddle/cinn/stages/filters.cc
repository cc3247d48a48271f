#include "paddle/cinn/stages/filters.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "paddle/kernels/cpu/simd.h"
#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/runs.h"

namespace pir::cinn {
namespace {

// A filter's density is sum(|w|)^2 / (depth * sum(w^2)): 0.64 if its weights are normally
// distributed, and 1 / depth if only one counts.
constexpr float kMinDensity = 0.2F;
// Columns are taken in blocks that stay in L2.
constexpr int64_t kBlock = 64;
// Generated code loads whole vectors of statistics.
constexpr int64_t kSpareColumns = 16;

template <typename T>
using PerColumn = std::array<T, kBlock>;

struct Block {
  int64_t group;
  int64_t first;
  int64_t columns;
  PerColumn<float> scales{};
  std::vector<float> sums;  // Of each row's sizes.
  bool finite = true;
  float density = 0;  // Summed over the filters that are not zero.
  float filters = 0;
};

float Reciprocal(float x) { return std::isnormal(x) ? 1 / x : 0; }

// Ties go to even. Unlike std::lrint, this is vectorised.
uint32_t Int16Bits(float x) { return std::bit_cast<uint32_t>(x + 0x1.8p23F) & 0xffff; }

// As vpmaddwd computes it, wrapping around.
uint32_t DotOfWords(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(static_cast<int16_t>(a) * static_cast<int16_t>(b)) +
         static_cast<uint32_t>(static_cast<int16_t>(a >> 16) * static_cast<int16_t>(b >> 16));
}

Tensor NewStatistics(int64_t rows, int64_t columns) {
  return Tensor::Zeros(DataType::kFloat32, {rows * columns + kSpareColumns});
}

class Balancer {
 public:
  Balancer(const Filters& w, const Arithmetic& arithmetic)
      : w_(w),
        arithmetic_(arithmetic),
        words_(w.depth / arithmetic.per_word()),
        steps_(arithmetic.paired ? words_ / 3 : 0),
        out_{Tensor::Empty(DataType::kFloat32, {words_, w.columns}), NewStatistics(2, w.columns),
             Tensor::Zeros(DataType::kFloat32, {w.groups, RoundUp(w.depth, 16)})} {
    const int64_t each = w.columns / w.groups;
    for (int64_t group = 0; group < w.groups; ++group) {
      for (int64_t n = 0; n < each; n += kBlock)
        blocks_.push_back({group, group * each + n, std::min(kBlock, each - n)});
    }
  }

  std::optional<PreparedFilters> Run() {
    ForEachBlock([&](Block& block) PIR_INLINE { Measure(block); });
    if (!std::ranges::all_of(blocks_, &Block::finite)) return std::nullopt;
    for (const Block& block : blocks_) {
      float* channels = Channels(block);
      const auto share = static_cast<float>(w_.groups) / static_cast<float>(w_.columns);
      for (int64_t k = 0; k < w_.depth; ++k) channels[k] += block.sums[k] * share;
    }
    // Activations may be alike in size, or small where weights are large. Rounding to int16 suffers
    // from a wrong guess either way, so it takes the middle.
    if (arithmetic_.operands == DataType::kInt16) {
      for (float& scale : std::span(out_.channels.data<float>(), out_.channels.numel()))
        scale = std::sqrt(scale);
    }
    ForEachBlock([&](Block& block) PIR_INLINE { Normalize(block); });
    std::vector<float> surplus(w_.groups);
    for (const Block& block : blocks_)
      surplus[block.group] += block.density - kMinDensity * block.filters;
    return std::ranges::min(surplus) >= 0 ? std::optional(out_) : std::nullopt;
  }

 private:
  template <typename Body>
  void ForEachBlock(const Body& body) {
    ParallelRanges(std::ssize(blocks_), DivideUp(1 << 15, w_.depth * kBlock),
                   [&](int64_t begin, int64_t end) {
                     const DenormalScope flush(true);
                     cpu::WithWidestVectors([&]<int>() PIR_INLINE {
                       for (int64_t i = begin; i < end; ++i) body(blocks_[i]);
                     });
                   });
  }

  float* Channels(const Block& block) const {
    return out_.channels.data<float>() + block.group * out_.channels.dim(1);
  }

  template <typename T>
  T* Words(const Block& block, int64_t k) const {
    const int64_t row = k < 2 * steps_   ? k / 2 * 3 + k % 2
                        : k < 3 * steps_ ? (k - 2 * steps_) * 3 + 2
                                         : k;
    return out_.words.data<T>() + row * w_.columns + block.first;
  }

  // Filters are made alike, so that each has the same say in how much a channel matters.
  PIR_INLINE void Measure(Block& block) const {
    PerColumn<float> sizes{};
    for (int64_t k = 0; k < w_.depth; ++k) {
      const float* row = w_.row(k) + block.first;
      for (int64_t n = 0; n < block.columns; ++n) sizes[n] += std::abs(row[n]);
    }
    block.finite = std::ranges::all_of(sizes, [](float sum) { return std::isfinite(sum); });
    std::ranges::transform(sizes, block.scales.begin(), Reciprocal);
    block.sums.resize(w_.depth);
    for (int64_t k = 0; k < w_.depth; ++k) {
      const float* row = w_.row(k) + block.first;
      for (int64_t n = 0; n < block.columns; ++n) sizes[n] = std::abs(row[n]) * block.scales[n];
      PerColumn<float> tree = sizes;
      for (int64_t half = kBlock / 2; half > 0; half /= 2) {
        for (int64_t n = 0; n < half; ++n) tree[n] += tree[n + half];
      }
      block.sums[k] = tree[0];
    }
  }

  PIR_INLINE void Normalize(Block& block) const {
    std::vector<float>& by_row = block.sums;
    std::transform(Channels(block), Channels(block) + w_.depth, by_row.begin(), Reciprocal);
    const PerColumn<float> scales = block.scales;
    const auto weight = [&](int64_t k, int64_t n) {
      return w_.row(k)[block.first + n] * scales[n] * by_row[k];
    };
    PerColumn<float> sizes{};
    PerColumn<float> squares{};
    PerColumn<float> peaks{};
    for (int64_t k = 0; k < w_.depth; ++k) {
      for (int64_t n = 0; n < block.columns; ++n) {
        const float size = std::abs(weight(k, n));
        sizes[n] += size;
        squares[n] += size * size;
        peaks[n] = std::max(peaks[n], size);
      }
    }

    const bool narrow = arithmetic_.operands == DataType::kInt16;
    PerColumn<float> factors{};
    for (int64_t n = 0; n < block.columns; ++n) {
      const float length = std::sqrt(squares[n]);
      const float unit = narrow ? std::max(length / arithmetic_.MaxLength(w_.depth),
                                           peaks[n] / arithmetic_.MaxElement())
                                : length;
      out_.statistics.data<float>()[w_.columns + block.first + n] =
          scales[n] > 0 ? unit / scales[n] : 0;
      factors[n] = Reciprocal(unit);
      const float spread = sizes[n] * Reciprocal(length);
      block.density += spread * spread / static_cast<float>(w_.depth);
      block.filters += length > 0 ? 1 : 0;
    }
    const auto normal = [&](int64_t k, int64_t n) { return weight(k, n) * factors[n]; };
    if (narrow) {
      const auto word = [&](int64_t k, int64_t n) {
        return Int16Bits(normal(2 * k, n)) | Int16Bits(normal(2 * k + 1, n)) << 16;
      };
      Write<uint32_t, uint32_t>(block, word, DotOfWords);
    } else {
      Write<float, double>(block, normal, [](double a, double b) { return a * b; });
    }
  }

  // Writes the words, and minus the sum of the pairs' products.
  template <typename T, typename Sum, typename Word, typename Multiply>
  PIR_INLINE void Write(const Block& block, const Word& word, const Multiply& multiply) const {
    PerColumn<Sum> sums{};
    for (int64_t k = 0; k < words_; ++k) {
      T* __restrict row = Words<T>(block, k);
      for (int64_t n = 0; n < block.columns; ++n) row[n] = word(k, n);
      if (k >= 2 * steps_ || k % 2 == 0) continue;
      const T* partner = Words<T>(block, k - 1);
      for (int64_t n = 0; n < block.columns; ++n) sums[n] -= multiply(row[n], partner[n]);
    }
    std::copy_n(sums.begin(), block.columns, out_.statistics.data<T>() + block.first);
  }

  const Filters& w_;
  const Arithmetic& arithmetic_;
  int64_t words_;
  int64_t steps_;  // Of three words, two of which are paired.
  PreparedFilters out_;
  std::vector<Block> blocks_;
};

}  // namespace

std::optional<PreparedFilters> BalanceFilters(const Filters& filters,
                                              const Arithmetic& arithmetic) {
  return Balancer(filters, arithmetic).Run();
}

PreparedFilters NarrowFilters(const Filters& filters, DataType operands, int64_t parts) {
  const int64_t columns = filters.columns;
  const int bits = 8 * static_cast<int>(SizeOf(operands));
  const int per_word = 32 / bits;
  PreparedFilters out{Tensor::Zeros(DataType::kFloat32, {filters.depth / per_word, columns})};
  // The instruction takes unsigned inputs, so 128 is added to signed ones.
  if (operands == DataType::kInt8) out.statistics = NewStatistics(parts, columns);
  for (int64_t k = 0; k < filters.depth; ++k) {
    uint32_t* words = out.words.data<uint32_t>() + k / per_word * columns;
    for (int64_t n = 0; n < columns; ++n) {
      const auto level = static_cast<uint32_t>(static_cast<int32_t>(filters.row(k)[n]));
      words[n] |= (level & ((1U << bits) - 1)) << (k % per_word * bits);
      if (out.statistics)
        out.statistics.data<uint32_t>()[k * parts / filters.depth * columns + n] -= 128 * level;
    }
  }
  return out;
}

}  // namespace pir::cinn
