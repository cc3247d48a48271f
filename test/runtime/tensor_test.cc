#include "paddle/runtime/tensor.h"

#include <gtest/gtest.h>

#include <cmath>

#include "paddle/runtime/dispatch.h"

namespace pir {
namespace {

using enum DataType;

Scalar Through(DataType dtype, Scalar value) { return Tensor::Of(dtype, {}, {&value, 1}).At(0); }

TEST(Tensor, RefusesImpossibleShapes) {
  constexpr int64_t kHuge = int64_t{1} << 40;
  EXPECT_THROW(Tensor::Empty(kFloat32, {2, -1}), InvalidArgument);
  EXPECT_THROW(Tensor::Empty(kFloat32, {kHuge, kHuge}), InvalidArgument);
  EXPECT_THROW(Tensor::Empty(kFloat32, {0, kHuge, kHuge}), InvalidArgument);
  EXPECT_THROW(Tensor::Empty(kFloat32, Ints(Tensor::kMaxRank + 1, 1)), InvalidArgument);
  EXPECT_THROW(Tensor::Empty(kFloat32, {3, kHuge}), std::bad_alloc);
  EXPECT_THROW(Tensor::Zeros(kInt8, {6}).Reshaped({4}), InvalidArgument);
  EXPECT_THROW(Tensor::Zeros(kInt8, {6}).At(6), InvalidArgument);
  EXPECT_THROW(Tensor::Of(kInt8, {2}, {}), InvalidArgument);
}

TEST(Tensor, ViewsShareAndClonesDoNot) {
  const Tensor x = Tensor::Zeros(kInt32, {2, 3});
  const Tensor clone = x.Clone();
  EXPECT_TRUE(x.is_unique());
  const Tensor view = x.Reshaped({6});
  EXPECT_FALSE(x.is_unique());
  x.data<int32_t>()[5] = 7;
  EXPECT_EQ(view.At(5), Scalar(7));
  EXPECT_EQ(clone.At(5), Scalar(0));
}

TEST(Convert, EveryValueHasAResult) {
  EXPECT_EQ(Through(kInt32, -2.9), Scalar(-2));
  EXPECT_EQ(Through(kInt32, NAN), Scalar(0));
  EXPECT_EQ(Through(kInt64, 0x1p63), Scalar(INT64_MAX));
  EXPECT_EQ(Through(kInt64, INT64_MAX - 1), Scalar(INT64_MAX - 1));
  EXPECT_EQ(Through(kUInt8, -INFINITY), Scalar(0));
  EXPECT_EQ(Through(kInt8, 200), Scalar(-56));
  EXPECT_EQ(Through(kBool, NAN), Scalar(1));
  EXPECT_EQ(Through(kBool, Scalar::Complex{0, 1}), Scalar(1));
  EXPECT_EQ(Through(kFloat16, Scalar::Complex{1.5, 1}), Scalar(1.5));
  EXPECT_EQ(Through(kComplex64, 3), Scalar(Scalar::Complex{3, 0}));
  EXPECT_EQ(Convert<int32_t>(std::bit_cast<Bool>(uint8_t{2})), 1);
}

// Every value comes back as it was, and the floats around each midpoint round the right way.
template <typename Half>
void CheckRounding(uint16_t infinity) {
  const auto value = [](int bits) {
    return Load(std::bit_cast<Half>(static_cast<uint16_t>(bits)));
  };
  for (int bits = 0; bits < infinity; ++bits) {
    const float low = value(bits);
    const float gap = bits + 1 < infinity ? value(bits + 1) - low : low - value(bits - 1);
    const float middle = low + gap / 2;
    ASSERT_EQ(Half(low).bits, bits);
    ASSERT_EQ(Half(-low).bits, bits | 0x8000);
    ASSERT_EQ(Half(std::nextafter(middle, 0.f)).bits, bits);
    ASSERT_EQ(Half(middle).bits, bits + bits % 2);
    ASSERT_EQ(Half(std::nextafter(middle, INFINITY)).bits, bits + 1);
  }
  EXPECT_EQ(Load(Half(-INFINITY)), -INFINITY);
  EXPECT_TRUE(std::isnan(Load(Half(std::bit_cast<float>(0x7f800001)))));
}

TEST(Convert, HalvesRoundToNearestEven) {
  CheckRounding<Float16>(0x7c00);
  CheckRounding<BFloat16>(0x7f80);
  EXPECT_EQ(Float16(1.f).bits, 0x3c00);
  EXPECT_EQ(Float16(0x1p-24f).bits, 1);
  EXPECT_EQ(BFloat16(1.f).bits, 0x3f80);
}

TEST(Dispatch, ReachesTheTypesOfItsSet) {
  for (int i = 1; i <= static_cast<int>(kComplex128); ++i) {
    const auto dtype = static_cast<DataType>(i);
    EXPECT_EQ(Dispatch(dtype, []<typename T>() { return DataTypeOf<T>; }), dtype);
    EXPECT_EQ(DispatchBySize(dtype, []<typename T>() { return sizeof(T); }), SizeOf(dtype));
  }
  EXPECT_THROW(Dispatch<IsFloat>(kInt32, []<typename T>() {}), Unimplemented);
}

}  // namespace
}  // namespace pir
