#include "paddle/dialect/op/var.h"

#include <cmath>
#include <ostream>
#include <utility>

namespace pir {

Var::Var(Tensor constant) {
  if (!constant) return;
  Meta meta{constant.dtype(), ToShape(constant.shape())};
  node_ = std::make_shared<Node>(Node{std::move(meta), std::move(constant), {}, {}});
}

Var::Var(Meta meta, Value value) {
  if (meta.dtype == DataType::kUndefined) return;
  node_ = std::make_shared<Node>(Node{std::move(meta), {}, {}, value});
}

Var::Var(Meta meta, Shape elements) {
  if (!IsStatic(elements)) {
    node_ = std::make_shared<Node>(Node{std::move(meta), {}, std::move(elements), {}});
    return;
  }
  const Ints ints = ToInts(elements);
  const std::vector<Scalar> values(ints.begin(), ints.end());
  *this = Var(Tensor::Of(meta.dtype, ToInts(meta.shape), values));
}

const Dim& Var::dim(int64_t axis) const { return shape()[NormalizeAxis(axis, rank())]; }

const Tensor& Var::tensor() const {
  if (!is_constant()) Throw<NotStatic>("the values of ", meta(), " are known only at run time");
  return node_->tensor;
}

std::optional<Shape> Var::known_elements() const {
  if (!is_constant()) return node_->elements;
  if (!IsInteger(dtype()) || tensor().numel() > kMaxKnownElements) return std::nullopt;
  Shape elements;
  for (int64_t i = 0; i < tensor().numel(); ++i) {
    elements.emplace_back(ToInteger(tensor().At(i)));
  }
  return elements;
}

std::ostream& operator<<(std::ostream& os, const Meta& meta) {
  return os << meta.dtype << meta.shape;
}

std::ostream& operator<<(std::ostream& os, const Var& var) {
  return var ? os << var.meta() : os << "none";
}

int64_t ToInteger(const Scalar& value) {
  if (const auto* integer = std::get_if<int64_t>(&value.value())) return *integer;
  PIR_REQUIRE(std::abs(value.ToDouble()) < 0x1p63, value.ToDouble(), " is not a valid integer");
  return static_cast<int64_t>(value.ToDouble());
}

int NormalizeAxis(int64_t axis, int64_t rank) {
  PIR_REQUIRE(-rank <= axis && axis < rank, "axis ", axis, " is out of range for rank ", rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

}  // namespace pir
