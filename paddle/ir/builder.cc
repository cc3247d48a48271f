#include "paddle/ir/builder.h"

namespace pir {

Operation* Builder::Build(OperationArgument&& argument) {
  return Insert(Operation::Create(std::move(argument)));
}

Operation* Builder::Create(OpInfo info, const std::vector<Value>& operands, AttributeMap attributes,
                           const std::vector<Type>& result_types, size_t num_regions) {
  return Insert(
      Operation::Create(operands, std::move(attributes), result_types, info, num_regions));
}

Operation* Builder::Create(std::string_view name, const std::vector<Value>& operands,
                           AttributeMap attributes, const std::vector<Type>& result_types,
                           size_t num_regions) {
  return Create(context_->GetOpInfo(name), operands, std::move(attributes), result_types,
                num_regions);
}

Operation* Builder::Insert(Operation* op) {
  if (point_.block) point_.block->insert({point_.block, point_.before}, op);
  return op;
}

Type Builder::bool_type() const { return BoolType::get(context_); }
Type Builder::int8_type() const { return Int8Type::get(context_); }
Type Builder::uint8_type() const { return UInt8Type::get(context_); }
Type Builder::int16_type() const { return Int16Type::get(context_); }
Type Builder::int32_type() const { return Int32Type::get(context_); }
Type Builder::int64_type() const { return Int64Type::get(context_); }
Type Builder::index_type() const { return IndexType::get(context_); }
Type Builder::bfloat16_type() const { return BFloat16Type::get(context_); }
Type Builder::float16_type() const { return Float16Type::get(context_); }
Type Builder::float32_type() const { return Float32Type::get(context_); }
Type Builder::float64_type() const { return Float64Type::get(context_); }
Type Builder::complex64_type() const { return Complex64Type::get(context_); }
Type Builder::complex128_type() const { return Complex128Type::get(context_); }
VectorType Builder::vec_type(const std::vector<Type>& elements) const {
  return VectorType::get(context_, elements);
}
DenseTensorType Builder::tensor_type(DataType dtype, std::vector<int64_t> dims) const {
  return DenseTensorType::get(context_, dtype, std::move(dims));
}

BoolAttribute Builder::bool_attr(bool value) const { return BoolAttribute::get(context_, value); }
Int32Attribute Builder::int32_attr(int32_t value) const {
  return Int32Attribute::get(context_, value);
}
Int64Attribute Builder::int64_attr(int64_t value) const {
  return Int64Attribute::get(context_, value);
}
IndexAttribute Builder::index_attr(int64_t value) const {
  return IndexAttribute::get(context_, value);
}
FloatAttribute Builder::float_attr(float value) const {
  return FloatAttribute::get(context_, value);
}
DoubleAttribute Builder::double_attr(double value) const {
  return DoubleAttribute::get(context_, value);
}
PointerAttribute Builder::pointer_attr(void* value) const {
  return PointerAttribute::get(context_, value);
}
TypeAttribute Builder::type_attr(Type value) const { return TypeAttribute::get(context_, value); }
StrAttribute Builder::str_attr(std::string_view value) const {
  return StrAttribute::get(context_, std::string(value));
}
ArrayAttribute Builder::array_attr(const std::vector<Attribute>& values) const {
  return ArrayAttribute::get(context_, values);
}

}  // namespace pir
