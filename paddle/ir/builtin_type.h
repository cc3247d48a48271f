#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "paddle/common/data_layout.h"
#include "paddle/common/data_type.h"
#include "paddle/ir/type.h"

namespace pir {

#define PIR_SCALAR_TYPE(Class, text)                \
  class Class : public TypeBase<Class> {            \
   public:                                          \
    static std::string_view name() { return text; } \
  }
PIR_SCALAR_TYPE(BoolType, "b");
PIR_SCALAR_TYPE(Int8Type, "i8");
PIR_SCALAR_TYPE(UInt8Type, "u8");
PIR_SCALAR_TYPE(Int16Type, "i16");
PIR_SCALAR_TYPE(Int32Type, "i32");
PIR_SCALAR_TYPE(Int64Type, "i64");
PIR_SCALAR_TYPE(IndexType, "index");
PIR_SCALAR_TYPE(BFloat16Type, "bf16");
PIR_SCALAR_TYPE(Float16Type, "f16");
PIR_SCALAR_TYPE(Float32Type, "f32");
PIR_SCALAR_TYPE(Float64Type, "f64");
PIR_SCALAR_TYPE(Complex64Type, "c64");
PIR_SCALAR_TYPE(Complex128Type, "c128");
PIR_SCALAR_TYPE(Float8E4M3FNType, "f8e4m3fn");
PIR_SCALAR_TYPE(Float8E5M2Type, "f8e5m2");
#undef PIR_SCALAR_TYPE

// kUndefined corresponds to a null type, and to any type that is not a DataType.
Type ToIrType(IrContext* context, DataType dtype);
DataType ToDataType(Type element_type);

// A list of types, not necessarily alike: `vec[f32,i64]`.
class VectorType : public TypeBase<VectorType, std::vector<Type>> {
 public:
  static std::string_view name() { return "vec"; }
  static VectorType get(IrContext* context, const std::vector<Type>& elements);

  size_t size() const { return data().size(); }
  bool empty() const { return data().empty(); }
  Type operator[](size_t index) const;

  void Print(IrPrinter& printer) const;
  static VectorType Parse(IrParser& parser);
};

inline constexpr int64_t kDynamicDim = -1;

// Equal ranks, and each pair of dims equal or with a dynamic one in it.
bool AreShapesCompatible(std::span<const int64_t> a, std::span<const int64_t> b);

// A type with `dtype()` and `dims()`.
class ShapedTypeInterface : public TypeInterfaceBase<ShapedTypeInterface> {
 public:
  struct Concept {
    Type (*element_type)(Type);
    std::vector<int64_t> (*shape)(Type);
  };
  template <typename T>
  struct Model : Concept {
    Model()
        : Concept{[](Type type) -> Type { return type.dyn_cast<T>().dtype(); },
                  [](Type type) -> std::vector<int64_t> { return type.dyn_cast<T>().dims(); }} {}
  };

  Type GetElementType() const { return impl()->element_type(*this); }
  std::vector<int64_t> GetShape() const { return impl()->shape(*this); }
  int64_t GetRank() const { return GetShape().size(); }
  bool IsStaticShape() const;
};

using LoD = std::vector<std::vector<size_t>>;

struct DenseTensorKey {
  Type dtype;
  std::vector<int64_t> dims;
  DataLayout layout;
  LoD lod;
  size_t offset;

  auto Tie() const { return std::tie(dtype, dims, layout, lod, offset); }
};

// `builtin.tensor<-1x8xf32>`. Layout, LoD and offset are printed where they are not the default:
// `builtin.tensor<8xf32, layout:NHWC, lod:[[0,3,8]], offset:4>`.
class DenseTensorType : public TypeBase<DenseTensorType, DenseTensorKey, ShapedTypeInterface> {
 public:
  static std::string_view name() { return "tensor"; }
  static DenseTensorType get(IrContext* context, Type dtype, std::vector<int64_t> dims,
                             DataLayout layout = DataLayout::kNCHW, LoD lod = {},
                             size_t offset = 0);
  static DenseTensorType get(IrContext* context, DataType dtype, std::vector<int64_t> dims,
                             DataLayout layout = DataLayout::kNCHW);

  Type dtype() const { return data().dtype; }
  DataType data_type() const { return ToDataType(dtype()); }
  const std::vector<int64_t>& dims() const { return data().dims; }
  int64_t rank() const { return dims().size(); }
  DataLayout data_layout() const { return data().layout; }
  const LoD& lod() const { return data().lod; }
  size_t offset() const { return data().offset; }

  // This type with one thing changed.
  DenseTensorType WithDims(std::vector<int64_t> dims) const;
  DenseTensorType WithDataType(DataType dtype) const;

  void Print(IrPrinter& printer) const;
  static DenseTensorType Parse(IrParser& parser);
};

}  // namespace pir
