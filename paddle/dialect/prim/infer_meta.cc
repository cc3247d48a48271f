// InferMeta of the primitives. Kernels and generated code rely on these checks for memory safety.
#include <algorithm>
#include <numeric>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/stretching.h"

namespace pir::prim {
namespace {

// Two run-time extents are taken to be equal. Only prim.broadcast stretches one.
Dim BroadcastExtent(const Dim& a, const Dim& b, const Var& x, const Var& y) {
  if (a == 1 || b == 1) return a == 1 ? b : a;
  return RequireEqual(a, b, x, " and ", y, " do not broadcast");
}

void RequireExtents(const Shape& shape) {
  PIR_REQUIRE(shape.size() <= Tensor::kMaxRank, "rank ", shape.size(), " is above the limit of ",
              Tensor::kMaxRank);
  for (const Dim& extent : shape) RequireAtLeast(extent, 0, shape, " has a negative extent");
}

void RequireAxis(const Var& x, int64_t axis) {
  PIR_REQUIRE(0 <= axis && axis < x.rank(), x, " has no axis ", axis);
}

void RequireSameDataType(const Var& x, const Var& y) {
  PIR_REQUIRE(x.dtype() == y.dtype(), "operands differ in dtype: ", x, " and ", y);
}

void RequirePositivePair(const Ints& pair, std::string_view name) {
  PIR_REQUIRE(pair.size() == 2 && std::min(pair[0], pair[1]) > 0 &&
                  std::max(pair[0], pair[1]) <= Symbol::kMaxExtent,
              name, " must be two positive numbers, not ", pair);
}

// The image that a window makes as it slides over NHWC `x`.
Shape WindowedShape(const Var& x, const Shape& reach, const Ints& strides, const Shape& pads) {
  RequirePositivePair(strides, "strides");
  PIR_REQUIRE(pads.size() == 4, "pads must be four numbers, not ", pads);
  Shape shape = x.shape();
  for (int i = 0; i < 2; ++i) {
    const Dim padded = x.dim(i + 1) + pads[i] + pads[i + 2];
    RequireAtLeast(padded, reach[i], "a window of ", reach, " does not fit in an image of ",
                   Shape{x.dim(1), x.dim(2)}, " with padding ", pads);
    shape[i + 1] = FloorDiv(padded - reach[i], strides[i]) + 1;
  }
  return shape;
}

DataType ResultType(const ScalarOpInfo& info, DataType operand) {
  switch (info.result) {
    case ScalarOpInfo::Result::kBool:
      return DataType::kBool;
    case ScalarOpInfo::Result::kReal:
      return RealType(operand);
    case ScalarOpInfo::Result::kToComplex:
      return PromoteTypes(operand, DataType::kComplex64);
    case ScalarOpInfo::Result::kSame:
      break;
  }
  return operand;
}

}  // namespace

Meta MapInferMeta(const Vars& xs, ScalarOp fn) {
  const ScalarOpInfo& info = InfoOf(fn);
  PIR_REQUIRE(xs.size() == info.operands, info.name, " takes ", info.operands, " operands");
  PIR_REQUIRE(Contains(info.dtypes, xs.back().dtype()), info.name, " is not defined for ",
              xs.back().dtype());
  const bool is_select = fn == ScalarOp::kSelect;
  PIR_REQUIRE(!is_select || xs[0].dtype() == DataType::kBool, "the condition ", xs[0],
              " must be bool");
  for (const Var& x : std::span(xs).subspan(is_select ? 1 : 0)) RequireSameDataType(x, xs.back());

  const Var& widest = *std::ranges::max_element(xs, {}, &Var::rank);
  Shape shape = widest.shape();
  for (const Var& x : xs) {
    PIR_REQUIRE(x.rank() == 0 || x.rank() == widest.rank(), x, " and ", widest, " differ in rank");
    for (int i = 0; i < x.rank(); ++i) shape[i] = BroadcastExtent(shape[i], x.dim(i), widest, x);
  }
  return {ResultType(info, xs.back().dtype()), shape};
}

Meta CastInferMeta(const Var& x, DataType dtype) {
  PIR_REQUIRE(dtype != DataType::kUndefined, "a cast needs a dtype");
  return {dtype, x.shape()};
}

Meta DimsInferMeta(const Shape& values, const Ints& shape, DataType dtype) {
  const Meta meta{dtype, ToShape(shape)};
  RequireExtents(meta.shape);
  PIR_REQUIRE(dtype != DataType::kUndefined && Product(meta.shape) == std::ssize(values), values,
              " cannot fill ", meta);
  return meta;
}

Meta IotaInferMeta(const Dim& size, DataType dtype) {
  RequireExtents({size});
  PIR_REQUIRE(dtype != DataType::kUndefined, "a range needs a dtype");
  return {dtype, {size}};
}

Meta BroadcastInferMeta(const Var& x, const Shape& shape) {
  RequireExtents(shape);
  PIR_REQUIRE(x.rank() == shape.size(), x, " cannot be expanded to ", shape);
  for (int i = 0; i < x.rank(); ++i) {
    if (x.dim(i) == 1) continue;
    const Dim unless_one = MayStretch(x.dim(i), shape[i]) ? x.dim(i) - 1 : 1;
    RequireEqual((x.dim(i) - shape[i]) * unless_one, 0, x, " cannot be expanded to ", shape);
  }
  return {x.dtype(), shape};
}

Meta ReshapeInferMeta(const Var& x, const Shape& shape) {
  RequireExtents(shape);
  RequireEqual(x.numel(), Product(shape), x, " cannot be reshaped to ", shape);
  return {x.dtype(), shape};
}

Meta TransposeInferMeta(const Var& x, const Ints& perm) {
  Ints axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  PIR_REQUIRE(std::ranges::is_permutation(perm, axes), perm, " does not permute the axes of ", x);
  Shape shape;
  for (const int64_t axis : perm) shape.push_back(x.dim(axis));
  return {x.dtype(), shape};
}

Meta SliceInferMeta(const Var& x, const Shape& starts, const Shape& sizes, const Ints& steps) {
  PIR_REQUIRE(starts.size() == x.rank() && sizes.size() == x.rank() && steps.size() == x.rank(),
              "a slice of ", x, " needs a start, size and step for each axis");
  RequireExtents(sizes);
  for (int i = 0; i < x.rank(); ++i) {
    // An empty slice reads nothing, so it may start anywhere.
    for (const Dim& index : {starts[i], starts[i] + (sizes[i] - 1) * steps[i]}) {
      for (const Dim& room : {index, x.dim(i) - 1 - index}) {
        if (room.bounds().min >= 0) continue;
        RequireAtLeast(IfNegative(sizes[i] - 1, 0, room), 0, "index ", index,
                       " is out of range for axis ", i, " of ", x);
      }
    }
  }
  return {x.dtype(), sizes};
}

Meta RepeatInferMeta(const Var& x, const Ints& factors) {
  PIR_REQUIRE(
      factors.size() == x.rank() && std::ranges::all_of(factors, [](int64_t f) { return f > 0; }),
      factors, " must hold a positive factor for each axis of ", x);
  Shape shape = x.shape();
  for (int i = 0; i < x.rank(); ++i) shape[i] *= factors[i];
  return {x.dtype(), shape};
}

Meta ConcatInferMeta(const Vars& xs, int64_t axis) {
  PIR_REQUIRE(!xs.empty(), "there is nothing to concatenate");
  RequireAxis(xs[0], axis);
  Shape shape = xs[0].shape();
  for (const Var& x : std::span(xs).subspan(1)) {
    RequireSameDataType(xs[0], x);
    PIR_REQUIRE(x.rank() == xs[0].rank(), xs[0], " and ", x, " differ in rank");
    for (int i = 0; i < x.rank(); ++i) {
      shape[i] = i == axis ? shape[i] + x.dim(i)
                           : RequireEqual(shape[i], x.dim(i), xs[0], " and ", x,
                                          " cannot be concatenated along axis ", axis);
    }
  }
  return {xs[0].dtype(), shape};
}

Meta GatherInferMeta(const Var& x, const Var& index, int64_t axis) {
  RequireAxis(x, axis);
  RequireRank(index, x.rank(), "the index");
  PIR_REQUIRE(index.dtype() == DataType::kInt32 || index.dtype() == DataType::kInt64,
              "an index must be int32 or int64, not ", index.dtype());
  Shape shape = index.shape();
  for (int i = 0; i < x.rank(); ++i) {
    if (i != axis) shape[i] = BroadcastExtent(x.dim(i), index.dim(i), x, index);
  }
  return {x.dtype(), shape};
}

Meta ReduceInferMeta(const Var& x, ScalarOp fn, const Ints& axes) {
  PIR_REQUIRE(
      fn == ScalarOp::kAdd || fn == ScalarOp::kMul || fn == ScalarOp::kMax || fn == ScalarOp::kMin,
      InfoOf(fn).name, " is not a reduction");
  PIR_REQUIRE(Contains(InfoOf(fn).dtypes, x.dtype()), InfoOf(fn).name, " is not defined for ",
              x.dtype());
  PIR_REQUIRE(std::ranges::adjacent_find(axes, std::greater_equal()) == axes.end(), "the axes ",
              axes, " are not ascending");
  Shape shape = x.shape();
  for (const int64_t axis : axes) {
    RequireAxis(x, axis);
    shape[axis] = 1;
  }
  return {x.dtype(), shape};
}

Meta PoolInferMeta(const Var& x, ScalarOp fn, const Ints& window, const Ints& strides,
                   const Shape& pads) {
  RequireRank(x, 4, "the image");
  PIR_REQUIRE(fn == ScalarOp::kAdd || fn == ScalarOp::kMax, InfoOf(fn).name, " cannot pool");
  RequirePositivePair(window, "the window");
  return {x.dtype(), WindowedShape(x, ToShape(window), strides, pads)};
}

Meta ConvInferMeta(const Var& x, const Var& filter, const Ints& strides, const Ints& dilations,
                   const Shape& pads, int64_t groups) {
  RequireRank(x, 4, "the image");
  RequireRank(filter, 4, "the filter");
  RequireSameDataType(x, filter);
  RequirePositivePair(dilations, "dilations");
  PIR_REQUIRE(groups > 0, "groups must be positive, not ", groups);
  RequireEqual(x.dim(3), filter.dim(2) * groups, "the input has ", x.dim(3),
               " channels, but the filter expects ", filter.dim(2) * groups);
  RequireEqual(Mod(filter.dim(3), groups), 0, filter.dim(3), " filters do not divide into ", groups,
               " groups");
  Shape reach;
  for (int i = 0; i < 2; ++i) {
    RequireAtLeast(filter.dim(i), 1, "the filter is empty");
    reach.push_back((filter.dim(i) - 1) * dilations[i] + 1);
  }
  Shape shape = WindowedShape(x, reach, strides, pads);
  shape[3] = filter.dim(3);
  return {x.dtype(), shape};
}

Meta MatmulInferMeta(const Var& x, const Var& y) {
  PIR_REQUIRE(x.rank() >= 2 && x.rank() == y.rank(), x, " and ", y, " cannot be multiplied");
  RequireSameDataType(x, y);
  RequireEqual(x.dim(-1), y.dim(-2), x, " and ", y, " cannot be multiplied: ", x.dim(-1),
               " columns, but ", y.dim(-2), " rows");
  Shape shape = x.shape();
  for (int i = 0; i < x.rank() - 2; ++i) shape[i] = BroadcastExtent(x.dim(i), y.dim(i), x, y);
  shape.back() = y.dim(-1);
  return {x.dtype(), shape};
}

}  // namespace pir::prim
