// Random tensors, and comparing tensors.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <random>
#include <vector>

#include "paddle/runtime/tensor.h"

namespace pir {

inline std::complex<double> NumberAt(const Tensor& x, int64_t i) {
  const Scalar element = x.At(i);
  const auto* complex = std::get_if<Scalar::Complex>(&element.value());
  return {element.ToDouble(), complex != nullptr ? complex->imag : 0};
}

// Quarters in [-2, 2], on which sums and products are exact in any order.
inline Tensor RandomQuarters(std::mt19937& random, DataType dtype, const Ints& shape) {
  const auto quarter = [&] { return static_cast<double>(random() % 17) / 4 - 2; };
  std::vector<Scalar> values(Tensor::Empty(dtype, shape).numel());
  for (Scalar& value : values) {
    value = IsComplex(dtype) ? Scalar(Scalar::Complex{quarter(), quarter()}) : quarter();
    if (dtype == DataType::kBool) value = random() % 2;
  }
  return Tensor::Of(dtype, shape, values);
}

inline Tensor RandomFloats(std::mt19937& random, const Ints& shape, float low, float high) {
  const Tensor x = Tensor::Empty(DataType::kFloat32, shape);
  float* data = x.data<float>();
  uint32_t state = random();
  for (int64_t i = 0, size = x.numel(); i < size; ++i) {
    state = state * 1664525 + 1013904223;
    data[i] = low + (high - low) * static_cast<float>(state >> 8) * 0x1p-24F;
  }
  return x;
}

inline bool SameBits(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.shape() == b.shape() &&
         (a.bytes() == 0 || std::memcmp(a.data(), b.data(), a.bytes()) == 0);
}

// The tolerance is a share of the largest finite element of `expected`, or of 1 if that is more.
// NaNs and infinities must match.
inline testing::AssertionResult IsClose(const Tensor& actual, const Tensor& expected,
                                        double tolerance) {
  if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
    return testing::AssertionFailure() << StrCat(actual.dtype(), actual.shape(), " should be ",
                                                 expected.dtype(), expected.shape());
  }
  const int parts = IsComplex(actual.dtype()) ? 2 : 1;
  const auto part = [&](const Tensor& x, int64_t i) {
    if (parts == 1) return x.At(i).ToDouble();
    return i % 2 == 0 ? NumberAt(x, i / 2).real() : NumberAt(x, i / 2).imag();
  };
  const int64_t size = parts * actual.numel();
  double largest = 1;
  for (int64_t i = 0; i < size; ++i) {
    const double magnitude = std::fabs(part(expected, i));
    if (magnitude > largest && magnitude < HUGE_VAL) largest = magnitude;
  }
  for (int64_t i = 0; i < size; ++i) {
    const double a = part(actual, i);
    const double e = part(expected, i);
    if (std::fabs(a - e) <= tolerance * largest || a == e || (a != a && e != e)) continue;
    return testing::AssertionFailure() << StrCat("element ", i / parts, " of ", actual.dtype(),
                                                 actual.shape(), " is ", a, " and should be ", e);
  }
  return testing::AssertionSuccess();
}

}  // namespace pir
