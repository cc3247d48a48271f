#include "paddle/runtime/tensor.h"

#include <algorithm>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/runtime/allocator.h"
#include "paddle/runtime/dispatch.h"

namespace pir {
namespace {

// An empty shape must not overflow either, since its strides multiply the other extents.
int64_t CheckedNumel(DataType dtype, const Ints& shape) {
  PIR_REQUIRE(shape.size() <= Tensor::kMaxRank, "a tensor has rank ", shape.size(),
              ", but the limit is ", Tensor::kMaxRank);
  int64_t numel = 1;
  int64_t bytes = SizeOf(dtype);
  PIR_CHECK(bytes > 0);
  for (int64_t extent : shape) {
    PIR_REQUIRE(extent >= 0, "shape ", shape, " has a negative extent");
    PIR_REQUIRE(!__builtin_mul_overflow(bytes, std::max<int64_t>(extent, 1), &bytes), "a ", dtype,
                " tensor of shape ", shape, " is too large");
    numel *= extent;
  }
  return numel;
}

}  // namespace

Tensor::Tensor(DataType dtype, Ints shape, std::shared_ptr<void> data)
    : dtype_(dtype),
      shape_(std::move(shape)),
      numel_(CheckedNumel(dtype_, shape_)),
      data_(std::move(data)) {}

Tensor Tensor::Empty(DataType dtype, Ints shape) {
  Tensor tensor(dtype, std::move(shape), nullptr);
  tensor.data_ = Allocate(tensor.bytes());
  return tensor;
}

Tensor Tensor::Zeros(DataType dtype, Ints shape) {
  Tensor tensor = Empty(dtype, std::move(shape));
  std::fill_n(tensor.data(), tensor.bytes(), std::byte{0});
  return tensor;
}

Tensor Tensor::Of(DataType dtype, Ints shape, std::span<const Scalar> values) {
  PIR_REQUIRE(std::ssize(values) == CheckedNumel(dtype, shape), values.size(),
              " values cannot fill shape ", shape);
  Tensor tensor = Empty(dtype, std::move(shape));
  Dispatch(dtype, [&]<typename T>() {
    const auto convert = []<typename V>(V value) {
      if constexpr (std::is_same_v<V, Scalar::Complex>) {
        return Convert<T>(std::complex(value.real, value.imag));
      } else {
        return Convert<T>(value);
      }
    };
    std::ranges::transform(values, tensor.data<T>(), [&](const Scalar& scalar) {
      return std::visit(convert, scalar.value());
    });
  });
  return tensor;
}

Scalar Tensor::At(int64_t index) const {
  PIR_REQUIRE(index >= 0 && index < numel_, "a tensor of shape ", shape_, " has no element ",
              index);
  return Dispatch(dtype_, [&]<typename T>() -> Scalar {
    const auto value = Load(data<T>()[index]);
    if constexpr (IsComplex(DataTypeOf<T>)) {
      return Scalar::Complex{value.real(), value.imag()};
    } else {
      return value;
    }
  });
}

Tensor Tensor::Reshaped(Ints shape) const {
  Tensor view(dtype_, std::move(shape), data_);
  PIR_REQUIRE(view.numel_ == numel_, "cannot reshape ", shape_, " to ", view.shape_);
  return view;
}

Tensor Tensor::Clone() const {
  if (!*this) return {};
  Tensor copy = Empty(dtype_, shape_);
  std::copy_n(data(), bytes(), copy.data());
  return copy;
}

}  // namespace pir
