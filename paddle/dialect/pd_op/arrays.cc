#include "paddle/dialect/pd_op/arrays.h"

#include "paddle/dialect/nd/indexing.h"
#include "paddle/dialect/pd_op/array_update.h"
#include "paddle/dialect/pd_op/arrays_ops.h"
#include "paddle/dialect/pd_op/shaping.h"

namespace pir::pd {
namespace {

// A negative index counts from the end.
int64_t Position(const Vars& array, int64_t index) {
  const int64_t length = std::ssize(array);
  PIR_REQUIRE(-length <= index && index < length, "index ", index,
              " is out of range for an array of length ", length);
  return index < 0 ? index + length : index;
}

// Writing past the end fills the gap with empty tensors.
void Write(Vars& array, const Var& x, int64_t i) {
  PIR_REQUIRE(i < std::ssize(array) + nd::kMaxPieces, "index ", i,
              " is too far past the end of an array of length ", array.size());
  if (i > std::ssize(array)) array.resize(i, Var(Tensor::Empty(x.dtype(), {0})));
  if (i == std::ssize(array)) array.emplace_back();
  array[Position(array, i)] = x;
}

Var Pop(Vars& array, int64_t index) {
  const auto position = array.begin() + Position(array, index);
  Var item = *position;
  array.erase(position);
  return item;
}

struct WriteModel : ArrayUpdateInterface::Concept {
  WriteModel()
      : Concept{[](Vars& array, const Arguments& arguments) {
          Write(array, std::get<Var>(arguments[1]), std::get<int64_t>(arguments[2]));
          return VarLists(1);
        }} {}
};

struct PopModel : ArrayUpdateInterface::Concept {
  PopModel()
      : Concept{[](Vars& array, const Arguments& arguments) {
          return VarLists{{}, {Pop(array, std::get<int64_t>(arguments[1]))}};
        }} {}
};

}  // namespace

void AttachArrayUpdates(IrContext* context) {
  context->GetOpInfo(ArrayWriteOp::name())
      .AttachInterface(InterfaceValue::Get<ArrayUpdateInterface, WriteModel>());
  context->GetOpInfo(ArrayPopOp::name())
      .AttachInterface(InterfaceValue::Get<ArrayUpdateInterface, PopModel>());
}

Vars CreateArrayLike(const Vars& input, double val) {
  Vars array;
  for (const Var& x : input) array.push_back(nd::Full(x.shape(), val, x.dtype()));
  return array;
}

Var ArrayRead(const Vars& array, int64_t i) { return array[Position(array, i)]; }

Vars ArrayWrite(const Vars& array, const Var& x, int64_t i) {
  Vars result = array;
  Write(result, x, i);
  return result;
}

std::tuple<Vars, Var> ArrayPop(const Vars& input, int64_t index) {
  Vars rest = input;
  Var item = Pop(rest, index);
  return {std::move(rest), std::move(item)};
}

// The second result is each item's extent along the axis.
std::tuple<Var, Var> ArrayToTensor(const Vars& x, int64_t axis, bool use_stack) {
  PIR_REQUIRE(!x.empty(), "an empty array cannot become a tensor");
  Shape extents;
  for (const Var& item : x) {
    extents.push_back(-item.rank() <= axis && axis < item.rank() ? item.dim(axis) : 0);
  }
  return {use_stack ? Stack(x, axis) : Concat(x, axis), nd::FromDims(extents, DataType::kInt32)};
}

Vars SliceArray(const Vars& input, int64_t starts, int64_t ends) {
  const nd::Range range = nd::ResolveRange(std::ssize(input), starts, ends, 1);
  const auto first = input.begin() + range.start.value();
  return {first, first + range.size.value()};
}

}  // namespace pir::pd
