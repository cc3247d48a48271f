#include "paddle/dialect/pd_op/arrays.h"

#include "paddle/dialect/nd/indexing.h"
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

}  // namespace

Vars CreateArrayLike(const Vars& input, double val) {
  Vars array;
  for (const Var& x : input) array.push_back(nd::Full(x.shape(), val, x.dtype()));
  return array;
}

Var ArrayRead(const Vars& array, int64_t i) { return array[Position(array, i)]; }

// Writing past the end fills the gap with empty tensors.
Vars ArrayWrite(const Vars& array, const Var& x, int64_t i) {
  PIR_REQUIRE(i < std::ssize(array) + nd::kMaxPieces, "index ", i,
              " is too far past the end of an array of length ", array.size());
  Vars result = array;
  if (i > std::ssize(result)) result.resize(i, Var(Tensor::Empty(x.dtype(), {0})));
  if (i == std::ssize(result)) result.emplace_back();
  result[Position(result, i)] = x;
  return result;
}

std::tuple<Vars, Var> ArrayPop(const Vars& input, int64_t index) {
  const int64_t position = Position(input, index);
  Vars rest = input;
  rest.erase(rest.begin() + position);
  return {rest, input[position]};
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
