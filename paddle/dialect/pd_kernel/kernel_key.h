#pragma once

#include <cstdint>
#include <iosfwd>
#include <tuple>

#include "paddle/common/data_layout.h"
#include "paddle/common/data_type.h"

namespace pir {

// Where a tensor lives, or a kernel runs. An op whose operands differ prefers the later one.
enum class Place : uint8_t { kCPU, kGPU };

// Selects one of an op's kernels. An undefined dtype is for an op that has no argument to say.
struct KernelKey {
  Place backend = Place::kCPU;
  DataLayout layout = DataLayout::kAny;
  DataType dtype = DataType::kUndefined;

  bool operator==(const KernelKey&) const = default;
  auto Tie() const { return std::tie(backend, layout, dtype); }
};

// `CPU` and `<backend:CPU|layout:NCHW|dtype:float32>`.
std::ostream& operator<<(std::ostream& os, Place place);
std::ostream& operator<<(std::ostream& os, const KernelKey& key);

}  // namespace pir
