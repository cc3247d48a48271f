// The one way in which kernels walk over tensors of any rank.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "paddle/common/function_ref.h"
#include "paddle/runtime/tensor.h"

namespace pir::cpu {

// Elements of simple work that are worth waking a thread for.
inline constexpr int64_t kGrain = 1 << 14;

// The grain for ParallelRanges over items that each cost as much as `work` such elements.
inline int64_t GrainFor(int64_t work) { return kGrain / std::max<int64_t>(work, 1) + 1; }

// A number of elements for each operand of a loop.
using Offsets = std::array<int64_t, 3>;
using Strides = std::array<int64_t, Tensor::kMaxRank>;

// Row-major strides, but 0 along each axis of extent 1, so that it broadcasts. Axes past the rank
// have stride 0 too, so a scalar broadcasts to anything.
Strides BroadcastStrides(const Ints& shape);

// Where the elements of a slice that is not empty lie. Throws if it leaves the tensor.
struct View {
  int64_t offset;
  Strides strides;
};
View SliceView(const Ints& shape, const Ints& starts, const Ints& sizes, const Ints& steps);

// A nest of loops, each of which steps through every operand by some stride. Loops that continue
// one another in all operands become one, so the innermost is as long as it can be.
class StridedLoop {
 public:
  struct Axis {
    int64_t extent;
    Offsets strides;
  };
  // Enough to split each axis of a tensor in two, and one of them once more.
  static constexpr int kMaxAxes = 2 * Tensor::kMaxRank + 1;

  // A loop of one iteration.
  StridedLoop() { axes_[0] = {1, {}}; }
  // A loop over `shape`, with an operand for each of the strides.
  StridedLoop(std::span<const int64_t> shape, const Strides& a, const Strides& b = {},
              const Strides& c = {});

  // Adds a loop inside the others.
  void Nest(const Axis& axis);

  int64_t size() const { return size_; }
  std::span<const Axis> axes() const { return {axes_, axes_ + rank_}; }
  const Axis& inner() const { return axes_[rank_ - 1]; }

  Offsets OffsetsAt(int64_t iteration) const;

  // Covers iterations [begin, end) in order, with calls of `body(offsets, count)`. Each is a run of
  // `count` steps along the inner axis.
  template <typename Body>
  void ForEachRun(int64_t begin, int64_t end, const Body& body) const {
    ForEachPanel(begin, end, [&](Offsets offsets, const Axis rows, int64_t count) {
      for (int64_t row = 0; row < rows.extent; ++row) {
        body(offsets, count);
        offsets = {offsets[0] + rows.strides[0], offsets[1] + rows.strides[1],
                   offsets[2] + rows.strides[2]};
      }
    });
  }

 private:
  // Hands out many rows at a time, so that short runs do not each cost a call.
  void ForEachPanel(int64_t begin, int64_t end,
                    FunctionRef<void(Offsets, const Axis& rows, int64_t count)> body) const;

  Axis axes_[kMaxAxes];
  int rank_ = 1;
  int64_t size_ = 1;
};

// Copies iterations [begin, end) of `loop` from its operand 1 to its operand 0. Iteration `begin`
// is written to `to`; `from` is the origin of operand 1.
void CopyRange(const StridedLoop& loop, int64_t begin, int64_t end, DataType dtype, std::byte* to,
               const std::byte* from);

// Copies all iterations, in parallel, and in an order that suits the caches.
void Copy(const StridedLoop& loop, DataType dtype, std::byte* to, const std::byte* from);

}  // namespace pir::cpu
