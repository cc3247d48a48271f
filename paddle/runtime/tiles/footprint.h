// A stage program with numbers for its sizes, and the elements that each row of a stage touches.
// Rows are numbered through the whole batch.
#pragma once

#include <span>
#include <vector>

#include "paddle/runtime/tiles/stage_program.h"

namespace pir {

struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  int64_t size() const { return end - begin; }
  bool empty() const { return end <= begin; }
};

class Footprint {
 public:
  Footprint(const CompiledStage& stage, const View& view, const Ints& domain,
            std::span<const int64_t> symbols);

  int buffer() const { return buffer_; }
  bool windowed() const { return window_reach_ > 0; }
  // All the elements touched, counted from the view's offset.
  Range extent() const { return extent_; }

  // Whether later rows touch later elements. The next two functions mean nothing otherwise.
  bool is_ordered() const { return ordered_; }
  Range Elements(int64_t row) const;
  // A ring buffer whose length is a multiple of this never splits a row. Zero if there is none.
  int64_t RingUnit() const;

  // If row r keeps to the r-th stretch of the buffer, the length of the stretches; else zero.
  int64_t row_pitch() const { return row_pitch_; }
  // Likewise for points.
  int64_t point_pitch() const { return point_pitch_; }

 private:
  int buffer_;
  int64_t offset_;
  int64_t rows_;
  int64_t batch_stride_ = 0;
  int64_t row_stride_ = 0;
  int64_t row_divisor_ = 1;
  int64_t row_span_ = 0;
  int64_t image_rows_ = 0;  // Of the operand.
  int64_t window_stride_ = 0;
  int64_t window_pad_ = 0;
  int64_t window_reach_ = 0;
  Range extent_;
  bool ordered_ = false;
  int64_t row_pitch_ = 0;
  int64_t point_pitch_ = 0;
};

struct SizedStage {
  int index;  // In the StageProgram.
  int64_t rows;
  int64_t points_per_row;
  int64_t panels;
  bool prepares_next;
  bool has_window;
  int64_t tile_points;
  int64_t weight_bytes;
  double cycles_per_point;
  std::vector<Footprint> footprints;  // One for each view.

  int64_t points() const { return rows * points_per_row; }
  const Footprint& output() const { return footprints[0]; }
  std::span<const Footprint> inputs() const { return std::span(footprints).subspan(1); }
};

struct SizedBuffer {
  int64_t size;  // In elements.
  int64_t element_bytes;
  bool is_temporary;  // Not an operand, a constant, a result or part of the setup.
  // Positions in SizedProgram::stages, ascending.
  std::vector<int> writers;
  int last_user = -1;

  int64_t bytes() const { return size * element_bytes; }
};

struct SizedProgram {
  SizedProgram(const StageProgram& program, std::span<const int64_t> symbols);

  // Small stages that depend on sizes and constants alone, such as an interpolation's indices. They
  // run once for each shape, and their buffers are kept.
  std::vector<SizedStage> setup;
  std::vector<SizedStage> stages;  // The rest, but for those that have nothing to compute.
  std::vector<SizedBuffer> buffers;
  CacheSizes caches;
};

}  // namespace pir
