// Prepares a product's weights for the arithmetic that it will use; see arithmetic.h.
#pragma once

#include <optional>

#include "paddle/cinn/stages/stage.h"

namespace pir::cinn {

// Float weights, with a row for each step of the depth and a column for each filter.
struct Filters {
  const float* row(int64_t k) const { return first + k * stride; }

  const float* first;
  int64_t stride;
  int64_t depth;
  int64_t columns;
  int64_t groups;
};

struct PreparedFilters {
  // [words of depth, columns]. If paired, with n = words / 3, the rows are in the order 0, 1, 2n,
  // 2, 3, 2n + 1, ..., and then the rest.
  Tensor words;
  Tensor statistics;  // See Product::statistics.
  Tensor channels;    // For each group, what a Balance stage multiplies each input by.
};

// Scales each input channel by the size of its weights, and brings each filter to a fixed length.
// Returns nothing if a weight is not finite, or if the filters are sparse even then: one large
// input would spoil the outputs that do not depend on it.
std::optional<PreparedFilters> BalanceFilters(const Filters& filters, const Arithmetic& arithmetic);

// For whole numbers that fit int8, and an input of `operands`. The depth is of `parts` equal parts,
// which the product may skip.
PreparedFilters NarrowFilters(const Filters& filters, DataType operands, int64_t parts);

}  // namespace pir::cinn
