// A compiled group as the tile scheduler sees it: stages of generated code, and their buffers.
//
// A stage's domain is [batch, rows, ..., columns]. A point is an index into all axes but the last,
// and a panel is a few vectors of columns. Generated code computes any range of points and panels;
// which ranges, on which thread and into which memory is decided at run time (tile_plan.h).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "paddle/runtime/tensor.h"

namespace pir {

// Where a stage finds one operand: element `offset + sum(index / divisor * stride)` of a buffer.
struct View {
  int buffer = -1;
  Dim offset;
  Shape strides;  // One for each axis.
  Ints divisors;  // Above 1 where the operand is upsampled.
  // How much further the stage's own loops read from there, along the depth of a product, say.
  Dim reach;
  Dim reach_back;  // Likewise, and not positive.
  // Whether the stage's window slides over it. Strides 1 and 2 are then those of the window's
  // image.
  bool windowed = false;
};

// Pairs are (vertical, horizontal).
struct Window {
  Ints taps;
  Ints strides;
  Ints dilations;
  Shape pads;  // Top, left, bottom, right.
  Shape image;

  int64_t reach(int axis) const { return (taps[axis] - 1) * dilations[axis] + 1; }
};

// What generated code is given for each view.
struct KernelBuffer {
  std::byte* data;  // Where the view's first element would be, were the whole buffer in memory.
  // For a windowed view: a row at or past `limit` is really `period` bytes lower.
  std::byte* limit;
  int64_t period;
};

// Returns nonzero if it met an index out of range or a zero divisor.
using StageFunction = int32_t (*)(const KernelBuffer* buffers, const int64_t* arguments,
                                  int64_t first_point, int64_t end_point, int64_t first_panel,
                                  int64_t end_panel);

struct CompiledStage {
  StageFunction function = nullptr;
  Shape arguments;

  Shape domain;
  std::vector<View> views;  // The first is written, and the others are read.
  std::optional<Window> window;
  Dim panels;
  // Its panels are the groups of the next stage's. It runs for each just before that stage does, so
  // one group's worth of memory serves them all.
  bool prepares_next = false;
  int64_t tile_points = 1;  // Ranges of a multiple of this run best.

  // Estimates, for scheduling and for profiles.
  Dim cycles_per_point;
  Dim flops_per_point;
  int64_t weight_bytes = 0;  // What every point reads.
  std::string name;
  std::string sources;
};

struct StageBuffer {
  DataType dtype;
  Dim size;         // In elements.
  int input = -1;   // The kernel's operand that it is, if any.
  Tensor constant;  // Its contents, if they are known.
};

struct StageResult {
  int buffer;
  Shape shape;
};

// In bytes; the first two are for one core.
struct CacheSizes {
  int64_t l1;
  int64_t l2;
  int64_t l3;

  static CacheSizes OfHost();
};

struct StageProgram {
  std::vector<CompiledStage> stages;  // Each reads only what earlier ones write.
  std::vector<StageBuffer> buffers;
  std::vector<StageResult> results;
  CacheSizes caches = CacheSizes::OfHost();
  std::shared_ptr<const void> code;  // Keeps the functions loaded.
};

}  // namespace pir
