// Slow and obvious definitions of tensors, to compare kernels with.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "paddle/common/errors.h"
#include "paddle/kernels/cpu/primitives.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {

using enum DataType;

inline constexpr DataType kAllTypes[] = {kBool,    kUInt8,   kInt8,      kInt16,
                                         kInt32,   kInt64,   kFloat16,   kBFloat16,
                                         kFloat32, kFloat64, kComplex64, kComplex128};

inline Tensor Vector(DataType dtype, const std::vector<Scalar>& values) {
  return Tensor::Of(dtype, {std::ssize(values)}, values);
}

// An extent of 1 broadcasts.
inline Scalar At(const Tensor& x, const Ints& index) {
  int64_t position = 0;
  for (int i = 0; i < x.rank(); ++i)
    position = position * x.dim(i) + (x.dim(i) == 1 ? 0 : index[i]);
  return x.At(position);
}

inline void ForEachIndex(const Ints& shape, const std::function<void(const Ints&)>& body) {
  Ints index(shape.size());
  for (int64_t left = Tensor(kBool, shape, nullptr).numel(); left > 0; --left) {
    body(index);
    for (int i = std::ssize(shape) - 1; i >= 0 && ++index[i] == shape[i]; --i) index[i] = 0;
  }
}

inline Tensor Generate(DataType dtype, const Ints& shape, const std::function<Scalar(Ints)>& at) {
  std::vector<Scalar> values;
  ForEachIndex(shape, [&](const Ints& index) { values.push_back(at(index)); });
  return Tensor::Of(dtype, shape, values);
}

// Whether `kernel` writes all the bits of `expected`, and nothing around them.
inline testing::AssertionResult Computes(const Tensor& expected,
                                         const std::function<void(Tensor*)>& kernel) {
  const std::string guard(64, '\x5a');
  std::string memory = guard + std::string(expected.bytes(), '\x5a') + guard;
  Tensor out(expected.dtype(), expected.shape(), {memory.data() + guard.size(), [](void*) {}});
  kernel(&out);
  if (!memory.starts_with(guard) || !memory.ends_with(guard)) {
    return testing::AssertionFailure() << "wrote outside the result";
  }
  const size_t size = SizeOf(out.dtype());
  for (int64_t i = 0; i < out.numel(); ++i) {
    if (std::memcmp(out.data() + i * size, expected.data() + i * size, size) == 0) continue;
    return testing::AssertionFailure()
           << StrCat("element ", i, " of ", out.dtype(), out.shape(), " is ", out.At(i).ToDouble(),
                     ", not ", expected.At(i).ToDouble());
  }
  return testing::AssertionSuccess();
}

class KernelTest : public testing::Test {
 protected:
  int64_t Between(int64_t low, int64_t high) { return low + random_() % (high - low + 1); }
  DataType AnyType() { return kAllTypes[random_() % std::size(kAllTypes)]; }

  // Small, and now and then empty.
  Ints AnyShape(int min_rank = 0) {
    Ints shape(Between(min_rank, 5));
    for (int64_t& extent : shape) extent = Between(0, 24) == 0 ? 0 : Between(1, 4);
    if (!shape.empty() && Between(0, 2) == 0) shape[Between(0, shape.size() - 1)] = Between(5, 40);
    return shape;
  }

  Ints WithSomeOnes(Ints shape) {
    for (int64_t& extent : shape) extent = Between(0, 2) == 0 ? 1 : extent;
    return shape;
  }

  // Small integers, whose sums are exact in any order.
  Tensor Random(DataType dtype, const Ints& shape, int64_t low = -50, int64_t high = 50) {
    return Generate(dtype, shape, [&](const Ints&) { return Between(low, high); });
  }

  std::mt19937 random_{1};
  const ThreadScope threads_{4};
};

}  // namespace pir::cpu
