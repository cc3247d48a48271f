#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "paddle/common/data_type.h"
#include "paddle/runtime/scalar.h"
#include "paddle/shape/dim.h"

namespace pir {

// A dense row-major array. Copies share the elements, which nobody changes once they are filled,
// unless `is_unique()` says that no one else can see them.
class Tensor {
 public:
  static constexpr int kMaxRank = 16;

  // An absent tensor.
  Tensor() = default;
  // Shares `data`, which must be aligned for `dtype`.
  Tensor(DataType dtype, Ints shape, std::shared_ptr<void> data);

  // Uninitialised elements from `Allocate`. Throws on a negative or overflowing size.
  static Tensor Empty(DataType dtype, Ints shape);
  static Tensor Zeros(DataType dtype, Ints shape);
  // The values, each converted to `dtype` as a cast would.
  static Tensor Of(DataType dtype, Ints shape, std::span<const Scalar> values);

  explicit operator bool() const { return dtype_ != DataType::kUndefined; }
  DataType dtype() const { return dtype_; }
  const Ints& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  // A negative axis counts from the end.
  int64_t dim(int axis) const { return shape_[axis < 0 ? axis + rank() : axis]; }
  int64_t numel() const { return numel_; }
  size_t bytes() const { return numel_ * SizeOf(dtype_); }

  template <typename T = std::byte>
  T* data() const {
    return static_cast<T*>(data_.get());
  }
  template <typename T>
  std::span<T> span() const {
    return {data<T>(), static_cast<size_t>(numel_)};
  }
  const std::shared_ptr<void>& buffer() const { return data_; }
  bool is_unique() const { return data_.use_count() == 1; }

  // The element at a row-major position, whatever the dtype. For small tensors.
  Scalar At(int64_t index) const;
  // The same elements under another shape of equal size.
  Tensor Reshaped(Ints shape) const;
  Tensor Clone() const;

 private:
  DataType dtype_ = DataType::kUndefined;
  Ints shape_;
  int64_t numel_ = 0;
  std::shared_ptr<void> data_;
};

using Tensors = std::vector<Tensor>;

}  // namespace pir
