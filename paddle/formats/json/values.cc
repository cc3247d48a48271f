#include "paddle/formats/json/values.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/types.h"
#include "paddle/formats/importer.h"

namespace pir::json {
namespace {

// Undefined for any that we lack.
DataType ReadElementType(const Node& type) {
  using enum DataType;
  using Entry = std::pair<std::string_view, DataType>;
  constexpr Entry kTags[] = {
      {"0.t_f32", kFloat32},    {"0.t_i64", kInt64},   {"0.t_i32", kInt32},
      {"0.t_bool", kBool},      {"0.t_i8", kInt8},     {"0.t_ui8", kUInt8},
      {"0.t_i16", kInt16},      {"0.t_index", kInt64}, {"0.t_f16", kFloat16},
      {"0.t_bf16", kBFloat16},  {"0.t_f64", kFloat64}, {"0.t_c64", kComplex64},
      {"0.t_c128", kComplex128}};
  const auto* found = std::ranges::find(kTags, type["#"].String(), &Entry::first);
  return found != std::end(kTags) ? found->second : kUndefined;
}

Type ReadTensorType(IrContext* context, const Node& type) {
  const std::string_view tag = type["#"].String();
  if (tag == "NULL") return {};
  if (tag != "0.t_dtensor") Throw<Unimplemented>("the type ", tag, " is not supported");
  const Node& data = type["D"];
  return DeclaredTensorType(context, ReadElementType(data[0]), ReadInts(data[1]));
}

DataType ReadDataType(std::string_view name) {
  if (name.starts_with("Undefined")) return DataType::kUndefined;
  const std::optional<DataType> dtype = ParseDataType(name);
  if (!dtype) Throw<Unimplemented>("the dtype ", name, " is not supported");
  return *dtype;
}

// JSON has no words for NaN and the infinities, so Paddle spells them under another key.
double ReadFloat(const Node& attribute) {
  const Node* spelt = attribute.Find("VD");
  if (spelt == nullptr) return attribute["D"].Float();
  const std::string_view text = spelt->String();
  double value = 0;
  PIR_REQUIRE(std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc(),
              text, " is not a number");
  return value;
}

Scalar ReadScalar(const Node& data) {
  const DataType dtype = ReadDataType(data[0].String());
  if (IsComplex(dtype)) return Scalar::Complex{data[1].Float(), data[2].Float()};
  return IsFloat(dtype) ? Scalar(data[1].Float()) : Scalar(data[1].Int());
}

Argument ReadItem(const Node& attribute) {
  const std::string_view tag = attribute["#"].String();
  if (tag == "0.a_f32") return double{static_cast<float>(ReadFloat(attribute))};
  if (tag == "0.a_f64") return ReadFloat(attribute);
  const Node& data = attribute["D"];
  if (tag == "0.a_i32" || tag == "0.a_i64" || tag == "0.a_index") return data.Int();
  if (tag == "0.a_bool") return data.Int() != 0;
  if (tag == "0.a_str" || tag == "0.a_tensorname") return std::string(data.String());
  if (tag == "1.a_dtype") return ReadDataType(data.String());
  if (tag == "1.a_intarray") return ReadInts(data);
  if (tag == "1.a_scalar") return ReadScalar(data);
  if (tag == "0.a_c64" || tag == "0.a_c128") {
    return Scalar(Scalar::Complex{data[0].Float(), data[1].Float()});
  }
  Throw<Unimplemented>("the attribute type ", tag, " is not supported");
}

}  // namespace

Ints ReadInts(const Node& array) {
  Ints ints;
  for (const Node& item : array) ints.push_back(item.Int());
  return ints;
}

Type ReadType(IrContext* context, const Node& type) {
  const std::string_view tag = type["#"].String();
  if (tag == "1.t_dense_tensor_array") {
    return DenseTensorArrayType::get(context, ToIrType(context, ReadElementType(type["D"][0])));
  }
  if (tag != "0.t_vec") return ReadTensorType(context, type);
  std::vector<Type> elements;
  for (const Node& element : type["D"]) elements.push_back(ReadTensorType(context, element));
  return VectorType::get(context, elements);
}

Attribute ReadAttribute(IrContext* context, const Node& attribute) {
  const std::string_view tag = attribute["#"].String();
  if (tag == "NULL") return {};
  if (tag != "0.a_array") return ToAttribute(context, ReadItem(attribute));
  std::vector<Attribute> items;
  for (const Node& item : attribute["D"]) items.push_back(ToAttribute(context, ReadItem(item)));
  return ArrayAttribute::get(context, items);
}

}  // namespace pir::json
